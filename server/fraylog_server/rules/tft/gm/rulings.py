"""The GM's rulings on where figures are, who holds whom, and how the table plays."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, get_args, get_type_hints

from msgspec import Meta

from ....engine import limits
from ....engine.actions import Action
from ....engine.names import fold_name
from ....engine.odds import Forecast
from ....engine.offers import Blank, Option, yes_or_no
from ....engine.play import Play
from ....engine.reading import FigureId, Name, named, read
from ....engine.refusal import Refusal, invalid, over_limit
from ....engine.rolls import Modifier, present
from ....engine.rulings import sides
from ....engine.table import SPECTATOR
from ....engine.values import GM, Cell, Id
from ....kit.hexes import FACINGS, Facing
from ..actions import refuse
from ..board import PARTS, Board, Figure, Hold, Options, Part
from ..checks import check, dx_check
from ..events.grappling import HoldEnded
from ..events.movement import Displaced
from ..events.rulings import CheckCalled, CheckJudged, FigureAdded, FigureRemoved, OptionSet
from ..grappling.grapple import take_hold
from ..setup.presets import presets
from ..setup.scenario import FigureKeys, catalog_names, figure_fault, hold_fault, new_figure
from ..show.drawing import facing_option

RULING = "gm.ruling"
FIGURE = Blank("figure", "Figure", "figure")
_FACING = Blank("facing", "Facing", "facing").among(map(facing_option, FACINGS))
_MOST_DICE, _MOST_MODIFIER = 10, 20


class Place(Action[Board]):
    kind: ClassVar = "place"
    title: ClassVar = "Move a figure"
    blanks: ClassVar[tuple[Blank, ...]] = (FIGURE, Blank("at", "To", "cell"), _FACING)

    figure: FigureId
    at: Cell | None = None
    facing: Facing | None = None

    def _placed(self, board: Board) -> Figure:
        figure = board.figures[self.figure]
        return figure.but(at=self.at or figure.at, facing=self.facing or figure.facing)

    def check(self, state: Board, who: Id) -> None:
        refuse(figure_fault(state, self._placed(state)))

    @classmethod
    def fill(cls, state: Board, who: Id, blank: Blank, args: Mapping[str, Any]) -> Blank | None:
        if blank.name != "facing" or "figure" not in args:
            return blank
        legal = [each for each in FACINGS if cls(**args, facing=each).is_legal(state, who)]
        now = state.figures[args["figure"]].facing
        blank = blank.among(map(facing_option, legal)).but(default=now if now in legal else None)
        return blank if legal else None

    def resolve(self, play: Play[Board], who: Id) -> None:
        figure = self._placed(play.board)
        how: Literal["placed", "turned"] = "turned" if self.at is None else "placed"
        play.emit(Displaced(figure.id, RULING, how, figure.at, figure.facing))


class Face(Place):
    kind: ClassVar = "face"
    title: ClassVar = "Turn a figure"
    blanks: ClassVar = (FIGURE, _FACING)


class AddFigure(Action[Board]):
    kind: ClassVar = "add-figure"
    title: ClassVar = "Add a figure"
    blanks: ClassVar = (
        Blank("preset", "Kind", "choice"),
        Blank("name", "Name", "text"),
        Blank("side", "Side", "text"),
        Blank("at", "Where", "cell"),
        _FACING,
    )

    preset: Annotated[str, named("preset")]
    side: Name
    at: Cell
    name: Name | None = None
    facing: Facing = "n"

    def _figure(self, board: Board) -> Figure:
        name = self.name or _unused(board, self.preset.capitalize())
        figure_id = fold_name(_unused(board, name)).replace(" ", "-")
        given = {"id": figure_id, "side": self.side, "at": self.at, "facing": self.facing}
        given |= presets(board.catalog)[self.preset]
        keys = read(FigureKeys, given, lambda kind: catalog_names(board.catalog, kind))
        return new_figure(board, keys.but(name=name), "")

    def check(self, state: Board, who: Id) -> None:
        if len(state.roster) >= limits.FIGURES:
            raise over_limit("figures", limits.FIGURES)
        if fold_name(self.side) == SPECTATOR:
            raise invalid("side", f'"{self.side}" is the name of the seat that only watches.')
        refuse(figure_fault(state, self._figure(state)))

    @classmethod
    def fill(cls, state: Board, who: Id, blank: Blank, args: Mapping[str, Any]) -> Blank:
        if blank.name == "name" and "preset" in args:
            return blank.among_names([_unused(state, args["preset"].capitalize())])
        names = {"preset": list(presets(state.catalog)), "side": sides(state)}.get(blank.name)
        return blank.among_names(names) if names else blank

    def resolve(self, play: Play[Board], who: Id) -> None:
        play.emit(FigureAdded(self._figure(play.board)))


def _unused(board: Board, name: str) -> str:
    """The name, with a number after it if it would otherwise make an id that is taken."""
    taken = set(map(fold_name, (GM, *board.roster)))
    stem = name[: limits.NAME_CHARACTERS - 4]
    tries = (name, *[f"{stem} {number}" for number in range(2, len(taken) + 2)])
    return next(each for each in tries if fold_name(each) not in taken)


class RemoveFigure(Action[Board]):
    kind: ClassVar = "remove-figure"
    title: ClassVar = "Remove a figure"
    blanks: ClassVar = (FIGURE,)

    figure: FigureId

    def resolve(self, play: Play[Board], who: Id) -> None:
        for hold in play.board.holds:
            if self.figure in (hold.by, hold.on):
                play.emit(HoldEnded(hold, RULING, "lost"))
        play.emit(FigureRemoved(self.figure))


class SetHold(Action[Board]):
    kind: ClassVar = "set-hold"
    title: ClassVar = "Set a hold"
    blanks: ClassVar = (
        Blank("by", "Holder", "figure"),
        Blank("on", "Held", "figure"),
        Blank("part", "By the", "choice"),
        yes_or_no("developed", "Is it developed?"),
    )

    by: FigureId
    on: FigureId
    part: Part = "body"
    developed: bool = False

    def check(self, state: Board, who: Id) -> None:
        refuse(hold_fault(state, Hold(self.by, self.on, self.part)))

    @classmethod
    def fill(cls, state: Board, who: Id, blank: Blank, args: Mapping[str, Any]) -> Blank | None:
        if blank.name == "developed":
            return blank
        by, on = ([args[key]] if key in args else state.roster for key in ("by", "on"))
        pairs = [Hold(a, b) for a in by for b in on if not hold_fault(state, Hold(a, b))]
        holds = [pair.but(part=part) for pair in pairs for part in PARTS]
        return _among_holds(state, blank, [each for each in holds if not hold_fault(state, each)])

    def resolve(self, play: Play[Board], who: Id) -> None:
        take_hold(play, Hold(self.by, self.on, self.part, self.developed), RULING)


class EndHold(Action[Board]):
    kind: ClassVar = "end-hold"
    title: ClassVar = "End a hold"
    blanks: ClassVar = (Blank("by", "Holder", "figure"), Blank("on", "Held", "figure"))

    by: FigureId
    on: FigureId | None = None
    part: Part | None = None

    def _holds(self, board: Board) -> list[Hold]:
        return [
            hold
            for hold in board.holds
            if hold.by == self.by and self.on in (None, hold.on) and self.part in (None, hold.part)
        ]

    def check(self, state: Board, who: Id) -> None:
        if not self._holds(state):
            raise Refusal("grapple.hold", f"{state.figures[self.by].name} has no such hold.")

    @classmethod
    def fill(cls, state: Board, who: Id, blank: Blank, args: Mapping[str, Any]) -> Blank:
        return _among_holds(state, blank, [h for h in state.holds if h.by == args.get("by", h.by)])

    def resolve(self, play: Play[Board], who: Id) -> None:
        for hold in self._holds(play.board):
            play.emit(HoldEnded(hold, RULING, "lost"))


def _among_holds(board: Board, blank: Blank, holds: list[Hold]) -> Blank:
    if not holds:
        raise Refusal("grapple.hold", "No such hold is possible as the figures stand.")
    values = dict.fromkeys(getattr(hold, blank.name) for hold in holds)
    if blank.type == "figure":
        return blank.among(Option(board.figures[each].name, each) for each in values)
    return blank.among_names(values)


class CallCheck(Action[Board]):
    """A roll against adjDX or current ST. What follows from it is the GM's to rule."""

    kind: ClassVar = "check"
    title: ClassVar = "Call for a check"
    blanks: ClassVar = (
        FIGURE,
        Blank("stat", "Against", "choice", (Option("adjDX", "dx"), Option("Current ST", "st"))),
        Blank("dice", "Dice", "number", minimum=1, maximum=_MOST_DICE, default=3),
        Blank(
            "modifier",
            "Bonus or penalty",
            "number",
            minimum=-_MOST_MODIFIER,
            maximum=_MOST_MODIFIER,
            default=0,
        ),
    )

    figure: FigureId
    stat: Literal["dx", "st"] = "dx"
    dice: Annotated[int, Meta(ge=1, le=_MOST_DICE)] = 3
    modifier: Annotated[int, Meta(ge=-_MOST_MODIFIER, le=_MOST_MODIFIER)] = 0

    def forecast(self, board: Board, who: Id) -> Forecast:
        figure, modifier = board.figures[self.figure], Modifier("gm.modifier", self.modifier)
        if self.stat == "dx":
            return Forecast((dx_check(board, figure, "gm.check", modifier, dice=self.dice),))
        roll = check(figure.id, "gm.check", figure.current_st, present(modifier), self.dice)
        return Forecast((roll,))

    def resolve(self, play: Play[Board], who: Id) -> None:
        play.emit(CheckCalled(self.figure, "gm.check", self.stat, self.dice))
        rolled = play.roll(self.forecast(play.board, who).rolls[0])
        play.emit(CheckJudged(self.figure, "gm.check", bool(rolled.success)))


class SetOption(Action[Board]):
    kind: ClassVar = "option"
    title: ClassVar = "Change a table option"
    blanks: ClassVar = (
        Blank("name", "Option", "choice").among_names(Options.__struct_fields__),
        Blank("value", "From now on", "choice"),
    )

    name: Annotated[str, named("option")]
    value: str

    def _value(self) -> str:
        return str(getattr(read(Options, {self.name: self.value}), self.name))

    def check(self, state: Board, who: Id) -> None:
        self._value()

    @classmethod
    def fill(cls, state: Board, who: Id, blank: Blank, args: Mapping[str, Any]) -> Blank:
        if blank.name == "name":
            return blank
        choices = get_args(get_type_hints(Options)[args["name"]])
        return blank.among_names(choices).but(default=getattr(state.options, args["name"]))

    def resolve(self, play: Play[Board], who: Id) -> None:
        play.emit(OptionSet(self.name, self._value()))
