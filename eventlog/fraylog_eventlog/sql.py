"""The part of a store that is the same SQL on every database."""

import asyncio
import os
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from itertools import chain
from typing import Any, NamedTuple, TypeAlias

from .records import Record
from .store import Entry, Grant, NoSuchTable, Store, TableRow, Unavailable

Row: TypeAlias = tuple[Any, ...]
Query: TypeAlias = Callable[[str, Sequence[object]], Awaitable[list[Row]]]

PAGE_ROWS = 500
"""The most rows that one statement moves, so that none holds up other tables for long."""

NO_SUCH_TABLE = "there is no such table"
CONFLICT = "that table, record, command or token is already stored"
NOT_NEXT = "the record does not follow the last one stored"

_LARGEST = 2**63 - 1
_PROBE_BYTES = 64 * 1024
_RECORDS = "SELECT seq, body, hash FROM fraylog_records WHERE table_id = ?"


class Statement(NamedTuple):
    sql: str
    params: Sequence[object] = ()
    needs_table: bool = False
    """Changing no row means `NoSuchTable`."""
    slow: bool = False
    """Its work grows with the length of a log."""


def insert(into: str, rows: Sequence[Row]) -> list[Statement]:
    statements = []
    for start in range(0, len(rows), PAGE_ROWS):
        page = rows[start : start + PAGE_ROWS]
        values = ",".join([f"({','.join('?' * len(page[0]))})"] * len(page))
        statements.append(Statement(f"INSERT INTO {into} VALUES {values}", [*chain(*page)]))
    return statements


def record_row(table_id: str, entry: Entry) -> Row:
    seq, body, digest = entry.record
    return table_id, seq, entry.seat, entry.command_id, entry.marked, digest, body


def text(value: str | bytes) -> str:
    """PostgreSQL keeps text as UTF-8 bytes, because its own text type cannot hold a NUL."""
    return value if isinstance(value, str) else value.decode()


def table_row(table_id: str, title: str, rules: str, opened_ms: int) -> TableRow:
    return TableRow(text(table_id), text(title), text(rules), opened_ms)


class SqlStore(Store, ABC):
    _write_failed = False

    @abstractmethod
    async def _query(self, sql: str, params: Sequence[object] = ()) -> list[Row]: ...

    @abstractmethod
    async def _write(self, statements: Sequence[Statement], revokes_at: str | None = None) -> None:
        """Commit all or nothing. `revokes_at` names a table at which tokens stop working."""

    async def _noting_failure(self, write: Awaitable[None]) -> None:
        try:
            await write
        except Unavailable:
            self._write_failed = True
            raise
        self._write_failed = False

    async def create_table(
        self,
        row: TableRow,
        secret: bytes,
        entries: Sequence[Entry],
        seats_by_token_hash: dict[bytes, str],
        due_ms: int | None,
        *,
        summary: bytes | None = None,
    ) -> None:
        table_id = row.table_id
        tokens = [(digest, table_id, seat) for digest, seat in seats_by_token_hash.items()]
        await self._write(
            insert(
                "fraylog_tables"
                " (table_id, title, rules, opened_ms, secret, due_ms, next_seq, summary)",
                [(*row, secret, due_ms, len(entries), summary)],
            )
            + insert(
                "fraylog_records (table_id, seq, seat, command_id, marked, hash, body)",
                [record_row(table_id, entry) for entry in entries],
            )
            + _insert_tokens(tokens)
        )

    async def read(self, table_id: str, start: int, limit: int) -> list[Record]:
        records: list[Record] = []
        start = min(start, _LARGEST)
        while (wanted := min(limit - len(records), PAGE_ROWS)) > 0:
            rows = await self._query(
                f"{_RECORDS} AND seq >= ? ORDER BY seq LIMIT ?", (table_id, start, wanted)
            )
            records += map(Record._make, rows)
            if len(rows) < wanted:
                break
            start = records[-1].seq + 1
            # A query need not yield, and a long read must let other tables play.
            await asyncio.sleep(0)
        return records

    async def read_marked(
        self, table_id: str, after: int, limit: int | None = None
    ) -> list[Record]:
        rows = await self._query(
            f"{_RECORDS} AND marked AND seq > ? ORDER BY seq LIMIT ?",
            (table_id, min(after, _LARGEST), _LARGEST if limit is None else min(limit, _LARGEST)),
        )
        return [Record(*row) for row in rows]

    async def find_command(self, table_id: str, seat: str, command_id: str) -> Record | None:
        rows = await self._query(
            f"{_RECORDS} AND seat = ? AND command_id = ?", (table_id, seat, command_id)
        )
        return Record(*rows[0]) if rows else None

    async def secret(self, table_id: str) -> bytes:
        rows = await self._query("SELECT secret FROM fraylog_tables WHERE table_id = ?", [table_id])
        if not rows:
            raise NoSuchTable(NO_SUCH_TABLE)
        return bytes(rows[0][0])

    async def add_token(self, grant: Grant, token_hash: bytes, *, replace: bool) -> None:
        # Locking the table's row keeps two replacements at once from both surviving.
        lock = Statement(
            "UPDATE fraylog_tables SET next_seq = next_seq WHERE table_id = ?",
            [grant.table_id],
            needs_table=True,
        )
        add = _insert_tokens([(token_hash, *grant)])
        if replace:
            await self._write([lock, _delete_tokens(grant), *add], revokes_at=grant.table_id)
        else:
            await self._write(add)

    async def revoke_tokens(self, grant: Grant) -> None:
        await self._write([_delete_tokens(grant)], revokes_at=grant.table_id)

    async def count_tokens(self, grant: Grant) -> int:
        rows = await self._query(
            "SELECT count(*) FROM fraylog_tokens WHERE table_id = ? AND seat = ?", grant
        )
        return int(rows[0][0])

    async def find_token(self, token_hash: bytes) -> Grant | None:
        rows = await self._query(
            "SELECT table_id, seat FROM fraylog_tokens WHERE token_hash = ?", [token_hash]
        )
        return Grant(*map(text, rows[0])) if rows else None

    async def save_snapshot(self, table_id: str, seq: int, data: bytes) -> None:
        save = Statement(
            "INSERT INTO fraylog_snapshots (table_id, seq, data) VALUES (?, ?, ?)"
            " ON CONFLICT (table_id, seq) DO UPDATE SET data = excluded.data",
            (table_id, seq, data),
        )
        with suppress(NoSuchTable):
            await self._write([save])

    async def load_snapshot(self, table_id: str, at_most: int | None) -> tuple[int, bytes] | None:
        rows = await self._query(
            "SELECT seq, data FROM fraylog_snapshots WHERE table_id = ? AND seq <= ?"
            " ORDER BY seq DESC LIMIT 1",
            (table_id, _LARGEST if at_most is None else min(at_most, _LARGEST)),
        )
        return rows[0] if rows else None

    async def save_summary(self, table_id: str, records: int, summary: bytes) -> None:
        save = Statement(
            "UPDATE fraylog_tables SET summary = ? WHERE table_id = ? AND next_seq = ?",
            (summary, table_id, records),
        )
        await self._write([save])

    async def summaries(self) -> dict[str, bytes]:
        rows = await self._query(
            "SELECT table_id, summary FROM fraylog_tables WHERE summary IS NOT NULL"
        )
        return {text(table_id): summary for table_id, summary in rows}

    async def due_tables(self, now_ms: int) -> list[str]:
        rows = await self._query(
            "SELECT table_id FROM fraylog_tables WHERE due_ms <= ? ORDER BY due_ms", [now_ms]
        )
        return [text(table_id) for (table_id,) in rows]

    async def list_tables(self) -> list[tuple[TableRow, int]]:
        rows = await self._query(
            "SELECT next_seq, table_id, title, rules, opened_ms FROM fraylog_tables"
            " ORDER BY opened_ms DESC, table_id"
        )
        return [(table_row(*row), count) for count, *row in rows]

    async def count_tables(self) -> int:
        rows = await self._query("SELECT count(*) FROM fraylog_tables")
        return int(rows[0][0])

    async def delete_table(self, table_id: str) -> None:
        delete = Statement(
            "DELETE FROM fraylog_tables WHERE table_id = ?", [table_id], needs_table=True, slow=True
        )
        await self._write([delete], revokes_at=table_id)

    async def ping(self) -> None:
        if not self._write_failed:
            await self._query("SELECT 1 FROM fraylog_tables LIMIT 1")
            return
        # An unhealthy server gets no commands, so it tests for recovery with a write of its own.
        await self._write(insert("fraylog_probe (filler)", [(os.urandom(_PROBE_BYTES),)]))
        await self._write([Statement("DELETE FROM fraylog_probe")])


def _insert_tokens(rows: Sequence[Row]) -> list[Statement]:
    return insert("fraylog_tokens (token_hash, table_id, seat)", rows)


def _delete_tokens(grant: Grant) -> Statement:
    return Statement("DELETE FROM fraylog_tokens WHERE table_id = ? AND seat = ?", grant)
