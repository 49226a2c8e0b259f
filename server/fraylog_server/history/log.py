"""Reading one table's log: any record with the state around it, at a cost that does not grow."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cache, lru_cache, partial
from hashlib import sha256
from typing import Any, NamedTuple

import msgspec

from fraylog_eventlog.records import GENESIS, Record, chain_hash
from fraylog_eventlog.store import Unavailable

from ..engine.log.editions import check_edition
from ..engine.log.evolve import fold
from ..engine.log.records import Body, codec, encode, rules_name
from ..engine.log.table_events import ChapterBegan, Opened
from ..engine.log.timeline import Moment
from ..engine.refusal import Reason, Refusal
from ..engine.ruleset import AnyRules
from ..engine.table import Table
from ..rules import rule_set, rule_set_names
from .fingerprint import fingerprint
from .images import Images, TableImages
from .marks import Marks
from .shared_data import share_data
from .sources import MemorySource as MemorySource
from .sources import Source
from .sources import entry_for as entry_for

SNAPSHOT_EVERY = 100
_HASH_BYTES = 32
_COUNT_BYTES = 8
_BATCH = 128
# Another table's command takes about ten turns of the event loop, and may wait this long in each.
_SECONDS_BETWEEN_PAUSES = 0.001
_LARGE_BYTES = 64 * 1024
_LARGE_SNAPSHOTS_KEPT = 2
_WITH_A_NEW_BOARD = (Opened, ChapterBegan)


class LoggedRecord(msgspec.Struct, gc=False):
    """A stored record and what it means. `renderings` lets every watcher share one encoding.

    `log_bytes` is the size of all the bodies so far, its own included.
    """

    record: Record
    previous_hash: bytes
    moment: Moment
    log_bytes: int
    renderings: dict[Any, Any] = {}

    @property
    def seq(self) -> int:
        return self.record.seq

    @property
    def table(self) -> Table:
        return self.moment.after


def next_logged(last: LoggedRecord | None, body: Body, table: Table) -> LoggedRecord:
    """A new record, hashed onto the last."""
    previous, data = last.record.hash if last else GENESIS, encode(body)
    record = Record(table.seq, data, chain_hash(previous, data))
    moment = Moment(body, last.table if last else None, table)
    return LoggedRecord(record, previous, moment, len(data) + (last.log_bytes if last else 0))


def rules_of(first: Record) -> AnyRules:
    name = rules_name(first.body)
    fault = "which is not installed here: it needs that rule set, or a newer Fraylog."
    try:
        if name in rule_set_names():
            return rule_set(name)
    except Refusal as refusal:
        fault = f"which is broken here. {refusal.message}"
    raise Refusal("", f'This fight is under the rule set "{name[:80]}", {fault}', Reason.TOO_NEW)


async def read_pages(
    source: Source, table_id: str, last: int | None = None
) -> AsyncIterator[list[Record]]:
    """A log as stored, up to record `last`, whether or not this release can make sense of it."""
    seq = 0
    while last is None or seq <= last:
        wanted = _BATCH if last is None else min(_BATCH, last + 1 - seq)
        if not (page := await source.read(table_id, seq, wanted)):
            if last is None:
                return
            raise no_such_table()
        yield page
        seq += len(page)
        await asyncio.sleep(0)  # A store may answer without letting other tables run.


class HeadLost(Exception):
    """The store no longer holds a record that was read from it or written to it."""


class _Start(NamedTuple):
    """The state, the hash and the size of a log just before some record."""

    table: Table | None = None
    hash: bytes = GENESIS
    log_bytes: int = 0

    @property
    def next_seq(self) -> int:
        return self.table.seq + 1 if self.table else 0


class Log:
    def __init__(self, rules: AnyRules, source: Source, table_id: str) -> None:
        self.rules = rules
        self.table_id = table_id
        self.marks = Marks(partial(source.read_marked, table_id))
        self.images = TableImages(source, table_id)
        self._source = source
        self._codec = codec(rules)
        # Record 0 and a snapshot each hold the whole map, and many seeks start from the same one.
        self._large_body = lru_cache(1)(self._codec.body)
        self._large_snapshot = lru_cache(_LARGE_SNAPSHOTS_KEPT)(self._codec.snapshot)

    async def head(self) -> LoggedRecord:
        return await self._last_of(await self._start_before(None), None)

    async def logged_at(self, seq: int) -> LoggedRecord:
        return await self._last_of(await self._start_before(seq), seq)

    def walk(self, first: int, last: int) -> AsyncIterator[LoggedRecord]:
        return self._walk(first, last)

    async def logged_after(self, head: LoggedRecord) -> AsyncIterator[LoggedRecord]:
        """What has been stored since `head`. Raises `HeadLost`."""
        found = await self._source.read(self.table_id, head.seq, 2)
        if not found or found[0].hash != head.record.hash:
            raise HeadLost
        if len(found) > 1:
            start = _Start(head.table, head.record.hash, head.log_bytes)
            async for logged in self._walk(start.next_seq, None, start):
                yield logged

    async def body(self, seq: int) -> Body:
        for record in await self._source.read(self.table_id, seq, 1):
            await asyncio.sleep(0)
            return self._codec.body(seq, record.body)
        raise no_such_table()

    def pages(self, last: int) -> AsyncIterator[list[Record]]:
        return read_pages(self._source, self.table_id, last)

    async def image_sizes(self, last: int) -> dict[str, int]:
        """The images that the records up to `last` name."""
        return await self.images.named_in(self.pages(last))

    async def image_files(self, last: int) -> dict[str, bytes]:
        return await self.images.read(await self.image_sizes(last))

    async def save_snapshot(self, logged: LoggedRecord) -> None:
        """Keep the state before `logged`, from which that record can be folded again."""
        size = (logged.log_bytes - len(logged.record.body)).to_bytes(_COUNT_BYTES, "big")
        data = logged.previous_hash + size + encode(logged.moment.before)
        with suppress(Unavailable):
            sealed = await self._seal(logged.record, data) + data
            await self._source.save_snapshot(self.table_id, logged.seq, sealed)

    async def _seal(self, record: Record, data: bytes) -> bytes:
        """A snapshot is trusted only undamaged, by code that folds as its writer did, and while
        the store still holds the record that it was made for."""
        in_memory = isinstance(self._source, MemorySource)
        code = b"" if in_memory else await _fingerprint_of(self.rules)
        return sha256(code + record.hash + data).digest()

    async def _start_before(self, seq: int | None) -> _Start:
        if found := await self._source.load_snapshot(self.table_id, seq):
            seal, data = found[1][:_HASH_BYTES], found[1][_HASH_BYTES:]
            previous, size = data[:_HASH_BYTES], data[_HASH_BYTES : _HASH_BYTES + _COUNT_BYTES]
            for record in await self._source.read(self.table_id, found[0], 1):
                state = data[_HASH_BYTES + _COUNT_BYTES :]
                decode = self._large_snapshot if len(state) > _LARGE_BYTES else self._codec.snapshot
                if seal == await self._seal(record, data) and (table := decode(state)):
                    share_data(table.fight.board)
                    return _Start(table, previous, int.from_bytes(size, "big"))
        return _Start()

    async def _last_of(self, start: _Start, last: int | None) -> LoggedRecord:
        found = None
        async for found in self._walk(start.next_seq, last, start):
            if found.seq > start.next_seq and wants_snapshot(found):
                await self.save_snapshot(found)
        if found is None:
            raise no_such_table()
        return found

    async def _walk(
        self, first: int, last: int | None, start: _Start | None = None
    ) -> AsyncIterator[LoggedRecord]:
        table, previous, size = start or await self._start_before(first)
        edition = None
        paused_at = time.perf_counter()
        while True:
            seq = table.seq + 1 if table else 0
            wanted = _BATCH if last is None else min(_BATCH, last + 1 - seq)
            records = await self._source.read(self.table_id, seq, wanted) if wanted > 0 else []
            for record in records:
                seq, data, stored_hash = record
                if chain_hash(previous, data) != stored_hash:
                    message = f"Stored record {seq} does not match its hash."
                    raise Refusal("", message, Reason.DAMAGED)
                large = len(data) > _LARGE_BYTES
                body = self._large_body(seq, data) if large else self._codec.body(seq, data)
                if body.events and isinstance(body.events[0], _WITH_A_NEW_BOARD):
                    share_data(body.events[0].board)
                before, table = table, fold(table, body)
                # Even a snapshot may be from a release that has a later edition than this one.
                if table.edition is not edition:
                    check_edition(self.rules, edition := table.edition)
                size += len(data)
                if seq >= first:
                    yield LoggedRecord(record, previous, Moment(body, before, table), size)
                previous = stored_hash
                if time.perf_counter() - paused_at > _SECONDS_BETWEEN_PAUSES:
                    await asyncio.sleep(0)
                    paused_at = time.perf_counter()
            if len(records) < _BATCH:
                return


async def _fingerprint_of(rules: AnyRules) -> bytes:
    job = _fingerprinting(rules)
    return job.result() if job.done() else await asyncio.shield(asyncio.wrap_future(job))


@cache
def _fingerprinting(rules: AnyRules) -> Future[bytes]:
    """Once for all tables, and on a thread, since it is too slow for the event loop."""
    return ThreadPoolExecutor(1).submit(fold_fingerprint, rules)


@cache
def fold_fingerprint(rules: AnyRules) -> bytes:
    """It changes with anything that could make a snapshot differ."""
    storing = (codec, Log._walk, Log.save_snapshot, Log._start_before)
    no_part_of_the_state = (asyncio, time, check_edition, share_data, LoggedRecord, Moment, Reason)
    roots = (fold, *storing, rules.board_type, rules.events)
    return fingerprint(roots, no_part_of_the_state, rules.version)


async def log_in_memory(
    records: Sequence[Record], images: Images | None = None
) -> tuple[Log, LoggedRecord]:
    """A whole log that is at hand, and its head."""
    rules = rules_of(records[0])
    log = Log(rules, MemorySource(rules, records, images or {}), "")
    return log, await log.head()


def wants_snapshot(logged: LoggedRecord) -> bool:
    """With one at each chapter's beginning, reading a chapter folds nothing of an earlier one."""
    return (logged.seq > 0 and logged.seq % SNAPSHOT_EVERY == 0) or logged.moment.begins_a_chapter


def no_such_table() -> Refusal:
    return Refusal("", "There is no such table: it may have been deleted.", Reason.NOT_FOUND)
