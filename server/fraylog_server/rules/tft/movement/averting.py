"""Avert: a move that must take the figure away from a caster."""

from ....engine.odds import Caution
from ....engine.play import Play
from ....engine.refusal import Refusal
from ....engine.values import Cell, Frozen
from ....kit.eyes import once
from ....kit.hexes import distance
from ....kit.search import Budget
from ..actions import passes
from ..board import Board, Figure
from ..checks import dx_check
from ..combat.injury import fall
from ..counting import counted
from ..events.movement import KeptFooting, Tried
from ..magic.in_force import in_state
from ..sight import SIGHT
from ..space import foes_in
from .legality import plan_route
from .paths import Path, explore
from .surroundings import Surroundings
from .walker import Walker

AVERT = "spell.avert"
_SEARCH_WORK = 2_000


class Retreat(Frozen):
    """How many `hexes` farther from the caster a move must end, and a shortest `path` that does."""

    caster: Figure
    hexes: int
    path: Path

    def gain(self, figure: Figure, to: Cell) -> int:
        start = figure.turn.halt.start if figure.turn.halt else figure.at
        before, after = (min(distance(at, c) for c in self.caster.cells) for at in (start, to))
        return after - before


def _caster(board: Board, figure: Figure) -> Figure | None:
    casting = in_state(board, figure, "averted")
    caster = board.figures.get(casting.caster) if casting else None
    if not caster or caster.id == figure.id:
        return None
    return caster if not board.secrets or caster.id in SIGHT.known_to(board, figure.side) else None


def retreat_owed(board: Board, figure: Figure) -> Retreat | None:
    if not (caster := _caster(board, figure)):
        return None
    as_it_is = board.figures[figure.id]
    return once(board, (AVERT, figure.id), lambda: _best_retreat(board, as_it_is, caster))


def _best_retreat(board: Board, figure: Figure, caster: Figure) -> Retreat:
    walker, most = Walker(board, figure), board.number(f"{AVERT}.hexes")
    best = Retreat(caster, 0, ())
    best = best.but(hexes=min(most, best.gain(figure, figure.at)))
    cost = walker.allowance if figure.standing else walker.crawl_cost
    for way in explore(Surroundings(walker), cost, Budget(_SEARCH_WORK), will_do=lambda _: False):
        if best.hexes >= most:
            break
        path, gain = way.state.path, min(most, best.gain(figure, way.state.at))
        is_better = path and gain > best.hexes and not foes_in(board, figure, path[-1:])
        if is_better and passes(plan_route, walker, path, None):
            best = Retreat(caster, gain, path)
    return best


def avert_fault(board: Board, figure: Figure, to: Cell) -> Refusal | None:
    """Why its move may not end there, if it may not."""
    owed = retreat_owed(board, figure) if board.magic else None
    if not owed or owed.gain(figure, to) >= owed.hexes:
        return None
    far = f"{counted(owed.hexes, 'hex', 'hexes')} farther from" if owed.hexes > 0 else "no nearer"
    return Refusal(AVERT, f"{figure.name} must end the move {far} {owed.caster.name}.")


def avert_warnings(board: Board, figure: Figure, to: Cell) -> tuple[Caution, ...]:
    owed = retreat_owed(board, figure) if board.magic else None
    if not owed or owed.gain(figure, to) > 0 or not figure.standing:
        return ()
    return (Caution(AVERT, f"{figure.name} gets no farther away, and must roll not to fall."),)


def roll_if_no_farther(play: Play[Board], before: Figure) -> None:
    """The figure, which was `before`, has ended its move."""
    who = before.id
    board, figure = play.board, play.board.figures[who]
    caster = _caster(board, figure)
    if not caster or not figure.standing or Retreat(caster, 0, ()).gain(before, figure.at) > 0:
        return
    play.emit(Tried(who, AVERT))
    if play.roll(dx_check(board, figure, AVERT)).success:
        play.emit(KeptFooting(who, AVERT))
    else:
        fall(play, who, AVERT)
