"""What only the GM can do."""

from ....engine.values import Event, Id, RuleId, Value
from ..board import Board, Figure


class FigureAdded(Event, tag="figure-added"):
    figure: Figure

    def apply(self, board: Board) -> Board:
        return board.with_figure(self.figure).but(roster=(*board.roster, self.figure.id))


class FigureRemoved(Event, tag="figure-removed"):
    figure: Id

    def apply(self, board: Board) -> Board:
        return board.but(
            roster=tuple([each for each in board.roster if each != self.figure]),
            figures={key: each for key, each in board.figures.items() if key != self.figure},
        )


class FigureEdited(Event, tag="figure-edited"):
    """`figure` is the result, and `changes` what the GM asked for."""

    figure: Figure
    changes: dict[str, Value]

    def apply(self, board: Board) -> Board:
        return board.with_figure(self.figure)


class OptionSet(Event, tag="option-set"):
    name: str
    value: str

    def apply(self, board: Board) -> Board:
        return board.but(options=board.options.but(**{self.name: self.value}))


class CheckCalled(Event, tag="check-called"):
    figure: Id
    rule: RuleId
    stat: str
    dice: int


class CheckJudged(Event, tag="check-judged"):
    figure: Id
    rule: RuleId
    success: bool
