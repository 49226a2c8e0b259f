"""What figures do between fights, and how they come to the next."""

from collections.abc import Iterable, Sequence

from ...engine.play import Play
from ...engine.values import Id
from ...kit.arriving import with_entries_for
from ...kit.exploring import GridExploring
from ...kit.hexes import FAN, direction, toward
from .board import Board, Figure
from .combat.injury import review
from .movement.move import Move
from .movement.posture import rise
from .setup.scenario import figure_fault
from .sight import SIGHT

_ACTIONS = ("stay", "move", "open", "shut", "ready", "pick-up", "stand", "kneel", "lie-down")


class TftExploring(GridExploring[Board]):
    def is_alive(self, board: Board, who: Id) -> bool:
        return board.figures[who].status != "dead"

    def tidy(self, play: Play[Board]) -> None:
        review(play)
        rise(play, "after-actions")
        rise(play, "end-of-turn")

    def shortened(self, mover: Figure, move: Move, steps: int) -> Move:
        facing = direction(*(mover.at, *move.path)[steps - 1 : steps + 1])
        return Move(move.path[:steps], facing, move.fly, move.land)

    def travelled(self, figure: Figure) -> Figure:
        if not figure.conscious:
            return figure
        return figure.but(posture="standing", status="active", flying=False)

    def placings(self, board: Board, figure: Figure, like: Figure | None) -> Iterable[Figure]:
        """In a start cell it faces the middle of the map: to face a foe could give one away."""
        columns = board.map.columns()
        q, top, count = columns[len(columns) // 2]
        best = like.facing if like else toward(figure.at, (q, top + count // 2), figure.facing)
        return [figure.but(facing=each) for each in FAN[best]]

    def with_data(self, board: Board, old: Board, figures: Sequence[Figure]) -> Board:
        catalog = with_entries_for(board.stored_catalog, old.stored_catalog, figures)
        return board.but(stored_catalog=catalog)


EXPLORING = TftExploring(SIGHT, _ACTIONS, figure_fault)
