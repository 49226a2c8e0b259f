"""Changes of place and posture."""

from typing import ClassVar, Literal, TypeAlias

from ....engine.facts import fact_paths
from ....engine.reading import FigureId
from ....engine.values import Cell, Event, Id, RuleId
from ....kit.hexes import Facing
from ..board import Board, Posture
from ..this_turn import Halt, Pace, Rise

How: TypeAlias = Literal[
    "enters",
    "disengages",
    "crawls",
    "steps",
    "carried",
    "pushed",
    "follows",
    "tumbles",
    "placed",
    "turned",
    "teleports",
]


class MoveSpent(Event[Board], tag="move-spent"):
    """The figure gets no more movement this turn; `stayed` if that was its own choice."""

    figure: Id
    stayed: bool = False
    line_facts: ClassVar = fact_paths("figure")

    def apply(self, board: Board) -> Board:
        return board.noting(self.figure, moved=True)


class Moved(Event[Board], tag="moved"):
    """A figure's move. `hexes` counts a last step into an enemy's hex, which `path` leaves out."""

    figure: Id
    rule: RuleId
    path: tuple[Cell, ...]
    at: Cell
    facing: Facing
    hexes: int = 0
    pace: Pace = "walk"
    charged: tuple[FigureId, ...] = ()
    straight: bool = False
    turned: bool = False
    flying: bool = False

    def apply(self, board: Board) -> Board:
        figure = board.figures[self.figure]
        turn = figure.turn.but(
            moved=True,
            hexes=self.hexes,
            pace=self.pace,
            charged=self.charged,
            straight=self.straight,
            shifted=board.edition > 1 and self.rule in ("move.shift", "hth.leave-standing"),
        )
        return board.with_figure(figure.but(at=self.at, facing=self.facing, turn=turn))


class Halted(Event[Board], tag="halted"):
    """The figure may go on with its move, of which it has made this much."""

    figure: Id
    halt: Halt

    def apply(self, board: Board) -> Board:
        return board.noting(self.figure, moved=False, halt=self.halt)


class Displaced(Event[Board], tag="displaced"):
    """Any other change of place. `other` is the figure entered, followed, or that caused it."""

    figure: Id
    rule: RuleId
    how: How
    at: Cell
    facing: Facing
    other: Id = ""

    def apply(self, board: Board) -> Board:
        return board.changing(self.figure, at=self.at, facing=self.facing)


class Strained(Event[Board], tag="strained"):
    """A figure held by the legs tries to drag its holders along."""

    figure: Id
    rule: RuleId


class FlightChanged(Event[Board], tag="flight-changed"):
    figure: Id
    rule: RuleId
    flying: bool

    def apply(self, board: Board) -> Board:
        return board.changing(self.figure, flying=self.flying)


class Swooped(Event[Board], tag="swooped"):
    """A flier has attacked `target`, who can engage it until the end of turn `until`."""

    figure: Id
    target: Id
    until: int

    def apply(self, board: Board) -> Board:
        return board.changing(self.figure, swooped_on=self.target, swooped_until=self.until)


class Fell(Event[Board], tag="fell"):
    """The figure is prone, and is no longer getting up. Another event may be `telling` of it."""

    figure: Id
    rule: RuleId
    telling: bool = True
    line_facts: ClassVar = fact_paths("figure")

    def apply(self, board: Board) -> Board:
        board = board.changing(self.figure, posture="prone", flying=False)
        return board.noting(self.figure, rising=None)


class BeganRising(Event[Board], tag="began-rising"):
    figure: Id
    rule: RuleId
    when: Rise

    def apply(self, board: Board) -> Board:
        return board.noting(self.figure, rising=self.when)


class PostureTaken(Event[Board], tag="posture-taken"):
    figure: Id
    rule: RuleId
    posture: Posture

    def apply(self, board: Board) -> Board:
        return board.changing(self.figure, posture=self.posture).noting(self.figure, rising=None)


class Tried(Event[Board], tag="tried"):
    """The figure is about to roll for what `rule` lets it try, perhaps with an `item`.

    `dice` is given only where the sentence tells it.
    """

    figure: Id
    rule: RuleId
    item: str = ""
    dice: int = 4
    line_facts: ClassVar = fact_paths("figure", "item")


class FellShort(Event[Board], tag="fell-short"):
    """What the figure tried under `rule`, perhaps against `other`, came to nothing."""

    figure: Id
    rule: RuleId
    other: Id = ""


class KeptFooting(Event[Board], tag="kept-footing"):
    figure: Id
    rule: RuleId
