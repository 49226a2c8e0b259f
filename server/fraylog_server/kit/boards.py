"""A figure and a board with just what the kit's helpers need. A rule set adds its own fields."""

from collections.abc import Hashable
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, ClassVar, Generic, Self, TypeVar, cast

from msgspec import NODEFAULT, structs

from ..engine.names import fold_name
from ..engine.numbers import with_number
from ..engine.secrets import Secrets
from ..engine.values import Cell, Frozen, Id
from .maps import GridMap


class _SeenFigure(Frozen, kw_only=True):
    """`light` is the reach in cells of a light that it carries, and `portrait` names an image."""

    hidden: bool = False
    light: int = 0
    portrait: str = ""


class BaseFigure(_SeenFigure):
    """`turn_fields` name what only lasts for some turns, and has its default between fights."""

    turn_fields: ClassVar[tuple[str, ...]] = ()

    id: Id
    name: str
    side: str
    at: Cell

    def rested(self) -> Self:
        rested = self.but(**_turn_defaults(type(self)))
        return self if rested == self else rested


@cache
def _turn_defaults(kind: Any) -> dict[str, Any]:
    return {
        each.name: each.default_factory() if each.default is NODEFAULT else each.default
        for each in structs.fields(kind)
        if each.name in kind.turn_fields
    }


F = TypeVar("F", bound=BaseFigure)


class _SeenBoard(Frozen, gc=True, dict=True, kw_only=True):
    """`map_changed` says that the map is no longer as the scenario had it."""

    secrets: Secrets | None = None
    map_changed: bool = False

    @property
    def features(self) -> tuple[str, ...]:
        """The protocol's features that a client must understand to draw this board."""
        if self.secrets:
            return "maps", "hidden"
        grid = getattr(self, "map", None)
        is_new = self.map_changed or (isinstance(grid, GridMap) and grid.needs_maps_feature)
        return ("maps",) if is_new else ()

    @property
    def map_varies(self) -> bool:
        """Whether it may be drawn otherwise than in record 0. Lights move what is dark."""
        return self.map_changed or bool(getattr(getattr(self, "map", None), "dark", ()))

    @cached_property
    def sightings(self) -> dict[Hashable, Any]:
        """Kept by `kit.sight`."""
        return {}


class BaseBoard(_SeenBoard, Generic[F]):
    """`roster` is the figures in the scenario's order.

    A subclass may index itself with `functools.cached_property`. A changed copy starts afresh.
    Its `turn_fields` are as a figure's.
    """

    turn_fields: ClassVar[tuple[str, ...]] = ("turn", "actor", "last_harm_turn")

    figures: dict[Id, F]
    roster: tuple[Id, ...]

    if TYPE_CHECKING:

        @property
        def turn(self) -> int:
            """Every board has a field of this name, with its own default."""

    def everyone(self) -> list[F]:
        return list(map(self.figures.__getitem__, self.roster))

    def with_figure(self, figure: F) -> Self:
        """The board with a new version of one of its figures."""
        return self.but(figures={**self.figures, figure.id: figure})

    def changing(self, who: Id, /, **changes: Any) -> Self:
        return self.with_figure(self.figures[who].but(**changes))

    def side_named(self, typed: str) -> str:
        """A side keeps the spelling that it first had."""
        sides = (figure.side for figure in self.everyone())
        return next((each for each in sides if fold_name(each) == fold_name(typed)), typed)

    def changing_side(self, who: Id, side: str) -> Self:
        """A board that keeps a list of sides extends this, as it does `adding`."""
        return self.changing(who, side=side)

    def with_number(self, name: str, value: int, standard: int) -> Self:
        """For a board with the field `numbers`, which holds only those that are not standard."""
        board: Any = self
        return cast(Self, board.but(numbers=with_number(board.numbers, name, value, standard)))

    def afresh(self, *, exploring: bool) -> Self:
        """The board to be explored, or else just before initiative. Events use it, as they do
        `rested`, so what it does to a stored board never changes."""
        return cast(Self, cast(Any, self.rested()).but(exploring=exploring))

    def rested(self) -> Self:
        figures = {who: each.rested() for who, each in self.figures.items()}
        return self.but(figures=figures, **_turn_defaults(type(self)))

    def adding(self, figure: F) -> Self:
        return self.with_figure(figure).but(roster=(*self.roster, figure.id))

    def removing(self, who: Id) -> Self:
        roster = tuple([each for each in self.roster if each != who])
        return self.but(figures={each: self.figures[each] for each in roster}, roster=roster)


AnyBoard = TypeVar("AnyBoard", bound=BaseBoard[Any])
