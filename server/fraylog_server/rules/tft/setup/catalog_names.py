"""The names in a catalog, with the other ways in which books print them."""

import re
from collections.abc import Collection
from functools import partial

from ....engine.names import Glossary, list_or_add
from ..catalog import BARE_HANDS, NO_ARMOR, NOTHING, Catalog, plain_damage
from ..trait import SKILLS, WEAPON_KINDS, talent_and_level

_BESIDES_ITEMS = {"item": (), "item to drop": (NOTHING,), "weapon": (BARE_HANDS,)}
_OTHER_NAMES = {
    "thrown rock": "rock",
    "wizard's staff": "staff",
    "left-hand dagger": "main-gauche",
    "2-handed sword": "two-handed sword",
    "cesti": "cestus",
    "chain": "chainmail",
    "plate mail": "plate",
    "4-hex dragon": "small dragon",
    "7-hex dragon": "dragon",
    "elves": "elf",
    "pole weapon expertise": "pole weapons expertise",
}
_OTHER_SPELL_NAMES = {
    "wall": "create wall",
    "create fire": "fire",
    "create shadow": "shadow",
    "create image": "image",
    "create illusion": "illusion",
    "lightning bolt": "lightning",
    "death": "death spell",
    "magic rope": "rope",
    "summon 4-hex dragon": "summon small dragon",
    "summon 7-hex dragon": "summon dragon",
}
_SIZES = {"3": "three", "4": "four", "7": "seven"}
_DAMAGE = re.compile(r"[0-9]+d6?(?:[+-][0-9]+)?")


def catalog_names(catalog: Catalog, kind: str) -> Collection[str]:
    """The names for a field that is marked `named(kind)`."""
    known = catalog.glossaries
    if kind not in known:
        known[kind] = _glossary(catalog, kind)
    return known[kind]


def _glossary(catalog: Catalog, kind: str) -> Glossary:
    gear = [*catalog.weapons, *catalog.shields, *catalog.items]
    match kind:
        case "armor":
            mistakes = dict.fromkeys(catalog.shields, 'A shield goes in "ready" or "carried".')
            names, stops = [*catalog.armor, NO_ARMOR], partial(_remark_fault, catalog)
            return Glossary(names, list_or_add("tft", "armor"), _OTHER_NAMES, mistakes, stops)
        case "creature":
            mistakes = {
                name: f'It is a people: write people = "{name}", with its st and dx.'
                for name in catalog.peoples
            }
            advice = list_or_add("tft", "creatures")
            return Glossary(list(catalog.creatures), advice, _OTHER_NAMES, mistakes)
        case "people":
            mistakes = {each: f'Write creature = "{each}".' for each in catalog.creatures}
            advice = list_or_add("tft", "peoples")
            return Glossary(list(catalog.peoples), advice, _OTHER_NAMES, mistakes)
        case "talent":
            names = list(catalog.talents or SKILLS)
            advice = f'{list_or_add("tft", "talents")} One with no part in a fight goes in "notes".'
            return Glossary(names, advice, _OTHER_NAMES | _first_levels(names))
        case "spell":
            names = list(catalog.spells)
            return Glossary(names, list_or_add("tft", "spells"), _OTHER_SPELL_NAMES | _sized(names))
        case "weapon or kind":
            natural = [each.attack for each in catalog.creatures.values() if each.attack]
            names = [*WEAPON_KINDS, *catalog.weapons, *catalog.shields, BARE_HANDS, *natural]
            advice = f"Name a weapon, or one of: {', '.join(WEAPON_KINDS)}."
            return Glossary(list(dict.fromkeys(names)), advice, _OTHER_NAMES)
    mistakes = {name: f'It is worn: write armor = "{name}".' for name in catalog.armor}
    advice = list_or_add("tft", "weapons").removesuffix(".") + " or [items.NAME]."
    names = [*gear, *_BESIDES_ITEMS[kind]]
    return Glossary(names, advice, _OTHER_NAMES, mistakes, partial(_remark_fault, catalog))


def _first_levels(talents: list[str]) -> dict[str, str]:
    """A talent with no level is its first, and the other way round."""
    firsts = [(talent_and_level(name), name) for name in talents]
    stems = {stem: name for (stem, level), name in firsts if level == 1}
    return stems | {f"{stem} 1": name for stem, name in stems.items()}


def _sized(spells: list[str]) -> dict[str, str]:
    """Books also print "Three-Hex Fire", and "1-Hex Fire" for the smallest."""
    found = {}
    for name in spells:
        size, _, thing = name.partition("-hex ")
        if size in _SIZES:
            smallest = _OTHER_SPELL_NAMES.get(thing, thing)
            found[f"{_SIZES[size]}-hex {thing}"] = name
            found |= dict.fromkeys((f"1-hex {thing}", f"one-hex {thing}"), smallest)
    return found


def _remark_fault(catalog: Catalog, name: str, remark: str) -> str | None:
    """What is in brackets after a name must agree with the table, which is what counts."""
    if weapon := catalog.weapons.get(name):
        printed = _DAMAGE.search(plain_damage(remark))
        ours = {each.replace("d6", "d") for each in (weapon.damage, weapon.one_hand_damage or "")}
        if printed and printed[0].replace("d6", "d") in ours:
            return None
        if printed:
            change = f'To change it, add [weapons."{name}"] with damage = "{printed[0]}".'
            return f"the {name} does {weapon.damage} here, not {printed[0]}. {change}"
    for table, entries in (("armor", catalog.armor), ("shields", catalog.shields)):
        if (entry := entries.get(name)) and (printed := re.search(r"[0-9]+", remark)):
            if int(printed[0]) == entry.stops:
                return None
            change = f'To change it, add [{table}."{name}"] with stops = {printed[0]}.'
            return f"{name} stops {entry.stops} here, not {printed[0]}. {change}"
    return f'"({remark})" after "{name}" means nothing to the rules. Put it in "notes".'
