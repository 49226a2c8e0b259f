"""Where the bot goes: toward the enemy round whatever is in the way, or into cover."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping
from itertools import pairwise
from typing import TypeAlias

from ....engine.values import Cell
from ....kit.search import Way, best_first
from ....kit.squares import distance, neighbors, wall_between
from ..board import Board, Figure
from ..movement.paths import allowance_half_feet
from ..movement.terrain import STEP_HALF_FEET, barred, cover, step_half_feet
from ..space import feet_between
from .worth import shoots

_CROWD_HALF_FEET = 60
"""How far it will go round a figure in its way, before it queues behind instead."""
_MOST_SQUARES_SEARCHED = 4_000
_SHELTERS_TRIED = 3
_Way: TypeAlias = Way[Cell, tuple[Cell, ...]]


def nearest(at: Cell, figures: list[Figure]) -> Figure:
    return min(figures, key=lambda each: _distance(at, each.at))


def head_for(
    board: Board, mover: Figure, goal: Cell, arrived: Callable[[Cell], object]
) -> tuple[Cell, ...]:
    """This move's part of the way toward `goal`, ending at any square where it has `arrived`."""
    standing, left = board.occupants, allowance_half_feet(mover)
    path = []
    for start, to in pairwise(_way(board, mover, goal, arrived)):
        left -= step_half_feet(board, start, to)
        if left < 0 or to in standing:
            break
        path.append(to)
    return tuple(path)


def seek_cover(board: Board, archer: Figure, enemy: Figure, range_feet: int) -> tuple[Cell, ...]:
    """A whole path to a square that it can shoot from in better cover, or no path."""
    ranged = shoots(board, enemy)

    def shelter(at: Cell) -> int:
        theirs = cover(board, enemy.at, at, ranged=ranged)
        own = cover(board, at, enemy.at, ranged=True)
        return len(theirs) - len(own)

    here = shelter(archer.at)
    better = [
        at
        for at in sorted(set(_cover_near(board, archer)))
        if shelter(at) > here
        and at not in board.occupants
        and feet_between(at, enemy.at) <= range_feet
        and not wall_between(board.map, at, enemy.at)
    ]
    better.sort(key=lambda at: (-shelter(at), _distance(archer.at, at)))
    for at in better[:_SHELTERS_TRIED]:
        path = head_for(board, archer, at, at.__eq__)
        if path and path[-1] == at:
            return path
    return ()


def _distance(a: Cell, b: Cell) -> tuple[int, int]:
    """Steps, and then the straight line, which keeps paths from zigzagging."""
    return distance(a, b), (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2


def _cover_near(board: Board, figure: Figure) -> Iterator[Cell]:
    grid, steps = board.map, allowance_half_feet(figure) // STEP_HALF_FEET
    west, east = (figure.at[0] - steps - 1, 0), (figure.at[0] + steps + 1, 0)
    squares: list[Cell] = []
    for cells in (grid.obscured, grid.shrouded):
        squares += cells[bisect_left(cells, west) : bisect_left(cells, east)]
    walls = grid.half_cover
    for edge in walls[bisect_left(walls, (west, west)) : bisect_left(walls, (east, east))]:
        squares += edge
    return (at for at in squares if distance(figure.at, at) <= steps)


def _way(
    board: Board, mover: Figure, goal: Cell, arrived: Callable[[Cell], object]
) -> tuple[Cell, ...]:
    """A* from the mover's square. Where there is no way, it gets as near as it can."""
    standing, found = board.occupants, {mover.at: 0}

    def onward(way: _Way, _: Mapping[Cell, int]) -> Iterator[_Way]:
        at, cost = way.place, way.cost
        for to in neighbors(at):
            known = found.get(to)
            if (known is not None and known <= cost + STEP_HALF_FEET) or barred(board, at, to):
                continue
            total = cost + step_half_feet(board, at, to) + _CROWD_HALF_FEET * (to in standing)
            if known is None or total < known:
                found[to], left = total, _distance(to, goal)
                rank = (total + left[0] * STEP_HALF_FEET, left, total, to)
                yield Way(to, total, rank, (*way.state, to))

    closest: _Way = Way(mover.at, 0, (0,), (mover.at,))
    for way in best_first(closest, onward):
        if len(found) >= _MOST_SQUARES_SEARCHED:
            break
        if arrived(way.place):
            return way.state
        closest = min(closest, way, key=lambda each: (_distance(each.place, goal), each.place))
    return closest.state
