"""When the bot disbelieves a creation, wakes a friend or unties a rope."""

from collections.abc import Iterator

from ..board import Board, Figure
from ..magic.countering import Disbelieve, Untie, Wake
from ..magic.in_force import in_state, ropes_on
from ..space import gap
from .guessing import odds_of_a_figment
from .outlook import Outlook
from .worth import Choice, odds

_TURNS_BETWEEN_DOUBTS = 3
_WORTH_A_HALT = 3
_WORTH_OF_AN_IDLE_DOUBT = 0.005


def counters(board: Board, me: Figure) -> Iterator[Choice]:
    yield from _doubts(board, me)
    if not (needy := [each for each in friends_in_need(board, me) if gap(me, each) <= 1]):
        return
    view = Outlook(board, me)
    for friend in needy:
        if in_state(board, friend, "asleep"):
            yield view.stake(friend) / 2, Wake(friend.id)
        elif (untie := Untie(friend.id)).is_legal(board, me.id):
            yield odds(untie.forecast(board, me.id)) * view.stake(friend) / 2, untie


def friends_in_need(board: Board, me: Figure) -> list[Figure]:
    """Those asleep or roped, itself included."""
    if not board.magic:
        return []
    subjects = filter(None, map(board.figures.get, dict.fromkeys(e.subject for e in board.magic)))
    friends = [each for each in subjects if each.side == me.side and each.conscious]
    return [f for f in friends if in_state(board, f, "asleep") or ropes_on(board, f)]


def halts_to_disbelieve(board: Board, me: Figure) -> bool:
    """Whether that is worth more than to go on."""
    return any(worth > _WORTH_A_HALT for worth, _ in _doubts(board, me))


def _doubts(board: Board, me: Figure) -> Iterator[Choice]:
    """It has no memory of having tried, so it doubts each thing that may be real in its turn.

    To those it gives only every third action, unless it is idle and the thing is unhurt.
    """
    if me.created or not Disbelieve.candidates(board, me.id):
        return
    view = Outlook(board, me)
    suspects = [each for each in view.foes if odds_of_a_figment(each)]
    suspects = [each for each in suspects if Disbelieve(each.id).is_legal(board, me.id)]
    friends = [each.id for each in board.everyone() if each.side == me.side]
    round_number, wait = divmod(board.turn + friends.index(me.id), _TURNS_BETWEEN_DOUBTS)
    for number, foe in enumerate(sorted(suspects, key=lambda each: each.id)):
        doubt, figment = Disbelieve(foe.id), odds_of_a_figment(foe)
        is_next = number == (round_number + wait) % len(suspects)
        if figment == 1 or (is_next and not wait):
            yield figment * odds(doubt.forecast(board, me.id)) * view.stake(foe), doubt
        elif is_next and not foe.wounds:
            yield _WORTH_OF_AN_IDLE_DOUBT, doubt
