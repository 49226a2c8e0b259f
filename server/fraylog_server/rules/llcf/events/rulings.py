"""Facts that the GM's rulings lay down."""

from ....engine.values import Event
from ..board import Board, Figure


class FigureEdited(Event[Board], tag="figure-edited"):
    """`edited` is the whole figure afterwards, and `changed` names the fields that were given."""

    edited: Figure
    changed: tuple[str, ...]

    def apply(self, board: Board) -> Board:
        return board.with_figure(self.edited)
