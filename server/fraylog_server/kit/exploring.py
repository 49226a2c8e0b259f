"""Exploring, and coming along to the next scenario, for a board whose `map` is a `GridMap`."""

from collections.abc import Sequence
from typing import Any, cast

from ..engine.actions import Action
from ..engine.exploring import Exploring
from ..engine.play import Play
from ..engine.refusal import invalid
from ..engine.values import Cell, Command, Event, Id
from .arriving import Arriving
from .boards import AnyBoard as B
from .eyes import map_of
from .map_reading import cell_problem
from .sight import GridSight
from .traits import EffectEnded


class TurnsReset(Event, tag="turns-reset"):
    """The board is as its `afresh` makes it."""

    exploring: bool = False

    def apply(self, board: B) -> B:
        return board.afresh(exploring=self.exploring)


class GridExploring(Arriving[B], Exploring[B]):
    """Give the board a flag `exploring` and its figures `turn_fields`, and list `TurnsReset`.

    The first of `actions` does nothing. `figure_fault` says why a figure cannot be where it is.
    """

    def __init__(self, sight: GridSight[B], actions: Sequence[str], figure_fault: Any) -> None:
        self.sight = sight
        self.actions = actions
        self.default = Command(actions[0])
        self.figure_fault = figure_fault

    def is_on(self, board: B) -> bool:
        return cast(bool, cast(Any, board).exploring)

    def explorers(self, board: B) -> list[Id]:
        return [each.id for each in board.everyone() if self.sight.is_conscious(each)]

    def sees_an_enemy(self, board: B) -> bool:
        sight, able = self.sight, [board.figures[who] for who in self.explorers(board)]
        return any(
            sight.is_among(each, sight.seen_by_side(board, side))
            for side in {each.side for each in able}
            for each in able
            if each.side != side and not each.hidden
        )

    def stop_turns(self, play: Play[B]) -> None:
        self.tidy(play)
        for figure in play.board.everyone():
            for effect in getattr(figure, "effects", ()):
                if effect.last_turn is not None:
                    play.emit(EffectEnded(figure.id, effect.name, "ran-out"))
        play.emit(TurnsReset(exploring=True))

    def start_turns(self, play: Play[B]) -> None:
        play.emit(TurnsReset())

    def settle(self, play: Play[B]) -> None:
        self.tidy(play)
        play.emit(TurnsReset(exploring=True))

    def tidy(self, play: Play[B]) -> None:
        """Emit what the rule set's `settle` would conclude before it went on with the turn."""

    def until_contact(self, board: B, known: B, who: Id, action: Action[B]) -> Action[B]:
        path, mover, has_met = getattr(action, "path", ()), board.figures[who], False
        for count in range(1, len(path)) if self.has_two_sides(board) else ():
            moved = board.with_figure(mover.but(at=path[count - 1]))
            has_met = has_met or self.sees_an_enemy(moved)
            if has_met and (shorter := self.shortened(mover, action, count)).is_legal(known, who):
                return shorter
        return action

    def shortened(self, mover: Any, move: Any, steps: int) -> Action[B]:
        """A move with only the first steps of its `path`."""
        return cast(Action[B], move.but(path=move.path[:steps]))

    def check_start(self, board: B, cells: Sequence[Cell]) -> None:
        grid = map_of(board)
        for number, cell in enumerate(cells, 1):
            wall = cell in grid.wall_set and f"{grid.cell_name(cell)} is a wall."
            if problem := cell_problem(grid, cell) or wall:
                raise invalid(f"map, start {number}", problem)
