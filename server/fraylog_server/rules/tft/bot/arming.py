"""The bot's choice of a weapon to ready, to pick up, or to walk to."""

from collections.abc import Iterator

from ....engine.values import Cell
from ....kit.hexes import distance
from ..barriers import reaches
from ..board import Board, Figure
from ..catalog import BARE_HANDS
from ..combat.equipment import PickUp, Ready, backlash_of
from ..combat.weapons import damage_roll, hindrance, melee_means, ready_weapons, st_short
from ..space import foes_within
from .worth import Choice, mean_hits

_LEAST_GAIN_HITS = 0.5
_HITS_LOST_FOR_A_POINT_OF_DX = 0.6


def rearming(board: Board, me: Figure, *, inside: bool) -> Iterator[Choice]:
    """A weapon is worth taking up by how much harder it hits than what is in hand."""
    if not me.body.arms or not (me.carried or board.ground):
        return
    if any(name in me.ready for name in melee_means(board, me, inside=inside)):
        return
    near = foes_within(board, me, 1)
    if not near and any(not hindrance(board, me, name) for name in ready_weapons(board, me)):
        return
    actions: list[Ready | PickUp] = [
        *Ready.candidates(board, me.id),
        *[
            each
            for each in PickUp.candidates(board, me.id)
            if not backlash_of(board, me, each.item)
        ],
    ]
    for action in actions:
        if (gain := _gain(board, me, action.item, inside=inside)) > 0:
            yield gain * (0.5 if board.holds and inside else 1.5), action


def can_rearm_here(board: Board, me: Figure) -> bool:
    return any(action.is_legal(board, me.id) for _, action in rearming(board, me, inside=False))


def weapon_to_fetch(board: Board, me: Figure, within_hexes: int) -> Cell | None:
    """Where the nearest weapon lies that is worth a walk, to a figure with none in hand."""
    if not board.ground or not me.body.arms or me.flying or ready_weapons(board, me):
        return None
    places = [
        each.at
        for each in board.ground
        if 1 < distance(me.at, each.at) <= within_hexes
        and reaches(board.map, me.cells, each.at)
        and not backlash_of(board, me, each.item)
        and _gain(board, me, each.item, inside=False) > 0
    ]
    return min(places, key=lambda cell: distance(me.at, cell), default=None)


def _gain(board: Board, me: Figure, item: str, *, inside: bool) -> float:
    armed = me.but(ready=(item,))
    if item not in board.catalog.weapons or hindrance(board, armed, item):
        return 0
    now = mean_hits(damage_roll(board, me, me.body.attack or BARE_HANDS))
    then = mean_hits(damage_roll(board, armed, item, inside=inside))
    return then - now - _LEAST_GAIN_HITS - _HITS_LOST_FOR_A_POINT_OF_DX * st_short(board, me, item)
