"""Thrown weapons and missile weapons."""

from ....engine.odds import Forecast
from ....engine.play import Play
from ....engine.refusal import Refusal
from ....engine.rolls import Modifier, Rolled
from ....engine.values import Cell, Id
from ..board import Board, Figure
from ..events.combat import AimedAtHex, Reloaded, Shot
from ..magic.in_force import unsteady_flight
from ..movement.engagement import engagers
from ..sight import SIGHT
from ..space import in_front, in_hth, share_a_hex
from ..stats import adj_dx
from .defense import offer_guard
from .hands import drop
from .hitting import (
    announce,
    breaks_weapon,
    deal,
    drops_weapon,
    entry_used,
    miss,
)
from .line_of_flight import Missile, fly, hex_aimed_at, missile_forecast
from .melee import check_standing
from .obscurity import UNSEEN, EmptyHex
from .weapons import damage_roll, hindrance, weapon_modifiers


def check_shot(board: Board, shooter: Figure, target: Figure, weapon: str) -> None:
    check_shooter(board, shooter, weapon)
    hex_aimed_at(board, shooter, target, "attack.missile")


def check_shooter(board: Board, shooter: Figure, weapon: str) -> None:
    name = shooter.name
    if in_hth(board, shooter):
        raise Refusal("hth.weapons", f"{name} cannot shoot from hand-to-hand.")
    if not shooter.upright and not board.catalog.weapons[weapon].crossbow:
        raise Refusal("attack.footing", f"{name} is prone, and can shoot only a crossbow.")
    if weapon in shooter.reloading:
        raise Refusal("attack.missile", f"{name} has not finished reloading the {weapon}.")
    if shooter.last_shot_taken:
        raise Refusal("attack.missile", f"{name} is engaged, and has taken the one last shot.")


def check_throw(board: Board, thrower: Figure, target: Figure, weapon: str) -> None:
    if weapon not in thrower.ready or not board.catalog.weapons[weapon].thrown:
        raise Refusal("attack.thrown", f"{thrower.name} has no such weapon ready to throw.")
    if share_a_hex(thrower, target):
        raise Refusal("hth.weapons", f"{target.name} is too close to throw anything at.")
    check_standing(thrower)
    if in_hth(board, thrower) and not in_front(board, thrower, target):
        message = f"From hand-to-hand, {thrower.name} can attack only a front hex."
        raise Refusal("hth.outward", message)
    hex_aimed_at(board, thrower, target, "attack.thrown")


def _missile(board: Board, attacker: Figure, weapon: str, *, thrown: bool) -> Missile:
    if thrown:
        people = board.catalog.peoples.get(attacker.people)
        knack = Modifier("figure.peoples", people.to_throw if people else 0, attacker.people)
    else:
        knack = board.modifier("attack.footing.prone", "prone", not attacker.upright)
    skill = weapon_modifiers(board, attacker, weapon, ranged=True)
    damage = damage_roll(board, attacker, weapon, ranged=True)
    return Missile(thrown, (knack, *skill, unsteady_flight(board, attacker, "missile")), damage)


def ranged_forecast(
    board: Board, attacker: Figure, target: Figure, weapon: str, *, thrown: bool
) -> Forecast:
    missile = _missile(board, attacker, weapon, thrown=thrown)
    return missile_forecast(board, attacker, target, missile)


def shoot(play: Play[Board], who: Id, target: Figure, weapon: str, *, second: bool) -> None:
    board = play.board
    shooter, kind = board.figures[who], board.catalog.weapons[weapon]
    fast = kind.fast_dx is not None and adj_dx(board, shooter) >= kind.fast_dx
    turns = max(0, kind.reload_turns - fast)
    # The end of this turn counts one off, though no reloading is done in it.
    wait = turns + 1 if turns else 0
    again = fast and not second and not kind.reload_turns
    play.emit(Shot(who, weapon, wait, again, last=bool(engagers(board, shooter))))
    _let_fly(play, who, target, weapon, thrown=False)


def hurl(play: Play[Board], who: Id, target: Id, weapon: str) -> None:
    landing = _let_fly(play, who, play.board.figures[target], weapon, thrown=True)
    if landing and play.board.figures[who].status != "gone":
        drop(play, who, weapon, "attack.thrown", landing)


def _let_fly(
    play: Play[Board], who: Id, target: Figure, weapon: str, *, thrown: bool
) -> Cell | None:
    """Make the attack, and return where the missile comes down, unless it was fumbled."""
    if isinstance(target, EmptyHex):
        SIGHT.give_away(play, who)
        play.emit(AimedAtHex(who, UNSEEN, target.at, weapon))
    else:
        announce(play, who, target.id, weapon, "thrown" if thrown else "missile")
        offer_guard(play, target.id, "dodge", who, "throw" if thrown else "shot")
        target = play.board.figures[target.id]
    missile = _missile(play.board, play.board.figures[who], weapon, thrown=thrown)
    landing = fly(play, who, target, missile)
    if landing.missed and _is_lost_by_missing(play, landing.missed, weapon, thrown=thrown):
        return None
    if landing.struck:
        deal(play, missile.damage, landing.struck.id, landing.multiplier)
    return landing.at


def _is_lost_by_missing(play: Play[Board], rolled: Rolled, weapon: str, *, thrown: bool) -> bool:
    """A throw is already out of the hand, and cannot be dropped: in the first edition it could."""
    board = play.board
    can_drop = not thrown or board.edition < 2
    is_lost = breaks_weapon(board, rolled) or (can_drop and drops_weapon(board, rolled))
    entry = entry_used(board, board.figures[rolled.roll.figure], weapon) if is_lost else None
    miss(play, rolled, entry)
    return is_lost


def has_second_shot(board: Board, figure: Figure) -> bool:
    bow = figure.turn.second_shot
    if not bow or not figure.active or figure.last_shot_taken:
        return False
    return figure.upright and not in_hth(board, figure) and not hindrance(board, figure, bow)


def reload_crossbows(play: Play[Board]) -> None:
    """At the end of a turn, a crossbow in the hands of an unengaged figure gets nearer to ready."""
    board = play.board
    for figure in board.everyone():
        for weapon, turns in sorted(figure.reloading.items()):
            if figure.active and weapon in figure.ready and not engagers(board, figure):
                play.emit(Reloaded(figure.id, weapon, turns - 1))
