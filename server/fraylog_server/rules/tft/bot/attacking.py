"""The attacks that the bot could make, each with what it is worth."""

from collections.abc import Iterator
from math import inf

from ....engine.odds import Forecast
from ..board import Board, Figure
from ..combat.attack_commands import Attack
from ..combat.breath import Breathe
from ..combat.melee import melee_damage, melee_roll
from ..combat.shield_rush import ShieldRush, is_too_strong
from ..combat.two_weapons import has_two_weapons, two_weapon_forecasts
from ..combat.weapons import damage_roll, means_of_attack, weapon_of
from ..magic.in_force import in_state
from ..space import foes_of, gap, is_cut_off
from .worth import Choice, hits_on, odds, odds_of, threat

_NEAREST_TARGETS = 4
_ENDANGERS_OTHERS = ("attack.line", "hth.from-outside")
_HITS_FOR_A_FATIGUE = 0.5
_BETTER_BLOWS_AT_THE_FALLEN = 0.4


def attacks(board: Board, me: Figure) -> list[Choice]:
    blows = [*_single_blows(board, me), *_double_blows(board, me)]
    if not board.nature_of(me).breath or not (breaths := list(_breaths(board, me))):
        return [*blows]
    extra, breath = max(breaths, key=lambda each: each[0])
    both = [(worth + extra, blow.but(breath=breath.target)) for worth, blow in blows]
    return [*blows, *breaths, *both]


def shield_rushes(board: Board, me: Figure, best_attack: float) -> Iterator[Choice]:
    """One who falls loses a turn to stand, and this turn's action if it is still to come."""
    for rush in ShieldRush.candidates(board, me.id):
        foe = board.figures[rush.target]
        if rush.is_legal(board, me.id) and not is_too_strong(board, me, foe):
            spared = threat(board, foe, me, inside=False) * (1 if foe.turn.acted else 2)
            worth = spared + _BETTER_BLOWS_AT_THE_FALLEN * best_attack
            yield worth * odds(rush.forecast(board, me.id)), rush


def is_worth_a_shot(board: Board, foe: Figure) -> bool:
    """Not if a hit would come back, or only wake it."""
    return not (in_state(board, foe, "reversing") or in_state(board, foe, "asleep"))


def _attacks_in_range(board: Board, me: Figure) -> list[Attack]:
    foes = foes_of(board, me)
    if board.magic:
        # A blow would wake a sleeper, who can be finished once the others are down.
        foes = [foe for foe in foes if not in_state(board, foe, "asleep")] or foes
    if board.map.shut_edges:
        foes = [foe for foe in foes if foe.body.shape or not is_cut_off(board, me, foe)]
    gaps, found = {foe.id: gap(me, foe) for foe in foes}, []
    for name in means_of_attack(board, me):
        weapon = weapon_of(board, me, name)
        reach = inf if weapon.kind == "missile" else 1 + weapon.jab
        found += [Attack(foe, name) for foe, hexes in gaps.items() if hexes <= reach]
    if len(found) > 2 * _NEAREST_TARGETS:
        found.sort(key=lambda attack: gaps[attack.target or ""])
    return found[: 4 * _NEAREST_TARGETS]


def _single_blows(board: Board, me: Figure) -> Iterator[tuple[float, Attack]]:
    for attack in _attacks_in_range(board, me):
        if not attack.weapon or not attack.is_legal(board, me.id):
            continue
        foe = attack.aimed_at(board, me)
        if attack.shoots(board, me):
            if not is_worth_a_shot(board, foe):
                continue
            forecast = attack.forecast(board, me.id)
            hit, damage = odds(forecast), damage_roll(board, me, attack.weapon, ranged=True)
            hit /= 1 + 3 * any(each.rule in _ENDANGERS_OTHERS for each in forecast.cautions)
        else:
            hit = odds_of(melee_roll(board, me, foe, attack.weapon))
            damage = melee_damage(board, me, foe, attack.weapon)
        yield hit * _with_felling(foe, hits_on(board, me, foe, damage)), attack


def _double_blows(board: Board, me: Figure) -> Iterator[tuple[float, Attack]]:
    if not has_two_weapons(board, me):
        return
    for attack in Attack.candidates(board, me.id):
        if attack.second and attack.is_legal(board, me.id):
            foe = attack.aimed_at(board, me)
            blows = two_weapon_forecasts(board, me, (foe.id, foe.id))
            yield sum([_worth_of(board, me, foe, each) for each in blows]), attack


def _breaths(board: Board, me: Figure) -> Iterator[tuple[float, Breathe]]:
    """It keeps a third of its ST, whatever the target."""
    cost = board.nature_of(me).breath_cost
    if 3 * (me.current_st - cost) < me.st:
        return
    for foe in sorted(foes_of(board, me), key=lambda each: gap(me, each))[:_NEAREST_TARGETS]:
        if (breath := Breathe(foe.id)).is_legal(board, me.id):
            worth = _worth_of(board, me, foe, breath.forecast(board, me.id))
            if (gain := worth - _HITS_FOR_A_FATIGUE * cost) > 0:
                yield gain, breath


def _worth_of(board: Board, me: Figure, foe: Figure, blow: Forecast) -> float:
    return odds(blow) * _with_felling(foe, hits_on(board, me, foe, blow.damage[0]))


def _with_felling(foe: Figure, hits: float) -> float:
    return hits + 2 * (hits >= foe.current_st)
