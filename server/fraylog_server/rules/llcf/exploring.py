"""What figures do between fights, and how they come to the next."""

from collections.abc import Sequence

from ...kit.arriving import with_entries_for
from ...kit.exploring import GridExploring
from .board import Board, Figure
from .setup.scenario import figure_fault
from .sight import SIGHT

_ACTIONS = ("pass", "move", "open", "shut", "ready", "pick-up", "stand")


class LlcfExploring(GridExploring[Board]):
    """Nobody dies under these rules: a figure that is out may be healed, so it comes along."""

    def travelled(self, figure: Figure) -> Figure:
        posture = figure.posture if figure.out else "standing"
        return figure.but(posture=posture, holding=None, held_by=None, fought_back=False)

    def with_data(self, board: Board, old: Board, figures: Sequence[Figure]) -> Board:
        return board.but(catalog=with_entries_for(board.catalog, old.catalog, figures))


EXPLORING = LlcfExploring(SIGHT, _ACTIONS, figure_fault)
