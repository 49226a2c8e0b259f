"""What an audience has yet to be told, and whom the table awaits, as that audience may know it."""

from collections import deque
from datetime import UTC, datetime
from functools import partial
from typing import NamedTuple

from fraylog.v1.view_pb2 import View

from ...engine.log.audiences import viewer_of
from ...engine.log.narration import Line, importance
from ...engine.log.table_events import Noted
from ...engine.log.telling import may_read
from ...engine.referee.clock import deadline_ms
from ...engine.referee.decisions import name_of
from ...engine.ruleset import AnyRules
from ...engine.table import Table
from ...engine.values import GM, Id
from ...history.log import Log, LoggedRecord
from ...history.stories import lines_of
from ...live.threads import WorkQueue
from ..wire.decisions import serialized_decisions

RECORDS_READ = 300
_LINES_KEPT = 200
_FIGURES_NAMED = 4


class News(NamedTuple):
    """`is_cut` says that the story lacks its start. `standing` is how the table stands now."""

    title: str
    story: list[str]
    is_cut: bool
    awaited: tuple[str, ...]
    standing: list[str]


async def read_news(
    log: Log, head: LoggedRecord, seat: str, first_seq: int, work: WorkQueue
) -> News:
    rules, table = log.rules, head.table
    first = max(first_seq, head.seq + 1 - RECORDS_READ)
    story: deque[str] = deque(maxlen=_LINES_KEPT)
    if first <= head.seq:
        async for logged in log.walk(first, head.seq):
            story += await work.run(partial(_story_of, rules, logged, table, seat))
    awaited = await work.run(partial(_awaited, rules, table, seat))
    is_cut = bool(story) and (first > first_seq or len(story) == _LINES_KEPT)
    standing = _standing(rules, table, seat, awaited)
    return News(table.chapter.title, list(story), is_cut, tuple(awaited), standing)


def _story_of(rules: AnyRules, logged: LoggedRecord, head: Table, seat: str) -> list[str]:
    lines = lines_of(rules, logged, viewer_of(logged.table, head, seat))
    return [
        line.text
        for line in lines
        if importance(rules, line) != "routine" and not _is_private(line, seat)
    ]


def _is_private(line: Line, seat: str) -> bool:
    """A reveal lets anyone look up a private note, but that is no reason to send it out."""
    return isinstance(line.event, Noted) and seat != GM and not may_read(line.event, seat)


def _awaited(rules: AnyRules, table: Table, seat: str) -> dict[str, list[Id]]:
    """The figures that people must decide for, by seat: only those that this seat's view shows."""
    viewer = viewer_of(table, table, seat)
    shown = serialized_decisions(rules, table, viewer.audience if viewer else None, False)
    awaited: dict[str, list[Id]] = {}
    for decision in View.FromString(b"".join(shown)).decisions:
        if not (decision.optional or table.played_by_bot(decision.owner)):
            awaited.setdefault(decision.seat, []).append(decision.owner)
    return awaited


def _standing(rules: AnyRules, table: Table, seat: str, awaited: dict[str, list[Id]]) -> list[str]:
    if not awaited:
        return []
    names = ", ".join(_who(table, *each) for each in awaited.items())
    lines = [f"{'It is your turn. ' if seat in awaited else ''}Waiting for {names}."]
    if due_ms := deadline_ms(rules, table):
        due = datetime.fromtimestamp(due_ms / 1000, UTC)
        lines.append(f"Time runs out on {due:%Y-%m-%d} at {due:%H:%M:%S} UTC.")
    return lines


def _who(table: Table, seat: str, owners: list[Id]) -> str:
    names = [name_of(table, owner) for owner in owners if owner != GM]
    if len(names) > _FIGURES_NAMED:
        names[_FIGURES_NAMED - 1 :] = [f"and {len(names) - _FIGURES_NAMED + 1} more"]
    label = "the GM" if seat == GM else table.seating.label_of(seat)
    return f"{label} ({', '.join(names)})" if names else label
