"""Joining a table, and following its log with every record checked."""

import math
from collections.abc import AsyncGenerator, AsyncIterable, Awaitable, Callable
from contextlib import aclosing
from typing import TYPE_CHECKING, Any, Self, TypeVar

from fraylog.v1 import table_service_pb2 as api
from fraylog.v1.record_pb2 import TableInfo, Update
from fraylog.v1.table_service_pb2_grpc import TableServiceStub

from .checking import Checker, Head, History
from .client import Client
from .connection import TRANSIENT, Backoff, Connection
from .errors import FraylogError, Unreachable
from .features import check_features
from .streams import Stream

if TYPE_CHECKING:
    from fraylog.v1.table_service_pb2_grpc import TableServiceAsyncStub  # noqa: F401

T = TypeVar("T")
_NOT_JOINED = "The table has not been joined. Use `async with`, or await `get_table()` first."
_CLOSED = "The table was closed before all its records had come."
_QUICKLY = api.WatchRequest(skip_old_views=True, offers_on_demand=True)


class Follower(Client["TableServiceAsyncStub"]):
    """The part of `AsyncTable` that remembers what the server has shown."""

    def __init__(
        self,
        connect: Callable[[], Connection],
        table_id: str,
        seen: Head | None,
        retry_seconds: float,
    ) -> None:
        super().__init__(connect, TableServiceStub)
        self.retry_seconds = retry_seconds
        self._id = table_id
        self._history = History()
        if seen:
            self._history.saw(*seen)
        self._seen = seen
        self._info: TableInfo | None = None
        self._joined = False
        self._chained_to = 0
        self._playing: Stream | None = None
        self._opener: Checker | None = None

    async def __aenter__(self) -> Self:
        try:
            await self.get_table()
        except BaseException:
            await self.close()
            raise
        return self

    @property
    def info(self) -> TableInfo:
        """The table as it was last described: its map, this seat, and what the seat may do.

        A stream brings it up to date before it gives an update that has a new `chapter`.
        """
        if self._info is None:
            raise FraylogError(_NOT_JOINED)
        return self._info

    @property
    def head(self) -> Head:
        """The latest record heard of. Keep it, to prove later that the log has only grown."""
        if self._history.head is None:
            raise FraylogError(_NOT_JOINED)
        return self._history.head

    @property
    def failed_records(self) -> list[int]:
        """The records checked so far that threw a roll away, claiming a fault in the server."""
        return sorted(self._history.failed)

    @property
    def unchecked_records(self) -> list[int]:
        """The records that came sealed, and have not been checked in full since a reveal."""
        return sorted(self._history.showings)

    async def get_table(self) -> TableInfo:
        """Fetch `info` afresh."""
        before = self._history.head
        with self._calling() as connection:
            stub, request = self._stub, api.GetTableRequest(table_id=self._id)
            reply = await connection.call(stub.GetTable, request, self.retry_seconds)
            self._meet(reply.table, before)
            start = (self._seen or self.head).seq
            if not self._joined and start < self.head.seq:
                kept = api.GetStateRequest(table_id=self._id, seq=start)
                checker = Checker(self._history, start)
                state = await connection.call(stub.GetState, kept, self.retry_seconds)
                checker.check(state.update)
        if not self._joined:
            self._joined, self._chained_to = True, start
        return self.info

    async def _join(self) -> None:
        """Nothing else is sent until the table's features and any `seen` head have been checked."""
        if not self._joined:
            await self.get_table()

    async def _call(
        self, method: Callable[..., Awaitable[T]], request: object, *, retried: bool = True
    ) -> T:
        with self._calling() as connection:
            await self._join()
            return await connection.call(method, request, self.retry_seconds if retried else 0)

    async def _download(self, method: Callable[..., AsyncIterable[Any]], request: object) -> bytes:
        with self._calling() as connection:
            await self._join()
            return await connection.download(method, request, self.retry_seconds)

    async def opened(self) -> list[Update]:
        """Every record that this seat may read whole, from record 0, mostly without its view.

        Where the table hides something, they are those revealed. Each is checked in full, and
        against what this client was shown of it sealed.
        """
        await self._join()
        opened: list[Update] = []
        # The hashes of the sealed records tie the open ones to the head.
        async with aclosing(self._watch(Checker(self._history, 0), _QUICKLY)) as updates:
            async for update, table in updates:
                if not update.HasField("sealed") and update.seq == len(opened):
                    opened.append(update)
                if update.seq >= table.head_seq:
                    return opened
        raise Unreachable(_CLOSED)

    async def _follow(
        self, from_seq: int | None, watch: api.WatchRequest, play: bool
    ) -> AsyncGenerator[Update, None]:
        await self._join()
        # Only the records between can tie new ones to a head that was seen earlier.
        start = self._chained_to if from_seq is None else min(from_seq, self._chained_to)
        checker, has_caught_up = Checker(self._history, start, watch.as_side), False
        async with aclosing(self._watch(checker, watch, play)) as updates:
            async for update, table in updates:
                from_seq = table.head_seq if from_seq is None else from_seq
                # A late start may pass over a reveal of what was shown to an earlier call.
                arrives = not has_caught_up and update.seq >= table.head_seq
                has_caught_up |= arrives
                is_due = (arrives or update.HasField("revealed_to")) and not watch.as_side
                if is_due and not await self._check_revealed(update.seq):
                    return
                if update.seq >= from_seq:
                    yield update

    async def _check_revealed(self, newest: int) -> bool:
        """False if the client was closed before all that is open had been checked."""
        last = min(self._history.open_to, newest)
        first = min(self._history.showings, default=last + 1)
        if first > last:
            return True
        # Taken away while it is in use, since another watch may meet the same reveal.
        checker, self._opener = self._opener, None
        if not checker or (checker.next_seq or 0) > first:
            checker = Checker(self._history, 0)
        checker.open_to = max(checker.open_to, last)
        async with aclosing(self._watch(checker, _QUICKLY)) as updates:
            async for update, _ in updates:
                if update.seq >= last:
                    self._opener = checker
                    return True
        return False

    async def _watch(
        self, checker: Checker, how: api.WatchRequest, play: bool = False
    ) -> AsyncGenerator[tuple[Update, TableInfo], None]:
        """Each record that is next for `checker`, and the table as its stream described it."""
        connection, backoff = self._connected().connection, Backoff(self.retry_seconds)
        reopened_at = -1
        while not self._has_closed(connection):
            before, failure = self.head, None
            watch = api.WatchRequest(table_id=self._id, from_seq=checker.next_seq)
            watch.MergeFrom(how)
            stream = Stream(connection, watch, play)
            try:
                self._meet(table := await stream.open(), before)
                checker.meet(table)
                backoff = Backoff(math.inf)
                if play:
                    self._playing = stream
                while True:
                    update = await stream.next_update()
                    if update.HasField("chapter") and update.seq > max(table.head_seq, reopened_at):
                        # It changes what the table hides and offers, which only a new stream says.
                        reopened_at = update.seq
                        break
                    checker.check(update)
                    self._chained_to = max(self._chained_to, update.seq)
                    yield update, table
            except TRANSIENT as error:
                failure = error
            finally:
                stream.cancel()
                if self._playing is stream:
                    self._playing = None
            if failure:
                await backoff.pause(failure)

    def _meet(self, table: TableInfo, before: Head | None) -> None:
        check_features(table)
        self._history.saw_table(table, before)
        self._info = table
