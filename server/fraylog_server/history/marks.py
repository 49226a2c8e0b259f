"""An index of a log's rewinds, notes and chapters, which bear on records far from them."""

import asyncio
from bisect import bisect, insort
from collections import defaultdict
from collections.abc import Awaitable, Callable
from operator import attrgetter, itemgetter

import msgspec

from fraylog_eventlog.records import Record

from ..engine.fight import Chapter
from ..engine.log.timeline import Jump

_BATCH = 64
_LARGE_BYTES = 64 * 1024


class _Body(msgspec.Struct):
    events: list[msgspec.Raw]


class _Mark(msgspec.Struct):
    """All that is read of a marked record: a chapter or an old rewind holds a whole map as well."""

    on: int = 0
    to: int | str = ""
    """The record that a rewind goes back to, or the seat that a note is for."""
    chapter: Chapter | None = None


class Marks:
    """It reaches only as far back as it has been asked, so the latest records cost the same to
    explain however long the log is. `read` gives some of the marked records after a number."""

    def __init__(self, read: Callable[[int, int], Awaitable[list[Record]]]) -> None:
        self._read = read
        self._jumps: list[Jump] = []
        self._notes: list[int] = []
        self._notes_on: dict[int, list[int]] = defaultdict(list)
        self._chapters: list[Chapter] = []
        self._indexed: tuple[int, int] | None = None
        """The marks after the first of these, up to the second."""
        self._lock = asyncio.Lock()

    async def jumps(self, after: int, head: int) -> list[Jump]:
        await self._index(after, head)
        first, end = (bisect(self._jumps, seq, key=itemgetter(0)) for seq in (after, head))
        return self._jumps[first:end]

    async def notes(self, after: int, head: int) -> list[int]:
        await self._index(after, head)
        return self._notes[bisect(self._notes, after) : bisect(self._notes, head)]

    async def notes_on(self, seq: int, head: int) -> list[int]:
        await self._index(seq, head)
        return [note for note in self._notes_on.get(seq, ()) if seq < note <= head]

    async def chapters(self, after: int, head: int) -> list[Chapter]:
        """Those that began in that stretch of the log."""
        await self._index(after, head)
        first, end = (bisect(self._chapters, seq, key=attrgetter("first")) for seq in (after, head))
        return self._chapters[first:end]

    async def _index(self, after: int, head: int) -> None:
        async with self._lock:
            low, high = self._indexed or (after, after)
            if after < low:
                # Each step back at least doubles it, so going back record by record reads little.
                lower = max(0, min(after, 2 * low - high))
                await self._add_between(lower, low)
                self._indexed = low, high = lower, high
            if head > high:
                await self._add_between(high, head)
                self._indexed = low, head

    async def _add_between(self, after: int, last: int) -> None:
        """All of them or, if it is cancelled, none."""
        found = []
        while after < last:
            wanted = min(_BATCH, last - after)
            records = await self._read(after, wanted)
            for record in [each for each in records if each.seq <= last]:
                found.append((record.seq, _mark_of(record)))
                if len(record.body) > _LARGE_BYTES:
                    await asyncio.sleep(0)
            after = last if len(records) < wanted else records[-1].seq
            await asyncio.sleep(0)  # A store may answer without letting other tables run.
        for seq, mark in found:
            self._add(seq, mark)

    def _add(self, seq: int, mark: _Mark) -> None:
        if mark.chapter:
            insort(self._chapters, mark.chapter, key=attrgetter("first"))
        elif isinstance(mark.to, str):
            insort(self._notes, seq)
            insort(self._notes_on[mark.on], seq)
        else:
            insort(self._jumps, (seq, mark.to))


def _mark_of(record: Record) -> _Mark:
    first = msgspec.msgpack.decode(record.body, type=_Body).events[0]
    return msgspec.msgpack.decode(first, type=_Mark)
