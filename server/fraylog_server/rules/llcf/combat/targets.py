"""Who can be attacked, and from where."""

from ....engine.refusal import Refusal
from ....engine.values import RuleId
from ..board import Board, Figure
from ..space import squares_between, wall_between


def check_target(board: Board, figure: Figure, target: Figure, rule: RuleId) -> None:
    if target.id == figure.id:
        raise Refusal(rule, f"{figure.name} needs someone else as a target.")
    if target.out:
        raise Refusal(rule, f"{target.name} is already out of the fight.")
    if wall_between(board.field, figure.at, target.at):
        raise Refusal("map.squares", f"A wall stands between {figure.name} and {target.name}.")


def check_in_reach(figure: Figure, target: Figure) -> None:
    if squares_between(figure.at, target.at) > 1:
        raise Refusal("map.squares", f"{target.name} is out of {figure.name}'s reach.")
