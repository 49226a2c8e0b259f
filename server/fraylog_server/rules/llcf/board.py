"""The board. It is stored in logs, so fields are only ever added and defaults never change."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, ClassVar, Literal, NamedTuple, Self, TypeAlias

from msgspec import field, structs

from ...engine.names import fold_name
from ...engine.numbers import with_number
from ...engine.values import Cell, Frozen, Id
from ...kit.boards import BaseBoard, BaseFigure
from ...kit.squares import Edge, SquareMap
from ...kit.traits import Effect
from .catalog import Catalog, Core, Trait
from .numbers import CORE_FIELDS, STANDARD

Slot: TypeAlias = Literal["move", "main"]
"""One of the two actions of a turn."""
Posture: TypeAlias = Literal["standing", "kneeling", "prone"]
Harm: TypeAlias = Literal["injury", "fatigue"]
Style: TypeAlias = Literal["melee", "shot", "thrown"]

SLOTS: tuple[Slot, ...] = ("move", "main")


class Options(Frozen):
    initiative: Literal["rolled", "fixed"] = "rolled"
    maneuver_resist: Literal["speed", "might"] = "speed"
    unarmed: bool = True
    opportunity: bool = True
    over_ranging: bool = True
    stunning: bool = True
    dodge_parry: bool = True
    maneuvers: bool = True
    grappling: bool = True
    terrain: bool = True


class TerrainMap(SquareMap):
    difficult: tuple[Cell, ...] = ()
    obscured: tuple[Cell, ...] = ()
    shrouded: tuple[Cell, ...] = ()
    half_cover: tuple[Edge, ...] = ()
    full_cover: tuple[Edge, ...] = ()

    @cached_property
    def difficult_set(self) -> frozenset[Cell]:
        return frozenset(self.difficult)

    @cached_property
    def half_cover_sides(self) -> "Sides":
        return _sides(self.half_cover)

    @cached_property
    def full_cover_sides(self) -> "Sides":
        return _sides(self.full_cover)

    @cached_property
    def beyond_doors(self) -> Mapping[Cell, list[Cell]]:
        """The squares behind the doors that can be opened from each square."""
        beyond: dict[Cell, list[Cell]] = {}
        for a, b in [each.between for each in self.doors if not (each.open or each.locked)]:
            beyond.setdefault(a, []).append(b)
            beyond.setdefault(b, []).append(a)
        return beyond

    @cached_property
    def beside_shut_edges(self) -> frozenset[Cell]:
        return frozenset([cell for edge in self.shut_edges for cell in edge])


WEST, EAST, NORTH, SOUTH = 1, 2, 4, 8
Sides: TypeAlias = Mapping[Cell, int]
"""The sides of each square that have a low wall along them, as a sum of those four."""


def _sides(walls: tuple[Edge, ...]) -> Sides:
    sides: dict[Cell, int] = {}
    for a, b in walls:
        of_a, of_b = (EAST, WEST) if a[1] == b[1] else (SOUTH, NORTH)
        sides[a] = sides.get(a, 0) | of_a
        sides[b] = sides.get(b, 0) | of_b
    return sides


class Halt(Frozen):
    """A move that a surprise has stopped: what it has cost so far, and whether it is careful."""

    half_feet: int
    careful: bool = False


class Figure(BaseFigure):
    """`last_turn` is the round in which it last began a turn.

    In that turn it has `spent` some actions and `forfeited` others; it `owed` those that its next
    turn will lose. `struck` says it has made its last attack of opportunity since, and `strikes`
    counts any before the last. `fought_back` marks a subordinate that has itself grappled in its
    present grapple. With a `halt`, it may go on with a move action that it has spent. If
    it has `spent_either` action, that counts as the one which it does not take next.
    """

    turn_fields: ClassVar = (
        *("last_turn", "spent", "forfeited", "owed", "spent_either"),
        *("struck", "strikes", "halt"),
    )

    speed: int
    aptitudes: tuple[str, ...] = ()
    armor: str | None = None
    ready: tuple[str, ...] = ()
    carried: tuple[str, ...] = ()
    posture: Posture = "standing"
    pc: bool = False
    luck: int = 0
    injuries: int = 0
    fatigue: int = 0
    out: bool = False
    last_turn: int = 0
    spent: tuple[Slot, ...] = ()
    forfeited: tuple[Slot, ...] = ()
    owed: tuple[Slot, ...] = ()
    struck: bool = False
    holding: Id | None = None
    held_by: Id | None = None
    fought_back: bool = False
    strikes: int = 0
    talents: tuple[str, ...] = ()
    effects: tuple[Effect[Trait], ...] = ()
    notes: str = ""
    halt: Halt | None = None
    spent_either: bool = False

    @property
    def down(self) -> bool:
        return self.posture != "standing"

    @property
    def partner(self) -> Id | None:
        """The other figure in its grapple."""
        return self.holding or self.held_by

    def has(self, slot: Slot) -> bool:
        """Whether that action is still there to take, in its present or coming turn."""
        return slot not in self.spent and slot not in self.forfeited and slot not in self.owed

    @property
    def has_both(self) -> bool:
        return self.has("move") and self.has("main") and not self.spent_either

    def harm(self, kind: Harm) -> int:
        return self.injuries if kind == "injury" else self.fatigue


class Lying(Frozen):
    item: str
    at: Cell


class StepCosts(NamedTuple):
    """In half-feet."""

    plain: int
    slowed: int


class Board(BaseBoard[Figure], kw_only=True):
    """`sides` lists the sides as they play.

    `turn` counts rounds. `side` is unset until initiative is settled, and empty while exploring.
    `actor` is the figure that is partway through its turn.

    It has 15 fields. With a 16th, msgspec writes a longer header, and every board's bytes change.
    """

    roster: tuple[Id, ...] = field(name="order")
    options: Options
    core: Core
    catalog: Catalog = field(name="gear")
    map: TerrainMap = field(name="field")
    sides: tuple[str, ...]
    ground: tuple[Lying, ...] = ()
    turn: int = 1
    side: str | None = None
    actor: Id | None = field(default=None, name="acting")
    last_harm_turn: int = field(default=0, name="harmed_turn")
    house_numbers: dict[str, int] = field(default_factory=dict, name="numbers")

    @property
    def exploring(self) -> bool:
        return self.side == ""

    def afresh(self, *, exploring: bool) -> Self:
        sides = tuple(dict.fromkeys([each.side for each in self.everyone()]))
        return self.rested().but(sides=sides, side="" if exploring else None)

    @property
    def is_decided(self) -> bool:
        return len({each.side for each in self.figures.values() if not each.out}) < 2

    @property
    def numbers(self) -> dict[str, int]:
        """Every number of the rules that is not standard, wherever the board keeps it."""
        fields = structs.asdict(self.core)
        core = {name: fields[key] for name, key in CORE_FIELDS.items()}
        return {
            name: core[name] for name in core if core[name] != STANDARD[name]
        } | self.house_numbers

    def number(self, name: str) -> int:
        """One of the rules' numbers at this table, unless it is in `core`."""
        return self.house_numbers.get(name, STANDARD[name])

    def with_number(self, name: str, value: int, standard: int) -> Self:
        if name in CORE_FIELDS:
            return self.but(core=self.core.but(**{CORE_FIELDS[name]: value}))
        return self.but(house_numbers=with_number(self.house_numbers, name, value, standard))

    @cached_property
    def occupants(self) -> Mapping[Cell, Figure]:
        """The active figure in each square that has one."""
        return {each.at: each for each in self.figures.values() if not each.out}

    @cached_property
    def step_costs(self) -> StepCosts:
        plain = 2 * self.number("map.squares.feet")
        return StepCosts(plain, plain * self.number("terrain.difficult.percent") // 100)

    def adding(self, figure: Figure) -> Self:
        return super().adding(figure)._with_side(figure.side)

    def changing_side(self, who: Id, side: str) -> Self:
        return super().changing_side(who, side)._with_side(side)

    def _with_side(self, side: str) -> Self:
        """A side that is new plays last in each round."""
        return self.but(sides=tuple(dict.fromkeys((*self.sides, side))))

    def side_named(self, typed: str) -> str:
        """A side that has lost all its figures keeps its spelling too, and so its seat."""
        return next((each for each in self.sides if fold_name(each) == fold_name(typed)), typed)

    def enemies(self, figure: Figure) -> list[Figure]:
        return [each for each in self.everyone() if each.side != figure.side and not each.out]

    def weapons(self, figure: Figure) -> list[str]:
        """The kinds of weapon in its hands, in order."""
        return [item for item in dict.fromkeys(figure.ready) if item in self.catalog.weapons]


def less(items: tuple[Any, ...], *taken: Any) -> tuple[Any, ...]:
    """`items` with one of each of `taken` removed."""
    left = list(items)
    for item in taken:
        left.remove(item)
    return tuple(left)
