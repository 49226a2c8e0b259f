"""The GM's rulings on where figures are, who holds whom, and how the table plays."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any, ClassVar, Literal, Self

from msgspec import Meta

from ....engine import limits
from ....engine.actions import Action
from ....engine.names import fold_name
from ....engine.offers import Blank, Option, yes_or_no
from ....engine.play import Play
from ....engine.refusal import invalid, refuse
from ....engine.rolls import Modifier, Roll, present
from ....engine.secrets import check_can_hide
from ....engine.values import Id
from ....kit import rulings as common
from ....kit.adding import OWN_STATS, AddAnyFigure
from ....kit.hexes import FACINGS, Facing, facing_option
from ....kit.keys import with_keys
from ....kit.rulings import FIGURE, RULING
from ....kit.setup import id_for, unused_name
from ....kit.sight_events import SIGHT_RULINGS
from ..board import PARTS, Board, Figure, Hold, Part
from ..checks import check, dx_check, iq_check
from ..events.grappling import HoldEnded
from ..events.movement import Displaced
from ..events.rulings import CheckCalled, CheckJudged, FigureAdded
from ..grappling.grapple import take_hold
from ..numbers import BOOK
from ..setup import forms, names, presets, scenario
from ..statblocks.reader import read_figures
from .editing import EditFigure
from .map_rulings import MAP_RULINGS
from .tools import TOOLS

_FACING = Blank("facing", "Facing", "facing").among(map(facing_option, FACINGS))
_MOST_DICE, _MOST_MODIFIER = 10, 20


class Place(common.Place[Board]):
    """Without `at`, it only turns the figure."""

    blanks: ClassVar[tuple[Blank, ...]] = (*common.Place.blanks, _FACING)
    figure_fault = staticmethod(scenario.figure_fault)

    facing: Facing | None = None

    def placed(self, board: Board) -> Figure:
        figure = board.figures[self.figure]
        return figure.but(at=self.at or figure.at, facing=self.facing or figure.facing)

    @classmethod
    def fill(cls, state: Board, who: Id, blank: Blank, args: Mapping[str, Any]) -> Blank | None:
        if blank.name != "facing" or "figure" not in args:
            return blank
        legal = [each for each in FACINGS if cls(**args, facing=each).is_legal(state, who)]
        now = state.figures[args["figure"]].facing
        blank = blank.among(map(facing_option, legal)).but(default=now if now in legal else None)
        return blank if legal else None

    def resolve(self, play: Play[Board], who: Id) -> None:
        figure = self.placed(play.board)
        how: Literal["placed", "turned"] = "turned" if self.at is None else "placed"
        play.emit(Displaced(figure.id, RULING, how, figure.at, figure.facing))


class Face(Place):
    kind: ClassVar = "face"
    title: ClassVar = "Turn a figure"
    blanks: ClassVar = (FIGURE, _FACING)


@with_keys(
    scenario.FigureKeys,
    forms.figure_labels() | {"light": "Hexes that its light reaches"},
    usual=("st", "dx", "ready", "armor"),
    but=("kind", "portrait"),
)
class AddFigure(AddAnyFigure[Board]):
    blanks: ClassVar = (*AddAnyFigure.blanks, _FACING)
    names = staticmethod(names.names)
    read_figures: ClassVar = staticmethod(read_figures)
    figure_fault = staticmethod(scenario.figure_fault)
    read_figure = staticmethod(scenario.read_figure)

    facing: Facing = "n"

    @staticmethod
    def presets(board: Board) -> Mapping[str, Mapping[str, object]]:
        return presets.presets(board.catalog)

    def keys(self, board: Board) -> dict[str, object]:
        return {**super().keys(board), "facing": self.facing}

    def check(self, state: Board, who: Id) -> None:
        super().check(state, who)
        figure = self.read_figure(state, self.keys(state), "")
        if figure.hidden:
            check_can_hide(state)
        if figure.portrait not in ("", *[each.portrait for each in state.everyone()]):
            raise invalid("portrait", "a figure that joins can have only one that another has.")

    def resolve(self, play: Play[Board], who: Id) -> None:
        board = play.board
        is_old = (
            play.table_edition < 2
            and fold_name(self.preset) != OWN_STATS
            and not (self.sheet or self.id)
        )
        keys = self.keys(board) | (self._first_naming(board) if is_old else {})
        play.emit(FigureAdded(self.read_figure(board, keys, "")))

    def _first_naming(self, board: Board) -> dict[str, object]:
        """A name that the GM gave was kept as it was, and only the id was numbered."""
        stem_characters = limits.NAME_CHARACTERS - 4
        name = self.name or unused_name(board, self.preset.capitalize(), stem_characters)
        return {"name": name, "id": id_for(unused_name(board, name, stem_characters))}


class RemoveFigure(common.RemoveFigure[Board]):
    def resolve(self, play: Play[Board], who: Id) -> None:
        for hold in play.board.holds:
            if self.figure in (hold.by, hold.on):
                play.emit(HoldEnded(hold, RULING, "lost"))
        super().resolve(play, who)


class SetHold(common.SetHold[Board]):
    rule: ClassVar = "grapple.hold"
    blanks: ClassVar = (
        *common.SetHold.blanks,
        Blank("part", "By the", "choice"),
        yes_or_no("developed", "Is it developed?"),
    )

    part: Part = "body"
    developed: bool = False

    def variants(self) -> Iterable[Self]:
        return [self.but(part=part) for part in PARTS]

    def check(self, state: Board, who: Id) -> None:
        refuse(scenario.hold_fault(state, Hold(self.by, self.on, self.part)))

    def resolve(self, play: Play[Board], who: Id) -> None:
        take_hold(play, Hold(self.by, self.on, self.part, self.developed), RULING)


class EndHold(common.EndHold[Board]):
    rule: ClassVar = "grapple.hold"

    part: Part | None = None

    @staticmethod
    def holds(board: Board) -> Sequence[Hold]:
        return board.holds

    def names_hold(self, hold: Hold) -> bool:
        return super().names_hold(hold) and self.part in (None, hold.part)

    def end(self, play: Play[Board], hold: Hold) -> None:
        play.emit(HoldEnded(hold, RULING, "lost"))


class CallCheck(common.CallCheck[Board]):
    """A roll against adjDX, current ST or IQ."""

    blanks: ClassVar = (
        FIGURE,
        Blank(
            "stat",
            "Against",
            "choice",
            (Option("adjDX", "dx"), Option("Current ST", "st"), Option("IQ", "iq")),
        ),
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

    stat: Literal["dx", "st", "iq"] = "dx"
    dice: Annotated[int, Meta(ge=1, le=_MOST_DICE)] = 3
    modifier: Annotated[int, Meta(ge=-_MOST_MODIFIER, le=_MOST_MODIFIER)] = 0

    def roll(self, board: Board) -> Roll:
        figure, modifier = board.figures[self.figure], Modifier("gm.modifier", self.modifier)
        if self.stat == "dx":
            return dx_check(board, figure, "gm.check", modifier, dice=self.dice)
        if self.stat == "iq":
            return iq_check(board, figure, "gm.check", modifier, dice=self.dice)
        return check(board, figure.id, "gm.check", figure.current_st, present(modifier), self.dice)

    def resolve(self, play: Play[Board], who: Id) -> None:
        play.emit(CheckCalled(self.figure, "gm.check", self.stat, self.dice))
        rolled = play.roll(self.roll(play.board))
        play.emit(CheckJudged(self.figure, "gm.check", bool(rolled.success)))


class SetOption(common.SetOption[Board]):
    book: ClassVar = BOOK


RULINGS: tuple[type[Action[Board]], ...] = (
    Place,
    Face,
    EditFigure,
    AddFigure,
    RemoveFigure,
    SetHold,
    EndHold,
    CallCheck,
    SetOption,
    *TOOLS,
    *SIGHT_RULINGS,
    *MAP_RULINGS,
)
