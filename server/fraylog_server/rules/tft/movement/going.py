"""Going along a route, as far as what the figure's side did not know of lets it."""

from collections.abc import Sequence
from contextlib import suppress

from ....engine.play import Play
from ....engine.refusal import Refusal, refuse
from ....engine.values import Cell, Frozen, Id
from ....kit.hexes import direction
from ....kit.sight_events import Surprised
from ..board import Board, Figure
from ..combat.injury import fall
from ..events.movement import FlightChanged, Halted, Moved, MoveSpent
from ..grappling.holds import hobbled, holders
from ..magic.hazards import slips
from ..magic.in_force import SLIPPERY, underfoot
from ..sight import SIGHT
from ..space import foes_in
from ..this_turn import Halt
from .dragging import wins_the_drag
from .legality import Route, plan_route
from .placing import carry, let_go
from .walker import Walker


class Went(Frozen):
    """Whether a figure came to the end of its path. Where there are secrets or spells, `steps` is
    the figure after each that it took."""

    whole: bool
    steps: Sequence[Figure] = ()


def go(play: Play[Board], walker: Walker, path: Sequence[Cell], route: Route | None) -> Went:
    """Move along `path`.

    `route` is None if the move only seemed legal.
    """
    if route and not (walker.board.secrets or walker.board.magic):
        return _follow(play, walker, route, ())
    steps = _open_steps(walker, route.path if route else path)
    if route and route.path:
        steps[len(route.path) - 1 :] = [route.end]
    count = SIGHT.steps_until_surprised(walker.board, steps)
    if route and count is None:
        return _follow(play, walker, route, steps)
    is_whole = bool(route and count == len(steps) and not route.inside)
    made = route if is_whole else _stopping_place(walker, steps, count or len(steps))
    if made is None:
        _stay_stuck(play, walker.start.id)
        return Went(False)
    if not (went := _follow(play, walker, made, steps[: len(made.path)])).whole:
        return went
    halt = _halt(walker, made, steps)
    if halt or not is_whole:
        play.emit(Surprised(made.end.id))
    if halt:
        play.emit(Halted(made.end.id, halt))
    return went.but(whole=is_whole)


def moved_event(before: Figure, route: Route) -> Moved:
    end = route.end
    return Moved(
        end.id,
        route.rule,
        route.path,
        end.at,
        end.facing,
        route.hexes,
        route.pace,
        route.charged,
        route.straight,
        turned=end.facing != before.facing,
        flying=end.flying,
    )


def _follow(play: Play[Board], walker: Walker, route: Route, steps: Sequence[Figure]) -> Went:
    """It is not whole if its holders keep it where it is, or if it slips."""
    me = play.board.figures[walker.start.id]
    leaves = bool(route.path or route.inside)
    dragging = bool(leaves and hobbled(play.board, me))
    if dragging and not wins_the_drag(play, me):
        return Went(False)
    if slip := _first_slip(play, steps):
        if not (shorter := _stopping_place(walker, steps, slip)):
            fall(play, me.id, SLIPPERY)
            return Went(False)
        route, steps = shorter, steps[: len(shorter.path)]
    if walker.start.flying and not me.flying:
        play.emit(FlightChanged(me.id, "figure.flight", flying=True))
    if leaves and play.board.holds:
        dragged = [each.id for each in holders(play.board, me)] if dragging else []
        let_go(play, me.id, "hth.leave-standing", dragged)
    play.emit(moved_event(me, route))
    SIGHT.pass_through(play, steps)
    carry(play, me, route.end, "grapple.legs" if dragging else "grapple.hold")
    if slip:
        fall(play, me.id, SLIPPERY)
    return Went(not slip, steps)


def _first_slip(play: Play[Board], steps: Sequence[Figure]) -> int:
    """The number of the step at which the figure slips, or 0."""
    board = play.board
    if not board.magic or not any(underfoot(board, each, "slippery") for each in steps):
        return 0
    play.emit(MoveSpent(steps[0].id))
    return next((count for count, each in enumerate(steps, 1) if slips(play, each)), 0)


def _open_steps(walker: Walker, path: Sequence[Cell]) -> list[Figure]:
    """The figure after each step, until something is in its way or engages it."""
    steps = [walker.start]
    with suppress(Refusal):
        for cell in path:
            there = walker.step(steps[-1], cell, first=len(steps) == 1)
            refuse(walker.obstacle(steps[-1], there))
            steps.append(there)
    return steps[1:]


def _stopping_place(walker: Walker, steps: Sequence[Figure], count: int) -> Route | None:
    """After that many steps. Over another figure it goes a little further, or else less far."""
    cells = (walker.start.at, *[each.at for each in steps])
    for taken in (*range(max(1, count), len(cells)), *range(count - 1, 0, -1)):
        with suppress(Refusal):
            route = plan_route(
                walker, cells[1 : taken + 1], direction(*cells[taken - 1 : taken + 1])
            )
            if not foes_in(walker.board, route.end, route.end.cells):
                return route
    return None


def _halt(walker: Walker, made: Route, steps: Sequence[Figure]) -> Halt | None:
    """The move so far, if any of it is left."""
    if walker.engaged_by or made.pushed or hobbled(walker.board, walker.start):
        return None
    so_far, taken = walker.so_far, steps[: len(made.path)]
    cost = sum(map(walker.cost, [walker.start, *taken], taken))
    spent = max(cost, made.hexes - walker.start.turn.hexes)
    if spent >= walker.allowance or (made.pace == "crawl" and len(taken) >= walker.crawl_hexes):
        return None
    return so_far.but(
        path=so_far.path + made.path, spent=so_far.spent + spent, took_off=walker.took_off
    )


def _stay_stuck(play: Play[Board], who: Id) -> None:
    """A second try that shows nothing new ends the move, or a bot would try for ever."""
    me = play.board.figures[who]
    if not SIGHT.stumble(play, who) and me.turn.halt:
        play.emit(MoveSpent(who))
        return
    play.emit(Halted(who, me.turn.halt or Halt(me.at, me.facing)))
