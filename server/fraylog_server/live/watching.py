"""A watcher is a cursor over the log, which a commit only wakes. A slow one costs no memory."""

import asyncio
from collections.abc import AsyncGenerator

from ..history.log import LoggedRecord, no_such_table
from .access import Stream
from .table import LiveTable


async def follow(live: LiveTable, stream: Stream, seq: int) -> AsyncGenerator[LoggedRecord]:
    """Each record from `seq` on, until the stream is ended with a `Refusal`."""
    while True:
        stream.check()
        if seq > live.head.seq:
            stream.wake.clear()
            await stream.wake.wait()
        elif logged := live.recent(seq):
            seq += 1
            yield logged
        else:
            wanted = seq
            async for logged in live.log.walk(seq, live.head.seq):
                stream.check()
                seq += 1
                yield logged
                # A send need not wait, and one watcher's catching up must not hold up play.
                await asyncio.sleep(0)
            if seq == wanted:
                raise no_such_table()
