"""The damage that spells do."""

from ....engine.play import Play
from ....engine.rolls import Modifier, Roll, present
from ....engine.values import Id
from ..board import Board, Figure
from ..catalog import dice_and_adds
from ..combat.injury import hurt
from ..combat.protection import armor_stops, other_stops, shield_stops
from ..events.magic import Struck
from .in_force import rule_of


def damage_roll(who: Id, spell: str, damage: str, power: int = 1) -> Roll:
    dice, adds = dice_and_adds(damage)
    own = Modifier("attack.damage", adds * power, spell, "total")
    return Roll(who, "attack.damage", "amount", dice * power, modifiers=present(own))


def harm(
    play: Play[Board],
    caster: Id,
    who: Id,
    spell: str,
    damage: str,
    power: int = 1,
    source: Figure | None = None,
) -> None:
    """Damage with no roll to hit. A shield counts only if it comes from some `source`."""
    rule, roll = rule_of(play.board, spell), damage_roll(caster, spell, damage, power)
    play.emit(Struck(who, rule, spell))
    amount = play.roll(roll).total if roll.dice else roll.bonus
    board = play.board
    victim = board.figures[who]
    armor, shield = armor_stops(board, victim), shield_stops(board, victim, source) if source else 0
    hurt(play, who, caster, rule, amount, 1, armor, shield, other_stops(board, victim, source))
