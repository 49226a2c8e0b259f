"""The bot's moves out of fire, slippery floor and shadow, and away from a caster of Avert."""

from collections.abc import Callable, Iterator
from itertools import islice

from ....engine.values import Cell
from ....kit.search import Budget
from ..board import Board, Figure
from ..combat.protection import armor_stops
from ..grappling.hth import Disengage
from ..magic.hazards import hazards
from ..magic.in_force import FIRE, ground, is_in_shadow, spells_on, underfoot
from ..movement.averting import avert_fault
from ..movement.move import Move
from ..movement.paths import explore
from ..movement.placing import free_steps
from ..movement.surroundings import Surroundings
from ..movement.walker import Walker
from ..space import foes_in, gap
from .routes import moves_to
from .worth import Choice, odds

_SEARCH_WORK = 600
_STOPS_TRIED = 12


def is_ill_placed(board: Board, figure: Figure) -> bool:
    """Whether it would be the worse for ending a move so placed."""
    slips = figure.standing and underfoot(board, figure, "slippery")
    return bool(slips or underfoot(board, figure, "fire") or is_in_shadow(board, figure))


def is_perilous_to_close_with(board: Board, foe: Figure) -> bool:
    return bool(underfoot(board, foe, "fire")) or any(e.aura for e in spells_on(board, foe))


def safe_steps(board: Board, me: Figure) -> Iterator[Cell]:
    shunned = hazards(board) if board.magic and not me.flying else ()
    return (cell for cell in free_steps(board, me) if cell not in shunned)


def steps_out_of_fire(board: Board, me: Figure) -> Iterator[Choice]:
    """One that is engaged may have no move that leaves it, but can disengage."""
    if underfoot(board, me, "fire"):
        hits = board.number(f"{FIRE}.ending") - armor_stops(board, me)
        for leave in map(Disengage, safe_steps(board, me)):
            if leave.is_legal(board, me.id):
                yield hits * odds(leave.forecast(board, me.id)), leave


def ways_out(board: Board, me: Figure, foe: Figure | None) -> Iterator[Move]:
    """To the nearest hexes that are free of hazards and shadow, and as far off as Avert demands."""
    shunned = hazards(board).union(ground(board, "shadow"))

    def obeys(cell: Cell) -> bool:
        return not avert_fault(board, me, cell)

    def is_safe(cell: Cell) -> bool:
        return (me.flying or cell not in shunned) and obeys(cell)

    for careful in (True, False):
        yield from _moves_to_any(Walker(board, me, careful=careful), is_safe, foe)
    if not obeys(me.at):
        yield from _moves_to_any(Walker(board, me, careful=True), obeys, foe)


def _moves_to_any(
    walker: Walker, will_do: Callable[[Cell], bool], foe: Figure | None
) -> Iterator[Move]:
    board, me = walker.board, walker.start
    most = walker.allowance if me.standing else walker.crawl_cost
    ways = explore(Surroundings(walker), most, Budget(_SEARCH_WORK), will_do=lambda stop: False)
    stops = (way.state for way in ways if way.state.path and will_do(way.state.at))
    free = islice((each for each in stops if not foes_in(board, me, [each.at])), _STOPS_TRIED)
    for stop in sorted(free, key=lambda s: (s.cost, gap(me.but(at=s.at), foe) if foe else 0)):
        yield from moves_to(walker, stop, foe)
