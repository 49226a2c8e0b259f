"""A wizard's movement: it keeps its distance, and goes no further than lets it cast."""

from collections.abc import Iterable, Iterator

from ....engine.values import Cell
from ....kit.hexes import Facing, distance, forwardness, toward, wall_between
from ..board import Board, Figure
from ..magic.upkeep import st_after
from ..movement.move import Move
from ..movement.placing import free_steps
from ..movement.walker import Walker
from ..space import foes_beside, gap, nearest_cell, touches
from ..stats import half_ma, ma
from .casting import best_cast, gain_by_emptying_hands, must_empty_hands
from .escaping import is_ill_placed
from .outlook import Outlook
from .routes import can_take_off
from .spending import upkeep_of

_CASTING_RANGE = 4
"""A wizard with nothing to cast comes this near to see if that helps."""
_USUAL_COST = 2
_ROOM_HEXES = 3


def wizards_moves(
    board: Board, me: Figure, foe: Figure, approaches: Iterable[Move]
) -> Iterator[Move | None]:
    """None is to stay put. With no moves at all, it had better fight as anyone else does."""
    if not foe.active and gap(me, foe) <= 1 + half_ma(board, ma(board, me)):
        return
    turned = me.but(facing=toward(me.at, nearest_cell(foe, me), me.facing))
    faced = board.with_figure(turned)
    view = Outlook(faced, turned)
    if must_empty_hands(board, me):
        if gain_by_emptying_hands(faced, turned):
            yield from _in_place(board, me, foe)
        return
    if found := best_cast(faced, turned):
        target = board.figures.get(found[1].target or "")
        is_thrown = board.catalog.spells[found[1].spell].kind == "thrown"
        nearer = target if is_thrown and target and target.id != me.id else None
        yield from _steps(view, me, foe, nearer, seen=target or foe)
        yield from _in_place(board, me, foe)
    elif touches(board, me, foe):
        return
    elif _has_st_to_spare(board, me) and not _is_in_range(board, me.at, foe):
        for move in approaches:
            yield from _cut_short(board, me, foe, move)
    elif _is_screened(board, me, foe):
        yield from _steps(view, me, foe, None, seen=None)
        yield from _in_place(board, me, foe)


def _is_screened(board: Board, me: Figure, foe: Figure) -> bool:
    """Whether a friend with no spells is in the fight, or will get there first."""
    friends = [f for f in board.everyone() if f.side == me.side and f.active and not f.spells]
    return any(gap(f, foe) < gap(me, foe) or foes_beside(board, f) for f in friends)


def _has_st_to_spare(board: Board, me: Figure) -> bool:
    left = st_after(me, _USUAL_COST + 2 * upkeep_of(board, me))
    return left > board.number("injury.weak.st")


def _is_in_range(board: Board, at: Cell, foe: Figure) -> bool:
    return distance(at, foe.at) <= _CASTING_RANGE and not wall_between(board.map, at, foe.at)


def _cut_short(board: Board, me: Figure, foe: Figure, move: Move) -> Iterator[Move]:
    """Where it comes in range, or first sees a foe that was out of sight."""
    was_blind = wall_between(board.map, me.at, foe.at)
    for count, at in enumerate(move.path, 1):
        is_far_enough = was_blind and not wall_between(board.map, at, foe.at)
        if is_far_enough or _is_in_range(board, at, foe):
            yield move.but(path=move.path[:count], facing=toward(at, foe.at, me.facing))
    yield move


def _in_place(board: Board, me: Figure, foe: Figure) -> Iterator[Move | None]:
    facing = toward(me.at, nearest_cell(foe, me), me.facing)
    if can_take_off(board, me):
        yield Move(facing=facing, fly=True)
    if facing != me.facing:
        yield Move(facing=facing)
    yield None


def _would_strike(view: Outlook, foe: Figure) -> bool:
    """Whether it is close by, or has nobody nearer to go for."""
    hexes, target = gap(view.me, foe), view.target_of(foe)
    is_coming = target is view.me and hexes <= 2 + foe.body.ma
    return foe.active and view.blow(foe).means == "melee" and (hexes <= _ROOM_HEXES or is_coming)


def _steps(
    view: Outlook, me: Figure, foe: Figure, nearer: Figure | None, seen: Figure | None
) -> Iterator[Move]:
    """One hex: toward the target of a thrown spell, or else back from those who would strike."""
    board = view.board
    if not me.standing or me.turn.hexes:
        return
    strikers = [each for each in view.foes if _would_strike(view, each)]

    def merit(at: Cell) -> int:
        there = me.but(at=at)
        room = min([gap(there, each) for each in strikers], default=0)
        if nearer:
            return -gap(there, nearer) - 9 * any(gap(there, f) < _ROOM_HEXES for f in view.foes)
        return room

    def loses_its_target(at: Cell, facing: Facing) -> bool:
        if not seen or seen.id == me.id:
            return False
        return wall_between(board.map, at, seen.at) or forwardness(at, facing, seen.at) < 0

    walker, here = Walker(board, me, takes_off=can_take_off(board, me), careful=True), merit(me.at)
    better = [at for at in free_steps(board, me) if merit(at) > here]
    for at in sorted(better, key=merit)[::-1]:
        facing = toward(at, foe.at, me.facing)
        move = Move((at,), facing, fly=walker.took_off)
        is_worse = loses_its_target(at, facing) or is_ill_placed(board, me.but(at=at))
        if not is_worse and move.pace(walker) == "walk":
            yield move
