"""A trait: what a talent, an item or a GM's effect does, as data. It is stored, as the board is."""

import re
from functools import lru_cache
from typing import Annotated, Literal, TypeAlias, get_args

from msgspec import Meta, field

from ...engine.names import fold_name
from ...engine.reading import named
from ...engine.values import Frozen

Skill: TypeAlias = Literal[
    "brawling",
    "unarmed combat 1",
    "unarmed combat 2",
    "unarmed combat 3",
    "unarmed combat 4",
    "unarmed combat 5",
    "acrobatics",
    "two weapons",
]
"""What the rules themselves know by name."""
SKILLS: tuple[Skill, ...] = get_args(Skill)
MOST_AMOUNT = 50
Amount: TypeAlias = Annotated[int, Meta(ge=-MOST_AMOUNT, le=MOST_AMOUNT)]
MOST_LISTED = 50

KNIFE = "any knife"
_FAMILIES = {
    KNIFE: re.compile(r"(dagger|knife|main gauche)\b"),
    "any sword": re.compile(r"(sword|rapier|saber|sabre)\b"),
    "any ax or mace": re.compile(r"(club|hatchet|mace|morningstar|hammer|axe?)\b"),
}
WEAPON_KINDS = ("melee", "pole", "missile", "thrown", "shield", *_FAMILIES)
"""What `with` may name besides weapons."""
TRAIT_LABELS = {"dx": "DX", "iq": "IQ", "ma": "MA", "with_": "with"}

_LEVEL = re.compile(r"(.+) ([1-9]|i{1,3}|iv|v)")
_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4, "v": 5}


class Trait(Frozen):
    """With `with_`, the bonuses to attacks and against them need one of those weapons."""

    dx: Amount = 0
    iq: Amount = 0
    ma: Amount = 0
    stops: Amount = 0
    to_hit: Amount = 0
    damage: Amount = 0
    to_be_hit: Amount = 0
    with_: Annotated[
        tuple[Annotated[str, named("weapon or kind")], ...], Meta(max_length=MOST_LISTED)
    ] = field(default=(), name="with")
    grants: Annotated[tuple[Skill, ...], Meta(max_length=MOST_LISTED)] = ()


@lru_cache(maxsize=1024)
def families_of(weapon: str) -> tuple[str, ...]:
    """A melee weapon's name says its family, so that a scenario's "bastard sword" is a sword."""
    return tuple([name for name, words in _FAMILIES.items() if words.search(fold_name(weapon))])


def talent_and_level(name: str) -> tuple[str, int]:
    """No level is the first, and a mastery is the level above its expertise."""
    folded = fold_name(name)
    if found := _LEVEL.fullmatch(folded):
        return found[1], _ROMAN.get(found[2]) or int(found[2])
    if folded.endswith(" mastery"):
        return folded.removesuffix("mastery") + "expertise", 2
    return folded, 1


@lru_cache(maxsize=1024)
def highest_levels(talents: tuple[str, ...]) -> tuple[str, ...]:
    """Of each talent, the one level that counts."""
    ranked = sorted(talents, key=lambda name: talent_and_level(name)[1])
    best = {talent_and_level(name)[0]: name for name in ranked}
    return tuple([name for name in dict.fromkeys(talents) if name in best.values()])
