"""The state of a fight. It is stored in logs, so fields are only ever added, with defaults."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Literal, Self, TypeAlias

from msgspec import field

from ...engine.rolls import Modifier
from ...engine.values import Cell, Frozen, Id
from ...kit.boards import BaseBoard
from ...kit.hexes import Facing, HexMap
from .casting import Casting
from .catalog import PLAIN_NATURE, Catalog, Nature
from .figure import Body as Body
from .figure import Figure as Figure
from .figure import Posture as Posture
from .figure import Status as Status
from .numbers import STANDARD

Part: TypeAlias = Literal["body", "head", "right arm", "left arm", "leg"]
Phase: TypeAlias = Literal["initiative", "choice", "movement", "actions", "retreats", "exploring"]

PARTS: tuple[Part, ...] = ("body", "head", "right arm", "left arm", "leg")
ARMS: tuple[Part, ...] = ("right arm", "left arm")


class Options(Frozen):
    initiative: Literal["rolled", "fixed"] = "rolled"
    ties: Literal["rolled", "listed"] = "rolled"
    contest: Literal["must-succeed", "margin"] = "must-succeed"
    failed_tackle: Literal["ask-gm", "own-hex", "far-side"] = "ask-gm"
    unarmed_engage: bool = True


class Hold(Frozen):
    """`tightened` is the further DX that tightening has taken from the victim."""

    by: Id
    on: Id
    part: Part = "body"
    developed: bool = False
    tightened: int = 0


class Lying(Frozen):
    item: str
    at: Cell


class Board(BaseBoard[Figure], kw_only=True):
    """`sides` is this turn's order of moving.

    `side` has won the initiative or is moving, by the phase; `actor` is the figure due to act.
    `magic` is the spells in force, the oldest first.
    """

    options: Options
    map: HexMap = field(name="arena")
    stored_catalog: Catalog = field(name="catalog")
    holds: tuple[Hold, ...] = ()
    ground: tuple[Lying, ...] = ()
    broken: tuple[str, ...] = ()
    turn: int = 1
    phase: Phase = "initiative"
    sides: tuple[str, ...] = field(default=(), name="order")
    side: str = ""
    actor: Id = ""
    last_harm_turn: int = 0
    edition: int = 1
    numbers: dict[str, int] = {}
    magic: tuple[Casting, ...] = ()

    @property
    def catalog(self) -> Catalog:
        return self.stored_catalog.in_edition_2 if self.edition > 1 else self.stored_catalog

    @property
    def exploring(self) -> bool:
        return self.phase == "exploring"

    def afresh(self, *, exploring: bool) -> Self:
        return self.rested().but(
            phase="exploring" if exploring else "initiative", sides=(), side=""
        )

    def nature_of(self, figure: Figure) -> Nature:
        """The first release stored no nature, so its dragons are known by their claws and size."""
        body = figure.body
        if figure.nature or not body.attack:
            return figure.nature or PLAIN_NATURE
        return self.catalog.natures.get((body.attack, body.damage, body.size), PLAIN_NATURE)

    def number(self, name: str) -> int:
        """A number of the rule book, as this table plays it."""
        return self.numbers[name] if name in self.numbers else STANDARD[name]

    def modifier(self, name: str, why: str = "", times: int = 1) -> Modifier:
        """That number, or a multiple of it, as its rule's modifier to the number needed."""
        return Modifier(name.rpartition(".")[0], times * self.number(name), why)

    def house_wording(self, name: str) -> str:
        """The `why` of a modifier whose usual phrase states this number's standard value."""
        return "house" if name in self.numbers else ""

    @cached_property
    def occupants(self) -> Mapping[Cell, Sequence[Figure]]:
        """The figures in each occupied hex, in the scenario's order."""
        index: dict[Cell, list[Figure]] = {}
        for figure in self.everyone():
            if figure.body.shape is None and figure.at not in index:
                index[figure.at] = [figure]
                continue
            for cell in figure.cells:
                index.setdefault(cell, []).append(figure)
        return index

    @cached_property
    def places(self) -> Mapping[Id, int]:
        """Where each figure comes in the scenario's order."""
        return {who: place for place, who in enumerate(self.roster)}

    @cached_property
    def holds_by_holder(self) -> Mapping[Id, Sequence[Hold]]:
        index: dict[Id, list[Hold]] = {}
        for hold in self.holds:
            index.setdefault(hold.by, []).append(hold)
        return index

    @cached_property
    def holds_by_victim(self) -> Mapping[Id, Sequence[Hold]]:
        index: dict[Id, list[Hold]] = {}
        for hold in self.holds:
            index.setdefault(hold.on, []).append(hold)
        return index

    @cached_property
    def aims(self) -> dict[tuple[Cell, Facing, Id], tuple[bool, Cell | None]]:
        """Kept by `ranged`: from a hex and facing, whether a figure is ahead, and where to aim."""
        return {}

    @cached_property
    def hold_modifiers(self) -> dict[tuple[Id, tuple[int, int]], tuple[Modifier, ...]]:
        """Kept by `holds`, for each victim and its size."""
        return {}

    @cached_property
    def parts_held(self) -> Mapping[Id, Counter[Part]]:
        """For each victim, the number of holds on each part."""
        victims = self.holds_by_victim.items()
        return {who: Counter([hold.part for hold in holds]) for who, holds in victims}

    def noting(self, who: Id, /, **changes: object) -> "Board":
        """The board with changes to what a figure has done this turn."""
        figure = self.figures[who]
        return self.but(figures={**self.figures, who: figure.but(turn=figure.turn.but(**changes))})
