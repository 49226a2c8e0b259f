"""A release's databases open with their links, and their tables go on from mid-question."""

import shutil

import pytest

from tests.support.servers import Server
from tests.support.wire import Caller


@pytest.mark.parametrize("store", ["sqlite", "postgres"])
def test_a_stored_table_goes_on_from_its_question(release, store, tmp_path, request):
    if store == "sqlite":
        database = shutil.copy(release.folder / "fights.sqlite", tmp_path)
    else:
        dump = (release.folder / "fights.sql").read_bytes()
        database = request.getfixturevalue("postgres").load(dump)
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

            assert gm.call("Verify", head=bytes.fromhex(expected["head"])).ok
        assert server.logged("error") == []
