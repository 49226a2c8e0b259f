"""Finding paths: everywhere that a figure can go, or the way to the nearest enemy."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import NamedTuple, TypeAlias

from ....engine.values import Cell
from ....kit.hexes import FAN, STEPS, Facing, on_map, plus
from ....kit.search import Way, best_first
from ..board import Figure
from ..space import foes_of
from .legality import STRAIGHT_STEPS, Walker


class Stop(NamedTuple):
    """A place on the way. `run` counts the last steps that were all toward `heading`."""

    figure: Figure
    cost: int
    heading: Facing
    run: int
    before: "Stop | None"

    @property
    def path(self) -> tuple[Cell, ...]:
        cells, stop = [], self
        while stop.before:
            cells.append(stop.figure.at)
            stop = stop.before
        return tuple(reversed(cells))


_Way: TypeAlias = Way[Hashable, Stop]


def explore(
    walker: Walker, most_cost: int, estimate: Callable[[Cell], int] = lambda cell: 0
) -> Iterator[Stop]:
    """Each place that can be reached, once, by a cheapest way that ends as straight as it can.

    The nearest come first, counting the `estimate` of what is left to a goal.
    """
    board, start = walker.board, walker.start
    busy, blocked = board.occupants, board.map.wall_set
    watched = {cell for foe in foes_of(board, start) for cell in foe.front}
    long_body = start.body.shape is not None

    def place_of(figure: Figure) -> Hashable:
        return (figure.at, figure.facing) if long_body else figure.at

    def onward(way: _Way, reached: Mapping[Hashable, int]) -> Iterator[_Way]:
        stop, here = way.state, way.state.figure
        crowded = long_body or here.at in watched or here.at in busy
        if stop.before and (walker.engaged_by or (crowded and walker.stoppers(here))):
            return
        for heading in FAN[stop.heading]:
            cell = plus(here.at, STEPS[heading])
            if cell in reached or cell in blocked or not on_map(board.map, cell):
                continue
            there, cost = walker.stepped(here, cell, heading), stop.cost + 1
            if long_body or cell in busy:
                if walker.obstacle(here, there):
                    continue
                cost = stop.cost + walker.cost(here, there)
            if cost <= most_cost or not stop.before:
                run = min(STRAIGHT_STEPS, stop.run + 1) if heading == stop.heading else 1
                left, step = estimate(cell), Stop(there, cost, heading, run, stop)
                yield Way(place_of(there), cost, (cost + left, left, -run), step)

    first = Way(place_of(start), 0, (0, 0, 0), Stop(start, 0, start.facing, 0, None))
    return (way.state for way in best_first(first, onward))
