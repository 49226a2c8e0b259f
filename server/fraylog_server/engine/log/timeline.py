"""Records in their place: the table before and after each, and the lines that rewinds make."""

from bisect import bisect
from collections.abc import Sequence
from itertools import accumulate
from typing import TypeAlias

from ..fight import Closed
from ..table import Table
from ..values import Frozen
from .records import Body
from .table_events import ChapterBegan, Failed, Noted, Rewound, Ruled

Jump: TypeAlias = tuple[int, int]
"""A rewind: its own record, and the one that it went back to."""


class Moment(Frozen):
    """`before` is None for record 0."""

    body: Body
    before: Table | None
    after: Table

    @property
    def seq(self) -> int:
        return self.after.seq

    @property
    def is_ruling(self) -> bool:
        return bool(self.body.events) and isinstance(self.body.events[0], Ruled)

    @property
    def begins_a_chapter(self) -> bool:
        """Record 0 aside."""
        return bool(self.body.events) and isinstance(self.body.events[0], ChapterBegan)

    @property
    def changes_chapter(self) -> bool:
        return self.before is not None and self.before.fight.chapter != self.after.fight.chapter

    @property
    def outlasts_rewinds(self) -> bool:
        """Whether it is about the table, as notes, orders and seats are, and not the fight."""
        in_the_fight = self.body.command.decision or self.begins_an_action or jump_of(self.body)
        return self.before is not None and not in_the_fight

    @property
    def failed(self) -> bool:
        return bool(self.body.events) and isinstance(self.body.events[0], Failed)

    @property
    def answers_a_question(self) -> bool:
        return bool(self.body.command.decision and self.before and self.before.fight.paused)

    @property
    def begins_an_action(self) -> bool:
        acts = bool(self.body.command.decision) and not self.answers_a_question
        return self.is_ruling or self.begins_a_chapter or (acts and not self.failed)

    @property
    def finishes_an_action(self) -> bool:
        if self.begins_an_action:
            return self.after.fight.paused is None
        return Closed("finished") in self.body.events


def jump_of(body: Body) -> Jump | None:
    event = body.events[0] if body.events else None
    return (body.seq, event.to) if isinstance(event, Rewound) else None


def line_to(head: int, jumps: Sequence[Jump]) -> list[range]:
    """The records that lead up to `head`, in order, without the rewinds or what they abandoned."""
    stretches = []
    for seq, to in reversed(jumps):
        if seq <= head:
            stretches.append(range(seq + 1, head + 1))
            head = to
    return [stretch for stretch in (range(head + 1), *reversed(stretches)) if stretch]


def line_through(seq: int, head: int, jumps: Sequence[Jump]) -> list[range]:
    """Today's line if the record is on it, or else the first on which it was played."""
    line = line_to(head, jumps)
    if is_on(seq, line):
        return line
    return line_to(next((at - 1 for at, _ in jumps if at > seq), head), jumps)


def is_on(seq: int, line: Sequence[range]) -> bool:
    return any(seq in stretch for stretch in line)


class Undone:
    """What the rewinds up to record `head` have undone."""

    def __init__(self, head: int, jumps: Sequence[Jump]) -> None:
        self._line = line_to(head, jumps)
        self._rewinds = [seq for seq, _ in jumps]
        # For each rewind, the earliest record that it or any later one goes back to.
        self._furthest = list(accumulate([to for _, to in reversed(jumps)], min))[::-1]

    def __contains__(self, seq: int) -> bool:
        index = bisect(self._line, seq, key=lambda stretch: stretch.start) - 1
        return index < 0 or seq not in self._line[index]

    def is_abandoned(self, moment: Moment) -> bool:
        return moment.seq in self and not (moment.outlasts_rewinds or jump_of(moment.body))

    def is_upheld(self, body: Body) -> bool:
        match body.events:
            case (Noted(on=on, objection=True),):
                return self.upholds(body.seq, on)
        return False

    def upholds(self, objection: int, on: int) -> bool:
        """Whether a rewind after an objection has undone the record that it objects to."""
        later = bisect(self._rewinds, objection)
        return later < len(self._rewinds) and self._furthest[later] < on and on in self
