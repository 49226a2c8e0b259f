"""Standing up, kneeling and lying down."""

from typing import ClassVar

from ....engine.odds import Forecast
from ....engine.play import Play
from ....engine.refusal import Refusal, refuse
from ....engine.values import Id, RuleId
from ..actions import Plain, TurnAction
from ..board import Board, Figure, Posture
from ..checks import dx_check
from ..events.movement import BeganRising, Fell, FellShort, PostureTaken
from ..magic.hazards import slips
from ..magic.in_force import SLIPPERY, in_state, underfoot
from ..this_turn import Rise
from .placing import overcrowding


def check_posture(board: Board, me: Figure, posture: Posture) -> None:
    if me.posture == posture:
        raise Refusal("turn.options", f"{me.name} is already {posture}.")
    if me.flying:
        raise Refusal("figure.flight", f"{me.name} must land first.")
    if not me.upright:
        rising = [each for each in board.everyone() if each.turn.rising]
        refuse(overcrowding(board, *[each.but(posture=posture) for each in (me, *rising)]))


class _ChangePosture(Plain, TurnAction):
    posture: ClassVar[Posture]

    def check_own_rule(self, board: Board, me: Figure) -> None:
        check_posture(board, me, self.posture)

    def perform(self, play: Play[Board], who: Id) -> None:
        play.emit(PostureTaken(who, "turn.options", self.posture))


class Stand(_ChangePosture):
    kind: ClassVar = "stand"
    title: ClassVar = "Stand up"
    posture: ClassVar = "standing"

    def perform(self, play: Play[Board], who: Id) -> None:
        start_rising(play, who, "move.stand", "after-actions")

    def forecast(self, board: Board, who: Id) -> Forecast:
        me = board.figures[who]
        is_slippery = underfoot(board, me, "slippery")
        return Forecast((dx_check(board, me, SLIPPERY),) if is_slippery else (), goal="to get up")


class Kneel(_ChangePosture):
    kind: ClassVar = "kneel"
    title: ClassVar = "Kneel"
    posture: ClassVar = "kneeling"


class LieDown(_ChangePosture):
    kind: ClassVar = "lie-down"
    title: ClassVar = "Lie down"
    posture: ClassVar = "prone"


def start_rising(play: Play[Board], who: Id, rule: RuleId, when: Rise) -> None:
    figure = play.board.figures[who]
    if figure.active and slips(play, figure.but(posture="standing")):
        play.emit(FellShort(who, SLIPPERY))
    elif figure.active:
        play.emit(BeganRising(who, rule, when))


def rise(play: Play[Board], when: Rise) -> None:
    """Those who were getting up are now standing, unless their hex has filled meanwhile."""
    for figure in play.board.everyone():
        if figure.turn.rising != when or in_state(play.board, figure, "frozen"):
            continue
        if overcrowding(play.board, figure.but(posture="standing")):
            play.emit(FellShort(figure.id, "hth.state"))
            play.emit(Fell(figure.id, "hth.state", telling=False))
        else:
            play.emit(PostureTaken(figure.id, "move.stand", "standing"))
