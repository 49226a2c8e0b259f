"""The GM's rulings on figures, holds and options, and the improvised check."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, ClassVar

from msgspec import Meta

from ....engine.offers import Blank, Option, yes_or_no
from ....engine.play import Play
from ....engine.reading import FigureId
from ....engine.refusal import Refusal, refuse
from ....engine.rolls import Roll
from ....engine.secrets import check_can_hide
from ....engine.values import Id
from ....kit import rulings as common
from ....kit.adding import AddAnyFigure
from ....kit.events import CheckJudged
from ....kit.keys import with_keys
from ....kit.rulings import FIGURE, RULING
from ..board import Board
from ..checks import Threshold, check, standard_threshold
from ..combat.maneuvers import maneuver_roll
from ..events.combat import HoldSet, ManeuverJudged
from ..events.turn import TurnEnded
from ..grappling.holds import end_hold, end_hold_if_broken
from ..luck import make_check
from ..numbers import BOOK
from ..setup import scenario
from ..setup.forms import FIGURE_FIELDS
from ..setup.scenario import Aptitudes

_HIGHEST_THRESHOLD = 20
_KEY_LABELS = {each.key: each.label for each in FIGURE_FIELDS} | {"light": "Light, in squares"}


class Place(common.Place[Board]):
    figure_fault = staticmethod(scenario.figure_fault)

    def resolve(self, play: Play[Board], who: Id) -> None:
        super().resolve(play, who)
        end_hold_if_broken(play, self.figure)


@with_keys(
    scenario.FigureKeys, _KEY_LABELS, usual=("ready", "armor", "aptitudes"), but=("portrait", "out")
)
class AddFigure(AddAnyFigure[Board]):
    names = staticmethod(scenario.names)
    figure_fault = staticmethod(scenario.figure_fault)
    read_figure = staticmethod(scenario.read_figure)

    def check(self, state: Board, who: Id) -> None:
        super().check(state, who)
        figure = self.read_figure(state, self.keys(state), "")
        if figure.portrait:
            raise Refusal(RULING, "Only a scenario can give a figure a portrait.")
        if figure.hidden:
            check_can_hide(state)

    @classmethod
    def fill(cls, state: Board, who: Id, blank: Blank, args: Mapping[str, Any]) -> Any:
        if blank.name == "hidden":
            return blank if state.secrets else None
        return super().fill(state, who, blank, args)

    @staticmethod
    def presets(board: Board) -> Mapping[str, Mapping[str, object]]:
        return {name: each["keys"] for name, each in scenario.PRESETS.items()}


class RemoveFigure(common.RemoveFigure[Board]):
    def resolve(self, play: Play[Board], who: Id) -> None:
        end_hold(play, self.figure, "ruled", RULING)
        if play.board.actor == self.figure:
            play.emit(TurnEnded(self.figure))
        super().resolve(play, who)


class SetHold(common.SetHold[Board]):
    title: ClassVar = "Set a grapple"
    blanks: ClassVar = (Blank("by", "Dominant", "figure"), Blank("on", "Subordinate", "figure"))

    def check(self, state: Board, who: Id) -> None:
        refuse(scenario.hold_fault(state, self.by, self.on))

    def resolve(self, play: Play[Board], who: Id) -> None:
        play.emit(HoldSet(self.by, self.on, RULING))


class EndHold(common.EndHold[Board]):
    title: ClassVar = "End a grapple"
    blanks: ClassVar = SetHold.blanks[:1]

    @staticmethod
    def holds(board: Board) -> Sequence[HoldSet]:
        return [HoldSet(each.id, each.holding, RULING) for each in board.everyone() if each.holding]

    def end(self, play: Play[Board], hold: HoldSet) -> None:
        end_hold(play, hold.by, "ruled", RULING)


class CallCheck(common.CallCheck[Board]):
    """With a `target` it is the maneuver check. `maneuver` only tells a form to ask for one."""

    blanks: ClassVar = (
        FIGURE,
        yes_or_no("maneuver", "Is it a maneuver against someone?"),
        Blank("target", "Against", "figure"),
        Blank("aptitudes", "Counting", "choice"),
        Blank("threshold", "Threshold", "number", (), 1, _HIGHEST_THRESHOLD),
    )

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
        rolled = make_check(play, self.roll(play.board), against=self.target)
        if self.target and play.board.secrets:
            play.emit(ManeuverJudged(self.figure, self.target, rolled.margin))
        else:
            play.emit(CheckJudged(self.figure, rolled.margin))

    @classmethod
    def fill(cls, state: Board, who: Id, blank: Blank, args: Mapping[str, Any]) -> Blank | None:
        if blank.name == "target" and args.get("maneuver"):
            others = [each for each in state.everyone() if each.id != args["figure"]]
            if not others:
                raise Refusal(RULING, "There is nobody else.")
            return blank.among(Option(each.name, each.id, each.at) for each in others)
        settled = "target" in args and blank.name != "figure"
        if settled or blank.name == "target":
            return None
        if blank.name == "aptitudes":
            each_alone = [Option(each, (each,)) for each in scenario.names(state, "aptitude")]
            return blank.among([Option("No aptitude", ()), *each_alone])
        is_threshold = blank.name == "threshold"
        return blank.but(default=standard_threshold(state).base) if is_threshold else blank

    def roll(self, board: Board) -> Roll:
        figure = board.figures[self.figure]
        if self.target:
            return maneuver_roll(board, figure, board.figures[self.target]).but(rule="gm.check")
        threshold = Threshold(self.threshold) if self.threshold else standard_threshold(board)
        return check(board, figure, "gm.check", dict.fromkeys(self.aptitudes or ()), threshold)


class SetOption(common.SetOption[Board]):
    book: ClassVar = BOOK

    def resolve(self, play: Play[Board], who: Id) -> None:
        super().resolve(play, who)
        if not play.board.options.grappling:
            for figure in play.board.roster:
                end_hold(play, figure, "ruled", RULING)
