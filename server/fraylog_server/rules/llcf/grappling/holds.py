"""What being in a grapple does to other things, and when a grapple ends by itself."""

from typing import Literal

from ....engine.play import Play
from ....engine.rolls import Modifier
from ....engine.values import Id, RuleId
from ....kit.squares import in_reach
from ..board import Board, Figure
from ..catalog import HANDS
from ..checks import advantage, disadvantage
from ..events.combat import HoldEnded


def maneuver_edge(attacker: Figure, target: Figure) -> Modifier | None:
    """The advantage that an attack or a maneuver has against a figure in a grapple."""
    if attacker.holding == target.id:
        return advantage("grapple.dominant")
    if target.partner and target.partner != attacker.id:
        return advantage("grapple.outsiders")
    return None


def attack_hindrance(attacker: Figure, target: Figure) -> Modifier | None:
    if attacker.held_by:
        return disadvantage("grapple.subordinate")
    if attacker.holding and attacker.holding != target.id:
        return disadvantage("grapple.dominant", "other")
    return None


def weapon_tied_up(board: Board, figure: Figure) -> bool:
    """Whether it is grappling with a two-handed weapon, and so cannot attack with it."""
    if not figure.holding and not figure.fought_back:
        return False
    return len(figure.ready) == 1 and board.catalog.hands(figure.ready) == HANDS


def end_hold(
    play: Play[Board],
    who: Id,
    how: Literal["released", "dodged", "apart", "out", "ruled"],
    rule: RuleId = "grapple.dominant",
) -> None:
    """End the grapple that `who` is in, if any."""
    figure = play.board.figures[who]
    if figure.partner:
        play.emit(HoldEnded(figure.held_by or who, figure.holding or who, how, rule))


def end_hold_if_broken(play: Play[Board], who: Id) -> None:
    board = play.board
    figure = board.figures[who]
    if figure.out:
        end_hold(play, who, "out")
    elif figure.partner and not in_reach(board.map, figure.at, board.figures[figure.partner].at):
        end_hold(play, who, "apart")
