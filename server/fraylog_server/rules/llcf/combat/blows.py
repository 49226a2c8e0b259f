"""One attack from start to end, whether it is a main action or an attack of opportunity."""

from collections.abc import Mapping
from typing import Literal, TypeAlias

import msgspec

from ....engine.odds import Forecast
from ....engine.play import Play
from ....engine.rolls import Modifier, Roll, present
from ....engine.values import Command, Frozen, Id, RuleId, Value
from ..board import Board, Figure, Style
from ..catalog import UNARMED
from ..checks import Threshold, check
from ..events.combat import Attacked, Missed
from ..events.turn import Dropped
from ..grappling.holds import attack_hindrance, maneuver_edge, weapon_tied_up
from ..luck import DECLINE, make_check
from ..movement.terrain import cover
from ..space import feet_between
from .harm import take_hit
from .ranges import range_modifiers
from .reactions import DODGE, guards, make_guard, pay_price, ways_out

_MELEE = ("coordination", "might", "speed")
_UNARMED = (*_MELEE, "brawling")
_RANGED = ("coordination", "steadiness", "vision")

_Outcome: TypeAlias = Literal["hit", "missed", "price paid"]


class Blow(Frozen):
    attacker: Id
    target: Id
    weapon: str
    style: Style = "melee"
    stun: bool = False

    @property
    def ranged(self) -> bool:
        return self.style != "melee"

    @property
    def rule(self) -> RuleId:
        if self.stun:
            return "stun.attack"
        return "unarmed.attack" if self.weapon == UNARMED else "attack.roll"

    def facts(self) -> dict[str, Value]:
        """This blow as the subject of a question."""
        return msgspec.structs.asdict(self)

    @classmethod
    def from_facts(cls, facts: Mapping[str, Value]) -> "Blow":
        return msgspec.convert({name: facts[name] for name in cls.__struct_fields__}, cls)


def defense(board: Board, figure: Figure) -> Threshold:
    gear, armor = board.gear, figure.armor
    shields = [item for item in figure.ready if item in gear.shields]
    shield = max(shields, key=gear.shields.__getitem__, default=None)
    worn = Modifier("attack.defense", gear.armor[armor], armor) if armor else None
    held = Modifier("attack.defense", gear.shields[shield], shield) if shield else None
    return Threshold(board.core.defense, present(worn, held))


def attack_roll(board: Board, blow: Blow) -> Roll:
    attacker, target = board.figures[blow.attacker], board.figures[blow.target]
    counting = _RANGED if blow.ranged else _UNARMED if blow.weapon == UNARMED else _MELEE
    modifiers = cover(board, attacker.at, target.at, ranged=blow.ranged)
    if blow.ranged:
        distance_feet = feet_between(attacker.at, target.at)
        modifiers += range_modifiers(board.gear.weapon(blow.weapon), distance_feet)
    if target.down:
        bonus = board.core.down_attack_bonus
        modifiers.append(Modifier("maneuver.down", bonus, "target", "total"))
    grappling = maneuver_edge(attacker, target), attack_hindrance(attacker, target)
    threshold = defense(board, target)
    return check(board, attacker, "attack.roll", counting, threshold, *modifiers, *grappling)


def forecast_blow(board: Board, blow: Blow) -> Forecast:
    return Forecast((attack_roll(board, blow),), goal="to hit")


def can_stun(board: Board, weapon: str) -> bool:
    return board.options.stunning and board.gear.weapon(weapon).ftm is None


def melee_means(board: Board, figure: Figure) -> list[tuple[str, bool]]:
    """Each weapon that it can strike with, once plainly and once more if it can stun."""
    held = [] if weapon_tied_up(board, figure) else board.weapons(figure)
    weapons = [weapon for weapon in held if not board.gear.weapons[weapon].range]
    means = [(weapon, False) for weapon in weapons]
    means += [(weapon, True) for weapon in weapons if can_stun(board, weapon)]
    return [*means, (UNARMED, False)] if board.options.unarmed else means


def strike(play: Play[Board], blow: Blow) -> bool:
    """Make the attack, and say whether it ended with the target falling."""
    target = play.board.figures[blow.target]
    play.emit(Attacked(blow.attacker, target.id, blow.weapon, blow.style, blow.stun, blow.rule))
    options = [DECLINE, *guards(play.board, target, ranged=blow.ranged)]
    guard = play.ask(target.id, "guard", options, **blow.facts())
    outcome = _against_defense(play, blow) if guard == DECLINE else _against(play, blow, guard)
    if outcome == "hit":
        take_hit(play, target.id, blow.weapon, blow.stun)
    if blow.style == "thrown":
        play.emit(Dropped(blow.attacker, blow.weapon, target.at, "attack.roll"))
    return play.board.figures[target.id].out or (outcome == "price paid" and guard == DODGE)


def _against_defense(play: Play[Board], blow: Blow) -> _Outcome:
    if make_check(play, attack_roll(play.board, blow), against=blow.target).success:
        return "hit"
    play.emit(Missed(blow.attacker, "attack.roll"))
    return "missed"


def _against(play: Play[Board], blow: Blow, guard: Command) -> _Outcome:
    result = make_guard(play, blow.target, guard, attack_roll(play.board, blow))
    if result != "lost":
        return "price paid" if result == "tied" else "missed"
    options = [DECLINE, *ways_out(play.board.figures[blow.target], guard)]
    if play.ask(blow.target, "way-out", options, **blow.facts(), **guard.args) == DECLINE:
        return "hit"
    pay_price(play, blow.target, guard, f"{guard.kind}.fail")
    return "price paid"
