"""Writes go to the writer's thread. Reads run on the event loop.

A read is a page of an indexed query on a connection of its own. In WAL mode it never waits for the
writer, and it costs less than the hop to a thread would.
"""

import asyncio
import sqlite3
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Self

from ..sql import RECORDS, Row, SqlStore, Statement, record_row
from ..statements import PAGE_BYTES
from ..store import Change, Entry, Listener, Unavailable
from .files import connect, open_for_writing, translate, translating
from .writer import Writer


class SqliteStore(SqlStore):
    shared = False

    def __init__(self, path: Path, db: sqlite3.Connection, stack: ExitStack) -> None:
        self._path = path
        self._reader: sqlite3.Connection | None = stack.enter_context(closing(connect(path)))
        self._writer = Writer(db, path)
        self._resources = stack.pop_all()
        self._cleaning = asyncio.create_task(self._hidden.clean_forever())

    @classmethod
    async def open(cls, path: Path, *, serving: bool = True) -> Self:
        with translating(path), ExitStack() as stack:
            store = cls(path, open_for_writing(path, stack), stack)
        store._in_steps = serving
        return store

    async def append(
        self,
        table_id: str,
        entries: Sequence[Entry],
        due_ms: int | None,
        *,
        after: bytes | None = None,
        summary: bytes | None = None,
    ) -> None:
        rows = [
            (*record_row(table_id, entry), due_ms, None if index else after, summary)
            for index, entry in enumerate(entries)
        ]
        await self._commit(rows, ())

    def listen(self, listener: Listener) -> None:
        """No other process writes here, so there is nothing to hear."""

    async def close(self) -> None:
        self._cleaning.cancel()
        await self._writer.close()
        self._reader = None
        await asyncio.to_thread(self._resources.close)

    async def _query(self, sql: str, params: Sequence[object] = ()) -> list[Row]:
        return self._fetch(sql, params, sqlite3.Cursor.fetchall)

    async def _page(self, table_id: str, which: str, start: int, most: int) -> list[Row]:
        # SQLite reads a row only when asked for it, which costs far less than adding up in SQL.
        sql = f"{RECORDS} AND {which} ORDER BY seq LIMIT ?"
        return self._fetch(sql, (table_id, table_id, start, most), _first_page)

    def _fetch(
        self, sql: str, params: Sequence[object], take: Callable[[sqlite3.Cursor], list[Row]]
    ) -> list[Row]:
        if self._reader is None:
            raise Unavailable("the store is closed")
        try:
            return take(self._reader.execute(sql, params))
        except sqlite3.Error as error:
            raise translate(error, self._path) from error

    async def _write(self, statements: Sequence[Statement], change: Change | None = None) -> None:
        await self._commit((), statements)
        if any(statement.slow for statement in statements):
            await self._writer.checkpoint()

    async def _commit(self, appends: Sequence[Row], statements: Sequence[Statement]) -> None:
        await self._noting_failure(self._writer.submit(appends, statements))


def _first_page(records: sqlite3.Cursor) -> list[Row]:
    rows, size = [], 0
    with closing(records):
        for row in records:
            rows.append(row)
            size += len(row[1])
            if size >= PAGE_BYTES:
                break
    return rows
