"""A fight as text: Markdown for people, and JSON lines for programs."""

import json
import re
from collections.abc import AsyncIterator, Sequence

from ..engine.log.audiences import viewer_of
from ..engine.log.narration import Line
from ..engine.log.records import digest, plain
from ..engine.log.timeline import Undone, jump_of
from ..engine.ruleset import AnyRules
from ..engine.table import Table
from ..engine.values import GM
from .chapters import Span, spans_of, walk_spans
from .log import Log, LoggedRecord
from .stories import lines_of

_MARKUP = re.compile(r"[\\`*_\[\]<>|~&#@$]|:(?=//)|(?<=www)\.")
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")


async def json_lines(
    log: Log, head: LoggedRecord, chapter: int | None = None
) -> AsyncIterator[str]:
    undone = Undone(head.seq, await log.marks.jumps(0, head.seq))
    async for logged in walk_spans(log, await spans_of(log, head, chapter)):
        fields = {
            **plain(logged.moment.body),
            "hash": logged.record.hash.hex(),
            "previous_hash": logged.previous_hash.hex(),
            "chapter": logged.table.chapter.number,
            "chapter_title": logged.table.chapter.title,
            "abandoned": undone.is_abandoned(logged.moment),
            "upheld": undone.is_upheld(logged.moment.body),
            "lines": [line.text for line in lines_of(log.rules, logged)],
        }
        yield json.dumps(fields) + "\n"


async def markdown(
    log: Log, head: LoggedRecord, seat: str = GM, chapter: int | None = None
) -> AsyncIterator[str]:
    """The story as that seat may know it."""
    rules, identity, has_chapters = log.rules, head.table.identity, head.table.chapters > 1
    undone = Undone(head.seq, await log.marks.jumps(0, head.seq))
    spans = await spans_of(log, head, chapter)

    def story(logged: LoggedRecord) -> list[Line]:
        return lines_of(rules, logged, viewer_of(logged.table, head.table, seat))

    yield f"# {_escaped(identity.title)}\n\n"
    if identity.about and not has_chapters:
        yield f"{_escaped(identity.about)}\n\n"
    yield f"Rules: {rules.book.title}. Each entry starts with its record's number.\n"
    async for logged in walk_spans(log, spans):
        if undone.is_abandoned(logged.moment) and story(logged):
            yield "Entries that a rewind left behind are struck through.\n"
            break
    for span in spans:
        if has_chapters:
            yield _chapter_heading(span)
        heading = None
        async for logged in log.walk(span.first, span.last):
            if not (lines := story(logged)):
                continue
            table = logged.table if logged.seq == span.first else logged.moment.before
            if (now := _time_at(rules, table or logged.table)) != heading:
                heading = now
                yield f"\n{'###' if has_chapters else '##'} {heading}\n\n"
            text = " ".join(map(_cited, lines))
            text += " (upheld)" if undone.is_upheld(logged.moment.body) else ""
            text = f"~~{text}~~" if undone.is_abandoned(logged.moment) else text
            yield f"- **{logged.seq}** {text}\n"
    last = head if spans[-1].last == head.seq else await log.logged_at(spans[-1].last)
    if chapter is None:
        yield f"\n{head.seq + 1} records. Head `{head.record.hash.hex()}`.\n"
    else:
        yield f"\nUp to record {last.seq}, whose hash is `{last.record.hash.hex()}`.\n"
    if not viewer_of(last.table, head.table, seat):
        yield f"State `{digest(last.table.fight)}`.\n"


def _chapter_heading(span: Span) -> str:
    chapter = span.chapter
    heading = f"\n## Chapter {chapter.number}: {_escaped(chapter.title)}"
    if span.first != chapter.first:
        return f"{heading} (after a rewind)\n"
    about = f"\n{_escaped(chapter.about)}\n" if chapter.about else ""
    return f"{heading}{' (undone)' if span.abandoned else ''}\n{about}"


def _time_at(rules: AnyRules, table: Table) -> str:
    board = table.fight.board
    return "Exploring" if rules.is_exploring(board) else f"Turn {board.turn}"


def undone_in(logged_records: Sequence[LoggedRecord]) -> Undone:
    jumps = [jump for logged in logged_records if (jump := jump_of(logged.moment.body))]
    return Undone(logged_records[-1].seq, jumps)


def _cited(line: Line) -> str:
    text = _escaped(line.text)
    return f"{text} ({_escaped(line.rule)})" if line.rolled else text


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", _UNPRINTABLE.sub(" ", text))
