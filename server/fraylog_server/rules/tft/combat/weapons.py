"""Which weapons a figure can use, and the damage that they do."""

from collections.abc import Collection

from ....engine.refusal import Refusal
from ....engine.rolls import Modifier, Roll, present
from ....engine.values import RuleId
from ..board import Board, Figure
from ..catalog import BARE_HANDS, Weapon, dice_and_adds
from ..space import in_hth
from ..stats import uc_level
from ..trait import families_of
from ..traits import trait_modifiers, traits_of
from .hands import hands_taken, is_every_arm_held, spare_grips, usable_items

_BARE = Weapon("0", compact=True, adds_to_bare_hands=True)
_SKILL_DICE_AND_ADDS = (
    ("", ""),
    ("", "first"),
    ("", "second"),
    ("", "third"),
    ("fourth_dice", ""),
    ("fifth_dice", "fifth"),
)
"""By UC level, the words of the numbers of `attack.bare`."""


def is_natural(figure: Figure, name: str) -> bool:
    """Whether it is bare hands or a natural weapon, which can be neither dropped nor broken."""
    return name not in figure.ready


def weapon_of(board: Board, figure: Figure, name: str) -> Weapon:
    """The weapon as it is held."""
    if name in figure.ready:
        weapon = board.catalog.weapons[name]
        if weapon.one_hand_damage and hands_taken(board, figure)[figure.ready.index(name)] == 1:
            return weapon.but(damage=weapon.one_hand_damage, hands=1, jab=False)
        return weapon
    return _BARE if name == BARE_HANDS else Weapon(figure.body.damage, compact=True)


def ready_weapons(board: Board, figure: Figure) -> list[str]:
    return [item for item in figure.ready if item in board.catalog.weapons]


def means_of_attack(board: Board, figure: Figure) -> list[str]:
    """Its ready weapons, then its natural weapon or bare hands."""
    return list(dict.fromkeys([*ready_weapons(board, figure), figure.body.attack or BARE_HANDS]))


def hindrance(board: Board, figure: Figure, name: str) -> Refusal | None:
    """Why it cannot use that weapon now, if it cannot."""
    if name not in figure.ready:
        return _natural_hindrance(board, figure, name)
    weapon = board.catalog.weapons.get(name)
    if weapon is None:
        return Refusal("attack.roll", f"The {name} is not a weapon.")
    if figure.st < weapon.st and board.edition < 2:
        message = f"The {name} needs ST {weapon.st}, and {figure.name} has ST {figure.st}."
        return Refusal("figure.stats", message)
    if board.holds and name not in usable_items(board, figure):
        return Refusal("grapple.arm", f"{figure.name} cannot use the {name}: that arm is held.")
    if board.holds and spare_grips(board, figure) < 0:
        return Refusal("grapple.hold", f"{figure.name} must let go to use the {name}.")
    if weapon.kind == "pole" and in_hth(board, figure):
        return Refusal("hth.weapons", f"The {name} is too long to use in hand-to-hand.")
    return None


def _natural_hindrance(board: Board, figure: Figure, name: str) -> Refusal | None:
    if name not in (BARE_HANDS, figure.body.attack):
        return Refusal("gear.ready", f"{figure.name} has no {name} ready.")
    if is_every_arm_held(board, figure):
        return Refusal("grapple.arm", f"{figure.name} has no arm free to strike with.")
    return None


def strikes_with(board: Board, figure: Figure, name: str, *, inside: bool) -> bool:
    """Whether it can strike with that now. Inside a hex, even a bow will do as a club."""
    if hindrance(board, figure, name):
        return False
    return inside or weapon_of(board, figure, name).kind != "missile"


def melee_means(board: Board, figure: Figure, *, inside: bool) -> list[str]:
    means = means_of_attack(board, figure)
    return [name for name in means if strikes_with(board, figure, name, inside=inside)]


def bare_hand_roll(board: Board, figure: Figure, rule: RuleId, *more: Modifier | None) -> Roll:
    """Damage by ST alone, with no talent."""
    dice, adds = board.catalog.bare_hand_dice(figure.st)
    modifiers = present(Modifier("attack.bare", adds, str(figure.st), "total"), *more)
    return Roll(figure.id, rule, "amount", dice, modifiers=modifiers)


def kinds_of(board: Board, name: str, *, ranged: bool = False) -> list[str]:
    """What a trait's `with` can call an attack with that. A bow used as a club is no missile."""
    if name in board.catalog.shields:
        return [name, "shield"]
    weapon = board.catalog.weapons.get(name)
    if weapon is None:
        return [name] if ranged else [name, "melee"]
    if weapon.kind == "missile":
        return [name, "missile"] if ranged else ["melee"]
    return [name, weapon.kind, *families_of(name), *["thrown"] * ranged]


def st_short(board: Board, figure: Figure, name: str) -> int:
    """How much stronger the figure would have to be for that weapon."""
    weapon = board.catalog.weapons.get(name)
    return weapon.st - figure.st if weapon and weapon.st > figure.st and board.edition > 1 else 0


def aim_modifiers(board: Board, figure: Figure, using: Collection[str]) -> list[Modifier]:
    """What its traits add to an attack. `using` is from `kinds_of`."""
    return trait_modifiers(board, figure, "to_hit", using)


def weapon_modifiers(
    board: Board, figure: Figure, name: str, *, ranged: bool = False
) -> list[Modifier]:
    """What the weapon's weight, and the figure's traits with it, do to a roll to hit."""
    modifiers = []
    if short := st_short(board, figure, name):
        modifiers.append(board.modifier("gear.too-heavy.dx", name, short))
    if traits_of(board, figure):
        modifiers += aim_modifiers(board, figure, kinds_of(board, name, ranged=ranged))
    return modifiers


def damage_roll(
    board: Board, figure: Figure, name: str, *, inside: bool = False, ranged: bool = False
) -> Roll:
    roll = _weapon_damage(board, figure, name, inside=inside)
    more = []
    if short := st_short(board, figure, name):
        steps = short // board.number("gear.too-heavy.points")
        more.append(board.modifier("gear.too-heavy.damage", name, steps).but(on="total"))
    if traits_of(board, figure):
        more += trait_modifiers(board, figure, "damage", kinds_of(board, name, ranged=ranged))
    return roll.but(modifiers=present(*roll.modifiers, *more)) if more else roll


def _weapon_damage(board: Board, figure: Figure, name: str, *, inside: bool) -> Roll:
    weapon = weapon_of(board, figure, name)
    dice, adds = dice_and_adds(weapon.damage)
    own = Modifier("attack.damage", adds, name, "total")
    if inside and not weapon.compact:
        club = "hth.weapons.two_handed" if weapon.hands == 2 else "hth.weapons.one_handed"
        dice, own = 0, board.modifier(club, name).but(on="total")
    elif not weapon.adds_to_bare_hands:
        return Roll(figure.id, "attack.damage", "amount", dice, modifiers=present(own))
    skill_dice, skill_adds = _skill_dice_and_adds(board, figure)
    skill = Modifier("attack.bare", skill_adds, "skill", "total")
    roll = bare_hand_roll(board, figure, "attack.damage", skill, own)
    return roll.but(dice=roll.dice + skill_dice + dice)


def _skill_dice_and_adds(board: Board, figure: Figure) -> list[int]:
    weapons = board.catalog.weapons
    hands_are_full = board.edition > 1 and not all(
        each in weapons and weapons[each].adds_to_bare_hands for each in figure.in_hand
    )
    words = _SKILL_DICE_AND_ADDS[uc_level(board, figure, brawling_only=hands_are_full)]
    return [board.number(f"attack.bare.{word}") if word else 0 for word in words]
