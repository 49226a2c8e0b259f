"""A watcher is a cursor over the log, so a slow one costs no memory."""

import asyncio
from collections.abc import AsyncGenerator, Callable
from contextlib import suppress

from ..history.log import LoggedRecord, no_such_table
from .access import Stream
from .table import LiveTable


class Watcher:
    """While it is caught up, `send_now` is tried on each new record, straight from the commit.

    It says whether it sent the record. Whatever it does not send comes out of `follow`.
    """

    def __init__(
        self, live: LiveTable, stream: Stream, seq: int, send_now: Callable[[LoggedRecord], bool]
    ) -> None:
        self._live = live
        self._stream = stream
        self._seq = seq
        self._send_now = send_now
        self._caught_up = False

    @property
    def last_sent(self) -> int:
        return min(self._seq - 1, self._live.head.seq)

    def on_record(self, logged: LoggedRecord) -> None:
        is_next = self._caught_up and logged.seq == self._seq and not self._stream.ended
        if is_next and self._send_now(logged):
            self._seq += 1
        else:
            self._caught_up = False
            self._stream.wake.set()

    async def follow(self, heartbeat_seconds: int = 0) -> AsyncGenerator[LoggedRecord | None]:
        """Each record that is still to be sent, until the stream is ended with a `Refusal`.

        None stands for a heartbeat.
        """
        live, stream = self._live, self._stream
        while True:
            stream.check()
            if self._seq > live.head.seq:
                stream.wake.clear()
                self._caught_up = True
                try:
                    with suppress(TimeoutError):
                        async with asyncio.timeout(heartbeat_seconds or None):
                            await stream.wake.wait()
                finally:
                    self._caught_up = False
                if not stream.wake.is_set():
                    yield None
            elif logged := live.recent(self._seq):
                self._seq += 1
                yield logged
            else:
                wanted = self._seq
                async for logged in live.log.walk(wanted, live.head.seq):
                    stream.check()
                    self._seq += 1
                    yield logged
                    # A send need not wait, and one watcher's catching up must not hold up play.
                    await asyncio.sleep(0)
                if self._seq == wanted:
                    raise no_such_table()
