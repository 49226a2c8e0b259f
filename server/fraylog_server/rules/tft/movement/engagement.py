"""Who engages whom."""

from collections.abc import Collection

from ....engine.values import Id
from ....kit.hexes import within_one
from ..board import Board, Figure


def engagers(board: Board, figure: Figure, ignoring: Collection[Id] = ()) -> list[Figure]:
    """The enemies that engage it where it is; none if they are too few for its size."""
    index = board.occupants
    found: dict[Id, Figure] = {}
    for cell in figure.cells:
        for near in within_one(cell):
            for other in index.get(near, ()):
                if other.side == figure.side or not other.active:
                    continue
                if (other.upright or not figure.upright) if near == cell else cell in other.front:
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
