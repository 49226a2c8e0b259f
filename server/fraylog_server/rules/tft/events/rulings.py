"""What only the GM can do."""

from typing import ClassVar

from ....engine.facts import fact_paths
from ....engine.values import Event, Id, RuleId, Value
from ..board import Board, Figure


class FigureAdded(Event[Board], tag="figure-added"):
    figure: Figure
    line_facts: ClassVar = fact_paths(figure="figure.id", side="figure.side", at="figure.at")

    def apply(self, board: Board) -> Board:
        return board.adding(self.figure)


class FigureEdited(Event[Board], tag="figure-edited"):
    """`figure` is the result, and `changes` what the GM asked for."""

    figure: Figure
    changes: dict[str, Value]
    line_facts: ClassVar = fact_paths(figure="figure.id")

    def apply(self, board: Board) -> Board:
        return board.with_figure(self.figure)


class CheckCalled(Event[Board], tag="check-called"):
    figure: Id
    rule: RuleId
    stat: str
    dice: int


class CheckJudged(Event[Board], tag="check-judged"):
    figure: Id
    rule: RuleId
    success: bool
