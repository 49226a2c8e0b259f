"""Wake-ups between servers, over LISTEN and NOTIFY."""

import asyncio
import secrets
from contextlib import suppress
from typing import get_args

import psycopg

from ..store import Change, ChangeKind, Listener
from .connections import Connections, NoPlace
from .database import Connection, execute, made_read_only

CHANNEL = "fraylog"

_HEARTBEAT_SECONDS = 5.0
_RETRY_SECONDS = 0.25
_KINDS: dict[str, ChangeKind] = {kind: kind for kind in get_args(ChangeKind)}


class Changes:
    """A notice is "ORIGIN KIND TABLE", with the table's id in hex."""

    def __init__(self, info: str) -> None:
        self.listeners: list[Listener] = []
        self.connections = Connections(info)
        self._origin = secrets.token_hex(8)

    def notice(self, change: Change) -> str:
        return f"{self._origin} {change.kind} {change.table_id.encode().hex()}"

    async def subscribe(self) -> Connection:
        connection = await self.connections.connect()
        try:
            await execute(connection, f"LISTEN {CHANNEL}")
        except BaseException:
            await connection.close()
            raise
        return connection

    async def follow(self, connection: Connection) -> None:
        """Pass notices on until cancelled, subscribing again whenever the connection is lost."""
        while True:
            try:
                with suppress(psycopg.Error):
                    await self._relay(connection)
            finally:
                await connection.close()
            connection = await self._resubscribe()
            self._tell(None)

    async def _relay(self, connection: Connection) -> None:
        while not made_read_only(connection):
            async for notice in connection.notifies(timeout=_HEARTBEAT_SECONDS):
                self._hear(notice.payload)
            # A connection that died without a word looks just like a quiet one.
            await execute(connection, "SELECT 1")

    async def _resubscribe(self) -> Connection:
        while True:
            await asyncio.sleep(_RETRY_SECONDS)
            try:
                return await self.subscribe()
            except NoPlace:
                # Other servers may be writing, so the listeners must look for themselves.
                self._tell(None)
            except psycopg.Error:
                continue

    def _hear(self, notice: str) -> None:
        try:
            origin, kind, table_hex = notice.split(" ")
            table_id = bytes.fromhex(table_hex).decode()
        except ValueError:
            # Another release may say things that this one cannot read.
            self._tell(None)
            return
        if origin != self._origin:
            self._tell(Change(table_id, _KINDS.get(kind, "access")))

    def _tell(self, change: Change | None) -> None:
        # Scheduled rather than called, so that a listener's fault cannot end the listening.
        for listener in self.listeners:
            asyncio.get_running_loop().call_soon(listener, change)
