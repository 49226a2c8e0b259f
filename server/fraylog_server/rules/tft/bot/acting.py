"""The bot's actions and reactions: it takes whichever legal one is worth most."""

from collections.abc import Iterator

from ....engine.actions import Action
from ....engine.fight import Question
from ....engine.values import GM, Command
from ..actions import restriction
from ..board import Board, Figure
from ..catalog import BARE_HANDS
from ..combat.equipment import Ready
from ..combat.hurl import Hurl
from ..combat.weapons import (
    damage_roll,
    ready_weapons,
)
from ..grappling.hold_contests import Finish
from ..grappling.hth import Disengage, StepIn
from ..grappling.tackle import STRIKE
from ..magic.cast import Cast
from ..movement.posture import Stand
from ..movement.push import Step
from ..movement.retreat import ForceRetreat, retreat_hexes
from ..space import foes_beside, foes_in, gap, in_hth
from .arming import rearming
from .attacking import attacks, is_worth_a_shot, shield_rushes
from .casting import best_cast, gain_by_emptying_hands
from .countering import counters
from .escaping import is_perilous_to_close_with, safe_steps, steps_out_of_fire
from .hunting import doors_to_open
from .worth import Choice, gain_by_closing, mean_hits, odds
from .wrestling import wrestling

_A_GOOD_SPELL = 1.0
"""A wizard does not give up an action that is worth more than this, to defend or dodge."""


def choose_action(board: Board, me: Figure) -> Action[Board] | None:
    choices = attacks(board, me)
    if not me.turn.acted:
        best_attack = max([worth for worth, _ in choices], default=0)
        choices += [*wrestling(board, me, best_attack), *_others(board, me, best_attack)]
        choices += counters(board, me) if board.magic or board.secrets else ()
        choices += _spells_or_weapons(board, me)
    choices.sort(key=lambda choice: -choice[0])
    return next((act for worth, act in choices if worth > 0 and act.is_legal(board, me.id)), None)


def choose_answer(board: Board, question: Question) -> Command:
    """Always strike a tackler; take guard only when the action has no better use."""
    if question.owner == GM or question.kind == Step.kind:
        return question.options[0]
    decline, accept = question.options
    if accept == STRIKE:
        return accept
    me = board.figures[question.owner]
    if me.spells and me.standing and not in_hth(board, me):
        return accept if _wizard_guards(board, me) else decline
    idle = me.standing and not in_hth(board, me) and not attacks(board, me)
    return accept if idle else decline


def _wizard_guards(board: Board, me: Figure) -> bool:
    """With nothing much to cast, it leaves the blows to a friend who is at the same enemy."""
    if not restriction(board, me, Cast.kind) and (best_cast(board, me) or (0,))[0] > _A_GOOD_SPELL:
        return False
    if any(worth > _A_GOOD_SPELL for worth, _ in counters(board, me)):
        return False
    helpers = [f for foe in foes_beside(board, me) for f in foes_beside(board, foe)]
    return any(f.active and not f.spells for f in helpers) or not attacks(board, me)


def choose_retreat(board: Board, me: Figure) -> Action[Board] | None:
    """A pole, a missile weapon or a spell wants room; otherwise the bot keeps its enemy close."""
    is_melee = all(board.catalog.weapons[n].kind == "melee" for n in ready_weapons(board, me))
    if is_melee and not best_cast(board, me):
        return None
    hexes = list(retreat_hexes(board, me))
    return ForceRetreat(hexes[-1]) if hexes else None


def _others(board: Board, me: Figure, best_attack: float) -> Iterator[Choice]:
    for finish in Finish.candidates(board, me.id):
        yield 100, finish
    sharing = foes_in(board, me, me.cells)
    if not me.standing:
        yield 0.2 if sharing else 10, Stand()
    if sharing:
        yield from _getting_out(board, me, sharing[0])
    elif not best_attack:
        for foe in foes_in(board, me, me.front):
            if not (board.magic and is_perilous_to_close_with(board, foe)):
                yield 0.01, StepIn(foe.id)
        yield from _throws(board, me)
        yield from doors_to_open(board, me)
    if board.magic:
        yield from steps_out_of_fire(board, me)
    yield from shield_rushes(board, me, best_attack)


def _spells_or_weapons(board: Board, me: Figure) -> Iterator[Choice]:
    """A wizard takes up a weapon that keeps it from casting only when it has nothing to cast."""
    if cast := best_cast(board, me):
        yield cast
    elif me.spells and (worth := gain_by_emptying_hands(board, me)):
        yield worth, Ready(BARE_HANDS)
    else:
        yield from rearming(board, me, inside=in_hth(board, me))


def _getting_out(board: Board, me: Figure, foe: Figure) -> Iterator[Choice]:
    if not board.holds and (steps := list(safe_steps(board, me))):
        poles = [n for n in ready_weapons(board, me) if board.catalog.weapons[n].kind == "pole"]
        loss = mean_hits(damage_roll(board, me, poles[0])) / 2 if poles else 0
        if loss or not foe.upright:
            leave = Disengage(steps[-1])
            loss = loss or -gain_by_closing(board, me, foe) / 2
            yield loss * odds(leave.forecast(board, me.id)), leave


def _throws(board: Board, me: Figure) -> Iterator[Choice]:
    """Only with a spare weapon, and only at close range."""
    if any(item in board.catalog.weapons for item in me.carried):
        for hurl in Hurl.candidates(board, me.id):
            foe = board.figures[hurl.target]
            if gap(me, foe) <= 3 and is_worth_a_shot(board, foe) and hurl.is_legal(board, me.id):
                yield odds(hurl.forecast(board, me.id)) - 0.5, hurl
