"""A kind of command: its arguments, its check, its offers and its procedure, in one class."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any, ClassVar, Generic, Self, TypeVar

import msgspec

from .fight import Fight
from .odds import Forecast
from .offers import Blank, Offer
from .play import Play
from .refusal import Refusal
from .values import B, Command, Frozen, Id, as_value

C = TypeVar("C")


class Form(Frozen, Generic[C]):
    """A command whose fields are its arguments, read by `reading.read`.

    `title` labels it in menus. `blanks` are the arguments that a client is asked for, in order,
    when an offer leaves them open.
    """

    kind: ClassVar[str]
    title: ClassVar[str] = ""
    blanks: ClassVar[tuple[Blank, ...]] = ()

    def check(self, state: C, who: Id) -> None:
        """Raise a `Refusal`, naming its rule, unless `who` may do this now."""

    def is_legal(self, state: C, who: Id) -> bool:
        try:
            self.check(state, who)
        except Refusal:
            return False
        return True

    @classmethod
    def fill(cls, state: C, who: Id, blank: Blank, args: Mapping[str, Any]) -> Blank | None:
        """`blank` with its legal values, given the earlier `args`; None if it does not apply.

        Whichever value is picked, the command can be completed into a legal one. A figure blank
        left without options gets every figure.
        """
        return blank

    @classmethod
    def open_offer(cls, label: str = "", **args: Any) -> Offer:
        """An offer with these arguments given and the remaining blanks open."""
        blanks = tuple([blank for blank in cls.blanks if blank.name not in args])
        return Offer(
            label or cls.title,
            Command(cls.kind, {n: as_value(v) for n, v in args.items()}),
            blanks,
            cls.title,
        )

    def command(self) -> Command:
        """This as a plain command, without the arguments that it can leave unsaid."""
        args = {}
        for name, key, unsaid in _unsaid_values(type(self)):
            if (value := getattr(self, name)) is not None and value != unsaid:
                args[key] = as_value(value)
        return Command(self.kind, args)


@cache
def _unsaid_values(form: Any) -> list[tuple[str, str, object]]:
    """Each field, its key and its default: None if it has none, or is a blank to ask about."""
    asked = [blank.name for blank in form.blanks]
    return [
        (
            field.name,
            field.encode_name,
            None if field.required or field.name in asked else field.default,
        )
        for field in msgspec.structs.fields(form)
    ]


class Action(Form[B]):
    """Something a figure does, or the GM rules. `decisions` are the kinds of prompt it answers.

    `menu` is the heading that a ruling is listed under. With none, its kind picks one.

    Where something is hidden, `check` is given the board as the figure's side knows it, and then
    the true one. An action that `meets_surprises` is spared the second: its `resolve` goes only as
    far as the true board lets it.
    """

    decisions: ClassVar[tuple[str, ...]] = ()
    menu: ClassVar[str] = ""
    meets_surprises: ClassVar[bool] = False

    def check_fight(self, fight: Fight) -> None:
        """For a ruling: as `check`, for what the board does not show."""

    def resolve(self, play: Play[B], who: Id) -> None:
        """The procedure. It runs only after `check` has passed, and never refuses.

        It spends the figure's action before it asks anything, since the GM may cancel the rest.
        """
        raise NotImplementedError

    def forecast(self, board: B, who: Id) -> Forecast:
        """The rolls that `resolve` would make to decide this, built by the same functions."""
        return Forecast()

    def label(self, board: B, who: Id) -> str:
        return self.title

    @classmethod
    def candidates(cls, board: B, who: Id) -> Iterable[Self]:
        """Complete commands worth offering. `check` picks out the legal ones."""
        return ()

    @classmethod
    def offers(cls, board: B, who: Id) -> Iterable[Offer]:
        """Override this to add an `open_offer`. It runs for every update, so it finds no paths."""
        for action in cls.candidates(board, who):
            if action.is_legal(board, who):
                yield Offer(action.label(board, who), action.command(), (), cls.title)
