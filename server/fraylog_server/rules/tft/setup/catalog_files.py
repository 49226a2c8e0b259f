"""Reading the data files, and a scenario's additions to them."""

import tomllib
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any, TypeVar

import msgspec

from ....engine.names import fold_name
from ....engine.reading import Name, inside, match_keys, read
from ....engine.refusal import invalid
from ....engine.values import Frozen
from ....kit.hexes import distance
from ..catalog import (
    BARE_HANDS,
    MOST_HEXES,
    MOST_ST,
    NOTHING,
    Armor,
    Catalog,
    Creature,
    Shape,
    Shield,
    Weapon,
    is_damage,
)

T = TypeVar("T", bound=Frozen)
NO_ARMOR = "none"
TABLES = Catalog.__struct_fields__
_FILES = ("gear", "creatures", "shapes", "bare_hands")
_SMALLEST_FRACTION = 100
_MOST_BARE_DICE = 20


def data_file(name: str) -> dict[str, Any]:
    return tomllib.loads(
        (files("fraylog_server.rules.tft") / "data" / f"{name}.toml").read_text("utf-8")
    )


@cache
def standard_catalog() -> Catalog:
    tables = {key: table for name in _FILES for key, table in data_file(name).items()}
    return extended(Catalog({}, {}, {}, {}, {}, {}), tables)


def extended(catalog: Catalog, tables: Mapping[str, object]) -> Catalog:
    """The catalog with entries added, or with the given fields of existing ones changed."""
    bare = read(dict[str, str], tables.get("bare_hands", {}), place="bare_hands")
    catalog = Catalog(
        _merged(Weapon, catalog.weapons, tables, "weapons"),
        _merged(Shield, catalog.shields, tables, "shields"),
        _merged(Armor, catalog.armor, tables, "armor"),
        _merged(Creature, catalog.creatures, tables, "creatures"),
        _merged(Shape, catalog.shapes, tables, "shapes"),
        catalog.bare_hands | {st: read_damage(bare[st], f"bare_hands, {st}") for st in bare},
    )
    _check(catalog)
    return catalog


def read_damage(text: str, place: str) -> str:
    damage = "".join(text.lower().split())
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


def _merged(
    kind: type[T], old: dict[str, T], tables: Mapping[str, object], key: str
) -> dict[str, T]:
    entries = dict(old)
    spellings = {fold_name(name): name for name in old}
    for typed, given in read(dict[Name, Any], tables.get(key, {}), place=key).items():
        name, place = spellings.setdefault(fold_name(typed), typed), inside(key, typed)
        if fold_name(name) in (BARE_HANDS, NOTHING, NO_ARMOR):
            raise invalid(place, "that name has a meaning of its own; choose another.")
        fields = msgspec.to_builtins(entries.get(name, {}))
        entry = read(kind, fields | match_keys(given, kind.__struct_fields__, place), place=place)
        if (damage := getattr(entry, "damage", "")) or kind is Weapon:
            entry = entry.but(damage=read_damage(damage, inside(place, "damage")))
        entries[name] = entry
    return entries


def _check(catalog: Catalog) -> None:
    weapons = set(map(fold_name, catalog.weapons))
    for name in catalog.shields:
        if fold_name(name) in weapons:
            raise invalid(f"shields, {name}", "a weapon has that name already.")
    for name, creature in catalog.creatures.items():
        read_size(creature.size, f"creatures, {name}, size")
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


def _check_number(key: str, lowest: int, highest: int, place: str) -> None:
    if key not in map(str, range(lowest, highest + 1)):
        raise invalid(place, f'each key is a number from {lowest} to {highest}, not "{key[:40]}".')
