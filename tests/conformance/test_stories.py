"""Each SDK holds what a real server's updates show to their hashed bodies."""

import asyncio
from functools import cache

import pytest
from google.protobuf.json_format import MessageToDict

from fraylog.v1.table_service_pb2 import EXPORT_FORMAT_HTML, Replay
from fraylog_server.api.offline import OfflineFight
from fraylog_server.api.page import read_page
from tests.releases.pinned import RELEASES
from tests.support.forging import FORGERIES_THAT_CLIENTS_CATCH


@cache
def told(name):
    page = asyncio.run(OfflineFight(RELEASES[0].archives[name]).export(EXPORT_FORMAT_HTML))
    return read_page(page).replay.SerializeToString()


def check(sdk, replay):
    records = []
    for update in [each.update for each in replay.records]:
        record = {key: getattr(update, key).hex() for key in ("body", "previous_hash", "hash")}
        shown = MessageToDict(update, preserving_proto_field_name=True)
        rest = {key: shown[key] for key in shown.keys() - {"seq", *record}}
        records.append({"seq": update.seq, **record, "told": rest})
    return sdk.ask("check", records=records)


@pytest.mark.parametrize(
    "name",
    ["duel-disputed", "ambush-at-random", "octopus-at-random", "llcf-case-luck", "stalemate"],
)
def test_an_honest_story_passes(sdk, name):
    assert "ok" in check(sdk, Replay.FromString(told(name)))


def another_winner(replay):
    replay.records[-1].update.view.result.winner = "green"


@pytest.mark.parametrize("forge", [*FORGERIES_THAT_CLIENTS_CATCH, another_winner])
def test_a_false_story_is_caught(sdk, forge):
    replay = Replay.FromString(told("duel-disputed"))
    forge(replay)
    assert check(sdk, replay)["error"]["kind"] == "story"
