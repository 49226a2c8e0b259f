"""What lies round a figure that is about to move, indexed so that a search can try many steps."""

from collections.abc import Iterable
from functools import reduce
from operator import or_

from ....engine.values import Cell, Id
from ....kit.hex_rows import MARGIN, Rows, rows_of, touching
from ....kit.hexes import FACINGS, STEPS, Facing, placed, plus
from ..barriers import barred_rows
from ..board import Figure
from .engagement import are_enough, engaging_cells
from .walker import Walker


class Surroundings:
    """`taken` holds the hexes of all but the walker's party, and `blocked` those of the upright.

    `watchers` gives the enemies that would engage it in each hex. By facing, `unfit` has the hexes
    where its head would put its body in a wall, off the map or through a barrier, and `crowded`
    those where that would be taken or watched. Only from `near_others` can a step run into another
    figure.
    """

    def __init__(self, walker: Walker) -> None:
        self.walker = walker
        board, start = walker.board, walker.start
        self.taken: set[Cell] = set()
        self.blocked: set[Cell] = set()
        self.watchers: dict[Cell, dict[Id, Figure]] = {}
        for other in board.everyone():
            if other.id not in walker.party:
                self.taken.update(cells := other.cells)
                self.blocked.update(cells if other.upright else ())
                for cell in engaging_cells(board, other, start):
                    self.watchers.setdefault(cell, {})[other.id] = other
        offsets = ((0, 0), *(start.body.shape.body if start.body.shape else ()))
        self.body = {facing: placed(offsets, (0, 0), facing) for facing in FACINGS}
        marked, bodies = rows_of(self.taken.union(self.watchers)), self.body.items()
        self.unfit = {facing: touching(board.map.solid_rows, body) for facing, body in bodies}
        self._barred: dict[Facing, Rows] = {}
        for facing, body in bodies if board.map.shut_edges else ():
            self._barred[facing] = _union(*barred_rows(board.map, body, facing))
            self.unfit[facing] = _union(self.unfit[facing], self._barred[facing])
        for facing, body in bodies if walker.shunned else ():
            self.unfit[facing] = _union(self.unfit[facing], touching(rows_of(walker.shunned), body))
        self.crowded = {facing: touching(marked, body) for facing, body in bodies}
        stepped = {plus(STEPS[facing], cell) for facing, body in bodies for cell in body}
        self.near_others = touching(rows_of(() if start.flying else self.taken), stepped)
        self._swings: dict[Facing, tuple[int, ...]] = {}

    def cells(self, at: Cell, facing: Facing) -> list[Cell]:
        q, r = at
        return [(q + across, r + down) for across, down in self.body[facing]]

    def meets_a_wall(self, at: Cell, facing: Facing) -> bool:
        """Whether a wall, a barrier or a shunned hex, and not the map's rim, stops that step."""
        if self._barred and self._barred[facing][at[1]] >> at[0] + MARGIN & 1:
            return True
        walker, cells = self.walker, self.cells(at, facing)
        return not (
            walker.board.map.wall_set.isdisjoint(cells) and walker.shunned.isdisjoint(cells)
        )

    def is_engaged(self, cells: Iterable[Cell], sparing: Iterable[Id] = ()) -> bool:
        enemies: dict[Id, Figure] = {}
        for cell in self.watchers.keys() & cells:
            enemies |= self.watchers[cell]
        for each in sparing:
            enemies.pop(each, None)
        return are_enough(self.walker.board, enemies.values(), self.walker.start)

    def furthest_moved(self, at: Cell, facing: Facing) -> int:
        """How far from where it began any one hex of the body would be."""
        start = self.walker.start
        q, r = at[0] - start.at[0], at[1] - start.at[1]
        a, b, c, d, e, f = self._swings.get(facing) or self._swing(facing)
        return max(a + q, b - q, c + r, d - r, e + q + r, f - q - r)

    def _swing(self, facing: Facing) -> tuple[int, ...]:
        """The most that turning to `facing` moves any hex of the body, each way along each axis."""
        pairs = zip(self.body[facing], self.body[self.walker.start.facing], strict=True)
        moves = [(q - old_q, r - old_r, q + r - old_q - old_r) for (q, r), (old_q, old_r) in pairs]
        axes = zip(*moves, strict=True)
        swing = self._swings[facing] = tuple([n for axis in axes for n in (max(axis), -min(axis))])
        return swing


def _union(*sets: Rows) -> Rows:
    return Rows(lambda r: reduce(or_, [each[r] for each in sets]))
