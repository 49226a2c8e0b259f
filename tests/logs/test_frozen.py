"""The earliest fights in format 1 open whole and verify. Releases are in `tests/releases`."""

import json
import shutil
from pathlib import Path

import grpc
import pytest

from fraylog.v1 import table_service_pb2 as pb
from fraylog.v1.table_service_pb2_grpc import TableServiceStub
from fraylog_server.api.offline import OfflineFight
from tests.support.servers import Server

EXPECTED = {
    path.parent: json.loads(path.read_text())
    for path in Path(__file__).parent.glob("*/expected.json")
}
ARCHIVES = [(folder, name) for folder, each in EXPECTED.items() for name in each["archives"]]


def test_something_is_frozen():
    assert ARCHIVES


@pytest.mark.parametrize(("folder", "name"), ARCHIVES, ids=lambda each: Path(each).name)
async def test_an_archive_folds_to_its_recorded_digests(folder, name):
    expected = EXPECTED[folder]["archives"][name]
    fight = OfflineFight((folder / f"{name}.fray").read_bytes())
    for seq, state in expected["states"].items():
        assert (await fight.get_state(int(seq))).state == state, f"record {seq}"
    verdict = await fight.verify(bytes.fromhex(expected["head"]))
    assert (verdict.ok, list(verdict.problems), list(verdict.differences)) == (True, [], [])
    assert b"## Turn 1" in await fight.export(pb.EXPORT_FORMAT_MARKDOWN)


@pytest.mark.parametrize("folder", EXPECTED, ids=lambda each: each.name)
def test_a_database_opens_with_its_links_and_plays_on(folder, tmp_path):
    database = shutil.copy(folder / "fights.sqlite", tmp_path)
    with Server(tmp_path, database) as server, grpc.insecure_channel(server.grpc) as channel:
        stub = TableServiceStub(channel)
        for name, expected in EXPECTED[folder]["tables"].items():
            auth = {"metadata": [("authorization", f"Bearer {name}-gm")]}
            for seq, state in expected["states"].items():
                request = pb.GetStateRequest(table_id=name, seq=int(seq))
                assert stub.GetState(request, **auth).state == state
            for number in range(20):
                view = stub.GetState(pb.GetStateRequest(table_id=name), **auth).update.view
                command = view.decisions[0].default_command
                request = pb.SubmitRequest(table_id=name, command_id=f"n{number}", command=command)
                stub.Submit(request, **auth)
            request = pb.VerifyRequest(table_id=name, head=bytes.fromhex(expected["head"]))
            assert list(stub.Verify(request, **auth).problems) == []
