"""Keeping a server's share of the database's connections, whatever stalls.

A connection that this side gives up on may live on in the database: its process may be stopped or
waiting for a standby, or the network may have lost the goodbye. Only the database knows. So each
session holds an advisory lock that names its server, and a new one counts them before it is used.
"""

import asyncio
import secrets
from itertools import count

import psycopg

from . import database
from .database import Connection, execute

MOST = 9
KEPT = MOST - 1
"""The last place is for the new connection that does the counting."""

_LEAVING_SECONDS = 0.25

_SESSIONS = """
FROM pg_locks JOIN pg_stat_activity USING (pid)
WHERE locktype = 'advisory' AND objsubid = 2 AND classid::bigint = ?
"""

# Only those that wait for this side. Ending one that waits for a standby would make its commit
# visible, and a retried command would be acknowledged with no second copy.
_END_ABANDONED = f"""
SELECT pg_terminate_backend(pid) {_SESSIONS}
AND objid::bigint <> ALL (?::bigint[]) AND wait_event_type = 'Client'
"""


class NoPlace(psycopg.OperationalError):
    """The database answers, but still holds this server's earlier connections."""


class Connections:
    def __init__(self, info: str) -> None:
        self._info = info
        self._server = secrets.randbits(31)
        self._numbers = count()
        self._open: dict[int, Connection] = {}
        self._turn = asyncio.Lock()

    async def connect(self) -> Connection:
        async with self._turn:
            connection = await database.connect(self._info)
            try:
                await self._admit(connection)
            except BaseException as error:
                await connection.close()
                if isinstance(error, NoPlace):
                    # Its process takes a moment to end, and the next must not overlap it.
                    await asyncio.sleep(_LEAVING_SECONDS)
                raise
            return connection

    async def _admit(self, connection: Connection) -> None:
        number = next(self._numbers)
        self._open = {n: each for n, each in self._open.items() if not each.closed}
        self._open[number] = connection
        await execute(connection, "SELECT pg_advisory_lock(?::int, ?::int)", (self._server, number))
        await execute(connection, _END_ABANDONED, (self._server, list(self._open)))
        sessions = await execute(connection, f"SELECT 1 {_SESSIONS}", [self._server])
        if sessions.rowcount > KEPT:
            raise NoPlace("the database has not yet let go of this server's earlier connections")

    def for_pool(self) -> type[Connection]:
        """A pool makes its connections by calling `connect` on a class."""

        async def connect(*_: object, **__: object) -> Connection:
            return await self.connect()

        return type("Counted", (psycopg.AsyncConnection,), {"connect": staticmethod(connect)})
