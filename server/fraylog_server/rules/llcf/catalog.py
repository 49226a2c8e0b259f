"""Gear and the core numbers: ours by default, and a scenario's where it gives its own."""

import tomllib
from collections.abc import Iterable, Mapping
from importlib.resources import files
from typing import Annotated, Any, TypeAlias

from msgspec import Meta

from ...engine.names import fold_name
from ...engine.reading import Name, inside, match_keys, read
from ...engine.refusal import invalid, over_limit
from ...engine.values import Frozen

UNARMED = "unarmed"
NO_ARMOR = "none"
HANDS = 2
FASTEST_FEET = 150
KINDS_OF_GEAR = 200

Speed: TypeAlias = Annotated[int, Meta(ge=0, le=FASTEST_FEET)]
_Size: TypeAlias = Annotated[int, Meta(ge=0, le=20)]
_Signed: TypeAlias = Annotated[int, Meta(ge=-20, le=20)]
_Feet: TypeAlias = Annotated[int, Meta(ge=5)]


class Core(Frozen):
    """No field has a default, so a log holds every number that its fight used."""

    speed: Speed
    defense: _Size
    harm_threshold: _Size
    down_penalty: _Size
    down_attack_bonus: _Size
    unarmed_grapple_bonus: _Size


class Weapon(Frozen):
    """It has an `itm` or an `ftm`. One with a `range` shoots; `thrown` is a range too."""

    itm: _Signed | None = None
    ftm: _Signed | None = None
    hands: Annotated[int, Meta(ge=1, le=HANDS)] = 1
    range: _Feet | None = None
    thrown: _Feet | None = None


_FISTS = Weapon(ftm=-1)


class Catalog(Frozen):
    """`armor` and `shields` give what each adds to defense."""

    weapons: dict[str, Weapon]
    armor: dict[str, int]
    shields: dict[str, int]

    def weapon(self, name: str) -> Weapon:
        return _FISTS if name == UNARMED else self.weapons[name]

    def hands(self, items: Iterable[str]) -> int:
        return sum([self.weapons[item].hands if item in self.weapons else 1 for item in items])


def data_file(name: str) -> dict[str, Any]:
    folder = files("fraylog_server.rules.llcf") / "data"
    return tomllib.loads((folder / f"{name}.toml").read_text("utf-8"))


_OURS = data_file("gear")
DATA_KEYS = tuple(_OURS)
_EXCLUDES = {"itm": "ftm", "ftm": "itm", "range": "thrown", "thrown": "range"}


def read_core(scenario: Mapping[str, object]) -> Core:
    given = match_keys(scenario.get("core", {}), _OURS["core"], "core")
    return read(Core, {**_OURS["core"], **given}, place="core")


def read_catalog(scenario: Mapping[str, object]) -> Catalog:
    weapons = {
        name: _read_weapon(name, keys) for name, keys in _overlay(scenario, "weapons").items()
    }
    armor = read(dict[str, _Size], _overlay(scenario, "armor"), place="armor")
    shields = read(dict[str, _Size], _overlay(scenario, "shields"), place="shields")
    for name in (*weapons, *armor, *shields):
        if name in (UNARMED, NO_ARMOR) or (name in weapons and name in shields):
            raise invalid("", f'The name "{name}" is taken, so new gear cannot have it.')
    return Catalog(weapons, armor, shields)


def _overlay(scenario: Mapping[str, object], key: str) -> dict[str, Any]:
    """Our table under `key`, with the scenario's entries in place of ours or beside them."""
    given = read(dict[Name, Any], scenario.get(key, {}), place=key)
    if len(given) > KINDS_OF_GEAR:
        raise over_limit(f'entries under "{key}"', KINDS_OF_GEAR)
    return {**_OURS[key], **match_keys(given, [fold_name(name) for name in given], key)}


def _read_weapon(name: str, keys: object) -> Weapon:
    """A weapon of ours keeps whatever the scenario leaves unsaid."""
    place = inside("weapons", name)
    given = match_keys(keys, Weapon.__struct_fields__, place)
    ours = _OURS["weapons"].get(name, {})
    kept = {key: value for key, value in ours.items() if _EXCLUDES.get(key) not in given}
    weapon = read(Weapon, {**kept, **given}, place=place)
    if (weapon.itm is None) == (weapon.ftm is None):
        raise invalid(place, 'give either "itm" or "ftm".')
    if weapon.range and weapon.thrown:
        raise invalid(place, 'give "range" for a bow or "thrown" for a thrown weapon, not both.')
    return weapon
