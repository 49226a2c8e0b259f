"""The bot's movement: face the enemy, and close in by the shortest way."""

from collections.abc import Iterator

from ....engine.actions import Action
from ....engine.values import Cell
from ....kit.hexes import FAN, distance, toward, wall_between
from ..board import Board, Figure
from ..combat.melee import usable_pole
from ..combat.weapons import hindrance, ready_weapons
from ..grappling.holds import in_a_hold
from ..movement.legality import Walker
from ..movement.move import Move
from ..movement.paths import Stop, explore
from ..movement.placing import free_steps
from ..space import foes_in, foes_of, gap, in_front, in_hth, nearest_cell

_MOST_STOPS = 4000


def choose_move(board: Board, me: Figure) -> Action[Board] | None:
    for move in _moves(board, me):
        if move is None or move.is_legal(board, me.id):
            return move
    return None


def _moves(board: Board, me: Figure) -> Iterator[Move | None]:
    """Moves from best to worst; None is to stay put."""
    if in_hth(board, me):
        if me.standing and not in_a_hold(board, me) and _has_pole(board, me):
            for cell in reversed(list(free_steps(board, me))):
                yield Move((cell,), toward(cell, me.at, me.facing))
        return
    foes = foes_of(board, me)
    foe = min(foes, key=lambda each: (gap(me, each), not in_front(me, each), each.current_st))
    if me.standing and gap(me, foe) > 1 and not _holds_ground(board, me, foe):
        yield from _approaches(board, me, foe)
    if in_front(me, foe):
        yield None
    for facing in FAN[toward(me.at, nearest_cell(foe, me), me.facing)][:3]:
        yield None if facing == me.facing else Move(facing=facing)
    for cell in free_steps(board, me) if me.standing else ():
        yield Move((cell,))


def _has_pole(board: Board, me: Figure) -> bool:
    return any(board.catalog.weapons[name].kind == "pole" for name in ready_weapons(board, me))


def _holds_ground(board: Board, me: Figure, foe: Figure) -> bool:
    """Whether it has a shot to take from where it is."""
    usable = [name for name in ready_weapons(board, me) if not hindrance(board, me, name)]
    if any(board.catalog.weapons[name].kind == "missile" for name in usable):
        return gap(me, foe) <= 2 * me.dx and not wall_between(
            board.map, me.at, nearest_cell(foe, me)
        )
    return False


def _approaches(board: Board, me: Figure, foe: Figure) -> Iterator[Move]:
    """Charge if an attack can follow; otherwise run, but stop short of the enemy's reach."""
    fly = bool(me.body.flying_ma) and not me.flying and not in_a_hold(board, me)
    walker = Walker(board, me, takes_off=fly and gap(me, foe) > me.body.ma)
    stops = _way_to(board, walker, foe)
    if not stops:
        return
    if stops[-1].cost > walker.allowance // 2 and len(stops) > 1:
        room = 3 if usable_pole(board, me) else 1
        stops = stops[: max(1, len(stops) - room)]
    for stop in reversed([each for each in stops if each.cost <= walker.allowance] or stops[:1]):
        at = stop.figure.at
        facing = toward(at, nearest_cell(foe, stop.figure), stop.heading)
        move = Move(stop.path, facing, fly=walker.start.flying and not me.flying)
        yield move
        if me.body.shape:
            yield move.but(facing=None)


def _way_to(board: Board, walker: Walker, foe: Figure) -> list[Stop]:
    """Each stop on the way to a hex beside an enemy, or to the nearest that can be reached."""
    cells, best = foe.cells, None

    def left(cell: Cell) -> int:
        return min([distance(cell, each) for each in cells]) - 1

    for count, stop in enumerate(explore(walker, _MOST_STOPS, left)):
        figure = stop.figure
        arrived = left(figure.at) == 0 or (stop.before and foes_in(board, figure, figure.front))
        if best is None or arrived or left(figure.at) < left(best.figure.at):
            best = stop
        if arrived or count > _MOST_STOPS:
            break
    way = []
    while best and best.before:
        way.append(best)
        best = best.before
    return way[::-1]
