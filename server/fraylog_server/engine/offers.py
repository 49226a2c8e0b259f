"""What a client may do, described so that it needs no rules."""

from collections.abc import Iterable
from typing import Any, Literal, TypeAlias

from .odds import Caution
from .values import Cell, Command, Frozen, Id, Value

BlankType: TypeAlias = Literal[
    "choice", "number", "text", "figure", "cell", "path", "facing", "faces"
]


class Option(Frozen):
    """One legal value for a blank. `cell` is where on the map to tap for it.

    In a long list it stands under the heading `group`, with `detail` beside its label.
    """

    label: str
    value: Value
    cell: Cell | None = None
    heading: int | None = None
    cautions: tuple[Caution, ...] = ()
    group: str = ""
    detail: str = ""


class Blank(Frozen):
    """A value that an offer still needs.

    Its `options` are the legal values, except that for a text they are only suggestions, and a cell
    with none may be any cell. A number lies from `minimum` to `maximum`, as do `count` faces.
    It is `partial` if there are too many legal values to list, and `options` holds only some.

    An `optional` one has a `default` that most people leave alone, which for a text may be empty.
    A text may be `multiline`, or hold `several` names with commas between them.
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
    optional: bool = False
    multiline: bool = False
    several: bool = False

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


class Approach(Frozen):
    """A complete move that may help against some target.

    With a `board`, it is worth whatever a prompt of the kind `then` would offer on that board,
    which is how the move would leave things. With none, it is on offer for its own sake,
    perhaps as the move that gets `nearer` than any other.
    """

    offer: Offer
    board: Any = None
    then: str = ""
    nearer: bool = False


class Planning(Frozen):
    """The kinds of action that ready-made plans use.

    `attack` takes a `target`, as `others` may. Failing that, a figure takes one of the `guards`, or
    else must `wait`.
    """

    move: str = "move"
    attack: str = "attack"
    wait: str = "pass"
    guards: tuple[str, ...] = ()
    others: tuple[str, ...] = ()

    def further_actions(self, board: Any, who: Id, target: Id) -> Iterable[Command]:
        """Complete commands that only some figures might plan: at that enemy, or with "" at none.

        They need not be legal now. `board` is as the figure's side knows it.
        """
        return ()

    def label(self, command: Command, target_name: str) -> str | None:
        """A planned command in words, where its title and its arguments would read badly."""
        return None
