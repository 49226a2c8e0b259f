"""Heavy work at one table leaves the event loop, and a place, for the others."""

import asyncio
import os
import threading
import time
from contextlib import AsyncExitStack
from functools import partial
from pathlib import Path

import pytest

from fraylog.v1 import table_service_pb2 as pb
from fraylog_client import AsyncHost, AsyncTable, command
from fraylog_server.api.offline import OfflineFight
from fraylog_server.api.reader import Reader
from fraylog_server.api.server import running
from fraylog_server.api.settings import Settings
from fraylog_server.engine.refusal import Refusal
from fraylog_server.history.log import MemorySource, log_in_memory
from fraylog_server.kit.fights import act, give
from fraylog_server.live import limits
from fraylog_server.live.limits import RateLimit, WorkBill
from fraylog_server.live.long_jobs import LongJobs
from fraylog_server.live.threads import WorkQueue
from fraylog_server.rules import rule_set
from tests.live.jobs import crash, refuse, write_pid
from tests.live.scenes import MELEE, STANDOFF
from tests.support.fights import open_fight, records_of
from tests.support.wire import host_of, open_seats, refused


def busy(seconds):
    started = time.thread_time()
    while time.thread_time() - started < seconds:
        pass


@pytest.mark.parametrize("work", ["preview", "suggest", "bot"])
async def test_another_table_plays_while_a_search_never_ends(work, tmp_path, monkeypatch):
    rules, began, may_end = rule_set("llcf"), threading.Event(), threading.Event()

    def endless(real, *arguments):
        began.set()
        assert may_end.wait(60)
        return real(*arguments)

    move = rules.action_index["move"]
    monkeypatch.setattr(rules, "advise", partial(endless, rules.advise))
    monkeypatch.setattr(move, "fill", partial(endless, move.fill))
    settings = Settings(
        db=str(tmp_path / "db"), host_key="key", listen="127.0.0.1:0", web="127.0.0.1:0"
    )
    async with running(settings) as server, AsyncExitStack() as stack:
        host = await stack.enter_async_context(AsyncHost(server.grpc, "key"))

        async def sit(scenario, bots=()):
            opened = await host.open_table(scenario.encode(), bot_seats=bots)
            link = next(each.link for each in opened.invites if each.seat == "gm")
            table = await stack.enter_async_context(AsyncTable(link))
            return table, (await table.get_state()).update.view.decisions[0].id

        heavy, decision = await sit(STANDOFF, ["red"] if work == "bot" else [])
        asking = heavy.preview(command("move", decision)) if work == "preview" else None
        searching = asyncio.create_task(asking or heavy.suggest(decision))
        await asyncio.to_thread(began.wait)

        other, decision = await sit(MELEE)
        assert (await other.submit(await other.suggest(decision))).seq == 1
        assert (await other.verify()).ok
        assert not searching.done()
        may_end.set()
        await asyncio.wait([searching])
        searching.exception()


async def test_slow_tables_wait_only_for_each_other():
    may_end, slow = threading.Event(), [WorkQueue() for _ in range(10)]
    for queue in slow:
        await queue.run(partial(busy, 0.04))
    stuck = [asyncio.create_task(queue.run(may_end.wait)) for queue in slow]
    await asyncio.sleep(0)

    here, quick = threading.get_ident(), WorkQueue()
    assert await quick.run(threading.get_ident) != here
    assert await quick.run_if_slow(threading.get_ident) == here
    may_end.set()
    await asyncio.gather(*stuck)
    assert await slow[0].run_if_slow(threading.get_ident) != here


async def test_a_caller_who_leaves_does_not_free_the_tables_thread():
    queue, may_end, order = WorkQueue(), threading.Event(), []
    first = asyncio.create_task(queue.run(lambda: may_end.wait() and order.append(1)))
    await asyncio.sleep(0)
    first.cancel()
    second = asyncio.create_task(queue.run(lambda: order.append(2)))
    await asyncio.sleep(0.05)
    may_end.set()
    await second
    assert order == [1, 2]


async def test_a_seat_pays_for_the_work_that_it_causes():
    queue, rate = WorkQueue(), RateLimit(1, "reads")
    await queue.run(int, WorkBill(rate))
    await queue.run(partial(busy, 0.05), bill := WorkBill(rate))
    await queue.run(int, bill)
    with pytest.raises(Refusal, match="Too fast"):
        await queue.run(int, WorkBill(rate))
    await queue.run(int, WorkBill(RateLimit(1, "reads")))


async def test_one_tables_long_jobs_take_one_place():
    jobs, may_end, started = LongJobs(), asyncio.Event(), []

    async def job(table_id):
        async with jobs.turn(table_id):
            started.append(table_id)
            await may_end.wait()

    tables = ["greedy"] * 10 + [f"other {n}" for n in range(limits.LONG_JOBS_AT_ONCE)]
    tasks = [asyncio.create_task(job(table_id)) for table_id in tables]
    await asyncio.sleep(0)
    assert started == ["greedy", *tables[10:-1]]
    may_end.set()
    await asyncio.gather(*tasks)
    assert started[limits.LONG_JOBS_AT_ONCE] == tables[-1]


async def test_a_large_log_is_worked_on_by_a_process_that_leaves_nothing(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))

    async def output(job, log_bytes=limits.LOG_BYTES_FOR_A_THREAD + 1):
        async def pages():
            yield [1, 2]
            yield [3]

        async with LongJobs().output("t", job, pages(), log_bytes) as file:
            return file.read().decode().split()

    assert await output(write_pid, 1) == ["3", str(os.getpid())]
    records, pid = await output(write_pid)
    assert records == "3" and pid != str(os.getpid())
    with pytest.raises(Refusal, match="Not this one"):
        await output(refuse)
    with pytest.raises(Refusal, match="just now"):
        await output(crash)
    assert not list(tmp_path.iterdir())


async def test_a_large_log_is_exported_audited_and_imported_as_a_small_one_is(server):
    gm = open_seats(server, "brawl", seed=1)["gm"]
    gm.play(10)
    gm.give("rewind", to=3, why="Again")
    gm.notes(limits.LOG_BYTES_FOR_A_THREAD // 4000 + 1, "x" * 2000)
    archive = gm.export()
    offline = OfflineFight(archive)

    assert gm.call("Verify") == await offline.verify()
    assert gm.export(format=pb.EXPORT_FORMAT_JSONL) == await offline.export(pb.EXPORT_FORMAT_JSONL)
    assert (await OfflineFight(gm.export(format=pb.EXPORT_FORMAT_HTML)).verify()).ok
    assert host_of(server).call("ImportTable", archive=archive).opened.invites
    with refused("invalid", "format"):
        gm.export(format=99)


async def test_explaining_reads_each_rewind_and_note_once(monkeypatch):
    fight, read = open_fight(STANDOFF), []
    for _ in range(100):
        act(fight, "ada", "move", path=((5, 4),))
        give(fight, "red", "take-back")
        give(fight, "red", "note", on=1, text="Hm")
    real = MemorySource.read_marked

    async def counted(*arguments):
        read.extend(found := await real(*arguments))
        return found

    monkeypatch.setattr(MemorySource, "read_marked", counted)
    log, head = await log_in_memory(records_of(fight.bodies))
    reader = Reader(log, head)

    for _ in range(3):
        explanation = await reader.explain(1)
        assert explanation.abandoned and len(explanation.notes) == 100
    assert len(read) == 200
