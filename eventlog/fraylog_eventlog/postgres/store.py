"""The database orders the writes: a table's row is locked while its log grows."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from itertools import pairwise
from typing import Any, Self, TypeVar

import psycopg
from psycopg.conninfo import make_conninfo
from psycopg_pool import AsyncConnectionPool, PoolTimeout

from ..records import Record
from ..sql import LARGEST_SEQ, NO_SUCH_TABLE, NOT_NEXT, Row, SqlStore, Statement
from ..store import Change, Conflict, Entry, Grant, Listener, NoSuchTable, Unavailable
from . import appends, checks, connections, database, lookups
from .changes import CHANNEL, Changes
from .database import Connection, execute, query, translating
from .groups import Groups

_Result = TypeVar("_Result")

_WAIT_SECONDS = 2.0
# The pool's pauses between attempts double, so it gives up early, and the next call starts afresh.
_RECONNECT_SECONDS = 0.5
_FIRST_PAUSE_SECONDS = 0.001
_LONGEST_PAUSE_SECONDS = 0.05

_NOTIFY = f"SELECT pg_notify('{CHANNEL}', encode(?, 'escape'))"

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
        self._appends = Groups(partial(appends.store_together, self._select), self._spawn)
        self._tokens = Groups(partial(lookups.find_tokens, self._select), self._spawn)
        self._short_reads = Groups(partial(lookups.read_few, self._select), self._spawn)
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
        if not entries:
            return
        if any(b.record.seq != a.record.seq + 1 for a, b in pairwise(entries)):
            exists = await self._exists(table_id)
            raise Conflict(NOT_NEXT) if exists else NoSuchTable(NO_SUCH_TABLE)
        notice = self._changes.notice(Change(table_id, "records"))
        append = appends.prepare(table_id, entries, due_ms, after, summary, notice)
        size_bytes = sum(len(entry.record.body) for entry in entries)
        await self._noting_failure(self._append(append, size_bytes))

    async def read(self, table_id: str, start: int, limit: int) -> list[Record]:
        if 0 < limit <= lookups.FEW_RECORDS:
            self._require_open()
            asked = (table_id.encode(), min(start, LARGEST_SEQ), limit)
            found = await self._short_reads.submit(asked, limit, limit * lookups.SMALL_RECORD_BYTES)
            if found is not None:
                return found
        return await super().read(table_id, start, limit)

    async def find_token(self, token_hash: bytes) -> Grant | None:
        self._require_open()
        return await self._tokens.submit(token_hash)

    def listen(self, listener: Listener) -> None:
        self._changes.listeners.append(listener)

    async def close(self) -> None:
        self._closed = True
        self._following.cancel()
        self._cleaning.cancel()
        await asyncio.wait([self._following, self._cleaning])
        while self._under_way:
            await asyncio.wait(self._under_way)
        await self._subscription.close()
        await self._pool.close()

    async def _query(self, sql: str, params: Sequence[object] = ()) -> list[Row]:
        return await self._finish(partial(self._select, sql, params))

    async def _write(self, statements: Sequence[Statement], change: Change | None = None) -> None:
        if change is not None:
            statements = [*statements, Statement(_NOTIFY, [self._changes.notice(change)])]
        await self._noting_failure(self._finish(partial(self._transact, statements)))

    def _require_open(self) -> None:
        if self._closed:
            raise Unavailable("the store is closed")

    async def _finish(self, work: Callable[[], Coroutine[None, None, _Result]]) -> _Result:
        """Run to the end even if the caller is cancelled, which would cost a connection."""
        self._require_open()
        task = self._spawn(work())
        await asyncio.wait([task])
        return task.result()

    def _spawn(self, work: Coroutine[None, None, _Result]) -> asyncio.Task[_Result]:
        task = asyncio.create_task(work)
        self._under_way.add(task)
        task.add_done_callback(self._forget)
        return task

    def _forget(self, task: asyncio.Task[Any]) -> None:
        self._under_way.discard(task)
        # Its caller may have left, and asyncio reports a failure that nobody has looked at.
        if not task.cancelled():
            task.exception()

    async def _select(self, sql: str, params: Sequence[object]) -> list[Row]:
        async with self._connection() as connection:
            return await query(connection, sql, params)

    async def _append(self, append: appends.Append, size_bytes: int) -> None:
        """While its table is locked it tries again with later groups, and holds no connection."""
        deadline, pause = time.monotonic() + database.LOCK_SECONDS, _FIRST_PAUSE_SECONDS
        while True:
            self._require_open()
            match await self._appends.submit(append, len(append.records), size_bytes):
                case "stored":
                    return
                case "not next":
                    raise Conflict(NOT_NEXT)
                case "no such table":
                    raise NoSuchTable(NO_SUCH_TABLE)
                case "locked" if time.monotonic() >= deadline:
                    raise Unavailable("the table is locked in the PostgreSQL database")
            await asyncio.sleep(pause)
            pause = min(2 * pause, _LONGEST_PAUSE_SECONDS)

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
