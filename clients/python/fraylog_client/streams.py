"""One try at a Watch or Play stream."""

import asyncio
from collections import deque
from contextlib import suppress
from typing import Any

import grpc

from fraylog.v1.record_pb2 import TableInfo, Update
from fraylog.v1.table_service_pb2 import (
    PlayRequest,
    SubmitRequest,
    SubmitResponse,
    WatchRequest,
)
from fraylog.v1.table_service_pb2_grpc import TableServiceStub

from .connection import Connection
from .errors import FraylogError, Unreachable, error_for


class Stream:
    """It reads only while someone waits, so that a slow reader holds the server back."""

    def __init__(self, connection: Connection, watch: WatchRequest, two_way: bool) -> None:
        stub = TableServiceStub(connection.channel)
        self._connection = connection
        self._opening = PlayRequest(watch=watch) if two_way else None
        self._call: Any = (
            stub.Play(metadata=connection.metadata)
            if two_way
            else stub.Watch(watch, metadata=connection.metadata)
        )
        self._table: TableInfo | None = None
        self._updates: deque[Update] = deque()
        self._replies: dict[str, SubmitResponse | FraylogError] = {}
        self._reading: asyncio.Task[None] | None = None
        self._writing = asyncio.Lock()
        self._ended: FraylogError | None = None

    async def open(self) -> TableInfo:
        if self._opening:
            await self._write(self._opening)
        while self._table is None:
            await self._read()
        return self._table

    async def next_update(self) -> Update:
        while not self._updates:
            await self._read()
        return self._updates.popleft()

    async def submit(self, request: SubmitRequest) -> SubmitResponse:
        self._replies.pop(request.command_id, None)
        await self._write(PlayRequest(submit=request))
        while request.command_id not in self._replies:
            await self._read()
        reply = self._replies.pop(request.command_id)
        if isinstance(reply, FraylogError):
            raise reply
        return reply

    def cancel(self) -> None:
        self._end()
        self._call.cancel()

    async def _write(self, request: PlayRequest) -> None:
        async with self._writing:
            # A write to a broken stream cannot say why it broke; the next read does.
            with suppress(grpc.aio.AioRpcError, asyncio.InvalidStateError):
                await self._call.write(request)

    async def _read(self) -> None:
        """Wait for one more message. Cancelling one waiter leaves the stream to the others."""
        if self._ended:
            raise self._ended
        if self._reading is None or self._reading.done():
            self._reading = asyncio.create_task(self._sort_next())
        await asyncio.shield(self._reading)

    async def _sort_next(self) -> None:
        try:
            message = await self._call.read()
        except grpc.aio.AioRpcError as error:
            return self._end(self._connection.translate(error))
        except asyncio.CancelledError:
            return self._end()
        if not message:
            return self._end()
        match message.WhichOneof("message"):
            case "table":
                self._table = message.table
            case "update":
                self._updates.append(message.update)
        match self._opening and message.WhichOneof("reply"):
            case "receipt":
                self._replies[message.receipt.command_id] = message.receipt
            case "refused":
                self._replies[message.refused.command_id] = error_for(message.refused.refusal)
        return None

    def _end(self, error: FraylogError | None = None) -> None:
        closed = Unreachable(f"The stream from {self._connection.address} has ended.")
        self._ended = self._ended or error or closed
