"""How far a figure can go, and the best way to each square that it can get to."""

from collections.abc import Iterator, Mapping
from typing import TypeAlias

from ....engine.values import Cell
from ....kit.search import Way, best_first
from ....kit.squares import neighbors
from ..board import Board, Figure
from ..combat.opportunity import left_behind, watchers
from .terrain import STEP_HALF_FEET, barred, step_half_feet

_Way: TypeAlias = Way[Cell, tuple[Cell, ...]]


def allowance_half_feet(figure: Figure) -> int:
    return figure.speed if figure.down or figure.holding else 2 * figure.speed


def blocker(board: Board, mover: Figure, to: Cell, *, first_step: bool) -> Figure | None:
    """The active figure in the way. One that is being dragged leaves its square after one step."""
    other = board.occupants.get(to)
    if other is None or other.id == mover.id or (other.id == mover.holding and not first_step):
        return None
    return other


def steps(board: Board, mover: Figure, start: Cell) -> Iterator[tuple[Cell, int]]:
    """Each square that can be entered from `start`, with its cost in half-feet."""
    first_step = start == mover.at
    for to in neighbors(start):
        if not blocker(board, mover, to, first_step=first_step) and not barred(board, start, to):
            yield to, step_half_feet(board, start, to)


def paths(board: Board, mover: Figure) -> dict[Cell, tuple[Cell, ...]]:
    """A path to each square in range: the least provoking, then the cheapest and straightest."""
    allowance = allowance_half_feet(mover)

    def onward(way: _Way, cheapest: Mapping[Cell, int]) -> Iterator[_Way]:
        (risk, cost, diagonals, at, _), path = way.rank, way.state
        if cost + STEP_HALF_FEET > allowance:
            return
        watching = watchers(board, mover, at)
        for to, step in steps(board, mover, at):
            # A riskier way to a square still counts if it is cheaper, since it may lead further.
            if cost + step < cheapest.get(to, allowance + 1):
                provoked, further = len(left_behind(board, mover, watching, to)), (*path, to)
                slant = diagonals + (to[0] != at[0] and to[1] != at[1])
                rank = (risk + provoked, cost + step, slant, to, further)
                yield Way(to, cost + step, rank, further)

    start: _Way = Way(mover.at, 0, (0, 0, 0, mover.at, ()), ())
    best: dict[Cell, tuple[Cell, ...]] = {}
    for way in best_first(start, onward):
        best.setdefault(way.place, way.state)
    del best[mover.at]
    return best
