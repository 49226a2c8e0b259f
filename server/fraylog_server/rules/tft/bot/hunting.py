"""The bot where it cannot just walk up to an enemy: it lies in wait, searches and opens doors."""

from collections.abc import Iterator

from ....kit.search import Budget
from ..board import Board, Figure
from ..combat.melee import usable_pole
from ..movement.doors import Open
from ..movement.move import Move
from ..movement.paths import explore
from ..movement.surroundings import Surroundings
from ..movement.walker import Walker
from ..sight import SIGHT
from ..space import foes_beside, foes_of, gap, in_front, is_cut_off, touches
from .routes import can_take_off, moves_along, moves_to, open_stretch, way_to_a_foe, way_to_search
from .worth import Choice

_PATIENT_TURNS = 10
_CHARGE_WORK = 600
_WIZARDS_STRIDE = 3
_WORTH_OF_A_DOOR = 0.05


def nearest_foe(board: Board, me: Figure) -> Figure | None:
    def remoteness(foe: Figure) -> tuple[int, ...]:
        return (
            is_cut_off(board, me, foe),
            gap(me, foe),
            not in_front(board, me, foe),
            foe.current_st,
        )

    return min(foes_of(board, me), key=remoteness, default=None)


def lies_in_wait(board: Board, me: Figure, foe: Figure | None) -> bool:
    """A hidden figure stays where it is until it can strike, or its friends are in the fight.

    In the end it goes after an enemy that will not come, and looks for one if nobody else can.
    """
    if not me.hidden:
        return False
    friends = [f for f in board.everyone() if f.side == me.side and f.active and not f.hidden]
    if board.turn > _PATIENT_TURNS and (foe or not friends):
        return False
    if any(touches(board, f, each) for f in (me, *friends) for each in foes_beside(board, f)):
        return False
    return not (foe and me.standing and any(_charges(Walker(board, me, careful=True), foe)))


def searches(board: Board, me: Figure) -> Iterator[Move]:
    if me.standing:
        walker, way = Walker(board, me, careful=True), way_to_search(board, me)
        # A wizard lets its friends go first.
        yield from moves_along(walker, way[:_WIZARDS_STRIDE] if me.spells else way)


def approaches_round_barriers(board: Board, me: Figure, foe: Figure) -> Iterator[Move]:
    """Charge if an attack can follow; otherwise go on, but stop short of the enemy's reach."""
    way = way_to_a_foe(board, me, foe)
    flies = can_take_off(board, me) and len(way) > me.body.ma
    walker = Walker(board, me, takes_off=flies, careful=True)
    yield from _charges(walker, foe)
    if len(way) > walker.half:
        room = board.number("attack.pole.steps") if usable_pole(board, me) else 1
        way = way[: max(1, len(way) - room)]
    if way:
        yield from moves_along(walker, way, foe)
    elif board.secrets:
        yield from searches(board, me)


def doors_to_open(board: Board, me: Figure) -> Iterator[Choice]:
    """One that is next on its way, or with no enemy known, any that it has not looked behind."""
    doors = Open.candidates(board, me.id) if board.map.doors else []
    foe = nearest_foe(board, me) if doors else None
    if not doors or lies_in_wait(board, me, foe) or (foe and touches(board, me, foe)):
        return
    way = way_to_a_foe(board, me, foe) if foe else []
    is_searching = not way and bool(board.secrets)
    way = way_to_search(board, me) if is_searching else way
    is_stopped = bool(way) and not open_stretch(board, me, way[:1])
    seen = SIGHT.explored(board, me.side)
    for door in doors:
        if is_stopped:
            yield _WORTH_OF_A_DOOR * (1 + (door.to == way[0].at)), door
        elif is_searching and seen and door.to not in seen:
            yield _WORTH_OF_A_DOOR, door


def _charges(walker: Walker, foe: Figure) -> Iterator[Move]:
    """The moves that end beside the enemy and leave an action, the shortest first."""
    around, budget = Surroundings(walker), Budget(_CHARGE_WORK)
    if gap(walker.start, foe) > walker.half + 1:
        return
    for way in explore(around, walker.half, budget, will_do=lambda stop: False):
        stop = way.state
        there = walker.stepped(walker.start, stop.at, stop.heading)
        if stop.path and way.cost <= walker.half and touches(walker.board, there, foe):
            yield from moves_to(walker, stop, foe)
