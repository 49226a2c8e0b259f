"""Rolls against a number, and contests."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import islice
from typing import TypeAlias

from ...engine.odds import Forecast, all_succeed
from ...engine.play import Play
from ...engine.rolls import Modifier, Roll, Rolled, present
from ...engine.values import Id, RuleId
from .board import Board, Figure
from .stats import dx_modifiers
from .traits import trait_modifiers

Contest: TypeAlias = tuple[Roll, Roll]
"""The initiator's roll, then the other's."""

_ALWAYS_AND_NEVER = {
    dice: (f"roll.success.always{word}", f"roll.success.never{word}")
    for dice, word in ((3, ""), (4, "_four"), (5, "_five"))
}


def check(
    board: Board,
    who: Id,
    rule: RuleId,
    base: int,
    modifiers: tuple[Modifier, ...] = (),
    dice: int = 3,
) -> Roll:
    if dice not in _ALWAYS_AND_NEVER:
        return Roll(who, rule, "under", dice, base, modifiers)
    always, never = map(board.number, _ALWAYS_AND_NEVER[dice])
    return Roll(who, rule, "under", dice, base, modifiers, always=always, never=never)


def dx_check(
    board: Board, figure: Figure, rule: RuleId, *modifiers: Modifier | None, dice: int = 3
) -> Roll:
    return check(
        board, figure.id, rule, figure.dx, dx_modifiers(board, figure) + present(*modifiers), dice
    )


def iq_check(
    board: Board, figure: Figure, rule: RuleId, *modifiers: Modifier | None, dice: int = 3
) -> Roll:
    all_of_them = present(*trait_modifiers(board, figure, "iq"), *modifiers)
    return check(board, figure.id, rule, board.nature_of(figure).iq, all_of_them, dice)


def contest_check(board: Board, figure: Figure, rule: RuleId, *modifiers: Modifier) -> Roll:
    return dx_check(board, figure, rule, *modifiers, dice=board.number("roll.contest.dice"))


def contest_judge(board: Board) -> Callable[[Rolled, Rolled], bool]:
    """The test of whether the initiator wins, under the table's option."""
    return _wins_by_margin if board.options.contest == "margin" else _wins_by_succeeding


def wins_contest(play: Play[Board], contest: Contest) -> bool:
    return contest_judge(play.board)(play.roll(contest[0]), play.roll(contest[1]))


def contest_forecast(board: Board, contest: Contest, goal: str) -> Forecast:
    return Forecast(contest, contest_judge(board), goal)


def any_hit(blows: Sequence[Forecast]) -> Forecast:
    """The forecast of one action that makes all these attacks."""
    if len(blows) == 1:
        return blows[0]
    return Forecast(
        tuple([roll for each in blows for roll in each.rolls]),
        _some_blow_lands(tuple([len(each.rolls) for each in blows])),
        "to hit at least once",
        tuple(dict.fromkeys([caution for each in blows for caution in each.cautions])),
        tuple([roll for each in blows for roll in each.damage]),
    )


@cache
def _some_blow_lands(rolls_in_each: tuple[int, ...]) -> Callable[..., bool]:
    def wins(*rolled: Rolled) -> bool:
        rest = iter(rolled)
        return any(all_succeed(*islice(rest, count)) for count in rolls_in_each)

    return wins


def goes_down(attempt: Rolled, footing: Rolled) -> bool:
    """For a forecast: the attempt succeeds, and its victim fails to stay up."""
    return bool(attempt.success and not footing.success)


def _wins_by_succeeding(initiator: Rolled, other: Rolled) -> bool:
    return bool(initiator.success) and _wins_by_margin(initiator, other)


def _wins_by_margin(initiator: Rolled, other: Rolled) -> bool:
    if initiator.success != other.success:
        return bool(initiator.success)
    return initiator.margin > other.margin
