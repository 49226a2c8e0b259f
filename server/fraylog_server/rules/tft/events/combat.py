"""Attacks, and what they do."""

from typing import ClassVar, Literal, TypeAlias

from ....engine.facts import fact_paths
from ....engine.rolls import Modifier
from ....engine.values import Cell, Event, Id, RuleId
from ..board import Board, Status
from ..this_turn import Guard

Manner: TypeAlias = Literal[
    "melee",
    "close",
    "jab",
    "charge",
    "set",
    "thrown",
    "missile",
    "free-hit",
    "rush",
    "breath",
    "tail",
]


class Attacked(Event[Board], tag="attacked"):
    """An attack begins. `natural` says that `weapon` is part of the attacker.

    `extra_dice` are what a pole weapon gains, if the manner is "charge" or "set".
    """

    figure: Id
    target: Id
    rule: RuleId
    manner: Manner
    weapon: str
    natural: bool = False
    extra_dice: int = 1
    line_facts: ClassVar = fact_paths("figure", "target", "manner", "weapon", "natural")


class AimedAtHex(Event[Board], tag="aimed-at-hex"):
    """An attack begins on whoever may be there."""

    figure: Id
    rule: RuleId
    at: Cell
    weapon: str


class Guarded(Event[Board], tag="guarded"):
    figure: Id
    rule: RuleId
    guard: Guard
    dice: int = 4

    def apply(self, board: Board) -> Board:
        return board.noting(self.figure, guard=self.guard)


class LeftHandStruck(Event[Board], tag="left-hand-struck"):
    """The weapon with which the figure could have parried has struck, and now cannot."""

    figure: Id

    def apply(self, board: Board) -> Board:
        return board.noting(self.figure, left_struck=True)


class Shot(Event[Board], tag="shot"):
    """What a shot leaves: turns of reloading, a second arrow, or no more while engaged."""

    figure: Id
    weapon: str
    reload_turns: int = 0
    again: bool = False
    last: bool = False

    def apply(self, board: Board) -> Board:
        board = Reloaded(self.figure, self.weapon, self.reload_turns).apply(board)
        board = board.changing(self.figure, last_shot_taken=self.last)
        return board.noting(self.figure, second_shot=self.weapon if self.again else "")


class Reloaded(Event[Board], tag="reloaded"):
    """The crossbow needs `turns_left` more ends of a turn before it can shoot."""

    figure: Id
    weapon: str
    turns_left: int = 0

    def apply(self, board: Board) -> Board:
        waits = {**board.figures[self.figure].reloading, self.weapon: self.turns_left}
        return board.changing(self.figure, reloading={k: v for k, v in waits.items() if v})


class ShootingResumed(Event[Board], tag="shooting-resumed"):
    """A figure that took its last shot is no longer engaged."""

    figure: Id

    def apply(self, board: Board) -> Board:
        return board.changing(self.figure, last_shot_taken=False)


class LineCrossed(Event[Board], tag="line-crossed"):
    """The attacker must roll to miss `other`, who stands in the way."""

    figure: Id
    other: Id
    rule: RuleId


class Strayed(Event[Board], tag="strayed"):
    """The shot finds `other`, though it was not the target, or ends there `harmlessly`."""

    figure: Id
    other: Id
    rule: RuleId
    harmlessly: bool = False


class Hurt(Event[Board], tag="hurt"):
    """`hits` is `damage` times `multiplier`, less `armor`, `shield` and `other_stops`.

    `others` are the traits and the parry that make that up. `st` is what is left.
    """

    figure: Id
    by: Id
    rule: RuleId
    damage: int
    hits: int
    st: int
    multiplier: int = 1
    armor: int = 0
    shield: int = 0
    other_stops: int | None = None
    others: tuple[Modifier, ...] = ()

    def apply(self, board: Board) -> Board:
        if not self.hits:
            return board
        figure = board.figures[self.figure]
        turn = figure.turn.but(hits=figure.turn.hits + self.hits)
        board = board.with_figure(figure.losing(wounds=self.hits).but(turn=turn))
        return board.but(last_harm_turn=board.turn)


class Fatigued(Event[Board], tag="fatigued"):
    figure: Id
    by: Id
    rule: RuleId
    amount: int
    st: int

    def apply(self, board: Board) -> Board:
        figure = board.figures[self.figure].losing(fatigue=self.amount)
        return board.with_figure(figure).but(last_harm_turn=board.turn)


class Healed(Event[Board], tag="healed"):
    """The figure has `amount` fewer wounds, or less `fatigue`."""

    figure: Id
    rule: RuleId
    amount: int
    st: int
    fatigue: bool = False

    def apply(self, board: Board) -> Board:
        figure = board.figures[self.figure]
        if self.fatigue:
            return board.changing(self.figure, fatigue=figure.fatigue - self.amount)
        return board.changing(self.figure, wounds=figure.wounds - self.amount)


class Finished(Event[Board], tag="finished"):
    """A helpless figure is killed: its wounds become `wounds`."""

    figure: Id
    by: Id
    rule: RuleId
    wounds: int

    def apply(self, board: Board) -> Board:
        return board.changing(self.figure, wounds=self.wounds).but(last_harm_turn=board.turn)


class GainedGround(Event[Board], tag="gained-ground"):
    """The figure's melee attack put hits on `target`, whom it may force to retreat."""

    figure: Id
    target: Id

    def apply(self, board: Board) -> Board:
        return board.noting(self.figure, wounded=self.target)


class Shocked(Event[Board], tag="shocked"):
    figure: Id
    rule: RuleId
    until: int
    dx: int = -2

    def apply(self, board: Board) -> Board:
        board = board.changing(self.figure, shocked_until=self.until)
        return board.noting(self.figure, shock_spent=False)


class ShockPassed(Event[Board], tag="shock-passed"):
    figure: Id

    def apply(self, board: Board) -> Board:
        return board.changing(self.figure, shocked_until=0)


class KnockedDown(Event[Board], tag="knocked-down"):
    figure: Id
    rule: RuleId
    until: int

    def apply(self, board: Board) -> Board:
        board = board.changing(self.figure, floored_until=self.until)
        return board.noting(self.figure, acted=True, second_shot="")


class StatusChanged(Event[Board], tag="status-changed"):
    """One who is helpless is `below` that adjDX."""

    figure: Id
    rule: RuleId
    status: Status
    below: int = 3
    line_facts: ClassVar = fact_paths("figure", "status")

    def apply(self, board: Board) -> Board:
        return board.changing(self.figure, status=self.status)
