"""The GM's rulings that are the same under every rule set."""

from collections.abc import Collection, Mapping
from functools import cache
from typing import Annotated, Any, ClassVar

import msgspec

from .actions import Action
from .fight import Fight
from .offers import Blank, Option
from .play import Play
from .reading import FigureId, Names, named
from .refusal import Refusal
from .rolls import MAIN_ROLL, Tweak
from .ruleset import AnyRules
from .secrets import secrets_of
from .values import Board, Id

_REASONS = ("GM's call", "A slip at the table", "House rule")
WHY = Blank("why", "Reason, for the record", "text").among_names(_REASONS)
_LARGEST_MODIFIER = 20
_AMOUNT = Blank(
    "value",
    "Bonus or penalty",
    "number",
    minimum=-_LARGEST_MODIFIER,
    maximum=_LARGEST_MODIFIER,
    default=1,
)

RuleName = Annotated[str, named("rule")]
RollName = Annotated[str, named("kind of roll")]


def _roll_meant(play: Play[Board], roll: str | None) -> str:
    return roll or (MAIN_ROLL if play.table_edition >= 2 else "")


class AddModifier(Action[Board]):
    kind: ClassVar = "modifier"
    title: ClassVar = "Modify a coming roll"
    blanks: ClassVar[tuple[Blank, ...]] = (Blank("figure", "Whose next check", "figure"), _AMOUNT)

    figure: FigureId
    value: Annotated[int, msgspec.Meta(ge=-_LARGEST_MODIFIER, le=_LARGEST_MODIFIER)]
    roll: RollName | None = None

    def resolve(self, play: Play[Board], who: Id) -> None:
        play.tweak(Tweak(self.figure, self.value, _roll_meant(play, self.roll)))


class ModifyRoll(AddModifier):
    """The same ruling, with a form that asks which roll."""

    kind: ClassVar = "modify-roll"
    title: ClassVar = "Modify a particular roll"
    blanks: ClassVar = (
        Blank("figure", "Whose", "figure"),
        Blank("roll", "Which roll", "choice"),
        _AMOUNT,
    )


class DropModifier(Action[Board]):
    """All of a rule's modifiers; or with `which`, just one, as `Tweak` describes."""

    kind: ClassVar = "drop-modifier"
    title: ClassVar = "Strike a modifier from a coming roll"
    blanks: ClassVar = (
        Blank("figure", "Whose next check", "figure"),
        Blank("rule", "Every modifier of the rule", "choice"),
    )

    figure: FigureId
    rule: RuleName
    roll: RollName | None = None
    which: str | None = None
    amount: int | None = None
    nth: Annotated[int, msgspec.Meta(ge=1)] = 1

    def resolve(self, play: Play[Board], who: Id) -> None:
        roll = _roll_meant(play, self.roll)
        play.tweak(Tweak(self.figure, 0, roll, self.rule, self.which, self.amount, self.nth))


class Cancel(Action[Board]):
    """Any ruling cancels the waiting action; this one does nothing more."""

    kind: ClassVar = "cancel"
    title: ClassVar = "Cancel the waiting action"

    def check_fight(self, fight: Fight) -> None:
        if not fight.paused:
            raise Refusal("gm.ruling", "No action is waiting on a question.")

    def resolve(self, play: Play[Board], who: Id) -> None:
        pass


class EndFight(Action[Board]):
    kind: ClassVar = "end"
    title: ClassVar = "End the fight"
    blanks: ClassVar = (Blank("winner", "Winner", "choice"),)

    winner: Annotated[str, named("result")] = "nobody"

    @classmethod
    def fill(cls, state: Board, who: Id, blank: Blank, args: Mapping[str, Any]) -> Blank:
        return blank.among([*(Option(s, s) for s in sides(state)), Option("A draw", "nobody")])

    def resolve(self, play: Play[Board], who: Id) -> None:
        play.end(self.winner if self.winner in sides(play.board) else None, "gm.ruling")


ENGINE_RULINGS: tuple[type[Action[Any]], ...] = (
    AddModifier,
    DropModifier,
    Cancel,
    EndFight,
    ModifyRoll,
)


_MENUS = {
    "Harm and healing": (),
    "Dice": ("check", "modifier", "modify-roll", "drop-modifier"),
    "Effects": (),
    "Figures": ("place", "face", "add-figure", "edit-figure", "remove-figure"),
    "Holds": ("set-hold", "end-hold"),
    "House rules": ("option",),
    "Rulings": (),
    "The fight": ("cancel", "end"),
}


def rulings_by_menu(rules: AnyRules) -> dict[str, list[type[Action[Any]]]]:
    """The usual headings in their order, some perhaps empty, and then a rule set's own."""
    usual = {kind: menu for menu, kinds in _MENUS.items() for kind in kinds}
    menus: dict[str, list[type[Action[Any]]]] = {menu: [] for menu in _MENUS}
    for kind, ruling in ruling_index(rules).items():
        menus.setdefault(ruling.menu or usual.get(kind, "Rulings"), []).append(ruling)
    return menus


@cache
def ruling_index(rules: AnyRules) -> Mapping[str, type[Action[Any]]]:
    between_fights = rules.exploring.rulings if rules.exploring else ()
    return {ruling.kind: ruling for ruling in (*rules.rulings, *ENGINE_RULINGS, *between_fights)}


def sides(board: Board) -> list[str]:
    return list(dict.fromkeys(figure.side for figure in board.figures.values()))


def known_names(rules: AnyRules, board: Board) -> Names:
    def names(kind: str) -> Collection[str]:
        match kind:
            case "figure":
                return board.figures
            case "rule":
                return rules.rule_index
            case "kind of roll":
                return [MAIN_ROLL, *rules.rule_index]
            case "number of the rules":
                return rules.book.numbers()
            case "result":
                return [*sides(board), "nobody"]
        return rules.names(board, kind)

    return names


def names_in_view(rules: AnyRules, board: Board) -> Names:
    """For a board as a side knows it. A hint must not name the scenario's unseen gear."""
    names = known_names(rules, board)

    def in_view(kind: str) -> Collection[str]:
        tables = () if kind == "figure" else rules.data_tables(board)
        if not (own := {n for each in tables for n in each.entries if n not in each.standard}):
            return names(kind)
        encode = msgspec.msgpack.encode
        shown = encode((board.figures, rules.draw(board).items))
        return [name for name in names(kind) if name not in own or encode(name) in shown]

    return in_view if secrets_of(board) else names
