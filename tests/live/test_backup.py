"""Backing up during play, restoring, and moving between stores, all from the command line."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

from tests.live.scenes import STANDOFF, answer, flight
from tests.support.wire import refused, seat_all, sit


def copied(done):
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)


def test_a_backup_made_during_play_restores_into_the_other_store(start, db, postgres, tmp_path):
    server, backup = start(db), tmp_path / "backup.db"
    links, busy_link = server.open_table(STANDOFF), server.open_table("duel")["gm"]
    seats, busy = seat_all(server, links), sit(server, busy_link)
    receipt = seats["red"].submit(move := flight(seats["red"]), "mine")
    seats["gm"].call("RevokeInvites", seat="spectator")
    question, acknowledged = seats["blue"].latest(), [busy.note()]

    with ThreadPoolExecutor() as pool:
        backing_up = pool.submit(server.run, "backup", "--db", db, "--out", backup, "--json")
        while not backing_up.done():
            acknowledged.append(busy.note())
            time.sleep(0.01)
    assert copied(backing_up.result())["tables"] == 2

    on_postgres = db.startswith("postgresql")
    target = str(tmp_path / "restored.db") if on_postgres else postgres.new_database()
    assert copied(server.run("restore", backup, "--db", target, "--json"))["tables"] == 2

    restored = start(target)
    seats, busy = seat_all(restored, links), sit(restored, busy_link)
    assert busy.latest().hash in [each.hash for each in acknowledged]
    assert busy.call("Verify").ok
    assert seats["blue"].latest() == question
    assert seats["red"].submit(move, "mine").hash == receipt.hash
    with refused("unauthenticated"):
        seats["spectator"].latest()
    answer(seats["blue"], "strike")
    answer(seats["red"], "dodge")
    assert "link" in seats["gm"].bodies()[-1] and seats["gm"].call("Verify").ok


def test_fights_move_from_sqlite_to_postgresql_and_their_links_go_on_working(own_server, postgres):
    gm = sit(own_server, own_server.open_table("brawl", seed=1)["gm"])
    gm.play(10)
    before, target = gm.export(), postgres.new_database()
    own_server.stop()

    move = ("restore", own_server.db, "--db", target, "--json")
    assert copied(own_server.run(*move))["records"] == 11
    assert copied(own_server.run(*move))["skipped"] == 1

    own_server.db = target
    own_server.start()
    assert gm.export() == before
    gm.play(10)
    assert gm.call("Verify").ok
