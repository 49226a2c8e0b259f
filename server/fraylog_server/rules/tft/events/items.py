"""Items changing hands. Each event gives the figure's `ready` items as they are afterwards."""

from typing import ClassVar, TypeVar

from ....engine.facts import fact_paths
from ....engine.values import Cell, Event, Id, RuleId
from ..board import Board, Lying

T = TypeVar("T")


class Dropped(Event[Board], tag="dropped"):
    figure: Id
    rule: RuleId
    item: str
    ready: tuple[str, ...]
    at: Cell
    line_facts: ClassVar = fact_paths("figure", "item", "at")

    def apply(self, board: Board) -> Board:
        board = board.changing(self.figure, ready=self.ready)
        return board.but(ground=(*board.ground, Lying(self.item, self.at)))


class Broke(Event[Board], tag="broke"):
    figure: Id
    rule: RuleId
    item: str
    ready: tuple[str, ...]
    line_facts: ClassVar = fact_paths("figure", "item")

    def apply(self, board: Board) -> Board:
        return board.changing(self.figure, ready=self.ready).but(broken=(*board.broken, self.item))


class Stowed(Event[Board], tag="stowed"):
    figure: Id
    rule: RuleId
    item: str
    ready: tuple[str, ...]
    line_facts: ClassVar = fact_paths("figure", "item")

    def apply(self, board: Board) -> Board:
        carried = (*board.figures[self.figure].carried, self.item)
        return board.changing(self.figure, ready=self.ready, carried=carried)


class Readied(Event[Board], tag="readied"):
    figure: Id
    rule: RuleId
    item: str
    ready: tuple[str, ...]
    line_facts: ClassVar = fact_paths("figure", "item")

    def apply(self, board: Board) -> Board:
        carried = _less(board.figures[self.figure].carried, self.item)
        return board.changing(self.figure, ready=self.ready, carried=carried)


class PickedUp(Event[Board], tag="picked-up"):
    figure: Id
    rule: RuleId
    item: str
    ready: tuple[str, ...]
    at: Cell
    line_facts: ClassVar = fact_paths("figure", "item", "at")

    def apply(self, board: Board) -> Board:
        board = board.changing(self.figure, ready=self.ready).noting(self.figure, stooping=True)
        return board.but(ground=_less(board.ground, Lying(self.item, self.at)))


class Wrested(Event[Board], tag="wrested"):
    figure: Id
    rule: RuleId
    item: str
    ready: tuple[str, ...]
    victim: Id
    victim_ready: tuple[str, ...]
    line_facts: ClassVar = fact_paths("figure", "item", target="victim")

    def apply(self, board: Board) -> Board:
        board = board.changing(self.victim, ready=self.victim_ready)
        return board.changing(self.figure, ready=self.ready)


def _less(things: tuple[T, ...], one: T) -> tuple[T, ...]:
    index = things.index(one)
    return things[:index] + things[index + 1 :]
