"""What the bot reckons that its ST is worth, and when it stops paying for a spell."""

from collections.abc import Sequence
from math import inf

from ..board import Board, Figure
from ..casting import Casting
from ..magic.in_force import spell_of, spells_on
from ..magic.upkeep import Dismiss, kept_up, st_after
from .guessing import presumed
from .outlook import Outlook
from .spell_worth import HORIZON_TURNS, gain_a_turn

_HITS_FOR_MANA = 0.35
_HITS_FOR_FATIGUE = 0.5
_HITS_FOR_THE_LAST_ST = 2.5
"""Each point of fatigue costs this much more, divided by the ST that it is taken from."""
_HITS_FOR_GROWING_WEAK = 2.5
_MOST_WEIGHED = 4
_RELUCTANCE = 0.6
"""It keeps a spell that is worth this share of its upkeep, having paid to cast it."""


def price(board: Board, me: Figure, cost: int, *, fatigue: int = 0) -> float:
    """In hits, of that cost and some further `fatigue`. None may leave the caster under ST 1."""
    now, left = me.current_st, st_after(me, cost) - fatigue
    if left <= 0:
        return inf
    total = _HITS_FOR_MANA * min(me.mana, cost) + (now - left) * _HITS_FOR_FATIGUE
    total += _HITS_FOR_THE_LAST_ST * (now - left) * 2 / (now + left + 1)
    return total + _HITS_FOR_GROWING_WEAK * (left <= board.number("injury.weak.st") < now)


def upkeep_of(board: Board, me: Figure) -> int:
    """What it pays in each turn."""
    return sum([spell_of(board, castings[0]).upkeep for castings in kept_up(board, me)])


def dismissal(board: Board, me: Figure, *, only_if_idle: bool = False) -> Dismiss | None:
    """Of the spell that least earns its next upkeep. One that is idle earns nothing at all."""
    kept = kept_up(board, me)
    if not kept:
        return None
    worth, castings = min(
        [(_worth_a_turn(board, me, each), each) for each in kept[-_MOST_WEIGHED:]],
        key=lambda each: each[0] / spell_of(board, each[1][0]).upkeep,
    )
    whole = upkeep_of(board, me)
    rest = whole - spell_of(board, castings[0]).upkeep
    # If not all can be paid for, the rules would keep the oldest, and not the best.
    saved = price(board, me, whole) - price(board, me, rest) if st_after(me, whole) > 0 else inf
    if worth > (0 if only_if_idle or (saved == inf and not rest) else _RELUCTANCE * saved):
        return None
    subject = castings[0].subject
    is_alone = len(castings) == 1 and subject in board.figures
    return Dismiss(castings[0].spell, subject if is_alone else None)


def _worth_a_turn(board: Board, me: Figure, castings: Sequence[Casting]) -> float:
    """It is weighed as if it were yet to be cast."""
    spell, total = spell_of(board, castings[0]), 0.0
    subjects = [board.figures[e.subject] for e in castings if e.subject in board.figures]
    subjects = [each for each in subjects[:_MOST_WEIGHED] if each.conscious]
    grounded = {each.id: each.but(flying=False) for each in subjects if spell.flying_ma}
    bare = board.but(
        magic=tuple([each for each in board.magic if each not in castings]),
        figures={**board.figures, **grounded},
    )
    view = Outlook(bare, bare.figures[me.id])
    if not view.foes:
        # One that is controlled would be an enemy again.
        return inf if spell.controls and subjects else 0
    if castings[0].cells:
        return 1
    for subject in [presumed(bare, bare.figures[each.id]) for each in subjects]:
        if spell.makes:
            total += view.sign(subject) * (view.offence(subject) + view.peril(subject) / 2)
        elif spell.controls or spell.state in ("asleep", "frozen"):
            total += 2 * view.stake(subject) / HORIZON_TURNS
        elif castings[0].spell not in [each.replaces for each in spells_on(bare, subject)]:
            total += view.sign(subject) * gain_a_turn(view, spell, subject)
    return total
