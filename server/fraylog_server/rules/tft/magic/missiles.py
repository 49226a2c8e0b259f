"""Missile spells."""

from ....engine.odds import Forecast
from ....engine.play import Play
from ....engine.rolls import Modifier, Rolled
from ..board import Board, Figure
from ..checks import check
from ..combat.defense import offer_guard, with_guard_warning
from ..combat.hitting import hurt_by_attack, miss, note_swoop
from ..combat.injury import fall
from ..combat.line_of_flight import Missile, fly, missile_forecast
from ..combat.weapons import aim_modifiers
from ..events.magic import DamageRaised
from ..events.movement import FellShort, KeptFooting, Tried
from ..stats import adj_dx
from .aiming import CAST, Aim
from .damage import damage_roll
from .deeds import DEEDS
from .ending import lose_hexes, vanish_images
from .in_force import ground, rule_of
from .taking_hold import cost_of, is_shielded, linger
from .upkeep import pay

_TOPPLE = "spell.magic-fist"


def _missile(board: Board, aim: Aim, hindrances: tuple[Modifier, ...]) -> Missile:
    me = aim.caster
    damage = damage_roll(me.id, aim.name, aim.spell.damage or "0", aim.given.power)
    return Missile(False, (*hindrances, *aim_modifiers(board, me, ())), damage, CAST)


def missile_spell_forecast(board: Board, aim: Aim, hindrances: tuple[Modifier, ...]) -> Forecast:
    forecast = missile_forecast(board, aim.caster, aim.target, _missile(board, aim, hindrances))
    return with_guard_warning(board, aim.target, "dodge", forecast)


def loose(play: Play[Board], aim: Aim, hindrances: tuple[Modifier, ...]) -> Rolled | None:
    """Cast it. Returns the roll to hit, if that was made and failed."""
    who, target = aim.caster.id, aim.target
    if not aim.is_at_a_hex:
        note_swoop(play, who, target.id)
        offer_guard(play, target.id, "dodge", who, "spell")
        target = play.board.figures[target.id]
    missile = _missile(play.board, aim, hindrances)
    landing = fly(play, who, target, missile)
    if landing.missed:
        miss(play, landing.missed)
    pay(play, who, aim.name, cost_of(aim), "magic.cost" if landing.missed else "")
    wall = ground(play.board, "wall").get(landing.at) if not landing.missed else None
    if wall and aim.spell.breaks_walls:
        if _damage(play, aim, missile) * landing.multiplier >= aim.spell.breaks_walls:
            lose_hexes(play, wall, [landing.at], rule_of(play.board, aim.name))
        else:
            play.emit(FellShort(who, "spell.lightning"))
    elif struck := landing.struck:
        _strike(play, aim, missile, struck, landing.multiplier)
    return landing.missed


def _damage(play: Play[Board], aim: Aim, missile: Missile) -> int:
    roll, least = missile.damage, aim.given.power
    amount = play.roll(roll).total if roll.dice else roll.bonus
    if amount < least:
        play.emit(DamageRaised(aim.caster.id, "magic.missile", least))
    return max(least, amount)


def _strike(play: Play[Board], aim: Aim, missile: Missile, struck: Figure, multiplier: int) -> None:
    if is_shielded(play, aim, struck) or vanish_images(play, struck.id):
        return
    amount = _damage(play, aim, missile) if aim.spell.damage else 0
    if amount:
        hurt_by_attack(play, aim.caster.id, struck.id, amount, multiplier)
    board = play.board
    victim = board.figures[struck.id]
    if 0 < aim.spell.topples <= amount * multiplier and victim.standing:
        best, dice = max(victim.current_st, adj_dx(board, victim)), board.number(f"{_TOPPLE}.dice")
        play.emit(Tried(victim.id, _TOPPLE))
        if play.roll(check(board, victim.id, _TOPPLE, best, dice=dice)).success:
            play.emit(KeptFooting(victim.id, _TOPPLE))
        else:
            fall(play, victim.id, _TOPPLE)
    if victim.conscious:
        DEEDS[aim.spell.does].to(play, aim, play.board.figures[victim.id])
    linger(play, aim, victim)
