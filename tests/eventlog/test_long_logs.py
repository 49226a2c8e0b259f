"""A long log is stored, read and deleted in short steps, and nobody sees it half done."""

import asyncio
import sys
from itertools import pairwise

import pytest

from fraylog_eventlog import hidden
from fraylog_eventlog.copying import Copied, backup, copy_tables
from fraylog_eventlog.statements import PAGE_BYTES, WRITTEN_PAGE_ROWS
from fraylog_eventlog.store import Conflict, Grant, Unavailable
from tests.eventlog.logs import add_table, log, outcomes, records_of, run_sql, whole_log

LARGE = 100_000
LOGS = {"many": log(600), "large": log(12, LARGE)}
both_logs = pytest.mark.parametrize("entries", LOGS.values(), ids=LOGS)

DIE_HALF_WAY = """
import asyncio, os, sys
from fraylog_eventlog.opening import open_store
from fraylog_eventlog.sql import SqlStore
from tests.eventlog.logs import add_table, log

async def note_then_die(store, write, left=[0, 1]):
    await write
    left.pop() if left else os._exit(9)

async def main(location, job):
    store = await open_store(location)
    if job == "delete":
        await add_table(store, "t", log(600), {b"h": "red"}, due_ms=1)
    SqlStore._noting_failure = note_then_die
    await (store.delete_table("t") if job == "delete" else add_table(store, "t", log(600)))
    await asyncio.sleep(60)

asyncio.run(main(*sys.argv[1:]))
"""


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(hidden, "ABANDONED_SECONDS", 0.05)


def held(location):
    """The rows and bytes that table "t" takes, seen or not."""
    totals = [
        run_sql(location, f"SELECT count(*), coalesce(sum(length({column})), 0) FROM {rows}")[0]
        for column, rows in [
            ("body", "fraylog_records WHERE table_id = 't'"),
            ("data", "fraylog_snapshots WHERE table_id = 't'"),
            ("secret", "fraylog_tables WHERE table_id = 't'"),
        ]
    ]
    return tuple(map(sum, zip(*totals, strict=True)))


async def until_gone(location):
    async with asyncio.timeout(60):
        while held(location) != (0, 0):  # noqa: ASYNC110
            await asyncio.sleep(0.02)


def after_each_write(store, then):
    noting = store._noting_failure

    async def note_and_then(write):
        await noting(write)
        store._noting_failure = noting
        try:
            await then()
        finally:
            store._noting_failure = note_and_then

    store._noting_failure = note_and_then


async def assert_unseen(store, location, out):
    assert await store.list_tables() == await store.due_tables(9) == []
    assert await whole_log(store) == await store.read_marked("t", -1) == []
    assert (await store.count_tables(), await store.summaries()) == (0, {})
    assert await store.find_command("t", "gm", "c1") is await store.find_token(b"h") is None
    assert await store.find_command("t", "gm", "c11") is None
    await store.save_summary("t", -1, b"summary")
    await store.save_snapshot("t", 99, b"state")
    assert await store.load_snapshot("t", None) is None
    assert set(
        await outcomes(
            store.secret("t"),
            store.append("t", log(1), None),
            store.add_token(Grant("t", "red"), b"new", replace=False),
            store.delete_table("t"),
        )
    ) == {"NoSuchTable"}
    assert await store.summaries() == {}
    assert await backup(location, out) == Copied(0, 0, 0, [])
    out.unlink()


def assert_short_steps(sizes, pages_a_step):
    steps = [(abs(b[0] - a[0]), abs(b[1] - a[1])) for a, b in pairwise(sizes)]
    assert len(steps) >= 4
    assert max(rows for rows, _ in steps) <= pages_a_step * WRITTEN_PAGE_ROWS + 1
    assert max(size for _, size in steps) <= pages_a_step * (PAGE_BYTES + LARGE)


@both_logs
async def test_it_is_stored_in_short_steps_and_appears_whole(store, location, entries, tmp_path):
    sizes = [(0, 0)]

    async def look():
        sizes.append(held(location))
        if sizes[-1] != sizes[-2]:
            await assert_unseen(store, location, tmp_path / "backup.db")

    after_each_write(store, look)
    row = await add_table(store, "t", entries, {b"h": "red"}, due_ms=1)
    assert_short_steps(sizes, 1)
    assert await store.list_tables() == [(row, len(entries))]
    assert await whole_log(store) == records_of(entries)
    assert (await store.due_tables(1), await store.find_token(b"h")) == (["t"], Grant("t", "red"))


@both_logs
async def test_it_vanishes_at_once_and_is_deleted_in_short_steps(
    store, location, entries, tmp_path
):
    await add_table(store, "t", entries, {b"h": "red"}, due_ms=1)
    for seq in range(12):
        await store.save_snapshot("t", seq, bytes(LARGE))
    sizes, looks = [held(location)], asyncio.Queue()

    async def look():
        sizes.append(held(location))
        looks.put_nowait(*await outcomes(assert_unseen(store, location, tmp_path / "backup.db")))

    after_each_write(store, look)
    await store.delete_table("t")
    async with asyncio.timeout(60):
        while sizes[-1] != (0, 0) or looks.qsize() < len(sizes) - 1:  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    assert {looks.get_nowait() for _ in sizes[1:]} == {"ok"}
    assert_short_steps(sizes, 2)


async def test_a_short_log_is_deleted_there_and_then(store, location):
    await add_table(store, "t", log(WRITTEN_PAGE_ROWS))
    await store.save_snapshot("t", 0, b"state")
    await store.delete_table("t")
    assert held(location) == (0, 0)


async def test_a_read_is_paged_by_bytes_and_gives_no_part_of_a_deleted_log(store):
    records, page, sizes = records_of(LOGS["large"]), store._page, []
    await add_table(store, "t", LOGS["large"])

    async def measured(*arguments):
        rows = await page(*arguments)
        sizes.append(sum(len(body) for _, body, _ in rows))
        return rows

    async def then_deleted(*arguments):
        store._page, rows = page, await page(*arguments)
        await store.delete_table("t")
        return rows

    store._page = measured
    for start, limit in [(0, 99), (1, 3), (2, 7), (9, 3)]:
        assert await store.read("t", start, limit) == records[start : start + limit]
    assert await store.read_marked("t", -1) == records[::5]
    assert max(sizes) < PAGE_BYTES + LARGE
    store._page = then_deleted
    assert await whole_log(store) == []


@pytest.mark.parametrize("fault", ["command", "token"])
async def test_one_that_conflicts_late_leaves_nothing(store, location, fault):
    entries = LOGS["many"]
    await add_table(store, "other", tokens={b"token": "red"})
    last = entries[-1]._replace(command_id="c0" if fault == "command" else "last")
    with pytest.raises(Conflict):
        await add_table(store, "t", [*entries[:-1], last], {fault.encode(): "red"})
    assert held(location) == (0, 0)


@pytest.mark.parametrize(
    ("job", "then"), [("store", "serve"), ("store", "restore"), ("delete", "serve")]
)
async def test_what_a_killed_process_left_is_never_seen_and_is_cleaned_up(
    opened, location, job, then, tmp_path, impatient
):
    child = await asyncio.create_subprocess_exec(sys.executable, "-c", DIE_HALF_WAY, location, job)
    assert await child.wait() == 9
    assert 100 < held(location)[0] < 600
    if then == "serve":
        await assert_unseen(await opened(location), location, tmp_path / "backup.db")
        await until_gone(location)
    else:
        source, entries = await opened(tmp_path / "source.db"), log(300, size=30)
        await add_table(source, "t", entries)
        assert await copy_tables(str(tmp_path / "source.db"), location) == Copied(1, 300, 0, [])
        assert await whole_log(await opened(location)) == records_of(entries)


async def test_of_two_that_store_one_table_the_second_waits_and_conflicts(store, monkeypatch):
    monkeypatch.setattr(hidden, "ABANDONED_SECONDS", 1)
    results = await outcomes(*(add_table(store, "t", LOGS["many"]) for _ in range(2)))
    assert sorted(results) == ["Conflict", "ok"]
    assert await whole_log(store) == records_of(LOGS["many"])


async def test_a_writer_that_was_given_up_for_dead_cannot_touch_its_successors_table(
    store, impatient
):
    other, step = log(300, size=30), store._hidden._step

    async def step_then_stall(statements):
        store._hidden._step = step
        await step(statements)
        await add_table(store, "t", other)

    store._hidden._step = step_then_stall
    with pytest.raises(Unavailable):
        await add_table(store, "t", LOGS["many"])
    assert await whole_log(store) == records_of(other)
