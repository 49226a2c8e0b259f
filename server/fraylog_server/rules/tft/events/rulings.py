"""What only the GM can do."""

from ....engine.values import Event, Id, RuleId, Value
from ..board import Board, Figure


class FigureAdded(Event[Board], tag="figure-added"):
    figure: Figure

    def apply(self, board: Board) -> Board:
        return board.adding(self.figure)


class FigureEdited(Event[Board], tag="figure-edited"):
    """`figure` is the result, and `changes` what the GM asked for."""

    figure: Figure
    changes: dict[str, Value]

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
