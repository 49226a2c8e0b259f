"""Each limit is documented as the code has it, and gives a clear refusal."""

import re
from pathlib import Path

import msgpack
import pytest

from fraylog_client.commands import command
from fraylog_eventlog import archive
from fraylog_eventlog.records import GENESIS, chain_hash
from fraylog_server.api import calls, plan_calls, reader, seats, watch_socket
from fraylog_server.api.wire import commands
from fraylog_server.engine import limits as fight
from fraylog_server.engine.referee import plans
from fraylog_server.engine.review import adoption
from fraylog_server.history import disputes
from fraylog_server.kit import maps
from fraylog_server.live import limits as hosting
from fraylog_server.rules.llcf import catalog as gear
from fraylog_server.rules.tft.statblocks import reader as stat_blocks
from fraylog_server.scenarios import case, files, images
from fraylog_server.scenarios.vtt import importing, picture, plan
from tests.live.scenes import STANDOFF, TWO_MOVERS
from tests.support.wire import Refused, both_transports, host_of, open_seats, refused

DOCUMENTED = {
    "Bytes in a request": (calls, "MESSAGE_BYTES"),
    "Bytes in an `ImportTable`": (calls, "IMPORT_BYTES"),
    "Bytes in an `ImportMap`": (calls, "MAP_BYTES"),
    "Bytes in an `OpenTable`": (calls, "OPEN_BYTES"),
    "Bytes in one image": (images, "MAX_BYTES"),
    "Pixels in one image": (images, "MAX_PIXELS"),
    "Pixels along": (images, "MAX_SIDE_PIXELS"),
    "Images at a table": (images, "IMAGES_AT_A_TABLE"),
    "Bytes in a table's images": (images, "BYTES_AT_A_TABLE"),
    "Pixels in a table's images": (images, "PIXELS_AT_A_TABLE"),
    "Doors": (maps, "MOST_DOORS"),
    "Bytes in one such file": (plan, "MAX_BYTES"),
    "Points": (plan, "MAX_POINTS"),
    "Pixels in its picture": (picture, "MAX_SOURCE_PIXELS"),
    "Barriers": (importing, "MAX_BARRIERS"),
    "Bytes in a whole archive": (archive, "MAX_FILE_BYTES"),
    "Characters in a command's id": (hosting, "COMMAND_ID_CHARACTERS"),
    "Arguments": (commands, "_MOST_ARGUMENTS"),
    "Steps in a path": (fight, "PATH_STEPS"),
    "Characters in a name": (fight, "NAME_CHARACTERS"),
    "Characters in a note": (fight, "TEXT_CHARACTERS"),
    "Size of any number": (fight, "NUMBER"),
    "Bytes in a file": (files, "MAX_BYTES"),
    "Dots": (files, "MAX_DOTS_IN_A_LINE"),
    "Items in a file": (fight, "LIST_ITEMS"),
    "Kinds of weapon": (gear, "KINDS_OF_GEAR"),
    "Characters of stat": (stat_blocks, "MOST_CHARACTERS"),
    "Steps in a case": (case, "MAX_STEPS"),
    "Turns in a case": (case, "MAX_TURN"),
    "Figures": (fight, "FIGURES"),
    "Seats": (fight, "SEATS"),
    "Removed seats": (fight, "REMOVED_SEATS"),
    "Answers given together": (fight, "FIGURES"),
    "Bytes in the request on a WebSocket": (watch_socket, "REQUEST_BYTES"),
    "Cells": (fight, "MAP_CELLS"),
    "Dice": (fight, "DICE_IN_A_ROLL"),
    "Sides of a die": (fight, "SIDES_OF_A_DIE"),
    "Effects": (fight, "EFFECTS_ON_A_FIGURE"),
    "GM's modifiers": (fight, "COMING_MODIFIERS"),
    "Seconds in a time limit": (fight, "TIME_LIMIT_SECONDS"),
    "Commands for a move": (plans, "MOST_CHOICES"),
    "Characters in a plan's id": (plan_calls, "PLAN_ID_CHARACTERS"),
    "Changes": (adoption, "MAX_CHANGES"),
    "Records that a what-if": (disputes, "WHAT_IF_RECORDS"),
    "Bytes in an archive": (archive, "MAX_BYTES"),
    "Records in an archive": (archive, "MAX_RECORDS"),
    "Records to fork": (hosting, "RECORDS_TO_COPY"),
    "Records in an exported page": (reader, "RECORDS_IN_A_PAGE_EXPORT"),
    "Commands a second": (hosting.Limits, "commands_per_second"),
    "Reads for each": (hosting, "READS_FOR_A_COMMAND"),
    "Seconds' worth": (hosting, "BURST_SECONDS"),
    "Milliseconds of work": (hosting, "UNCOUNTED_MILLISECONDS"),
    "Reads charged": (hosting, "READS_FOR_A_MILLISECOND"),
    "Bytes in a log that": (hosting, "LOG_BYTES_FOR_A_THREAD"),
    "Links": (hosting, "LINKS_FOR_A_SEAT"),
    "Open streams |": (hosting, "STREAMS_FOR_A_SEAT"),
    "Exports": (hosting, "EXPORTS_FOR_A_SEAT"),
    "Stored tables": (hosting.Limits, "tables"),
    "Open streams and": (hosting.Limits, "streams"),
    "Audits": (hosting, "LONG_JOBS_AT_ONCE"),
    "Seconds that an unwatched": (hosting.Limits, "idle_seconds"),
    "`Preview`, `Suggest`": (seats, "LOOK"),
    "`GetTable`": (seats, "SEEK"),
    "`WhatIf`": (seats, "WHAT_IF"),
    "`Verify`": (seats, "WHOLE_LOG"),
}


def test_the_docs_give_every_limit_as_the_code_has_it():
    page = (Path(__file__).parents[2] / "docs" / "limits.md").read_text()
    rows = re.findall(r"\| ([^|\n]+ \|) ([\d,]+) \|", page)

    assert len(rows) == len(DOCUMENTED)
    for start, source in DOCUMENTED.items():
        assert [number for row, number in rows if row.startswith(start)] == [
            f"{getattr(*source):,}"
        ]
    for place in (fight, hosting, hosting.Limits, images):
        numbers = {name for name, value in vars(place).items() if type(value) in (int, float)}
        listed = {name for source, name in DOCUMENTED.values() if source is place}
        assert {name for name in numbers if not name.startswith("_")} == listed


@both_transports
def test_a_message(server, transport):
    gm = open_seats(server, transport=transport)["gm"]
    with pytest.raises(Refused, match=r"1,?114,?112") as caught:
        gm.note("x" * calls.MESSAGE_BYTES)
    assert caught.value.code == "RESOURCE_EXHAUSTED"


def test_the_parts_of_a_command(server):
    gm = open_seats(server, STANDOFF)["gm"]
    assert gm.note("x" * 2000, "i" * 80).seq == 1

    for limit, attempt in [
        ("2,000", lambda: gm.note("x" * 2001)),
        ("80", lambda: gm.note(command_id="i" * 81)),
        ("80", lambda: gm.give("add-seat", name="n" * 81)),
        ("64", lambda: gm.give("note", **{f"a{n}": 1 for n in range(65)})),
        ("200", lambda: gm.give("move", gm.decision().id, path=[(5, 4), (5, 5)] * 101)),
        ("cannot hold a list", lambda: gm.give("move", gm.decision().id, path=[[[1]]])),
        ("2,?592,?000", lambda: gm.give("time-limit", seconds=2_592_001)),
    ]:
        with pytest.raises(Refused, match=limit) as caught:
            attempt()
        assert caught.value.reason in ("over-limit", "invalid")
    assert gm.latest().seq == 1


def crowd(count, sides):
    figure = '[[figure]]\nid = "f{0}"\nside = "s{1}"\nat = [{2}, {3}]\n'
    rows = (figure.format(n, n % sides, n % 20, n // 20) for n in range(count))
    return 'rules = "llcf"\n' + "".join(rows)


SCENARIOS = {
    "size": (STANDOFF + "#" * files.MAX_BYTES, "1,048,576"),
    "nested lists": ("title = " + "[" * 100_000, "nest too deeply"),
    "nested keys": ("a." * 100_000 + "a = 1", "nest too deeply"),
    "figures": (crowd(251, 2), "250"),
    "seats": (crowd(63, 63), "64"),
    "no figures": ('rules = "llcf"', "scenario: figure: a table needs at least one"),
    "squares": ("map = { width = 201, height = 200 }" + STANDOFF, "200|40,000"),
    "hexes": ("map = { radius = 120 }" + TWO_MOVERS, r"\b11\d\b|40,000"),
}


@pytest.mark.parametrize("what", SCENARIOS)
def test_a_scenario(server, what):
    text, saying = SCENARIOS[what]
    with pytest.raises(Refused, match=saying) as caught:
        host_of(server).call("OpenTable", scenario={"file": text.encode()})
    assert caught.value.reason in ("over-limit", "invalid")


def test_the_work_of_an_import(server):
    records, last = [], GENESIS
    for _ in range(hosting.RECORDS_TO_COPY + 1):
        records.append((b"", last := chain_hash(last, b"")))

    with refused("over-limit", "200,000"):
        host_of(server).call("ImportTable", archive=msgpack.packb(["fraylog", 1, records]))


def test_the_work_of_a_what_if(server):
    gm = open_seats(server, STANDOFF)["gm"]
    for _ in range(disputes.WHAT_IF_RECORDS + 10):
        gm.submit(gm.decision().default_command)

    assert gm.call("WhatIf", seq=1).stopped.reason == "over-limit"
    with refused("over-limit", "20"):
        gm.call("WhatIf", seq=1, changes=[command("cancel")] * 21)


def test_links_for_a_seat(server):
    gm = open_seats(server)["gm"]
    for _ in range(hosting.LINKS_FOR_A_SEAT - 1):
        gm.call("CreateInvite", seat="gm")

    with refused("over-limit", "100"):
        gm.call("CreateInvite", seat="gm")
    assert host_of(server).call("RecoverTable", table_id=gm.table_id).invite.link
    assert gm.call("CreateInvite", seat="gm", replace=True).invite.link


def test_streams_for_a_seat(server):
    seats = open_seats(server)
    streams = [seats["red"].watch(from_seq=1) for _ in range(hosting.STREAMS_FOR_A_SEAT)]

    with refused("over-limit", "500"):
        seats["red"].watch()
    assert next(seats["blue"].watch()).seq == 0
    assert seats["red"].note().seq == next(streams[-1]).seq


def test_exports_for_a_seat(server):
    gm = open_seats(server)["gm"]
    gm.notes(400, "\N{DAGGER KNIFE}" * 2000)
    unread = [gm.stream("Export") for _ in range(hosting.EXPORTS_FOR_A_SEAT)]
    assert all(next(pieces).data for pieces in unread)

    with refused("over-limit", "exports"):
        gm.export()


def test_the_limits_that_a_host_sets(start):
    server = start(None, "--max-tables", "2", "--max-streams", "3", "--commands-per-second", "1")
    seats, host = open_seats(server), host_of(server)
    gm, red = seats["gm"], seats["red"]

    spare = gm.call("Fork").opened.table_id
    with refused("over-limit", "tables on this server"):
        host.call("OpenTable", scenario={"sample": "duel"})
    host.call("DeleteTable", table_id=spare)
    host.call("OpenTable", scenario={"sample": "duel"})

    streams = [red.watch(from_seq=1) for _ in range(3)]
    with refused("over-limit", "streams on this server"):
        seats["blue"].watch()

    for _ in range(10):
        red.note()
    with refused("try-again", "commands a second is 1"):
        for _ in range(100):
            red.note()
    with refused("try-again", "reads a second is 10"):
        for _ in range(100):
            red.latest()
    assert seats["blue"].note().seq > next(streams[0]).seq
