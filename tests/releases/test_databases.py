"""A release's databases open with their links, and their tables go on from mid-question."""

import shutil

import pytest

from fraylog_eventlog.copying import backup, copy_tables
from tests.eventlog.logs import run_sql
from tests.support.servers import Server
from tests.support.wire import Caller


@pytest.fixture(params=["sqlite", "postgres"])
def store(request):
    return request.param


@pytest.fixture
def database(release, store, tmp_path, request):
    if store == "sqlite":
        return shutil.copy(release.folder / "fights.sqlite", tmp_path)
    dump = (release.folder / "fights.sql").read_bytes()
    return request.getfixturevalue("postgres").load(dump)


async def test_it_is_backed_up_and_restored_as_it_is(release, store, database, tmp_path):
    tables = run_sql(database, "SELECT * FROM fraylog_tables")
    records = "SELECT hash, body FROM fraylog_records ORDER BY hash"
    saved, restored = str(tmp_path / "backup.db"), str(tmp_path / "restored.db")

    for copied in (await backup(database, saved), await copy_tables(database, restored)):
        assert (copied.tables, copied.problems) == (len(release.expected[store]), [])

    assert run_sql(saved, records) == run_sql(restored, records) == run_sql(database, records)
    assert run_sql(database, "SELECT * FROM fraylog_tables") == tables


def test_a_stored_table_goes_on_from_its_question(release, store, database, tmp_path):
    assert release.expected[store]
    with Server(tmp_path, database) as server:
        for table_id, expected in release.expected[store].items():
            seats = {
                seat: Caller(server, key, table_id) for seat, key in expected["tokens"].items()
            }
            for seat, caller in seats.items():
                assert caller.call("GetTable").table.seat == seat
                assert caller.call("GetState").state == expected["state"]
            gm = seats["gm"]
            question = gm.decision()
            assert (question.id, question.interrupts) == (expected["decision"], True)

            seats[question.seat].submit(question.default_command)
            assert "asked" not in [line.kind for line in gm.latest().lines], "it must not stall"
            gm.play(20)
            gm.transport.features = "maps,hidden,chapters,archive-images"
            dungeon = {"tft": "crypt", "llcf": "vault"}[gm.call("GetTable").table.rules]
            gm.call("NextFight", command_id="next", sample=dungeon, keep={})
            assert "edition-set" in [line.kind for line in gm.latest().lines]
            gm.play(3)

            assert gm.call("Verify", head=bytes.fromhex(expected["head"])).ok
        assert server.logged("error") == []
