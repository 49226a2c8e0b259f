"""The bot's ways through a dungeon: round barriers, through doors, and on to what is unseen."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from ....engine.values import Cell
from ....kit.hexes import distance, toward, within_one
from ....kit.search import Budget
from ..barriers import crossing_fault, is_barred, reaches
from ..board import Board, Figure
from ..grappling.holds import in_a_hold
from ..magic.in_force import flying_ma
from ..movement.move import Move
from ..movement.paths import Stop, explore
from ..movement.placing import off_ground
from ..movement.surroundings import Surroundings
from ..movement.walker import Walker
from ..sight import SIGHT
from ..space import foes_of, nearest_cell
from ..stats import half_ma, ma
from ..this_turn import FRESH

_ROUTE_WORK = 8_000
_ONE_MOVE_WORK = 1_500
_MOST_COST = 4_000
_MOVES_TRIED = 12
_TURNS_FOR_A_PATROL = 5
_PATROL_STRIDE = 7_919
"""A prime, so that each place to patrol is far from the last."""


def way_to_a_foe(board: Board, me: Figure, foe: Figure) -> list[Stop]:
    """To a hex beside this enemy, or beside one that it meets first. Empty if there is no way."""
    goals = {
        near
        for each in foes_of(board, me)
        for cell in each.cells
        for near in within_one(cell)
        if reaches(board.map, (cell,), near)
    }
    stops = _reachable(board, me, lambda cell: distance(cell, foe.at))
    return stops_to(next((stop for stop in stops if stop.at in goals), None))


def way_to_search(board: Board, me: Figure) -> list[Stop]:
    """To a hex that its side has never seen, or with none left, round the map."""
    seen = SIGHT.explored(board, me.side)
    stride = max(1, half_ma(board, ma(board, me)))
    visited: dict[Cell, Stop] = {}
    unseen = None
    for stop in _reachable(board, me):
        if unseen and stop.cost > stride:
            break
        # The nearest unseen hex is often one step away, and a turn can do more than that.
        if seen and stop.at not in seen:
            unseen = stop
        visited.setdefault(stop.at, stop)
    if unseen:
        return stops_to(unseen)
    places = sorted(visited)
    return stops_to(
        visited[places[board.turn // _TURNS_FOR_A_PATROL * _PATROL_STRIDE % len(places)]]
    )


def can_take_off(board: Board, me: Figure) -> bool:
    if me.flying or me.turn.hexes or not flying_ma(board, me):
        return False
    return me.standing and not in_a_hold(board, me)


def open_stretch(board: Board, me: Figure, way: Sequence[Stop]) -> Sequence[Stop]:
    """The way as far as its first shut door."""
    here = me
    for count, stop in enumerate(way):
        there = me.but(at=stop.at, facing=stop.heading)
        if crossing_fault(board.map, here, there) or off_ground(board, there):
            return way[:count]
        here = there
    return way


def moves_along(walker: Walker, way: Sequence[Stop], foe: Figure | None = None) -> Iterator[Move]:
    """Those that get furthest first. Where friends fill the way, a hex beside it will do."""
    board, me = walker.board, walker.board.figures[walker.start.id]
    progress: dict[Cell, int] = {}
    for count, stop in enumerate(open_stretch(board, me, way), 1):
        for near in within_one(stop.at)[1:]:
            if not is_barred(board.map, (stop.at, near)):
                progress[near] = max(progress.get(near, 0), 2 * count - 3)
        progress[stop.at] = 2 * count
    progress[me.at] = 0
    budget = Budget(_ONE_MOVE_WORK)
    ways = explore(Surroundings(walker), walker.allowance, budget, will_do=lambda stop: False)
    stops = [each.state for each in ways if progress.get(each.state.at, 0) > 0 and each.state.path]
    for stop in islice(sorted(stops, key=lambda each: -progress[each.at]), _MOVES_TRIED):
        yield from moves_to(walker, stop, foe)


def moves_to(walker: Walker, stop: Stop, foe: Figure | None) -> Iterator[Move]:
    """Facing the enemy if it can, or else the way that it was going."""
    fly = walker.start.flying and not walker.board.figures[walker.start.id].flying
    there = walker.stepped(walker.start, stop.at, stop.heading)
    facings = [toward(stop.at, nearest_cell(foe, there), stop.heading)] if foe else []
    moves = [Move(stop.path, each, fly=fly) for each in dict.fromkeys([*facings, stop.heading])]
    return (move for move in moves if move.pace(walker))


def _reachable(
    board: Board, me: Figure, estimate: Callable[[Cell], int] | None = None
) -> Iterator[Stop]:
    """Where it could get to if it were alone, and every door that is not locked stood open."""
    doors = tuple([each.but(open=each.open or not each.locked) for each in board.map.doors])
    me = me.but(turn=FRESH)
    alone = board.but(
        figures={me.id: me}, roster=(me.id,), holds=(), map=board.map.but(doors=doors)
    )
    around = Surroundings(Walker(alone, me, careful=True))
    ways = explore(
        around, _MOST_COST, Budget(_ROUTE_WORK), will_do=lambda stop: True, estimate=estimate
    )
    return (way.state for way in ways)


def stops_to(last: Stop | None) -> list[Stop]:
    way = []
    while last and last.before:
        way.append(last)
        last = last.before
    return way[::-1]
