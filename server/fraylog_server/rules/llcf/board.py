"""The board. It is stored in logs, so fields are only ever added and defaults never change."""

from typing import Any, Literal, Self, TypeAlias

from ...engine.values import Cell, Frozen, Id
from .catalog import Core, Gear

Slot: TypeAlias = Literal["move", "main"]
"""One of the two actions of a turn."""
Posture: TypeAlias = Literal["standing", "kneeling", "prone"]
Harm: TypeAlias = Literal["injury", "fatigue"]
Style: TypeAlias = Literal["melee", "shot", "thrown"]
Edge: TypeAlias = tuple[Cell, Cell]
"""The side that two squares share, with the lesser square first."""

SLOTS: tuple[Slot, ...] = ("move", "main")
APTITUDES = (
    "brawling",
    "constitution",
    "coordination",
    "might",
    "reaction",
    "speed",
    "steadiness",
    "vision",
)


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


class Field(Frozen):
    """The map. Each list is sorted, so that a square is found by bisection."""

    width: int = 20
    height: int = 20
    walls: tuple[Cell, ...] = ()
    difficult: tuple[Cell, ...] = ()
    obscured: tuple[Cell, ...] = ()
    shrouded: tuple[Cell, ...] = ()
    half_cover: tuple[Edge, ...] = ()
    full_cover: tuple[Edge, ...] = ()


class Figure(Frozen):
    """`last_turn` is the round in which it last began a turn.

    In that turn it has `spent` some actions and `forfeited` others; it `owed` those that its next
    turn will lose. `struck` says it has made an attack of opportunity since. `fought_back` marks a
    subordinate that has itself grappled in its present grapple.
    """

    id: Id
    name: str
    side: str
    at: Cell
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

    def harm(self, kind: Harm) -> int:
        return self.injuries if kind == "injury" else self.fatigue


class Lying(Frozen):
    item: str
    at: Cell


class Board(Frozen):
    """`order` lists the figures as the scenario does, and `sides` the sides as they play.

    `turn` counts rounds. `side` is unset until initiative is settled, and `acting` is the figure
    that is partway through its turn.
    """

    options: Options
    core: Core
    gear: Gear
    field: Field
    figures: dict[Id, Figure]
    order: tuple[Id, ...]
    sides: tuple[str, ...]
    ground: tuple[Lying, ...] = ()
    turn: int = 1
    side: str | None = None
    acting: Id | None = None
    harmed_turn: int = 0

    def everyone(self) -> list[Figure]:
        return [self.figures[each] for each in self.order]

    def enemies(self, figure: Figure) -> list[Figure]:
        return [each for each in self.everyone() if each.side != figure.side and not each.out]

    def weapons(self, figure: Figure) -> list[str]:
        """The kinds of weapon in its hands, in order."""
        return [item for item in dict.fromkeys(figure.ready) if item in self.gear.weapons]

    def change(self, figure: Id, /, **facts: Any) -> Self:
        return self.but(figures={**self.figures, figure: self.figures[figure].but(**facts)})


def less(items: tuple[Any, ...], *taken: Any) -> tuple[Any, ...]:
    """`items` with one of each of `taken` removed."""
    left = list(items)
    for item in taken:
        left.remove(item)
    return tuple(left)
