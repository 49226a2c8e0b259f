"""How shadow limits sight, and which of the spells in force a side knows of."""

from collections.abc import Collection, Sequence
from functools import lru_cache

from ....engine.sight import Audience
from ....engine.values import Cell, Id
from ....kit.cell_sets import CellSet
from ....kit.hexes import HexMap, within_one
from ..board import Board
from ..casting import Casting
from .in_force import spell_of


def past_shadow(grid: HexMap, shadow: Collection[Cell], body: Sequence[Cell]) -> CellSet:
    """The hexes that shadow leaves in view. Sight goes into it, and out of it, only next door."""
    walled, inside = _walled(grid, tuple(shadow))
    views = [walled.field_of_view(at) - inside for at in body if at not in shadow]
    beside = [cell for at in body for cell in within_one(at) if grid.has(cell)]
    return CellSet.of(grid.layout, beside).union(views)


@lru_cache(maxsize=16)
def _walled(grid: HexMap, shadow: tuple[Cell, ...]) -> tuple[HexMap, CellSet]:
    """The map with walls for its shadows. It is kept, since it keeps its fields of view."""
    return grid.but(walls=tuple(sorted({*grid.walls, *shadow}))), CellSet.of(grid.layout, shadow)


def magic_known(
    board: Board, audience: Audience, figures: Collection[Id], seen: CellSet | None
) -> tuple[Casting, ...]:
    """Their own spells, and of the rest as much as is neither secret nor out of sight.

    Whom a spell of theirs has caught unseen they know only by having to pay for it.
    """

    def is_theirs(who: Id) -> bool:
        return who in board.figures and audience.owns(board.figures[who].side)

    def shows(casting: Casting, cell: Cell) -> bool:
        near = within_one(cell) if casting.terrain == "shadow" else (cell,)
        return seen is None or any(each in seen for each in near)

    known = []
    for each in board.magic:
        if is_theirs(each.caster) or is_theirs(each.subject):
            if each.cells or each.subject in figures or spell_of(board, each).upkeep:
                known.append(each)
        elif not each.keepers or any(map(audience.owns, each.keepers)):
            cells = tuple([cell for cell in each.cells if shows(each, cell)])
            known += [each.but(cells=cells)] if cells or each.subject in figures else []
    return tuple(known)
