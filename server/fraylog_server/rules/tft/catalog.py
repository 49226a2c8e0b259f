"""The tables of the game: gear, talents, creatures, shapes and bare-hand damage.

A log holds the first edition's tables, with its scenario's changes. What the second adds comes
from a file that never changes, so that a plain fight is stored as the first release stored it.
A key that is None in a log is the one in that file.
"""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Collection, Mapping
from fractions import Fraction
from functools import cached_property, lru_cache
from importlib.resources import files
from typing import Annotated, Any, Literal, TypeAlias

import msgspec
from msgspec import Meta

from ...engine.names import fold_name
from ...engine.reading import Name, named
from ...engine.values import Cell, Frozen
from .spell import Spell
from .trait import MOST_LISTED, Amount, Trait

BARE_HANDS = "bare hands"
NOTHING = "nothing"
NO_ARMOR = "none"
GEAR_TABLES = ("weapons", "shields", "items")
MOST_ST = 500
MOST_MA = 60
MOST_HEXES = 30

St: TypeAlias = Annotated[int, Meta(ge=1, le=MOST_ST)]
Dx: TypeAlias = Annotated[int, Meta(ge=1, le=100)]
Iq: TypeAlias = Annotated[int, Meta(ge=0, le=100)]
Ma: TypeAlias = Annotated[int, Meta(ge=0, le=MOST_MA)]
Harm: TypeAlias = Annotated[int, Meta(ge=0, le=10 * MOST_ST)]
Penalty: TypeAlias = Annotated[int, Meta(ge=-20, le=0)]
Limbs: TypeAlias = Annotated[int, Meta(ge=0, le=12)]
Reach: TypeAlias = Annotated[int, Meta(ge=1, le=10)]
GripsWith: TypeAlias = Literal["hands", "jaws", "tentacles"]
Being: TypeAlias = Literal["person", "animal", "dragon"]
Items: TypeAlias = Annotated[
    tuple[Annotated[str, named("item")], ...], Meta(max_length=MOST_LISTED)
]
Offsets: TypeAlias = Annotated[tuple[Cell, ...], Meta(max_length=3 * MOST_HEXES)]

_DASHES = re.compile("[\u2010-\u2014\u2212]")
_DAMAGE = re.compile(r"(?:([1-9]|[12][0-9])d6?([+-][0-9]{1,3})?|\+?([0-9]{1,3}))")


class Weapon(Frozen):
    """A `compact` weapon does its own damage in hand-to-hand.

    At an adjDX of `fast_dx` a missile weapon reloads a turn sooner, or else shoots twice.
    `backlash` is the damage to one who picks it up without knowing a spell that gives it.
    """

    damage: str
    kind: Literal["melee", "pole", "missile"] = "melee"
    st: Harm = 0
    hands: Annotated[int, Meta(ge=1, le=2)] = 1
    thrown: bool = False
    jab: bool = False
    compact: bool = False
    adds_to_bare_hands: bool = False
    reload_turns: Limbs = 0
    fast_dx: Dx | None = None
    crossbow: bool = False
    one_hand_damage: str | None = None
    backlash: str | None = None


class Shield(Frozen):
    stops: Harm
    dx: Penalty = 0


class Armor(Frozen):
    """`ma` is the most that its wearer can move. If it is `supple`, a quick wearer moves more."""

    stops: Harm
    dx: Penalty = 0
    ma: Ma = MOST_MA
    supple: bool | None = None


class Item(Trait):
    """Gear that is neither weapon nor shield. `light` is the hexes that it lights."""

    light: Annotated[int, Meta(ge=0, le=100)] = 0


class People(Frozen):
    ma: Ma | None = None
    to_throw: Amount = 0


class Nature(Frozen):
    """What a figure is born with, besides its stats and its `Body`."""

    iq: int = 8
    kind: Being = "person"
    breath: str = ""
    breath_cost: int = 0
    tail: bool = False
    attacks_on_it: int = 0


PLAIN_NATURE = Nature()


class Shape(Frozen):
    """The hexes besides the head, and those around, of a figure at (0, 0) facing north."""

    body: Offsets
    front: Offsets
    rear: Offsets


class Creature(Frozen):
    """What a kind of figure is born with. `attack` names a natural weapon that does `damage`."""

    st: St
    dx: Dx
    ma: Ma = 10
    flying_ma: Ma = 0
    size: int | str = 1
    stops: Harm = 0
    attack: Name = ""
    damage: str = ""
    grips_with: GripsWith = "hands"
    grips: Limbs | None = None
    reach: Reach = 1
    legs: Limbs = 2
    short: bool = False
    iq: Iq | None = None
    kind: Being | None = None
    breath: str | None = None
    breath_cost: Harm | None = None
    tail: bool | None = None
    attacks_on_it: Amount | None = None
    ready: Items = ()

    @property
    def nature(self) -> Nature:
        given = {key: getattr(self, key) for key in Nature.__struct_fields__}
        return Nature(**{key: value for key, value in given.items() if value is not None})


class Catalog(Frozen, gc=True, dict=True):
    """`shapes` is keyed by size, and `bare_hands` by the highest ST that does that damage."""

    weapons: dict[str, Weapon]
    shields: dict[str, Shield]
    armor: dict[str, Armor]
    creatures: dict[str, Creature]
    shapes: dict[str, Shape]
    bare_hands: dict[str, str]
    items: dict[str, Item] = {}
    talents: dict[str, Trait] = {}
    peoples: dict[str, People] = {}
    spells: dict[str, Spell] = {}

    @cached_property
    def in_edition_2(self) -> "Catalog":
        """With that edition's additions, but for names that a scenario has put to its own use."""
        tables, first = msgspec.to_builtins(self), FIRST_TABLES
        gear = {fold_name(name) for key in GEAR_TABLES for name in tables.get(key, ())}
        for key, additions in _EDITION_2.items():
            entries = tables.setdefault(key, {})
            taken = gear if key in GEAR_TABLES else set(map(fold_name, entries))
            for name, keys in additions.items():
                if name in first.get(key, ()) and name in entries:
                    entries[name] = keys | entries[name]
                elif name not in first.get(key, ()) and fold_name(name) not in taken:
                    entries[name] = keys
        own = set(map(fold_name, self.spells))
        spells = {n: s for n, s in STANDARD_SPELLS.items() if not own or fold_name(n) not in own}
        return msgspec.convert(tables, Catalog).but(spells=spells | self.spells)

    @cached_property
    def staffs(self) -> Collection[str]:
        """What a wizard may hold while casting: whatever a spell gives."""
        return {each.gives for each in self.spells.values() if each.gives}

    @cached_property
    def natures(self) -> Mapping[tuple[str, str, tuple[int, int]], Nature]:
        """The nature of each of the first edition's creatures, by its natural weapon and size."""
        return {
            (each.attack, each.damage, size.as_integer_ratio()): each.nature
            for name, each in self.creatures.items()
            if each.attack and name in FIRST_TABLES["creatures"]
            for size in [Fraction("".join(str(each.size).split()))]
        }

    @cached_property
    def items_with_traits(self) -> bool:
        """Whether any item does more than give light."""
        return any(each != Item(light=each.light) for each in self.items.values())

    @cached_property
    def glossaries(self) -> dict[str, Collection[str]]:
        """Kept by `catalog_names`, for each kind of name."""
        return {}

    def hands_for(self, item: str) -> int:
        return weapon.hands if (weapon := self.weapons.get(item)) else 1

    def fewest_hands_for(self, item: str) -> int:
        weapon = self.weapons.get(item)
        return weapon.hands if weapon and not weapon.one_hand_damage else 1

    def shape_for(self, hexes: int) -> Shape | None:
        """The largest shape that is no larger than that; None is the ordinary single hex."""
        sizes = [size for size in map(int, self.shapes) if size <= hexes]
        return self.shapes[str(max(sizes))] if sizes else None

    def bare_hand_dice(self, st: int) -> tuple[int, int]:
        rows = sorted(map(int, self.bare_hands))
        row = rows[min(bisect_left(rows, st), len(rows) - 1)]
        dice, adds = dice_and_adds(self.bare_hands[str(row)])
        return dice + max(0, (st - row + 9) // 10), adds


def data_file(name: str) -> Mapping[str, Any]:
    return tomllib.loads((files(__package__) / "data" / f"{name}.toml").read_text("utf-8"))


# The fold can reach these. As constants they count in its fingerprint, which cannot see a file.
_FIRST_FILES = ("gear", "creatures", "shapes", "bare_hands")
FIRST_TABLES = {key: table for name in _FIRST_FILES for key, table in data_file(name).items()}
_EDITION_2 = data_file("edition_2")
_SPELLS = data_file("spells")["spells"]
SPELL_SENTENCES: Mapping[str, str] = {name: keys.pop("says", "") for name, keys in _SPELLS.items()}
STANDARD_SPELLS = msgspec.convert(_SPELLS, dict[str, Spell])
STANDARD_CREATURES = frozenset([*FIRST_TABLES["creatures"], *_EDITION_2["creatures"]])


def plain_damage(typed: str) -> str:
    """Without capitals, spaces or a printer's dashes."""
    return _DASHES.sub("-", "".join(typed.lower().split()))


def is_damage(text: str) -> bool:
    return bool(_DAMAGE.fullmatch(text))


@lru_cache(maxsize=1024)
def dice_and_adds(damage: str) -> tuple[int, int]:
    """Two dice and -1 for "2d-1"; no dice and 1 for "1"."""
    found = _DAMAGE.fullmatch(damage)
    assert found
    return int(found[1] or 0), int(found[2] or found[3] or 0)
