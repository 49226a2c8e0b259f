"""When the bot tackles, grapples, works a hold or breaks one."""

from collections.abc import Iterator
from functools import partial

from ....engine.actions import Action
from ..board import Board, Figure, Hold, Part
from ..catalog import NOTHING
from ..combat.hands import free_grips, index_in_arm
from ..combat.weapons import ready_weapons
from ..grappling.grapple import Grapple
from ..grappling.hold_contests import EFFECTS, Break, Develop, EffectName
from ..grappling.hold_effects import Throw, choke_roll, tightening, wrench_roll
from ..grappling.holds import hold_penalty, holds_by, holds_on, size_penalty
from ..grappling.tackle import Tackle
from ..space import aspect, foes_within, gap
from ..stats import adj_dx
from .casting import best_cast
from .escaping import is_perilous_to_close_with
from .worth import gain_by_closing, mean_hits, odds, threat

_MOST_WEIGHED = 16
"""How many of the holds on it, and of the enemies in its reach, it thinks about."""
_GOOD_BLOW = 2.0
"""With an attack worth this much, an armed figure does not think of starting to wrestle."""


def wrestling(
    board: Board, me: Figure, best_attack: float
) -> Iterator[tuple[float, Action[Board]]]:
    for worth, action in _options(board, me, best_attack):
        if worth > best_attack and action.is_legal(board, me.id):
            yield worth * odds(action.forecast(board, me.id)), action


def _options(board: Board, me: Figure, best_attack: float) -> Iterator[tuple[float, Action[Board]]]:
    """Each move with what it is worth if it works."""
    for hold in holds_by(board, me):
        yield from _uses(board, me, hold)
    for hold in holds_on(board, me)[:_MOST_WEIGHED]:
        peril = _dx_worth(board, me, hold_penalty(board, me)) * (3 if hold.developed else 1)
        yield peril, Break(hold.by, hold.part)
    if (best_attack >= _GOOD_BLOW and me.ready) or free_grips(board, me) < 1:
        return
    foes = foes_within(board, me, me.body.reach)
    if foes and me.spells and (me.ready or best_cast(board, me)):
        return
    if len(foes) > _MOST_WEIGHED:
        foes = sorted(foes, key=partial(gap, me))[:_MOST_WEIGHED]
    for foe in foes:
        if board.magic and gap(me, foe) and is_perilous_to_close_with(board, foe):
            continue
        if gap(me, foe) == 1 and foe.upright:
            yield _tackle_worth(board, me, foe), Tackle(foe.id, NOTHING)
        if foe.active:
            yield from _grabs(board, me, foe)


def _tackle_worth(board: Board, me: Figure, foe: Figure) -> float:
    """It brings the fight into one hex for some turns, and a blindside wastes the enemy's turn."""
    spared = threat(board, foe, me, inside=True) if aspect(foe, me) != "front" else 0
    return 3 * gain_by_closing(board, me, foe) + 1.5 * spared


def _dx_worth(board: Board, foe: Figure, penalty: int) -> float:
    """Taking DX blunts an enemy, and taking enough leaves it helpless."""
    margin = adj_dx(board, foe) - board.number("grapple.helpless.dx") + 1
    return min(1, penalty / max(1, margin)) * foe.current_st * 0.7


def _grabs(board: Board, me: Figure, foe: Figure) -> Iterator[tuple[float, Action[Board]]]:
    mine = [hold for hold in holds_by(board, me) if hold.on == foe.id]
    if me.body.attack and me.body.hexes and not gap(me, foe):
        return
    # One of a swarm imposes nothing alone, but does its share.
    penalty = size_penalty(board, me, foe) or 0.5
    closing = max(0, gain_by_closing(board, me, foe)) if gap(me, foe) == 1 else 0
    head = penalty + board.number("grapple.head.penalty")
    parts: list[tuple[Part, float]] = [("body", penalty), ("head", head)]
    for part, dx in parts:
        if not any(hold.part == part for hold in mine):
            # A head hold can also become a choke, which pays every turn and ignores armor.
            choke = part == "head" and me.body.arms >= 2 and not me.ready
            later = 3 * mean_hits(choke_roll(board, me, foe), least=1) if choke else 0
            yield _dx_worth(board, foe, 1) * dx + closing + later, Grapple(foe.id, part)
    if ready_weapons(board, foe) and not any(h.part == "right arm" for h in holds_on(board, foe)):
        disarmed = 2 * threat(board, foe, me, inside=True)
        yield _dx_worth(board, foe, 1) * penalty + disarmed, Grapple(foe.id, "right arm")


def _uses(board: Board, me: Figure, hold: Hold) -> Iterator[tuple[float, Action[Board]]]:
    foe = board.figures[hold.on]
    worths: dict[EffectName, float] = {}
    if foe.active:
        worths["tighten"] = _dx_worth(board, foe, tightening(board, me, foe))
    if hold.part == "head":
        worths["choke"] = 2 * mean_hits(choke_roll(board, me, foe), least=1)
    elif hold.part != "body":
        worths["wrench"] = mean_hits(wrench_roll(board, me, foe))
        if hold.part != "leg" and index_in_arm(board, foe, hold.part) is not None:
            worths["wrest"] = 4
    for name, worth in worths.items():
        if hold.developed:
            yield worth, EFFECTS[name](foe.id, hold.part)
        else:
            yield 2 * worth, Develop(foe.id, name, hold.part)
    if foe.upright and not foe.turn.acted:
        yield 1.5 * threat(board, foe, me, inside=True), Throw(foe.id, follow=True)
