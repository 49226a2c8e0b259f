"""A figure of several hexes ends its move by pushing smaller enemies out of its way."""

from collections.abc import Mapping, Sequence
from typing import ClassVar, cast

from ....engine.actions import Form
from ....engine.odds import Caution
from ....engine.play import Play
from ....engine.refusal import Refusal
from ....engine.values import Cell, Id
from ....kit.hexes import FACINGS, STEPS, Facing, direction, plus
from ..board import Board, Figure
from ..checks import dx_check
from ..combat.injury import keeps_footing
from ..events.grappling import HoldEnded
from ..magic.ending import vanish_images
from ..sight import hides_sheets
from .legality import Route
from .placing import displace, step_fault

_RULE = "move.push"


class Step(Form[Board]):
    """A pushed figure's answer."""

    kind: ClassVar = "step"

    to: Cell


def _heading(start: Figure, route: Route) -> Facing:
    *_, before, after = (start.at, *route.path)
    return direction(before, after) or route.end.facing


def _ways_out(board: Board, victims: Sequence[Id], heading: Facing) -> dict[Id, list[Cell]]:
    """Each one's free adjacent hexes: straight on, and then clockwise."""
    first, unheld = FACINGS.index(heading), board.but(holds=())
    steps = [STEPS[each] for each in FACINGS[first:] + FACINGS[:first]]
    return {
        who: [
            to
            for step in steps
            if not step_fault(unheld, figure, to := plus(figure.at, step), _RULE)
        ]
        for who in victims
        for figure in [board.figures[who]]
    }


def _all_have_room(ways: Mapping[Id, Sequence[Cell]], taken: Cell | None = None) -> bool:
    """Whether each can have a hex to itself. One gives up its hex if it can go elsewhere."""
    owners: dict[Cell, Id] = {}

    def find_room(who: Id, tried: set[Cell | None]) -> bool:
        for cell in ways[who]:
            if cell not in tried:
                tried.add(cell)
                if cell not in owners or find_room(owners[cell], tried):
                    owners[cell] = who
                    return True
        return False

    return all(find_room(who, {taken}) for who in ways)


def _resistance(board: Board, route: Route) -> int:
    return sum([board.figures[who].current_st for who in route.pushed])


def is_too_weak(board: Board, route: Route) -> bool:
    return bool(route.pushed) and _resistance(board, route) >= route.end.current_st


def check_push(board: Board, pusher: Figure, route: Route) -> None:
    victims = [board.figures[who] for who in route.pushed]
    for victim in victims:
        if victim.body.hexes > 1 or victim.flying:
            why = "is in the air" if victim.flying else "is too big"
            raise Refusal(_RULE, f"{victim.name} {why}, and cannot be pushed.")
    # Where their ST is not known, only trying shows it.
    if not hides_sheets(board) and is_too_weak(board, route):
        total = _resistance(board, route)
        message = f"{pusher.name} has ST {pusher.current_st}, too little to push ST {total}."
        raise Refusal(_RULE, message)
    arrived = board.with_figure(route.end)
    if not _all_have_room(_ways_out(arrived, route.pushed, _heading(pusher, route))):
        raise Refusal(_RULE, f"There is no free hex for everyone whom {pusher.name} would push.")


def push_warnings(board: Board, route: Route) -> tuple[Caution, ...]:
    return tuple(
        [
            Caution(_RULE, f"{victim.name} is pushed aside, and must roll to stay up.", victim.at)
            for victim in map(board.figures.__getitem__, route.pushed)
        ]
    )


def push_aside(play: Play[Board], start: Figure, route: Route) -> None:
    """The pusher, who was `start`, has made its move."""
    vanish_images(play, start.id, *route.pushed)
    figures = play.board.figures
    if figures[start.id].status == "gone":
        return
    route = route.but(pushed=tuple([who for who in route.pushed if figures[who].status != "gone"]))
    for hold in play.board.holds:
        if hold.by in route.pushed or hold.on in route.pushed:
            play.emit(HoldEnded(hold, _RULE, "lost"))
    for number, who in enumerate(route.pushed):
        ways = _ways_out(play.board, route.pushed[number:], _heading(start, route))
        steps = [Step(cell).command() for cell in ways.pop(who) if _all_have_room(ways, cell)]
        answer = play.ask(who, Step.kind, steps, attacker=start.id)
        to = cast(Cell, answer.args["to"])
        displace(play, play.board.figures[who].but(at=to), _RULE, "pushed", start.id)
        if (victim := play.board.figures[who]).active:
            dice = play.board.number("move.push.dice")
            keeps_footing(play, dx_check(play.board, victim, _RULE, dice=dice))
