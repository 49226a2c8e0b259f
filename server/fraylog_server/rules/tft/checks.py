"""Rolls against a number, and contests."""

from collections.abc import Callable
from typing import TypeAlias

from ...engine.odds import Forecast
from ...engine.play import Play
from ...engine.rolls import Modifier, Roll, Rolled, present
from ...engine.values import Id, RuleId
from .board import Board, Figure
from .stats import dx_modifiers

Contest: TypeAlias = tuple[Roll, Roll]
"""The initiator's roll, then the other's."""

_ALWAYS_AND_NEVER = {3: (5, 16), 4: (8, 20), 5: (11, 22)}


def check(
    who: Id, rule: RuleId, base: int, modifiers: tuple[Modifier, ...] = (), dice: int = 3
) -> Roll:
    always, never = _ALWAYS_AND_NEVER.get(dice, (None, None))
    return Roll(who, rule, "under", dice, base, modifiers, always=always, never=never)


def dx_check(
    board: Board, figure: Figure, rule: RuleId, *modifiers: Modifier | None, dice: int = 3
) -> Roll:
    return check(
        figure.id, rule, figure.dx, dx_modifiers(board, figure) + present(*modifiers), dice
    )


def contest_judge(board: Board) -> Callable[[Rolled, Rolled], bool]:
    """The test of whether the initiator wins, under the table's option."""
    return _wins_by_margin if board.options.contest == "margin" else _wins_by_succeeding


def wins_contest(play: Play[Board], contest: Contest) -> bool:
    return contest_judge(play.board)(play.roll(contest[0]), play.roll(contest[1]))


def contest_forecast(board: Board, contest: Contest, goal: str) -> Forecast:
    return Forecast(contest, contest_judge(board), goal)


def _wins_by_succeeding(initiator: Rolled, other: Rolled) -> bool:
    return bool(initiator.success) and _wins_by_margin(initiator, other)


def _wins_by_margin(initiator: Rolled, other: Rolled) -> bool:
    if initiator.success != other.success:
        return bool(initiator.success)
    return initiator.margin > other.margin
