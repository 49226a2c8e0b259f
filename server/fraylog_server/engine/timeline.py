"""Records in their place: the table before and after each, and the lines that rewinds make."""

from collections.abc import Sequence
from typing import TypeAlias

from .fight import Closed
from .records import Body
from .table import Table
from .table_events import Failed, Rewound, Ruled
from .values import Frozen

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
    def failed(self) -> bool:
        return bool(self.body.events) and isinstance(self.body.events[0], Failed)

    @property
    def answers_a_question(self) -> bool:
        return bool(self.body.command.decision and self.before and self.before.fight.paused)

    @property
    def begins_an_action(self) -> bool:
        acts = bool(self.body.command.decision) and not self.answers_a_question
        return self.is_ruling or (acts and not self.failed)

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


def abandoned_records(head: int, jumps: Sequence[Jump]) -> set[int]:
    """The records that rewinds have left behind. A rewind itself is never one."""
    standing = {seq for stretch in line_to(head, jumps) for seq in stretch}
    return set(range(head + 1)) - standing - {seq for seq, _ in jumps}
