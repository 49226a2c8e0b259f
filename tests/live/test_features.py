"""A client that lacks a feature which a table needs is refused by name."""

import pytest

from fraylog_client import Table, command
from tests.live.test_rule_bugs import BuggyServer
from tests.support.scenes import FACE_TO_FACE
from tests.support.wire import both_transports, open_seats, refused, sit


@pytest.fixture(scope="module")
def newer(tmp_path_factory):
    with BuggyServer(tmp_path_factory.mktemp("newer")) as server:
        yield server


@both_transports
def test_a_table_that_comes_to_need_a_feature_ends_the_streams_that_lack_it(newer, transport):
    seats = open_seats(newer, "ambush", transport)
    old, gm = seats["spectator"], seats["gm"]
    gm.transport.features = "archive-editions, Telepathy"
    updates = old.watch()
    assert next(updates).seq == 0

    gm.give("add-figure", preset="thug", name="Psychic", side="red", at=(0, 0), why="So")

    for call in (lambda: next(updates), old.latest, old.note, old.export):
        with refused("too-new", "telepathy"):
            call()
    assert gm.call("GetTable").table.features == ["telepathy"]


def test_only_the_archive_of_a_fight_with_a_strike_needs_a_feature(server):
    link = server.open_table(FACE_TO_FACE)["gm"]
    old = sit(server, link)
    old.give("drop-modifier", figure="ada", rule="figure.stats", why="So")
    assert old.export()

    with Table(link) as gm:
        gm.submit(command("drop-modifier", figure="ada", rule="figure.stats", which="", why="So"))
        assert gm.export()
    old.play(1)
    with refused("too-new", "archive-editions"):
        old.export()
