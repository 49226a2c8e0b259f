"""Facts that the GM's rulings lay down."""

from ....engine.values import Cell, Event, Id, RuleId, Scalar
from ..board import Board, Figure, less


class Placed(Event, tag="placed"):
    figure: Id
    at: Cell

    def apply(self, board: Board) -> Board:
        return board.change(self.figure, at=self.at)


class FigureAdded(Event, tag="figure-added"):
    """A side that is new plays last in each round."""

    added: Figure

    def apply(self, board: Board) -> Board:
        figure = self.added
        return board.but(
            figures={**board.figures, figure.id: figure},
            order=(*board.order, figure.id),
            sides=tuple(dict.fromkeys((*board.sides, figure.side))),
        )


class FigureRemoved(Event, tag="figure-removed"):
    figure: Id

    def apply(self, board: Board) -> Board:
        order = less(board.order, self.figure)
        return board.but(figures={each: board.figures[each] for each in order}, order=order)


class FigureEdited(Event, tag="figure-edited"):
    """`edited` is the whole figure afterwards, and `changed` names the fields that were given."""

    edited: Figure
    changed: tuple[str, ...]

    def apply(self, board: Board) -> Board:
        return board.but(figures={**board.figures, self.edited.id: self.edited})


class OptionSet(Event, tag="option-set"):
    name: str
    value: Scalar

    def apply(self, board: Board) -> Board:
        return board.but(options=board.options.but(**{self.name: self.value}))


class CheckJudged(Event, tag="check-judged"):
    """The GM's improvised check succeeded if its `margin` is not negative."""

    figure: Id
    margin: int
    rule: RuleId = "gm.check"
