"""What a client may do, described so that it needs no rules."""

from collections.abc import Iterable
from typing import Literal, TypeAlias

from .odds import Caution
from .values import Cell, Command, Frozen, Id, Value

BlankType: TypeAlias = Literal[
    "choice", "number", "text", "figure", "cell", "path", "facing", "faces"
]


class Option(Frozen):
    """One legal value for a blank. `cell` is where on the map to tap for it."""

    label: str
    value: Value
    cell: Cell | None = None
    heading: int | None = None
    cautions: tuple[Caution, ...] = ()


class Blank(Frozen):
    """A value that an offer still needs.

    Its `options` are the legal values, except that for a text they are only suggestions, and a cell
    with none may be any cell. A number lies from `minimum` to `maximum`, as do `count` faces.
    It is `partial` if there are too many legal values to list, and `options` holds only some.
    """

    name: str
    label: str
    type: BlankType
    options: tuple[Option, ...] = ()
    minimum: int | None = None
    maximum: int | None = None
    count: int = 0
    default: Value | None = None
    partial: bool = False

    def among(self, options: Iterable[Option]) -> "Blank":
        return self.but(options=tuple(options))

    def among_names(self, names: Iterable[str]) -> "Blank":
        return self.among(Option(name, name) for name in names)


def yes_or_no(name: str, label: str) -> Blank:
    return Blank(name, label, "choice", (Option("No", False), Option("Yes", True)), default=False)


class Offer(Frozen):
    """A labelled command, complete or with blanks. Offers of one `group` belong in one menu."""

    label: str
    command: Command
    blanks: tuple[Blank, ...] = ()
    group: str = ""


class Prompt(Frozen):
    """A top-level decision, as a rule set states it. `default` is always legal."""

    owner: Id
    kind: str
    default: Command
