"""Nothing leaves a table waiting for ever, or too large to carry away."""

import signal
import sys
import tomllib
from pathlib import Path

import pytest

from fraylog.v1 import table_service_pb2 as pb
from fraylog_server.history.verifying import verify_archive
from tests.live.scenes import MELEE, STANDOFF, answer
from tests.support.servers import Server
from tests.support.wire import Refused, all_joined, eventually, open_seats, refused, sit


def patched_server(folder, script):
    server = Server(folder)
    server.program = (sys.executable, str(Path(__file__).with_name(script)))
    return server


def test_the_side_named_bot_is_played(server):
    gm = open_seats(server, STANDOFF.replace('"red"', '"bot"'))["gm"]
    assert next(gm.watch(from_seq=1)).origin == "bot"


@pytest.mark.skipif(sys.platform == "win32", reason="it needs SIGUSR1")
def test_time_limits_fire_after_the_clock_is_set_back(tmp_path):
    with patched_server(tmp_path, "clock_set_back.py") as server:
        old = all_joined(open_seats(server, MELEE))["gm"]
        old.give("time-limit", seconds=1)
        before = old.latest()
        server.process.send_signal(signal.SIGUSR1)
        eventually(lambda: old.note() and old.latest().time_ms < before.time_ms)
        new = all_joined(open_seats(server, MELEE, time_limit_seconds=1))["gm"]

        for gm in (old, new):
            timeouts = (each for each in gm.watch(from_seq=1) if each.origin == "timeout")
            assert any(each.time_ms < before.time_ms for each in timeouts)


def test_a_limit_of_days_runs_out_though_the_server_was_restarted(tmp_path):
    with Server(tmp_path) as server:
        links = server.open_table(STANDOFF, time_limit_seconds=3 * 86_400)
        sit(server, links["red"]).note()
    with patched_server(tmp_path, "a_week_later.py") as server:
        assert next(sit(server, links["gm"]).watch(from_seq=2)).origin == "timeout"


def test_a_log_stops_short_of_the_size_of_an_archive(tmp_path):
    with patched_server(tmp_path, "small_archives.py") as server:
        seats = open_seats(server, MELEE, bots=["gm"])
        gm, spectator = seats["gm"], seats["spectator"]
        with refused("over-limit", "half full"):
            while True:
                spectator.note("x" * 2000)
        gm.play(120)
        server.restart()
        with refused("over-limit", "log is full"):
            while True:
                gm.note("x" * 2000)
        with pytest.raises(Refused, match="log is full"):
            gm.play(100)

        archive = gm.export()
        assert 380_000 < len(archive) <= 400_000
        assert not verify_archive(archive).report.problems
        assert gm.call("Fork", at_seq=10).opened.invites


def test_no_player_can_fill_a_log_by_exploring(tmp_path):
    with patched_server(tmp_path, "small_archives.py") as server:
        seats = open_seats(server, 'rules = "llcf"\nfigure = [{id="a", side="red", at=[0, 0]}]')
        for seat in seats.values():
            seat.transport.features = "chapters"
        answer(seats["red"], "pass")
        seats["gm"].notes(52, "x" * 2000)
        with refused("over-limit", "half full"):
            answer(seats["red"], "pass")
        answer(seats["gm"], "pass")


def test_a_case_export_holds_nothing_that_a_terminal_would_obey(server):
    nasty = "\x9b31m\N{RIGHT-TO-LEFT OVERRIDE}\x85\N{LINE SEPARATOR}\U000e0041é"
    gm = open_seats(server, f'title = "{nasty}"' + MELEE)["gm"]
    gm.give("check", figure="ada", why=nasty)

    text = gm.export(format=pb.EXPORT_FORMAT_CASE).decode()

    assert text.replace("\n", "").isprintable() and "é" in text
    assert tomllib.loads(text)["title"].startswith(nasty)
