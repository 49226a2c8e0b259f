"""The struggle over a hold: developing it, breaking it, letting go, and the end of the helpless."""

from typing import ClassVar, Literal, Self, TypeAlias

from ....engine.odds import Caution, Forecast
from ....engine.offers import Blank
from ....engine.play import Play
from ....engine.reading import FigureId
from ....engine.refusal import Refusal, refuse
from ....engine.rolls import Modifier
from ....engine.values import Cell, Id, RuleId
from ....kit.hexes import neighbors
from ..actions import ACTION, MOVEMENT, Enumerated, TurnAction, check_foe
from ..board import Board, Figure, Hold, Part
from ..checks import Contest, contest_check, contest_forecast, wins_contest
from ..combat.hands import held_arms
from ..events.combat import Finished
from ..events.grappling import HoldChanged, HoldEnded, Wrestled
from ..events.movement import FellShort
from ..magic.ending import vanish_images
from ..magic.in_force import will_not_go
from ..movement.engagement import engagers
from ..movement.placing import displace, let_go, step_fault
from ..space import check_unbarred, foes_within, gap
from ..stats import uc_difference
from .hold_effects import (
    FOLLOW,
    KEEP,
    LETHAL,
    Choke,
    Effect,
    Throw,
    Tighten,
    Wrench,
    Wrest,
    part_of,
)
from .holds import hexes_larger, holds_by, holds_on, size_penalty

EffectName: TypeAlias = Literal["tighten", "wrench", "wrest", "choke", "throw"]
EFFECTS: dict[EffectName, type[Effect]] = {
    "tighten": Tighten,
    "wrench": Wrench,
    "wrest": Wrest,
    "choke": Choke,
    "throw": Throw,
}


def hold_contest(board: Board, initiator: Figure, other: Figure, rule: RuleId) -> Contest:
    skill = Modifier("talent.unarmed", uc_difference(board, initiator, other))
    is_larger = hexes_larger(initiator, other) >= board.number(f"{rule}.larger")
    size = size_penalty(board, initiator, other) if is_larger else 0
    return (
        contest_check(board, initiator, rule, skill, Modifier(rule, size)),
        contest_check(board, other, rule),
    )


class Develop(TurnAction):
    kind: ClassVar = "develop"
    title: ClassVar = "Develop a hold"
    needs_holds: ClassVar = True
    blanks: ClassVar = (Blank("effect", "And then", "choice"), KEEP, LETHAL, FOLLOW)

    target: FigureId
    effect: EffectName = "tighten"
    part: Part | None = None
    keep: bool = False
    lethal: bool = False
    follow: bool = False

    def _effect(self) -> Effect:
        kind = EFFECTS[self.effect]
        flags = {blank.name: getattr(self, blank.name) for blank in kind.blanks}
        return kind(self.target, self.part, **flags)

    def _hold(self, board: Board, me: Figure) -> Hold:
        for hold in self._effect().suitable_holds(board, me):
            if not hold.developed:
                return hold
        raise Refusal("grapple.develop", "That hold is already developed: just use it.")

    def check_own_rule(self, board: Board, me: Figure) -> None:
        self._hold(board, me)
        if me.in_hand:
            message = f"{me.name} cannot develop a hold with the {me.in_hand[0]} in hand."
            raise Refusal("grapple.develop", message)
        elsewhere = sum(hold.on != self.target for hold in holds_by(board, me))
        hands = board.number("grapple.develop.hands")
        if max(0, me.body.arms - len(held_arms(board, me)) - elsewhere) < hands:
            needed = {1: "a hand", 2: "two hands"}.get(hands, f"{hands} hands")
            raise Refusal("grapple.develop", f"{me.name} needs {needed} to develop a hold.")

    def _contest(self, board: Board, who: Id) -> Contest:
        figures = board.figures
        return hold_contest(board, figures[who], figures[self.target], "grapple.develop")

    def perform(self, play: Play[Board], who: Id) -> None:
        hold = self._hold(play.board, play.board.figures[who])
        play.emit(Wrestled(who, self.target, "grapple.develop", "develop", hold.part))
        if wins_contest(play, self._contest(play.board, who)):
            play.emit(HoldChanged(hold, hold.but(developed=True), "grapple.develop"))
            self._effect().use(play, hold.but(developed=True))
        else:
            play.emit(FellShort(who, "roll.contest", self.target))

    def forecast(self, board: Board, who: Id) -> Forecast:
        forecast = contest_forecast(board, self._contest(board, who), "to develop the hold")
        return forecast.but(damage=self._effect().forecast(board, who).damage)

    def label(self, board: Board, who: Id) -> str:
        return (
            f"Develop the hold on {part_of(board.figures[self.target].name, self.part or 'body')}"
        )

    @classmethod
    def candidates(cls, board: Board, who: Id) -> list[Self]:
        return [
            cls(hold.on, name, hold.part).but(**flags)
            for hold in holds_by(board, board.figures[who])
            for name, kind in EFFECTS.items()
            for flags in ({}, *[{blank.name: True} for blank in kind.blanks])
        ]


class Break(TurnAction):
    kind: ClassVar = "break"
    title: ClassVar = "Break a hold"
    needs_holds: ClassVar = True
    blanks: ClassVar = (Blank("to", "Once free, step to", "cell"),)

    target: FigureId
    part: Part | None = None
    to: Cell | None = None

    def _hold(self, board: Board, me: Figure) -> Hold:
        for hold in holds_on(board, me):
            if hold.by == self.target and self.part in (None, hold.part):
                return hold
        holder = board.figures[self.target].name
        raise Refusal("grapple.break", f"{holder} has no such hold on {me.name}.")

    def _step(self, me: Figure) -> Cell | None:
        return None if self.to == me.at else self.to

    def check_own_rule(self, board: Board, me: Figure) -> None:
        self._hold(board, me)
        if to := self._step(me):
            refuse(step_fault(board.but(holds=()), me, to, "grapple.break"))
            refuse(will_not_go(board, me, me.but(at=to)))

    def _contest(self, board: Board, who: Id) -> Contest:
        return hold_contest(board, board.figures[who], board.figures[self.target], "grapple.break")

    def perform(self, play: Play[Board], who: Id) -> None:
        me = play.board.figures[who]
        hold, may_step = self._hold(play.board, me), _may_step_once_free(play.board, me)
        play.emit(Wrestled(who, self.target, "grapple.break", "break", hold.part))
        if not wins_contest(play, self._contest(play.board, who)):
            play.emit(FellShort(who, "roll.contest", self.target))
            return
        play.emit(HoldEnded(hold, "grapple.break", "broken"))
        if may_step and (to := self._step(me)):
            let_go(play, who, "hth.leave-standing")
            displace(play, me.but(at=to), "grapple.break", "steps")

    def forecast(self, board: Board, who: Id) -> Forecast:
        me = board.figures[who]
        forecast = contest_forecast(board, self._contest(board, who), "to break the hold")
        if self._step(me) and not _may_step_once_free(board, me):
            text = f"{me.name} will not step away: that takes being on one's feet and quite free."
            return forecast.but(cautions=(Caution("grapple.break", text, self.to),))
        return forecast

    def label(self, board: Board, who: Id) -> str:
        where = "" if self.part in (None, "body") else f" on the {self.part}"
        return f"Break {board.figures[self.target].name}'s hold{where}"

    @classmethod
    def candidates(cls, board: Board, who: Id) -> list[Self]:
        me = board.figures[who]
        steps: list[Cell | None] = [None]
        if _may_step_once_free(board, me):
            steps = [me.at, *neighbors(me.at, me.facing)]
        return [cls(hold.by, hold.part, to) for hold in holds_on(board, me) for to in steps]


def _may_step_once_free(board: Board, victim: Figure) -> bool:
    return victim.standing and len(holds_on(board, victim)) == 1


class Release(Enumerated):
    """Letting go is free. It ends every hold that the arguments, where given, describe."""

    kind: ClassVar = "release"
    title: ClassVar = "Let go"
    needs_holds: ClassVar = True
    decisions: ClassVar = (MOVEMENT, ACTION)

    target: FigureId | None = None
    part: Part | None = None

    def _holds(self, board: Board, who: Id) -> list[Hold]:
        holds = holds_by(board, board.figures[who])
        return [h for h in holds if self.target in (None, h.on) and self.part in (None, h.part)]

    def check(self, state: Board, who: Id) -> None:
        if not self._holds(state, who):
            raise Refusal("grapple.hold", f"{state.figures[who].name} has no such hold to let go.")

    def resolve(self, play: Play[Board], who: Id) -> None:
        for hold in self._holds(play.board, who):
            play.emit(HoldEnded(hold, "grapple.hold", "released"))

    def label(self, board: Board, who: Id) -> str:
        hold = self._holds(board, who)[0]
        return f"Let go of {part_of(board.figures[hold.on].name, hold.part)}"

    @classmethod
    def candidates(cls, board: Board, who: Id) -> list[Self]:
        return [cls(hold.on, hold.part) for hold in holds_by(board, board.figures[who])]


class Finish(TurnAction):
    kind: ClassVar = "finish"
    title: ClassVar = "Kill a helpless enemy"

    target: FigureId

    def check_own_rule(self, board: Board, me: Figure) -> None:
        target = board.figures[self.target]
        check_foe(me, target, "grapple.helpless")
        if target.status != "helpless":
            raise Refusal("grapple.helpless", f"{target.name} is not helpless.")
        if gap(me, target) > 1:
            raise Refusal("grapple.helpless", f"{target.name} is too far from {me.name}.")
        check_unbarred(board, me, target)
        if others := engagers(board, me):
            raise Refusal("grapple.helpless", f"{me.name} is engaged by {others[0].name}.")

    def perform(self, play: Play[Board], who: Id) -> None:
        if vanish_images(play, who, self.target):
            return
        target = play.board.figures[self.target]
        wounds = target.wounds + target.current_st - play.board.number("injury.out.dead_at")
        play.emit(Finished(target.id, who, "grapple.helpless", wounds))

    def label(self, board: Board, who: Id) -> str:
        return f"Kill the helpless {board.figures[self.target].name}"

    @classmethod
    def candidates(cls, board: Board, who: Id) -> list[Self]:
        foes = foes_within(board, board.figures[who], 1) if board.holds or board.magic else []
        return [cls(foe.id) for foe in foes if foe.status == "helpless"]
