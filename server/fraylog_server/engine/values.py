"""The small types that everything else is made of."""

from collections.abc import Callable, Mapping
from enum import Enum
from typing import (
    TYPE_CHECKING,
    Annotated,
    Any,
    Generic,
    Protocol,
    Self,
    TypeAlias,
    TypeVar,
    dataclass_transform,
)

import msgspec

Id: TypeAlias = str
RuleId: TypeAlias = str
NameOf: TypeAlias = Callable[[Id], str]
Cell: TypeAlias = Annotated[tuple[int, int], msgspec.Meta(extra={"cell": True})]
"""A place on the map. Only a field of this type goes to clients as one."""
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


def as_value(field: Any) -> Value:
    """A form's field as a command holds it: a list as a tuple, and an `Enum` as its value."""
    if type(field) is str:
        return field
    if isinstance(field, list):
        return tuple([as_value(each) for each in field])  # type: ignore[misc]
    if isinstance(field, tuple) and field and isinstance(field[0], Enum | list):
        return as_value(list(field))
    value: Value = field.value if isinstance(field, Enum) else field
    return value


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


if TYPE_CHECKING:
    import typing_extensions

    _Board = typing_extensions.TypeVar("_Board", default=Any)
else:
    _Board = TypeVar("_Board")


class Event(Frozen, Generic[_Board], tag_field="event"):
    """A fact in the log. Subclasses name themselves: `class Fell(Event[Board], tag="fell")`.

    Kinds and fields are only ever added, new fields have defaults, and what `apply` does with an
    existing event never changes. Events hold no wording, times or floats.

    Where something is hidden, one with an `audience` of sides is told only to those.
    """

    def apply(self, board: _Board) -> _Board:
        """Copy this fact into a rule set's board. It never rolls and never judges."""
        return board
