"""Whether a table slows down as its log grows.

A short log and a long one are both made of laps: a rewind to the start, and the defaults until dice
are rolled. So the same work is timed on each, and only the length of the log differs.
"""

import asyncio
import time
from functools import partial
from itertools import islice

import grpc

from fraylog.v1 import table_service_pb2 as pb
from fraylog.v1.table_service_pb2_grpc import TableServiceStub
from fraylog_server.engine.referee.decisions import open_decisions
from fraylog_server.history.log import SNAPSHOT_EVERY
from fraylog_server.live.limits import Limits
from fraylog_server.live.registry import TableRegistry

from . import fraylog_side
from .long_logs import LongLog, opened
from .report import rounded, show
from .rounds import interleaved


def late_and_early(folder, size):
    """Each log ends half-way between two snapshots, which is the average case."""
    database = folder / "fraylog.db"
    lengths = {"early": size.early, "late": size.late}
    tables = {
        name: _stored(database, name, records + SNAPSHOT_EVERY // 2, size.samples)
        for name, records in lengths.items()
    }
    with asyncio.Runner() as runner:
        # The first load also writes the snapshots that a server would have written as it went.
        loads = {name: lambda name=name: runner.run(_load(database, name)) for name in tables}
        interleaved(1, loads)
        rows = interleaved(size.samples, loads)
    with fraylog_side.server(folder) as ours, grpc.insecure_channel(ours.grpc) as channel:
        stub = TableServiceStub(channel)
        for probe in (_join, _seek, _command):
            probes = {name: partial(_time, probe, stub, table) for name, table in tables.items()}
            for name, row in interleaved(size.samples, probes).items():
                rows[name] |= row
    worst = max(rows["late"][cost] / rows["early"][cost] for cost in rows["early"])
    title = f"At record {size.early:,} and at record {size.late:,} (medians of {size.samples})"
    return {"late_vs_early": rounded(worst), "late": show(title, rows)}


def _stored(database, table_id, last, more):
    """A stored table whose head is `last`, with `more` commands that start a new lap."""
    log = LongLog(table_id)
    for step in islice(_laps(log.recorder), last - SNAPSHOT_EVERY):
        log.add(step)
    for step in islice(_laps(log.recorder), SNAPSHOT_EVERY):
        log.add(step)
    asyncio.run(log.store(database))
    requests = [step.body.command for step in islice(_laps(log.recorder), more)]
    return fraylog_side.Table(table_id, log.tokens, requests)


def _laps(recorder):
    while True:
        yield (step := recorder.rewind())
        while not step.body.dice:
            decision = open_decisions(recorder.rules, recorder.table)[0]
            yield (step := recorder.answer(decision, decision.default))


async def _load(database, table_id):
    """What the first caller waits for when a table is not in memory, as after a restart."""
    async with opened(database) as store:
        registry, started = TableRegistry(store, "", Limits()), time.perf_counter()
        await registry.table(table_id)
        seconds = time.perf_counter() - started
        await registry.close()
    return {"load_ms": 1000 * seconds}


def _time(probe, stub, table):
    call = probe(stub, table)
    started = time.perf_counter()
    call()
    return {f"{probe.__name__[1:]}_ms": 1000 * (time.perf_counter() - started)}


def _join(stub, table):
    def join():
        stream = stub.Watch(pb.WatchRequest(table_id=table.id), metadata=table.metadata("red"))
        assert next(stream).HasField("table") and next(stream).update.HasField("view")
        stream.cancel()

    return join


def _seek(stub, table):
    """To a record too old for the server to have at hand."""
    metadata = table.metadata("red")
    head = stub.GetTable(pb.GetTableRequest(table_id=table.id), metadata=metadata).table.head_seq
    asked = pb.GetStateRequest(table_id=table.id, seq=head - SNAPSHOT_EVERY // 10)
    return partial(stub.GetState, asked, metadata=metadata)


def _command(stub, table):
    request = table.requests.pop(0)
    return partial(stub.Submit, table.submit(request), metadata=table.metadata(request.seat))
