"""The GM's rulings on figures, holds and options, and the improvised check."""

from collections.abc import Mapping
from itertools import count
from typing import Annotated, Any, ClassVar

from msgspec import Meta

from ....engine import limits
from ....engine.actions import Action
from ....engine.names import fold_name
from ....engine.odds import Forecast
from ....engine.offers import Blank, Option, yes_or_no
from ....engine.play import Play
from ....engine.reading import FigureId, Name, named, read_fields
from ....engine.refusal import Refusal, over_limit
from ....engine.rolls import Roll
from ....engine.table import SPECTATOR
from ....engine.values import Cell, Id
from ..board import APTITUDES, Board, Figure, Options
from ..checks import STANDARD_THRESHOLD, Threshold, check
from ..combat.maneuvers import maneuver_roll
from ..events.combat import HoldSet
from ..events.rulings import CheckJudged, FigureAdded, FigureRemoved, OptionSet, Placed
from ..events.turn import TurnEnded
from ..grappling.holds import end_hold, end_hold_if_broken
from ..luck import make_check
from ..setup.scenario import PRESETS, Aptitudes, figure_fault, hold_fault, id_fault, read_figure

FIGURE = Blank("figure", "Figure", "figure")
_HIGHEST_THRESHOLD = 20
_OPTION_CHOICES = {"initiative": ("rolled", "fixed"), "maneuver_resist": ("speed", "might")}


def refuse(fault: str | None) -> None:
    if fault:
        raise Refusal("gm.ruling", fault)


def _among(blank: Blank, figures: list[Figure], none_fits: str) -> Blank:
    refuse(None if figures else none_fits)
    return blank.among(Option(each.name, each.id, each.at) for each in figures)


class Place(Action[Board]):
    kind: ClassVar = "place"
    title: ClassVar = "Move a figure"
    blanks: ClassVar = (FIGURE, Blank("at", "To", "cell"))

    figure: FigureId
    at: Cell

    def check(self, state: Board, who: Id) -> None:
        refuse(figure_fault(state, state.figures[self.figure].but(at=self.at)))

    def resolve(self, play: Play[Board], who: Id) -> None:
        play.emit(Placed(self.figure, self.at))
        end_hold_if_broken(play, self.figure)


class AddFigure(Action[Board]):
    """Its id is its name in small letters. Both are numbered if that id is taken."""

    kind: ClassVar = "add-figure"
    title: ClassVar = "Add a figure"
    blanks: ClassVar = (
        Blank("preset", "Kind", "choice").among_names(PRESETS),
        Blank("name", "Name", "text"),
        Blank("side", "Side", "text"),
        Blank("at", "Square", "cell"),
    )

    preset: Annotated[str, named("preset")]
    side: Name
    at: Cell
    name: Name | None = None

    def check(self, state: Board, who: Id) -> None:
        if len(state.figures) >= limits.FIGURES:
            raise over_limit("figures", limits.FIGURES)
        if fold_name(self.side) == SPECTATOR:
            refuse(f'"{self.side}" is the name of the seat that only watches.')
        refuse(figure_fault(state, self._figure(state)))

    def resolve(self, play: Play[Board], who: Id) -> None:
        play.emit(FigureAdded(self._figure(play.board)))

    @classmethod
    def fill(cls, state: Board, who: Id, blank: Blank, args: Mapping[str, Any]) -> Blank:
        if blank.name == "name":
            return blank.among_names([args["preset"].capitalize()])
        return blank.among_names(state.sides) if blank.name == "side" else blank

    def _figure(self, board: Board) -> Figure:
        name = self.name or self.preset.capitalize()
        stem = name[: limits.NAME_CHARACTERS // 2]
        numbered = (name if number == 1 else f"{stem} {number}" for number in count(1))
        name = next(each for each in numbered if not id_fault(board, each))
        figure_id = fold_name(name).replace(" ", "-")
        keys = {"id": figure_id, "name": name, "side": self.side, "at": self.at}
        return read_figure(board, PRESETS[self.preset]["keys"] | keys)


class RemoveFigure(Action[Board]):
    kind: ClassVar = "remove-figure"
    title: ClassVar = "Remove a figure"
    blanks: ClassVar = (FIGURE,)

    figure: FigureId

    def resolve(self, play: Play[Board], who: Id) -> None:
        end_hold(play, self.figure, "ruled", "gm.ruling")
        if play.board.acting == self.figure:
            play.emit(TurnEnded(self.figure))
        play.emit(FigureRemoved(self.figure))


class SetHold(Action[Board]):
    kind: ClassVar = "set-hold"
    title: ClassVar = "Set a grapple"
    blanks: ClassVar = (Blank("by", "Dominant", "figure"), Blank("on", "Subordinate", "figure"))

    by: FigureId
    on: FigureId

    def check(self, state: Board, who: Id) -> None:
        refuse(hold_fault(state, self.by, self.on))

    def resolve(self, play: Play[Board], who: Id) -> None:
        play.emit(HoldSet(self.by, self.on, "gm.ruling"))

    @classmethod
    def fill(cls, state: Board, who: Id, blank: Blank, args: Mapping[str, Any]) -> Blank:
        def holdable(by: Id) -> list[Figure]:
            return [each for each in state.everyone() if not hold_fault(state, by, each.id)]

        if blank.name == "on":
            return _among(blank, holdable(args["by"]), "Nobody is within reach and free to hold.")
        able = [each for each in state.everyone() if holdable(each.id)]
        return _among(blank, able, "No two figures are within reach and free to grapple.")


class EndHold(Action[Board]):
    kind: ClassVar = "end-hold"
    title: ClassVar = "End a grapple"
    blanks: ClassVar = (Blank("by", "Dominant", "figure"),)

    by: FigureId
    on: FigureId | None = None

    def check(self, state: Board, who: Id) -> None:
        figure = state.figures[self.by]
        if not figure.holding or self.on not in (None, figure.holding):
            refuse(f"{figure.name} has no such hold.")

    def resolve(self, play: Play[Board], who: Id) -> None:
        end_hold(play, self.by, "ruled", "gm.ruling")

    @classmethod
    def fill(cls, state: Board, who: Id, blank: Blank, args: Mapping[str, Any]) -> Blank:
        dominant = [each for each in state.everyone() if each.holding]
        return _among(blank, dominant, "Nobody is in a grapple.")


class CallCheck(Action[Board]):
    """With a `target` it is the maneuver check. `maneuver` only tells a form to ask for one."""

    kind: ClassVar = "check"
    title: ClassVar = "Call for a check"
    blanks: ClassVar = (
        FIGURE,
        yes_or_no("maneuver", "Is it a maneuver against someone?"),
        Blank("target", "Against", "figure"),
        Blank("aptitudes", "Counting", "choice").among(
            [Option("No aptitude", ()), *[Option(each, (each,)) for each in APTITUDES]]
        ),
        Blank("threshold", "Threshold", "number", (), 1, _HIGHEST_THRESHOLD, 0, STANDARD_THRESHOLD),
    )

    figure: FigureId
    maneuver: bool | None = None
    target: FigureId | None = None
    aptitudes: Aptitudes | None = None
    threshold: Annotated[int, Meta(ge=1, le=_HIGHEST_THRESHOLD)] | None = None

    def check(self, state: Board, who: Id) -> None:
        if self.target == self.figure or (self.maneuver and not self.target):
            raise Refusal("gm.check", "A maneuver needs another figure as its target.")
        if self.target and (self.aptitudes or self.threshold):
            raise Refusal("gm.check", "A maneuver check has its own aptitudes and threshold.")

    def resolve(self, play: Play[Board], who: Id) -> None:
        rolled = make_check(play, self._roll(play.board), against=self.target)
        play.emit(CheckJudged(self.figure, rolled.margin))

    def forecast(self, board: Board, who: Id) -> Forecast:
        return Forecast((self._roll(board),))

    @classmethod
    def fill(cls, state: Board, who: Id, blank: Blank, args: Mapping[str, Any]) -> Blank | None:
        if blank.name == "target" and args.get("maneuver"):
            others = [each for each in state.everyone() if each.id != args["figure"]]
            return _among(blank, others, "There is nobody else.")
        settled = "target" in args and blank.name != "figure"
        return None if settled or blank.name == "target" else blank

    def _roll(self, board: Board) -> Roll:
        figure = board.figures[self.figure]
        if self.target:
            return maneuver_roll(board, figure, board.figures[self.target]).but(rule="gm.check")
        threshold = Threshold(self.threshold or STANDARD_THRESHOLD)
        return check(board, figure, "gm.check", dict.fromkeys(self.aptitudes or ()), threshold)


class SetOption(Action[Board]):
    kind: ClassVar = "option"
    title: ClassVar = "Change a table option"
    blanks: ClassVar = (
        Blank("name", "Option", "choice").among_names(Options.__struct_fields__),
        Blank("value", "From here on", "choice"),
    )

    name: Annotated[str, named("option")]
    value: bool | str

    def check(self, state: Board, who: Id) -> None:
        self._event()

    def resolve(self, play: Play[Board], who: Id) -> None:
        play.emit(self._event())
        if not play.board.options.grappling:
            for figure in play.board.order:
                end_hold(play, figure, "ruled", "gm.ruling")

    @classmethod
    def fill(cls, state: Board, who: Id, blank: Blank, args: Mapping[str, Any]) -> Blank:
        if blank.name == "name":
            return blank
        blank = blank.but(default=getattr(state.options, args["name"]))
        if choices := _OPTION_CHOICES.get(args["name"]):
            return blank.among_names(choices)
        return blank.among([Option("On", True), Option("Off", False)])

    def _event(self) -> OptionSet:
        spelled = read_fields(Options, {self.name: self.value}, lambda kind: ())
        return OptionSet(self.name, spelled[self.name])
