"""The bot's movement: face the enemy, and close in by the shortest way."""

from collections.abc import Collection, Iterable, Iterator
from functools import cache

from ....engine.values import Cell
from ....kit.hexes import FACINGS, FAN, STEPS, distance, plus, toward, wall_between
from ....kit.search import Budget
from ..barriers import reaches
from ..board import Board, Figure
from ..combat.melee import usable_pole
from ..combat.weapons import hindrance, ready_weapons
from ..grappling.holds import in_a_hold
from ..magic.in_force import ground, underfoot
from ..movement.averting import avert_fault
from ..movement.move import Move
from ..movement.paths import Stop, explore
from ..movement.surroundings import Surroundings
from ..movement.walker import Walker, check_work
from ..space import foes_of, gap, in_front, in_hth, nearest_cell, touches
from .arming import can_rearm_here, weapon_to_fetch
from .attacking import is_worth_a_shot
from .countering import friends_in_need, halts_to_disbelieve
from .escaping import is_ill_placed, safe_steps, ways_out
from .hunting import approaches_round_barriers, lies_in_wait, nearest_foe, searches
from .routes import can_take_off, stops_to
from .standing_off import wizards_moves

_SHORTEST_WAY_WORK = 1_200
_ROUND_WALLS_WORK = 2_500
_CHECKING_WORK = 250
_MOST_COST = 4_000


def choose_move(board: Board, me: Figure) -> Move | None:
    if not board.magic:
        return _first_legal(board, me, _moves(board, me))
    foe = nearest_foe(board, me)
    if avert_fault(board, me, me.at):
        return _first_legal(board, me, ways_out(board, me, foe))
    move = _first_legal(board, me, _moves(board, me))
    if not (move and move.path) and foe and ground(board, "slippery") and not me.spells:
        # With no way round it, a slippery floor is better than a wait.
        dry = board.but(magic=tuple([e for e in board.magic if e.terrain != "slippery"]))
        move = _first_legal(board, me, _moves(dry, me))
    is_rising = not me.standing and not underfoot(board, me, "fire")
    if (move and (move.path or move.fly)) or is_rising or not is_ill_placed(board, me):
        return move
    return _first_legal(board, me, ways_out(board, me, foe)) or move


def _first_legal(board: Board, me: Figure, moves: Iterable[Move | None]) -> Move | None:
    return next((each for each in moves if each is None or each.is_legal(board, me.id)), None)


def _moves(board: Board, me: Figure) -> Iterator[Move | None]:
    """Moves from best to worst; None is to stay put."""
    if in_hth(board, me):
        if me.standing and not in_a_hold(board, me) and _has_pole(board, me):
            for cell in reversed(list(safe_steps(board, me))):
                yield Move((cell,), toward(cell, me.at, me.facing))
        return
    foe = nearest_foe(board, me)
    waits = lies_in_wait(board, me, foe)
    approaches = approaches_round_barriers if board.map.shut_edges else _approaches
    if board.magic and not waits:
        yield from _helping(board, me, foe)
    if not foe:
        yield from () if waits else searches(board, me)
        return
    if me.spells and not waits:
        yield from wizards_moves(board, me, foe, approaches(board, me, foe) if me.standing else ())
    if me.standing and not touches(board, me, foe):
        if not (waits or _holds_ground(board, me, foe) or can_rearm_here(board, me)):
            if weapon_at := weapon_to_fetch(board, me, min(gap(me, foe), me.body.ma) + 1):
                yield from _walks_to(board, me, weapon_at, foe)
            yield from approaches(board, me, foe)
    elif me.body.shape and foe.standing and in_front(board, me, foe):
        yield from _pushes(board, me)
    if in_front(board, me, foe):
        yield None
    for facing in FAN[toward(me.at, nearest_cell(foe, me), me.facing)][:3]:
        yield None if facing == me.facing else Move(facing=facing)
    for cell in safe_steps(board, me) if me.standing else ():
        yield Move((cell,))


def _helping(board: Board, me: Figure, foe: Figure | None) -> Iterator[Move | None]:
    """It stands still to untie a rope, and goes to a helpless friend that is nearer than a foe."""
    friend = min(friends_in_need(board, me), key=lambda each: gap(me, each), default=None)
    if not friend or (foe and foe.active and touches(board, me, foe)):
        return
    if touches(board, me, friend):
        yield None
    elif not friend.active and me.standing and (not foe or gap(me, friend) < gap(me, foe)):
        yield from _walks_to(board, me, friend.at, foe or friend)


def _pushes(board: Board, me: Figure) -> Iterator[Move]:
    """A step ahead, after which it can still act."""
    walker = Walker(board, me, careful=True)
    for heading in FAN[me.facing][:3]:
        move = Move((plus(me.at, STEPS[heading]),), me.facing, push=True)
        if move.pace(walker) == "walk":
            yield move


def _walks_to(board: Board, me: Figure, cell: Cell, foe: Figure) -> Iterator[Move]:
    """The shortest way to a hex beside that one, if it takes a single move."""
    walker = Walker(board, me, careful=True)
    ways = explore(
        Surroundings(walker),
        walker.allowance,
        Budget(_SHORTEST_WAY_WORK),
        will_do=lambda stop: True,
        estimate=lambda at: max(0, distance(at, cell) - 1),
    )
    near = (way.state for way in ways if distance(way.state.at, cell) <= 1)
    if stop := next((each for each in near if reaches(board.map, (each.at,), cell)), None):
        yield Move(stop.path, toward(stop.at, foe.at, stop.heading))


def _has_pole(board: Board, me: Figure) -> bool:
    return any(board.catalog.weapons[name].kind == "pole" for name in ready_weapons(board, me))


def _holds_ground(board: Board, me: Figure, foe: Figure) -> bool:
    """Whether it has a shot to take from where it is, or a figment to disbelieve."""
    if foe.created and halts_to_disbelieve(board, me):
        return True
    usable = [name for name in ready_weapons(board, me) if not hindrance(board, me, name)]
    if any(board.catalog.weapons[name].kind == "missile" for name in usable):
        if not is_worth_a_shot(board, foe):
            return False
        return gap(me, foe) <= 2 * me.dx and not wall_between(
            board.map, me.at, nearest_cell(foe, me)
        )
    return False


def _approaches(board: Board, me: Figure, foe: Figure) -> Iterator[Move]:
    """Charge if an attack can follow; otherwise run, but stop short of the enemy's reach."""
    flies = can_take_off(board, me) and gap(me, foe) > me.body.ma
    walker = Walker(board, me, takes_off=flies, careful=True)
    stops = _way_to(Surroundings(walker), foe)
    if not stops:
        return
    if stops[-1].cost > walker.half and len(stops) > 1:
        room = board.number("attack.pole.steps") if usable_pole(board, me) else 1
        stops = stops[: max(1, len(stops) - room)]
    stops = [each for each in stops if each.cost <= walker.allowance] or stops[:1]
    # From the furthest back, and only every few where each takes much work to judge.
    stride = 1 + len(stops) * check_work(walker) // _CHECKING_WORK
    for stop in stops[::-stride]:
        there = walker.stepped(me, stop.at, stop.heading)
        facing = toward(stop.at, nearest_cell(foe, there), stop.heading)
        move = Move(stop.path, facing, fly=walker.start.flying and not me.flying)
        if before := stop.before:
            walker.note_legal(move.path[:-1], before.heading, before.cost)
        for each in (move, move.but(facing=None)) if me.body.shape else (move,):
            if each.pace(walker):
                yield each


def _way_to(around: Surroundings, foe: Figure) -> list[Stop]:
    """Each stop on the way to a hex beside an enemy, or to the nearest that can be reached.

    It looks a little way for the shortest, and after that only along the walls.
    """
    budget = Budget(_SHORTEST_WAY_WORK)
    arrived, best = _nearest_stop(around, foe, budget, None)
    if not arrived and budget.spent:
        best = _nearest_stop(around, foe, Budget(_ROUND_WALLS_WORK), foe.at)[1]
    return stops_to(best)


def _nearest_stop(
    around: Surroundings, foe: Figure, budget: Budget, straight_for: Cell | None
) -> tuple[bool, Stop]:
    """Whether the search came to an enemy, and where; or else how near it came to this one."""
    walker, me, cells = around.walker, around.walker.start, foe.cells
    enemies = {cell for each in foes_of(walker.board, me) for cell in each.cells}
    fronts = {facing: me.but(at=(0, 0), facing=facing).front for facing in FACINGS}
    any_front = set().union(*fronts.values())

    @cache
    def left(cell: Cell) -> int:
        budget.left -= len(cells) // 16
        return min([distance(cell, each) for each in cells]) - 1

    def meets_an_enemy(at: Cell, offsets: Collection[Cell]) -> bool:
        budget.left -= len(offsets) // 32
        return not enemies.isdisjoint([(at[0] + q, at[1] + r) for q, r in offsets])

    ways = explore(
        around,
        _MOST_COST,
        budget,
        will_do=lambda stop: not meets_an_enemy(stop.at, any_front),
        estimate=left,
        straight_for=straight_for,
    )
    best = Stop(me.at, me.facing)
    for stop in (way.state for way in ways):
        front = fronts[stop.heading if me.body.shape else me.facing]
        if left(stop.at) == 0 or (stop.before and meets_an_enemy(stop.at, front)):
            return True, stop
        if left(stop.at) < left(best.at):
            best = stop
    return False, best
