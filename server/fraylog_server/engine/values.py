"""The small types that everything else is made of."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Protocol, Self, TypeAlias, TypeVar, dataclass_transform

import msgspec

Id: TypeAlias = str
RuleId: TypeAlias = str
Cell: TypeAlias = tuple[int, int]
Scalar: TypeAlias = bool | int | str
Value: TypeAlias = Scalar | tuple[Scalar | tuple[Scalar, ...], ...]
"""A command's argument. A figure is its id, a cell is a pair, a path is a tuple of pairs."""

GM = "gm"
"""The game master's seat, and the owner of the game master's decisions."""


@dataclass_transform(frozen_default=True)
class Frozen(msgspec.Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True, gc=False):
    """The base of all state and events. A dict inside one is never changed in place."""

    if TYPE_CHECKING:

        def but(self, **changes: Any) -> Self:
            """A copy with some fields changed."""

    else:
        but = msgspec.Struct.__replace__


class Command(Frozen):
    """A kind of action with its named values."""

    kind: str
    args: dict[str, Value] = {}


class Figure(Protocol):
    """What the engine needs to know of a rule set's figure."""

    @property
    def name(self) -> str: ...
    @property
    def side(self) -> str: ...


class Board(Protocol):
    """What the engine needs to know of a rule set's state, which is a `Frozen`."""

    @property
    def turn(self) -> int: ...
    @property
    def figures(self) -> Mapping[Id, Figure]: ...


B = TypeVar("B", bound=Board)


class Event(Frozen, tag_field="event"):
    """A fact in the log. Subclasses name themselves: `class Fell(Event, tag="fell")`.

    Kinds and fields are only ever added, new fields have defaults, and what `apply` does with an
    existing event never changes. Events hold no wording, times or floats.
    """

    def apply(self, board: Any) -> Any:
        """Copy this fact into a rule set's board. It never rolls and never judges."""
        return board
