"""Where a log is read from: a store, or an archive in memory."""

from bisect import bisect
from collections.abc import AsyncIterator, Sequence
from operator import attrgetter
from typing import Protocol

from fraylog_eventlog.records import Record
from fraylog_eventlog.store import Entry

from ..engine.log.records import Body, codec
from ..engine.log.table_events import ChapterBegan, Noted, Rewound
from ..engine.ruleset import AnyRules
from .images import Images, ImageSource


class Source(ImageSource, Protocol):
    """The part of a store that reading needs."""

    async def read(self, table_id: str, start: int, limit: int) -> list[Record]: ...
    async def read_marked(self, table_id: str, after: int, limit: int) -> list[Record]: ...
    async def save_snapshot(self, table_id: str, seq: int, data: bytes) -> None: ...
    async def load_snapshot(
        self, table_id: str, at_most: int | None
    ) -> tuple[int, bytes] | None: ...


def entry_for(record: Record, body: Body) -> Entry:
    """Notes, rewinds and chapters are marked, since they bear on records far from them."""
    marked = bool(body.events) and isinstance(body.events[0], Noted | Rewound | ChapterBegan)
    return Entry(record, body.command.seat, body.command.id, marked)


class MemorySource:
    """An archive's records and images, as a `Source`."""

    def __init__(self, rules: AnyRules, records: Sequence[Record], images: Images) -> None:
        self._codec = codec(rules)
        self._records = records
        self._images = images
        self._snapshots: dict[int, bytes] = {}
        self._marked: list[Record] | None = None

    async def read(self, table_id: str, start: int, limit: int) -> list[Record]:
        return list(self._records[start : start + limit])

    async def read_marked(self, table_id: str, after: int, limit: int) -> list[Record]:
        if self._marked is None:
            entries = (entry_for(r, self._codec.body(r.seq, r.body)) for r in self._records)
            self._marked = [entry.record for entry in entries if entry.marked]
        first = bisect(self._marked, after, key=attrgetter("seq"))
        return self._marked[first : first + limit]

    async def save_snapshot(self, table_id: str, seq: int, data: bytes) -> None:
        self._snapshots[seq] = data

    async def load_snapshot(self, table_id: str, at_most: int | None) -> tuple[int, bytes] | None:
        seq = max((s for s in self._snapshots if at_most is None or s <= at_most), default=None)
        return None if seq is None else (seq, self._snapshots[seq])

    async def image_sizes(self, table_id: str) -> dict[str, int]:
        return {name: len(data) for name, data in self._images.items()}

    async def image_pieces(self, table_id: str, image: str) -> AsyncIterator[bytes]:
        if image in self._images:
            yield self._images[image]
