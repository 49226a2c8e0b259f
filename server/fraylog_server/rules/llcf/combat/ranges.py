"""Shooting or throwing past a weapon's range, and throwing what was not made for it."""

from ....engine.rolls import Modifier
from ..catalog import Weapon
from ..checks import disadvantage

IMPROVISED_RANGE_FEET = 10
# The penalty must stay a 32-bit number, and long before this no roll could make up for it.
_MOST_DOUBLINGS = 30


def range_feet(weapon: Weapon) -> int:
    return weapon.range or weapon.thrown or IMPROVISED_RANGE_FEET


def is_improvised(weapon: Weapon) -> bool:
    return not weapon.range and not weapon.thrown


def range_modifiers(weapon: Weapon, distance_feet: int) -> list[Modifier]:
    modifiers = [disadvantage("range.improvised")] if is_improvised(weapon) else []
    ranges_passed = (distance_feet - 1) // range_feet(weapon)
    if ranges_passed > 0:
        penalty = 1 << min(ranges_passed - 1, _MOST_DOUBLINGS)
        modifiers.append(Modifier("range.over", -penalty, on="total"))
    return modifiers
