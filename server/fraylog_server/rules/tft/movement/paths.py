"""Finding paths: everywhere that a figure can go, or the way to the nearest enemy."""

from collections.abc import Callable, Iterator
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from ....engine.values import Cell
from ....kit.hexes import FAN, STEPS, Facing, plus
from ..board import Figure
from ..space import foes_of, occupants, on_map, walls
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


def explore(
    walker: Walker, most_cost: int, estimate: Callable[[Cell], int] = lambda cell: 0
) -> Iterator[Stop]:
    """Each place that can be reached, once, by a cheapest way that ends as straight as it can.

    The nearest come first, counting the `estimate` of what is left to a goal.
    """
    board, start = walker.board, walker.start
    busy, blocked = occupants(board), walls(board)
    watched = {cell for foe in foes_of(board, start) for cell in foe.front}
    long_body = start.body.shape is not None
    seen: set[object] = set()
    ticket = count()
    queue = [(0, 0, 0, next(ticket), Stop(start, 0, start.facing, 0, None))]
    while queue:
        stop = heappop(queue)[-1]
        here = stop.figure
        if (key := (here.at, here.facing) if long_body else here.at) in seen:
            continue
        seen.add(key)
        yield stop
        crowded = long_body or here.at in watched or here.at in busy
        if stop.before and (walker.engaged_by or (crowded and walker.stoppers(here))):
            continue
        for heading in FAN[stop.heading]:
            cell = plus(here.at, STEPS[heading])
            if cell in seen or cell in blocked or not on_map(board, cell):
                continue
            there, cost = walker.stepped(here, cell, heading), stop.cost + 1
            if long_body or cell in busy:
                if walker.obstacle(here, there):
                    continue
                cost = stop.cost + walker.cost(here, there)
            if cost <= most_cost or not stop.before:
                run = min(STRAIGHT_STEPS, stop.run + 1) if heading == stop.heading else 1
                left = estimate(cell)
                step = Stop(there, cost, heading, run, stop)
                heappush(queue, (cost + left, left, -run, next(ticket), step))
