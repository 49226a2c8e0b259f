"""Reading one table's log: any record with the state around it, at a cost that does not grow."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from typing import Any, Protocol

from fraylog_eventlog.records import GENESIS, Record, chain_hash
from fraylog_eventlog.store import Entry, Unavailable

from ..engine.log.editions import check_edition
from ..engine.log.evolve import fold
from ..engine.log.records import Body, codec, encode, rules_name
from ..engine.log.table_events import Noted, Rewound
from ..engine.log.timeline import Moment
from ..engine.refusal import Reason, Refusal
from ..engine.ruleset import AnyRules
from ..engine.table import Table
from ..rules import rule_set, rule_set_names

SNAPSHOT_EVERY = 100
_HASH_BYTES = 32
_BATCH = 128
_COPYING_BATCH = 5_000


class Source(Protocol):
    """The part of a store that reading needs."""

    async def read(self, table_id: str, start: int, limit: int) -> list[Record]: ...
    async def read_marked(self, table_id: str, after: int) -> list[Record]: ...
    async def save_snapshot(self, table_id: str, seq: int, data: bytes) -> None: ...
    async def load_snapshot(
        self, table_id: str, at_most: int | None
    ) -> tuple[int, bytes] | None: ...


@dataclass(slots=True)
class LoggedRecord:
    """A stored record and what it means. `renderings` lets every watcher share one encoding."""

    record: Record
    previous_hash: bytes
    moment: Moment
    renderings: dict[Any, bytes] = field(default_factory=dict)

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
    return LoggedRecord(record, previous, Moment(body, last.table if last else None, table))


def entry_for(record: Record, body: Body) -> Entry:
    """Notes and rewinds are marked, since they bear on records long before them."""
    marked = bool(body.events) and isinstance(body.events[0], Noted | Rewound)
    return Entry(record, body.command.seat, body.command.id, marked)


def rules_of(first: Record) -> AnyRules:
    name = rules_name(first.body)
    fault = "which is not installed here: it needs that rule set, or a newer Fraylog."
    try:
        if name in rule_set_names():
            return rule_set(name)
    except Refusal as refusal:
        fault = f"which is broken here. {refusal.message}"
    raise Refusal("", f'This fight is under the rule set "{name[:80]}", {fault}', Reason.TOO_NEW)


async def read_records(source: Source, table_id: str, last: int | None = None) -> list[Record]:
    """A log as stored, up to record `last`, whether or not this release can make sense of it."""
    records: list[Record] = []
    while last is None or len(records) <= last:
        if not (more := await source.read(table_id, len(records), _COPYING_BATCH)):
            break
        records += more
        await asyncio.sleep(0)
    return records if last is None else records[: last + 1]


class Log:
    def __init__(self, rules: AnyRules, source: Source, table_id: str) -> None:
        self.rules = rules
        self.table_id = table_id
        self._source = source
        self._codec = codec(rules)

    async def head(self) -> LoggedRecord:
        return await self._last_of(await self._start_before(None), None)

    async def logged_at(self, seq: int) -> LoggedRecord:
        return await self._last_of(await self._start_before(seq), seq)

    async def walk(self, first: int, last: int) -> AsyncIterator[LoggedRecord]:
        async for logged in self._walk(await self._start_before(first), last):
            if logged.seq >= first:
                yield logged

    def logged_after(self, logged: LoggedRecord) -> AsyncIterator[LoggedRecord]:
        return self._walk((logged.table, logged.record.hash), None)

    async def marked_after(self, seq: int) -> list[Body]:
        records = await self._source.read_marked(self.table_id, seq)
        return [self._codec.body(record.seq, record.body) for record in records]

    async def records(self, last: int) -> list[Record]:
        return await read_records(self._source, self.table_id, last)

    async def save_snapshot(self, logged: LoggedRecord) -> None:
        """Keep the state before `logged`, from which that record can be folded again."""
        with suppress(Unavailable):
            data = logged.previous_hash + encode(logged.moment.before)
            await self._source.save_snapshot(self.table_id, logged.seq, self._seal(data) + data)

    def _seal(self, data: bytes) -> bytes:
        """A snapshot is trusted only undamaged, and by the very code that wrote it."""
        return sha256(self.rules.version.encode() + data).digest()

    async def _start_before(self, seq: int | None) -> tuple[Table | None, bytes]:
        found = await self._source.load_snapshot(self.table_id, seq)
        if found:
            seal, data = found[1][:_HASH_BYTES], found[1][_HASH_BYTES:]
            if seal == self._seal(data) and (table := self._codec.snapshot(data[_HASH_BYTES:])):
                return table, data[:_HASH_BYTES]
        return None, GENESIS

    async def _last_of(self, start: tuple[Table | None, bytes], last: int | None) -> LoggedRecord:
        found = None
        first = start[0].seq + 1 if start[0] else 0
        async for found in self._walk(start, last):
            if found.seq > first and wants_snapshot(found):
                await self.save_snapshot(found)
        if found is None:
            raise no_such_table()
        return found

    async def _walk(
        self, start: tuple[Table | None, bytes], last: int | None
    ) -> AsyncIterator[LoggedRecord]:
        table, previous = start
        while True:
            seq = table.seq + 1 if table else 0
            wanted = _BATCH if last is None else min(_BATCH, last + 1 - seq)
            records = await self._source.read(self.table_id, seq, wanted) if wanted > 0 else []
            for record in records:
                if chain_hash(previous, record.body) != record.hash:
                    message = f"Stored record {record.seq} does not match its hash."
                    raise Refusal("", message, Reason.DAMAGED)
                body = self._codec.body(record.seq, record.body)
                before, table = table, fold(table, body)
                if before is None or table.edition is not before.edition:
                    check_edition(self.rules, table.edition)
                yield LoggedRecord(record, previous, Moment(body, before, table))
                previous = record.hash
            if len(records) < _BATCH:
                return
            await asyncio.sleep(0)  # A store may answer without letting other tables run.


def wants_snapshot(logged: LoggedRecord) -> bool:
    return logged.seq > 0 and logged.seq % SNAPSHOT_EVERY == 0


def no_such_table() -> Refusal:
    return Refusal("", "There is no such table: it may have been deleted.", Reason.NOT_FOUND)


class MemorySource:
    """An archive's records, as a `Source`."""

    def __init__(self, rules: AnyRules, records: Sequence[Record]) -> None:
        self._codec = codec(rules)
        self._records = records
        self._snapshots: dict[int, bytes] = {}
        self._marked: list[Record] | None = None

    async def read(self, table_id: str, start: int, limit: int) -> list[Record]:
        return list(self._records[start : start + limit])

    async def read_marked(self, table_id: str, after: int) -> list[Record]:
        if self._marked is None:
            entries = (entry_for(r, self._codec.body(r.seq, r.body)) for r in self._records)
            self._marked = [entry.record for entry in entries if entry.marked]
        return [record for record in self._marked if record.seq > after]

    async def save_snapshot(self, table_id: str, seq: int, data: bytes) -> None:
        self._snapshots[seq] = data

    async def load_snapshot(self, table_id: str, at_most: int | None) -> tuple[int, bytes] | None:
        seq = max((s for s in self._snapshots if at_most is None or s <= at_most), default=None)
        return None if seq is None else (seq, self._snapshots[seq])
