"""The next fight at a live table, and coming back to one."""

import time

from fraylog_client.commands import command
from fraylog_client.features import FEATURES
from tests.live.scenes import TWO_MOVERS
from tests.support.wire import eventually, open_seats, refused

DAY_SECONDS = 86_400
WOLVES = """
map = { radius = 6, start = [[0, 3]] }
figure = [{ id = "wolf", side = "pack", at = [0, -3], creature = "wolf", seat = "Wolf" }]
"""


def seated(server, scenario=TWO_MOVERS, **options):
    seats = open_seats(server, scenario, **options)
    for seat in seats.values():
        seat.transport.features = ",".join(FEATURES)
    return seats


def test_it_is_brought_in_once_and_outlives_a_crash_with_its_pictures(start, db):
    server = start(db)
    seats = seated(server)
    gm, call = seats["gm"], {"command_id": "next", "sample": "crypt", "keep": {}}
    first = gm.call("NextFight", **call)
    server.restart()
    again = gm.call("NextFight", **call)
    assert (again.receipt.repeated, again.receipt.seq, again.chapter) == (True, 1, first.chapter)

    update = seats["red"].latest()
    assert (update.chapter.number, update.HasField("sealed")) == (2, True)
    assert seats["red"].call("GetTable").table.revealed_to == 0
    assert list(gm.stream("GetImage", image=gm.latest().view.map.picture.image))
    assert gm.call("Verify").ok


def test_it_names_who_came_and_the_seats_that_need_links(server):
    gm = seated(server, bots=["blue"])["gm"]
    reply = gm.call("NextFight", command_id="next", file=b"\xef\xbb\xbf" + WOLVES.encode())
    assert (reply.kept, reply.new_seats) == (["ada", "cy"], ["Wolf"])
    assert gm.latest().view.map.radius == 6
    assert gm.call("CreateInvite", seat="wolf").invite.seat == "Wolf"


def test_as_a_command_it_takes_a_text_of_any_length(server):
    gm = seated(server)["gm"]
    gm.submit(command("Next Fight", scenario=f"{WOLVES}#{'.' * 5_000}", keep=["cy"]))
    assert [each.id for each in gm.latest().view.tokens] == ["cy", "wolf"]


def test_a_faulty_one_changes_nothing(server):
    seats = seated(server)
    gm = seats["gm"]
    for reason, saying, fields in [
        ("invalid", 'it is for "llcf", and this table plays "tft"', {"sample": "ambush"}),
        ("invalid", "cave.toml: .*TOML", {"file": b"figure = [", "file_name": "cave.toml"}),
        ("invalid", "cave.png", {"file": b'map.image = "cave.png"'}),
        ("invalid", "name a sample", {}),
        ("illegal", "no place for Ada", {"file": b"map.radius = 3"}),
    ]:
        with refused(reason, saying):
            gm.call("NextFight", command_id="next", **fields)
    with refused("not-yours"):
        seats["red"].call("NextFight", command_id="next", sample="duel")
    with refused("not-yours"):
        seats["red"].give("next-fight", scenario="duel")
    assert gm.latest().seq == 0


def test_a_client_that_lacks_the_feature_is_told_so_by_name(server):
    seats = open_seats(server, TWO_MOVERS)
    updates = seats["red"].watch(from_seq=1)
    seats["gm"].give("next-fight", scenario=WOLVES)
    with refused("too-new", '"chapters"'):
        next(updates)
    with refused("too-new", '"chapters"'):
        open_seats(server, 'rules = "tft"\n' + WOLVES)["gm"].latest()


def test_bots_by_themselves_fight_rather_than_explore(server):
    apart = "explore = true\nmap.walls = [[0, 0], [1, 0], [1, -1]]" + TWO_MOVERS
    assert seated(server, apart, bots=["red"])["gm"].latest().view.exploring
    gm = seated(server, apart, bots=["red", "blue"])["gm"]
    eventually(lambda: gm.latest().view.HasField("result"))


def test_a_time_limit_may_be_thirty_days(server):
    seats = seated(server, time_limit_seconds=30 * DAY_SECONDS)
    seats["red"].note()
    assert seats["gm"].latest().view.deadline_ms > (time.time() + 29 * DAY_SECONDS) * 1000
    with refused("invalid"):
        seats["gm"].give("time-limit", seconds=30 * DAY_SECONDS + 1)
    seats["gm"].give("time-limit", seconds=7 * DAY_SECONDS)
    assert seats["gm"].latest().lines[0].text == "Each decision now has 604800 seconds (7 days)."


def test_a_seat_is_told_where_it_left_off_on_any_device(start, db):
    server = start(db)
    seats = seated(server)
    red, gm = seats["red"], seats["gm"]
    gm.note()
    watch = red.stream("Watch", remember=True)
    assert not next(watch).table.HasField("left_at_seq")
    assert next(watch).update.seq == 1
    watch.close()
    eventually(lambda: red.call("GetTable").table.left_at_seq)

    gm.note()
    next(red.watch())
    server.restart()
    assert red.call("GetTable").table.left_at_seq == 1
    assert not gm.call("GetTable").table.HasField("left_at_seq")
