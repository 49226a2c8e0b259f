"""The database orders the writes: a table's row is locked while its log grows."""

import asyncio
import logging
from collections.abc import AsyncIterator, Coroutine, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any, Self, TypeVar

import psycopg
from psycopg.conninfo import make_conninfo
from psycopg_pool import AsyncConnectionPool, PoolTimeout

from ..hidden import VISIBLE
from ..sql import NO_SUCH_TABLE, NOT_NEXT, Row, SqlStore, Statement
from ..store import Change, Conflict, Entry, Listener, NoSuchTable, Unavailable
from . import checks, connections, database
from .changes import CHANNEL, Changes
from .database import Connection, execute, query, translating

_Result = TypeVar("_Result")

_WAIT_SECONDS = 2.0
# The pool's pauses between attempts double, so it gives up early, and the next call starts afresh.
_RECONNECT_SECONDS = 0.5

_NOTIFY = f"SELECT pg_notify('{CHANNEL}', encode(?, 'escape'))"

# One statement, and so one round trip. It returns no row unless the records follow the head.
_APPEND = f"""
WITH head AS (
    UPDATE fraylog_tables AS t SET next_seq = ?, due_ms = ?, summary = ?
    WHERE table_id = ? AND next_seq = ? AND (?::bytea IS NULL OR ? = (
        SELECT hash FROM fraylog_records WHERE table_id = t.table_id AND seq = t.next_seq - 1
    ))
    RETURNING table_id
), added AS (
    INSERT INTO fraylog_records (table_id, seq, seat, command_id, marked, hash, body)
    SELECT * FROM head,
        unnest(?::bigint[], ?::bytea[], ?::bytea[], ?::boolean[], ?::bytea[], ?::bytea[])
)
{_NOTIFY} FROM head
"""

# Failures reach the host as `Unavailable`. Without this the pool prints each to stderr too.
logging.getLogger("psycopg").addHandler(logging.NullHandler())


class PostgresStore(SqlStore):
    shared = True

    def __init__(self, info: str, changes: Changes, subscription: Connection) -> None:
        self._changes = changes
        self._subscription = subscription
        self._following = asyncio.create_task(changes.follow(subscription))
        self._under_way: set[asyncio.Task[Any]] = set()
        self._closed = False
        self._pool = AsyncConnectionPool[Connection](
            info,
            connection_class=changes.connections.for_pool(),
            min_size=1,
            # The subscription is the other one.
            max_size=connections.KEPT - 1,
            timeout=_WAIT_SECONDS,
            reconnect_timeout=_RECONNECT_SECONDS,
            open=False,
        )
        self._cleaning = asyncio.create_task(self._hidden.clean_forever())

    @classmethod
    async def open(cls, url: str) -> Self:
        # Of several hosts, each new connection takes whichever is the primary by then.
        info = make_conninfo(database.conninfo(url), target_session_attrs="read-write")
        changes = Changes(info)
        with translating():
            await checks.require_writable_sessions(info)
            await database.migrate(info)
            store = cls(info, changes, await changes.subscribe())
        await store._pool.open()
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
        if entries:
            append = self._append(table_id, entries, due_ms, after, summary)
            await self._noting_failure(self._finish(append))

    def listen(self, listener: Listener) -> None:
        self._changes.listeners.append(listener)

    async def close(self) -> None:
        self._closed = True
        self._following.cancel()
        self._cleaning.cancel()
        await asyncio.wait([self._following, self._cleaning, *self._under_way])
        await self._subscription.close()
        await self._pool.close()

    async def _query(self, sql: str, params: Sequence[object] = ()) -> list[Row]:
        return await self._finish(self._select(sql, params))

    async def _write(self, statements: Sequence[Statement], revokes_at: str | None = None) -> None:
        if revokes_at is not None:
            notice = self._changes.notice(Change(revokes_at, "access"))
            statements = [*statements, Statement(_NOTIFY, [notice])]
        await self._noting_failure(self._finish(self._transact(statements)))

    async def _finish(self, work: Coroutine[None, None, _Result]) -> _Result:
        """Run to the end even if the caller is cancelled, which would cost a connection."""
        if self._closed:
            work.close()
            raise Unavailable("the store is closed")
        task = asyncio.create_task(work)
        self._under_way.add(task)
        task.add_done_callback(self._forget)
        await asyncio.wait([task])
        return task.result()

    def _forget(self, task: asyncio.Task[Any]) -> None:
        self._under_way.discard(task)
        # Its caller may have left, and asyncio reports a failure that nobody has looked at.
        if not task.cancelled():
            task.exception()

    async def _select(self, sql: str, params: Sequence[object]) -> list[Row]:
        async with self._connection() as connection:
            return await query(connection, sql, params)

    async def _append(
        self,
        table_id: str,
        entries: Sequence[Entry],
        due_ms: int | None,
        after: bytes | None,
        summary: bytes | None,
    ) -> None:
        rows = [
            (seq, seat.encode(), command_id.encode(), marked, digest, body)
            for (seq, body, digest), seat, command_id, marked in entries
        ]
        columns = [list(column) for column in zip(*rows, strict=True)]
        first, end = entries[0].record.seq, entries[0].record.seq + len(entries)
        notice = self._changes.notice(Change(table_id, "records"))
        head = [end, due_ms, summary, table_id, first, after, after]
        async with self._connection() as connection:
            if columns[0] == list(range(first, end)) and await query(
                connection, _APPEND, [*head, *columns, notice]
            ):
                return
            if await query(
                connection,
                f"SELECT 1 FROM fraylog_tables WHERE table_id = ? AND {VISIBLE}",
                [table_id],
            ):
                raise Conflict(NOT_NEXT)
            raise NoSuchTable(NO_SUCH_TABLE)

    async def _transact(self, statements: Sequence[Statement]) -> None:
        async with self._connection() as connection:
            await execute(connection, "BEGIN")
            try:
                if any(statement.slow for statement in statements):
                    await database.allow_long_work(connection)
                for sql, params, needs_table, slow in statements:
                    cursor = await execute(connection, sql, params, slow=slow)
                    if needs_table and not cursor.rowcount:
                        raise NoSuchTable(NO_SUCH_TABLE)
            except Exception:
                with suppress(psycopg.Error):
                    await execute(connection, "ROLLBACK")
                raise
            await execute(connection, "COMMIT")

    @asynccontextmanager
    async def _connection(self) -> AsyncIterator[Connection]:
        with translating():
            connection = await self._borrow()
            try:
                yield connection
            finally:
                await self._pool.putconn(connection)

    async def _borrow(self) -> Connection:
        """Skip the connections that a restart or a failover has spoilt, with no round trip."""
        while True:
            try:
                connection = await self._pool.getconn()
            except PoolTimeout:
                raise Unavailable("the PostgreSQL database is not answering") from None
            with suppress(psycopg.OperationalError):
                # The first read gets the database's closing message, and the second the end.
                connection.pgconn.consume_input()
                connection.pgconn.consume_input()
                if not database.made_read_only(connection):
                    return connection
            await connection.close()
            await self._pool.putconn(connection)
