"""Reading the data files, and a scenario's additions to them."""

from collections.abc import Collection, Mapping
from functools import cache, partial
from typing import Any

import msgspec

from ....engine import limits
from ....engine.names import Glossary, fold_name, printed_matches
from ....engine.reading import Name, inside, match_keys, read
from ....engine.refusal import invalid
from ....engine.values import Frozen
from ....kit.hexes import distance
from ..catalog import (
    BARE_HANDS,
    FIRST_TABLES,
    GEAR_TABLES,
    MOST_HEXES,
    MOST_ST,
    NO_ARMOR,
    NOTHING,
    Armor,
    Catalog,
    Creature,
    Item,
    People,
    Shape,
    Shield,
    Weapon,
    dice_and_adds,
    is_damage,
    plain_damage,
)
from ..spell import MOST_TERRAIN_RADIUS, Spell
from ..trait import Trait
from .catalog_names import catalog_names

# A table's entries may name those of the tables before it.
ENTRY_TYPES: dict[str, type[Frozen]] = {
    "weapons": Weapon,
    "shields": Shield,
    "armor": Armor,
    "items": Item,
    "creatures": Creature,
    "talents": Trait,
    "peoples": People,
    "shapes": Shape,
    "spells": Spell,
}
TABLES = (*ENTRY_TYPES, "bare_hands")
_KINDS_OF_NAME = {"armor": "armor", "creatures": "creature", "talents": "talent", "spells": "spell"}
_SMALLEST_FRACTION = 100
_MOST_BARE_DICE = 20


@cache
def first_catalog() -> Catalog:
    """The standard tables as a log holds them."""
    return msgspec.convert(FIRST_TABLES, Catalog)


def standard_catalog() -> Catalog:
    return first_catalog().in_edition_2


def extended(stored: Catalog, tables: Mapping[str, object]) -> Catalog:
    """A log's catalog with entries added, or with the given fields of existing ones changed."""
    for key in ENTRY_TYPES:
        if key in tables:
            stored = msgspec.structs.replace(stored, **{key: _merged(stored, key, tables[key])})
    rows = read(dict[str, str], tables.get("bare_hands", {}), place="bare_hands")
    bare_hands = {st: read_damage(rows[st], f"bare_hands, {st}") for st in rows}
    stored = stored.but(bare_hands=stored.bare_hands | bare_hands)
    _check(stored)
    return stored


def read_damage(text: str, place: str) -> str:
    damage = plain_damage(text)
    if not is_damage(damage):
        raise invalid(place, f'expected damage such as "2d-1" or "1", not "{text[:40]}".')
    return damage


def read_size(size: int | str, place: str) -> tuple[int, int]:
    parts = [part.strip() for part in str(size).split("/")]
    if len(parts) <= 2 and all(part.isdecimal() and len(part) <= 4 for part in parts):
        top, bottom = map(int, [*parts, "1"][:2])
        if 0 < bottom <= _SMALLEST_FRACTION and 0 < top <= MOST_HEXES * bottom:
            return top, bottom
    raise invalid(place, f'expected a size up to {MOST_HEXES}, such as 3 or "1/6".')


def _merged(stored: Catalog, key: str, table: object) -> dict[str, Any]:
    kind, whole = ENTRY_TYPES[key], stored.in_edition_2
    entries, standard = dict(getattr(stored, key)), getattr(whole, key)
    fields = msgspec.structs.fields(kind)
    required = {each.encode_name for each in fields if each.required}
    spellings = {fold_name(name): name for name in entries}

    def names(so_far: Collection[str], of: str) -> Collection[str]:
        """A spell may name one that the scenario has put before it."""
        known = catalog_names(whole, of)
        return [*dict.fromkeys([*known, *so_far])] if (key, of) == ("spells", "spell") else known

    for typed, typed_keys in read(dict[Name, Any], table, place=key).items():
        place = inside(key, typed)
        if fold_name(typed) in (BARE_HANDS, NOTHING, NO_ARMOR):
            raise invalid(place, "that name has a meaning of its own; choose another.")
        given = match_keys(typed_keys, [each.encode_name for each in fields], place)
        name, old = spellings.get(fold_name(typed), typed), {}
        # An entry that is whole by itself owes nothing to one that a later edition added.
        if name not in entries and not (required and required <= given.keys()):
            name = _standard_name(whole, key, typed)
            old = standard.get(name, {})
        spellings[fold_name(name)] = name
        keys = msgspec.to_builtins(entries.get(name, old)) | given
        entries[name] = read_damages(read(kind, keys, partial(names, entries), place), place)
    return entries


def _standard_name(catalog: Catalog, key: str, typed: str) -> str:
    """The standard entry that a name means, as books print it; or else the name itself."""
    known = catalog_names(catalog, _KINDS_OF_NAME.get(key, "item"))
    aliases = known.aliases if isinstance(known, Glossary) else {}
    found = printed_matches(typed, Glossary(getattr(catalog, key), aliases=aliases), key)
    return found[0] if len(found) == 1 else typed


def read_damages(entry: Any, place: str) -> Any:
    """The entry with its dice of damage checked, and in their plain spelling."""
    for key in ("damage", "one_hand_damage", "breath", "backlash", "aura"):
        text = getattr(entry, key, None)
        if isinstance(text, str) and (text or (key == "damage" and isinstance(entry, Weapon))):
            entry = entry.but(**{key: read_damage(text, inside(place, key))})
    return entry


def _check(catalog: Catalog) -> None:
    nouns: dict[str, str] = {}
    for key in GEAR_TABLES:
        for name in getattr(catalog, key):
            if (noun := nouns.setdefault(fold_name(name), key)) != key:
                raise invalid(f"{key}, {name}", f"a {noun[:-1]} has that name already.")
    for name, creature in catalog.creatures.items():
        read_size(creature.size, f"creatures, {name}, size")
    for name, spell in catalog.spells.items():
        if problem := _spell_problem(spell):
            raise invalid(f"spells, {name}", problem)
    for st in catalog.bare_hands:
        _check_number(st, 1, MOST_ST, "bare_hands")
    if catalog.bare_hand_dice(MOST_ST)[0] > MOST_ST // 10 + _MOST_BARE_DICE:
        raise invalid("bare_hands", "the last row has too many dice.")
    for size, shape in catalog.shapes.items():
        _check_number(size, 2, MOST_HEXES, "shapes")
        cells = [(0, 0), *shape.body]
        if not len(set(cells)) == len(cells) == int(size):
            raise invalid(
                f"shapes, {size}", f"body must list {int(size) - 1} hexes besides [0, 0]."
            )
        for cell in (*shape.body, *shape.front, *shape.rear):
            if not any(distance(cell, each) == 1 for each in cells):
                raise invalid(f"shapes, {size}", f"{list(cell)} does not touch the figure.")
        if not shape.front or not set(cells).isdisjoint(shape.front + shape.rear):
            raise invalid(
                f"shapes, {size}", "it needs a front, and that and its rear lie outside it."
            )


def _spell_problem(spell: Spell) -> str:
    """Why those parts cannot make one spell, if they cannot."""
    fills_hexes = spell.makes or (spell.covers_ground and not spell.radius)
    if fills_hexes and spell.kind != "creation":
        return 'one that makes a being or fills hexes needs kind = "creation".'
    if spell.makes and spell.terrain:
        return "it can make a being or terrain, but not both."
    if (spell.makes or spell.covers_ground) and (spell.does or spell.controls):
        return 'one that makes a being or covers hexes cannot also have "does" or "controls".'
    if (spell.topples or spell.breaks_walls) and spell.kind != "missile":
        return 'only a missile can have "topples" or "breaks_walls".'
    if spell.creature and not spell.makes:
        return 'a "creature" needs "makes": summoned, image or illusion.'
    is_single = spell.kind == "missile" or spell.makes or spell.terrain == "wall"
    if spell.radius and (is_single or spell.does in ("death", "teleport")):
        return "a missile, a being, a wall, a death or a teleport cannot have a radius."
    if spell.covers_ground and spell.radius > MOST_TERRAIN_RADIUS:
        return f"terrain can have a radius of at most {MOST_TERRAIN_RADIUS}."
    if spell.does == "teleport" and spell.kind != "special":
        return 'a teleport needs kind = "special".'
    if spell.does == "death" and spell.kind != "thrown":
        return 'a death needs kind = "thrown".'
    if dice_and_adds(spell.damage or "0")[0] * spell.most_power > limits.DICE_IN_A_ROLL:
        return f"at its most power it would roll over {limits.DICE_IN_A_ROLL} dice."
    return ""


def _check_number(key: str, lowest: int, highest: int, place: str) -> None:
    if key not in map(str, range(lowest, highest + 1)):
        raise invalid(place, f'each key is a number from {lowest} to {highest}, not "{key[:40]}".')
