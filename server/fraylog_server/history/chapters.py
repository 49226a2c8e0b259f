"""Which records of a log belong to which chapter, from its marks alone."""

from bisect import bisect
from collections.abc import AsyncIterator, Iterable
from operator import itemgetter
from typing import NamedTuple

from ..engine.fight import Chapter
from ..engine.log.timeline import Undone
from ..engine.refusal import invalid
from .log import Log, LoggedRecord


class Span(NamedTuple):
    """Records in a row, from a chapter's beginning or from a rewind into it."""

    chapter: Chapter
    first: int
    last: int
    abandoned: bool


async def spans_of(log: Log, head: LoggedRecord, number: int | None = None) -> list[Span]:
    """The whole log in order, or just the spans of the chapter with that number."""
    identity, jumps = head.table.identity, await log.marks.jumps(0, head.seq)
    begun = [Chapter(1, identity.title, identity.about, 0), *await log.marks.chapters(0, head.seq)]
    beginning, back_to = {each.first: each for each in begun}, dict(jumps)
    starts: list[tuple[int, Chapter]] = []
    for seq in sorted([*beginning, *back_to]):
        if seq in beginning:
            starts.append((seq, beginning[seq]))
            continue
        _, chapter = starts[bisect(starts, back_to[seq], key=itemgetter(0)) - 1]
        if chapter != starts[-1][1]:
            starts.append((seq, chapter))
    undone, ends = Undone(head.seq, jumps), [*(seq for seq, _ in starts[1:]), head.seq + 1]
    return [
        Span(chapter, first, end - 1, chapter.first in undone)
        for (first, chapter), end in zip(starts, ends, strict=True)
        if number in (None, chapter.number)
    ]


def check_chapter(number: int, head: LoggedRecord) -> None:
    if not 1 <= number <= head.table.chapters:
        raise invalid("", f"There is no chapter {number}: the last is {head.table.chapters}.")


async def walk_spans(log: Log, spans: Iterable[Span]) -> AsyncIterator[LoggedRecord]:
    for span in spans:
        async for logged in log.walk(span.first, span.last):
            yield logged
