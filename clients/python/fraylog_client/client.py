"""What a table and a host share: a connection that is made when it is first needed."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Generic, NamedTuple, Self, TypeVar

import grpc

from .connection import Connection
from .errors import Unreachable

Stub = TypeVar("Stub")


class _Open(NamedTuple, Generic[Stub]):
    connection: Connection
    stub: Stub
    loop: asyncio.AbstractEventLoop


class Client(Generic[Stub]):
    def __init__(
        self, connect: Callable[[], Connection], make_stub: Callable[[grpc.aio.Channel], Stub]
    ) -> None:
        self._connect = connect
        self._make_stub = make_stub
        self._open: _Open[Stub] | None = None

    async def __aenter__(self) -> Self:
        # A malformed address or key is refused here, before any call.
        self._connected()
        return self

    async def __aexit__(self, *exception: object) -> None:
        await self.close()

    async def close(self) -> None:
        """Drop the connection, and end whatever is using it. A later call connects again."""
        if self._open:
            connection, self._open = self._open.connection, None
            await connection.channel.close()

    @property
    def _stub(self) -> Stub:
        return self._connected().stub

    def _connected(self) -> _Open[Stub]:
        # A channel serves only the event loop that it was made on.
        loop = asyncio.get_running_loop()
        if self._open is None or self._open.loop is not loop:
            connection = self._connect()
            self._open = _Open(connection, self._make_stub(connection.channel), loop)
        return self._open

    def _has_closed(self, connection: Connection) -> bool:
        return self._open is None or self._open.connection is not connection

    @contextmanager
    def _calling(self) -> Iterator[Connection]:
        """The connection for one call. gRPC reports a `close` meanwhile as a cancellation."""
        connection = self._connected().connection
        try:
            yield connection
        except (asyncio.CancelledError, grpc.aio.UsageError):
            task = asyncio.current_task()
            if not self._has_closed(connection) or (task and task.cancelling()):
                raise
            raise Unreachable(f"The connection to {connection.address} was closed.") from None
