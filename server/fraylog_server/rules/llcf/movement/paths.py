"""How far a figure can go, and the best way to each square that it can get to."""

from collections.abc import Iterator
from heapq import heappop, heappush

from ....engine.values import Cell
from ..board import Board, Figure
from ..combat.opportunity import left_behind, watchers
from ..space import around, occupants
from .terrain import STEP_HALF_FEET, barred, step_half_feet


def allowance_half_feet(figure: Figure) -> int:
    return figure.speed if figure.down or figure.holding else 2 * figure.speed


def blocker(board: Board, mover: Figure, to: Cell, *, first_step: bool) -> Figure | None:
    """The active figure in the way. One that is being dragged leaves its square after one step."""
    other = occupants(board).get(to)
    if other is None or other.id == mover.id or (other.id == mover.holding and not first_step):
        return None
    return other


def steps(board: Board, mover: Figure, start: Cell) -> Iterator[tuple[Cell, int]]:
    """Each square that can be entered from `start`, with its cost in half-feet."""
    first_step = start == mover.at
    for to in around(start):
        if not blocker(board, mover, to, first_step=first_step) and not barred(board, start, to):
            yield to, step_half_feet(board, start, to)


def routes(board: Board, mover: Figure) -> dict[Cell, tuple[Cell, ...]]:
    """A path to each square in range: the least provoking, then the cheapest and straightest."""
    allowance = allowance_half_feet(mover)
    best: dict[Cell, tuple[Cell, ...]] = {}
    cheapest: dict[Cell, int] = {}
    queue: list[tuple[int, int, int, Cell, tuple[Cell, ...]]] = [(0, 0, 0, mover.at, ())]
    while queue:
        risk, cost, diagonals, at, path = heappop(queue)
        # A riskier way to a square still counts if it is cheaper, since it may lead further.
        if cheapest.get(at, allowance + 1) <= cost:
            continue
        cheapest[at] = cost
        best.setdefault(at, path)
        if cost + STEP_HALF_FEET > allowance:
            continue
        watching = watchers(board, mover, at)
        for to, step in steps(board, mover, at):
            if cost + step < cheapest.get(to, allowance + 1):
                provoked = len(left_behind(board, mover, watching, to))
                slant = diagonals + (to[0] != at[0] and to[1] != at[1])
                heappush(queue, (risk + provoked, cost + step, slant, to, (*path, to)))
    del best[mover.at]
    return best
