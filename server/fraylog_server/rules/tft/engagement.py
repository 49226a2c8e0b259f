"""Who engages whom."""

from collections.abc import Collection, Mapping, Sequence
from operator import attrgetter

from ...engine.values import Cell, Id
from .board import Board, Figure
from .memo import per
from .space import occupants


@per(attrgetter("figures"))
def fronts(board: Board) -> Mapping[Cell, Sequence[Figure]]:
    """The active figures that have each hex in front of them."""
    index: dict[Cell, list[Figure]] = {}
    for figure in board.everyone():
        if figure.status == "active":
            for cell in figure.front:
                index.setdefault(cell, []).append(figure)
    return index


def engagers(board: Board, figure: Figure, ignoring: Collection[Id] = ()) -> list[Figure]:
    """The enemies that engage it where it is; none if they are too few for its size."""
    facing_it, sharing = fronts(board), occupants(board)
    found: dict[Id, Figure] = {}
    for cell in figure.cells:
        for other in facing_it.get(cell, ()):
            if other.side != figure.side:
                found[other.id] = other
        for other in sharing.get(cell, ()):
            if other.side != figure.side and other.active and (other.upright or not figure.upright):
                found[other.id] = other
    if not found:
        return []
    enemies = [o for o in found.values() if o.id not in ignoring and _reaches(board, o, figure)]
    enough = 3 if figure.body.hexes >= 7 else 2 if figure.body.hexes >= 3 else 1
    if len(enemies) >= enough or any(each.body.hexes > 1 for each in enemies):
        return enemies
    return []


def _reaches(board: Board, enemy: Figure, figure: Figure) -> bool:
    """A figure on the ground engages a flier only after the flier has attacked it."""
    if enemy.flying or not figure.flying:
        return True
    return figure.swooped_on == enemy.id and figure.swooped_until >= board.turn
