"""What a command and a Preview cost with 12 figures, and with 120."""

import time
from functools import partial
from itertools import takewhile
from statistics import mean

import grpc

from fraylog.v1 import table_service_pb2 as pb
from fraylog.v1.table_service_pb2_grpc import TableServiceStub
from fraylog_server.api.wire.commands import command
from fraylog_server.rules.tft import RULES

from . import fraylog_side
from .melee import Recorder
from .report import rounded, show
from .rounds import interleaved

_SEED = 0


def twelve_and_120(folder, size):
    with fraylog_side.server(folder) as ours:
        rivals = {
            f"{figures}_figures": partial(_costs, ours, figures, _first_turns(figures, size.turns))
            for figures in (12, 120)
        }
        rows = interleaved(size.rounds, rivals)
    few, many = rows.values()
    return {
        "command_120_vs_12": rounded(many["command_ms"] / few["command_ms"]),
        "preview_120_vs_12": rounded(many["preview_ms"] / few["preview_ms"]),
        "figures": show(f"One table with four watchers: means over {size.turns} turns", rows),
    }


def _first_turns(figures, turns):
    def in_time(step):
        return step.body.command.decision and step.table.fight.board.turn <= turns

    return [step.body.command for step in takewhile(in_time, Recorder(_SEED, figures).fights())]


def _costs(ours, figures, requests):
    played, previewed = (fraylog_side.open_table(ours, _SEED, requests, figures) for _ in range(2))
    row = fraylog_side.load("play", [played], [ours])
    with grpc.insecure_channel(ours.grpc) as channel:
        previews = list(_preview_seconds(TableServiceStub(channel), previewed))
    return {
        "command_ms": 1000 / row["commands_per_second"],
        "preview_ms": 1000 * mean(previews),
        "update_bytes": row["update_bytes"],
    }


def _preview_seconds(stub, table):
    for request in table.requests:
        metadata = table.metadata(request.seat)
        for draft in _drafts(request.command):
            asked = pb.PreviewRequest(table_id=table.id, command=command(draft, request.decision))
            started = time.perf_counter()
            stub.Preview(asked, metadata=metadata)
            yield time.perf_counter() - started
        stub.Submit(table.submit(request), metadata=metadata)


def _drafts(whole):
    """What a player previews: the offer, for the options of its first blank, and then the whole."""
    action = RULES.action_index.get(whole.kind)
    blanks = {blank.name for blank in action.blanks} if action else set()
    offered = {name: value for name, value in whole.args.items() if name not in blanks}
    return [whole.but(args=offered), whole] if blanks else [whole]
