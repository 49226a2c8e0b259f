"""Checking that dice are reused only as an adopted what-if reuses them."""

from collections import Counter
from typing import NamedTuple

from ..log.records import Body
from ..log.timeline import Moment, jump_of
from ..rolls import Rolled
from ..values import GM, Command, Id, RuleId
from .adoption import part_id


class _Place(NamedTuple):
    """A die's place in its action: whose roll, under what rule, which such roll, and which die."""

    figure: Id
    rule: RuleId
    roll: int
    die: int


class Adoptions:
    """Follows a log's rewinds. `action` is the record that the latest goes back to just before."""

    def __init__(self) -> None:
        self.action = -1
        self._rewind: tuple[int, str] | None = None

    def follow(self, seq: int, body: Body) -> None:
        if jump := jump_of(body):
            self._rewind, self.action = (seq, body.command.id), jump[1] + 1

    def holds(self, seq: int, body: Body) -> bool:
        """Whether a record is a later part of an adoption that began with that rewind."""
        if self._rewind is None or body.command.seat != GM:
            return False
        rewound_at, rewind_id = self._rewind
        return body.command.id == part_id(rewind_id, seq - rewound_at)


class ReuseAudit:
    """A die must fill the place that it had in the very action which the adoption plays again."""

    def __init__(self, adoptions: Adoptions) -> None:
        self._adoptions = adoptions
        self._began_at: list[int] = []
        self._commands: dict[int, Command] = {}
        self._places: dict[tuple[int, int], tuple[int, _Place]] = {}

    def fault(self, moment: Moment) -> str | None:
        """Takes each record in order."""
        seq, body = moment.seq, moment.body
        self._follow(moment)
        places = _places(moment)
        self._places |= {(seq, n): (self._began_at[seq], place) for n, place in enumerate(places)}
        for die, place in zip(body.dice, places, strict=False):
            if die.source != "reused":
                continue
            if not self._plays_again(moment):
                return "It reuses dice, but is no part of an adopted what-if."
            if not die.of or self._places.get(die.of) != (self._adoptions.action, place):
                return "It reuses a die that was rolled for something else."
        return None

    def _follow(self, moment: Moment) -> None:
        seq, jump = moment.seq, jump_of(moment.body)
        if moment.begins_an_action or seq == 0:
            self._began_at.append(seq)
            self._commands[seq] = moment.body.command.command
        else:
            self._began_at.append(self._began_at[jump[1] if jump and 0 <= jump[1] < seq else -1])

    def _plays_again(self, moment: Moment) -> bool:
        command = self._commands[self._began_at[moment.seq]]
        repeats = command == self._commands.get(self._adoptions.action)
        return repeats and self._adoptions.holds(moment.seq, moment.body)


def _places(moment: Moment) -> list[_Place]:
    paused = moment.before.fight.paused if moment.before and moment.answers_a_question else None
    earlier = [each.roll for each in (paused.events if paused else ()) if isinstance(each, Rolled)]
    made, places = Counter((roll.figure, roll.rule) for roll in earlier), []
    for event in moment.body.events:
        if isinstance(event, Rolled):
            kind = (event.roll.figure, event.roll.rule)
            places += [_Place(*kind, made[kind], die) for die in range(len(event.faces))]
            made[kind] += 1
    return places
