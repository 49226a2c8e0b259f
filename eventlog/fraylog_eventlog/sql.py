"""The part of a store that is the same SQL on every database."""

import asyncio
import os
from collections.abc import Awaitable, Mapping, Sequence
from contextlib import suppress

from .addresses import SqlAddresses, insert_addresses
from .hidden import VISIBLE, hide
from .images import SqlImages
from .records import Record
from .seat_data import SqlSeatData, insert_seat_data
from .sql_base import NO_SUCH_TABLE as NO_SUCH_TABLE
from .sql_base import OF_TABLE, TABLE, lock_table
from .sql_base import text as text
from .statements import PAGE_BYTES, page_end, pages, pages_to_store
from .statements import PAGE_ROWS as PAGE_ROWS
from .statements import Query as Query
from .statements import Row as Row
from .statements import Statement as Statement
from .statements import insert as insert
from .statements import record_row as record_row
from .store import Address, Change, Conflict, Entry, Grant, NoSuchTable, TableRow, Unavailable

CONFLICT = "that table, record, command or token is already stored"
NOT_NEXT = "the record does not follow the last one stored"

LARGEST_SEQ = 2**63 - 1
_PROBE_BYTES = 64 * 1024
RECORDS = f"SELECT seq, body, hash FROM fraylog_records WHERE {OF_TABLE}"


def table_row(table_id: str, title: str, rules: str, opened_ms: int) -> TableRow:
    return TableRow(text(table_id), text(title), text(rules), opened_ms)


class SqlStore(SqlImages, SqlSeatData, SqlAddresses):
    _write_failed = False
    _in_steps = True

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
        images: Mapping[str, bytes] | None = None,
        seat_data: Mapping[tuple[str, str], bytes] | None = None,
        addresses: Sequence[Address] = (),
    ) -> None:
        table_id, files = row.table_id, images or {}
        beside = _insert_tokens(
            [(digest, table_id, seat) for digest, seat in seats_by_token_hash.items()]
        )
        beside += insert_seat_data(table_id, seat_data or {}) + insert_addresses(addresses)
        head = (len(entries), due_ms, summary)
        is_short = len(next(pages(entries), ())) == len(entries)
        at_once = not self._in_steps or (is_short and sum(map(len, files.values())) <= PAGE_BYTES)

        async def create() -> None:
            contents = pages_to_store(table_id, entries, files)
            if at_once:
                columns = "table_id, title, rules, opened_ms, secret, next_seq, due_ms, summary"
                table = insert(f"fraylog_tables ({columns})", [(*row, secret, *head)])
                rows = [each for page in contents for each in page.statements]
                await self._write(table + rows + beside)
            else:
                reveal = Statement(
                    "UPDATE fraylog_tables SET next_seq = ?, due_ms = ?, summary = ?"
                    " WHERE table_id = ?",
                    (*head, table_id),
                )
                await self._hidden.store(row, secret, contents, [reveal, *beside])

        try:
            await create()
        except Conflict:
            # The id may have been held by a table that was half stored or half deleted.
            await self._hidden.settle(table_id)
            await create()

    async def read(self, table_id: str, start: int, limit: int) -> list[Record]:
        return await self._read(table_id, "seq >= ?", start, limit)

    async def read_marked(
        self, table_id: str, after: int, limit: int | None = None
    ) -> list[Record]:
        most = LARGEST_SEQ if limit is None else limit
        return await self._read(table_id, "marked AND seq >= ?", after + 1, most)

    async def _read(self, table_id: str, which: str, start: int, limit: int) -> list[Record]:
        records: list[Record] = []
        start = min(start, LARGEST_SEQ)
        while (wanted := min(limit - len(records), PAGE_ROWS)) > 0:
            rows = await self._page(table_id, which, start, wanted)
            if records and not rows and not await self._exists(table_id):
                return []
            records += map(Record._make, rows)
            if len(rows) < wanted and sum(len(body) for _, body, _ in rows) < PAGE_BYTES:
                break
            start = records[-1].seq + 1
            # A query need not yield, and a long read must let other tables play.
            await asyncio.sleep(0)
        return records

    async def _page(self, table_id: str, which: str, start: int, most: int) -> list[Row]:
        end = page_end(f"fraylog_records WHERE table_id = ? AND {which}", "body")
        return await self._query(
            f"{RECORDS} AND {which} AND seq <= {end} ORDER BY seq",
            (table_id, table_id, start, table_id, start, most),
        )

    async def find_command(self, table_id: str, seat: str, command_id: str) -> Record | None:
        rows = await self._query(
            f"{RECORDS} AND seat = ? AND command_id = ?", (table_id, table_id, seat, command_id)
        )
        return Record(*rows[0]) if rows else None

    async def secret(self, table_id: str) -> bytes:
        rows = await self._query(f"SELECT secret FROM {TABLE}", [table_id])
        if not rows:
            raise NoSuchTable(NO_SUCH_TABLE)
        return bytes(rows[0][0])

    async def add_token(self, grant: Grant, token_hash: bytes, *, replace: bool) -> None:
        # Locking the table's row keeps two replacements at once from both surviving.
        lock = lock_table(grant.table_id)
        add = _insert_tokens([(token_hash, *grant)])
        if replace:
            await self._write([lock, _delete_tokens(grant), *add], Change(grant.table_id, "access"))
        else:
            await self._write([lock, *add])

    async def revoke_tokens(self, grant: Grant) -> None:
        await self._write([_delete_tokens(grant)], Change(grant.table_id, "access"))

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
            "INSERT INTO fraylog_snapshots (table_id, seq, data)"
            f" SELECT table_id, ?, ? FROM {TABLE}"
            " ON CONFLICT (table_id, seq) DO UPDATE SET data = excluded.data",
            (seq, data, table_id),
        )
        with suppress(NoSuchTable):
            await self._write([save])

    async def load_snapshot(self, table_id: str, at_most: int | None) -> tuple[int, bytes] | None:
        rows = await self._query(
            f"SELECT seq, data FROM fraylog_snapshots WHERE {OF_TABLE} AND seq <= ?"
            " ORDER BY seq DESC LIMIT 1",
            (table_id, table_id, LARGEST_SEQ if at_most is None else min(at_most, LARGEST_SEQ)),
        )
        return rows[0] if rows else None

    async def save_summary(self, table_id: str, records: int, summary: bytes) -> None:
        save = Statement(
            "UPDATE fraylog_tables SET summary = ?"
            f" WHERE table_id = ? AND next_seq = ? AND {VISIBLE}",
            (summary, table_id, records),
        )
        await self._write([save])

    async def summaries(self) -> dict[str, bytes]:
        rows = await self._query(
            "SELECT table_id, summary FROM fraylog_tables WHERE summary IS NOT NULL"
        )
        return {text(table_id): summary for table_id, summary in rows}

    async def set_due(self, table_id: str, records: int, due_ms: int | None) -> None:
        save = Statement(
            "UPDATE fraylog_tables SET due_ms = ?"
            f" WHERE table_id = ? AND next_seq = ? AND {VISIBLE}",
            (due_ms, table_id, records),
        )
        await self._write([save])

    async def due_tables(self, now_ms: int) -> list[str]:
        rows = await self._query(
            "SELECT table_id FROM fraylog_tables WHERE due_ms <= ? ORDER BY due_ms", [now_ms]
        )
        return [text(table_id) for (table_id,) in rows]

    async def list_tables(self) -> list[tuple[TableRow, int]]:
        rows = await self._query(
            "SELECT next_seq, table_id, title, rules, opened_ms FROM fraylog_tables"
            f" WHERE {VISIBLE} ORDER BY opened_ms DESC, table_id"
        )
        return [(table_row(*row), count) for count, *row in rows]

    async def count_tables(self) -> int:
        rows = await self._query(f"SELECT count(*) FROM fraylog_tables WHERE {VISIBLE}")
        return int(rows[0][0])

    async def delete_table(self, table_id: str) -> None:
        await self._write(hide(table_id), Change(table_id, "access"))
        self._hidden.clean_soon()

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
