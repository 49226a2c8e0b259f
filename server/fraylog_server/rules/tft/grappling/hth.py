"""Stepping into an enemy's hex, and getting away."""

from collections.abc import Iterable
from typing import ClassVar, Self

from ....engine.odds import Forecast
from ....engine.offers import Blank, Offer
from ....engine.play import Play
from ....engine.reading import FigureId
from ....engine.refusal import Refusal, refuse
from ....engine.rolls import Roll
from ....engine.values import Cell, Id
from ....kit.hexes import neighbors
from ..actions import TurnAction, check_foe, restriction, shared_offer
from ..barriers import crossing_fault
from ..board import Board, Figure
from ..checks import dx_check
from ..combat.melee import check_standing
from ..events.movement import FellShort, Tried
from ..magic.in_force import will_not_go
from ..movement.engagement import engagers
from ..movement.placing import displace, entering, held_fast, let_go, placement_fault, step_fault
from ..movement.posture import start_rising
from ..space import aspect, foes_in, in_hth
from .tackle import check_facing_from_outside


def _is_behind(figure: Figure, target: Figure) -> bool:
    return aspect(target, figure) == "rear"


def check_step_in(board: Board, figure: Figure, inside: Figure, target: Figure) -> None:
    """`inside` is the figure as it would be in the target's hex."""
    check_foe(figure, target, "hth.step-in")
    if not _is_behind(figure, target):
        raise Refusal("hth.step-in", f"{figure.name} can step in only from behind {target.name}.")
    refuse(will_not_go(board, figure, inside))
    refuse(crossing_fault(board.map, figure, inside) or placement_fault(board, inside, into=target))


class StepIn(TurnAction):
    kind: ClassVar = "step-in"
    title: ClassVar = "Step into an enemy's hex"

    target: FigureId

    def check_own_rule(self, board: Board, me: Figure) -> None:
        target = board.figures[self.target]
        check_standing(me)
        check_facing_from_outside(board, me, target)
        refuse(held_fast(board, me))
        check_step_in(board, me, entering(board, me, target), target)

    def perform(self, play: Play[Board], who: Id) -> None:
        figures = play.board.figures
        inside = entering(play.board, figures[who], figures[self.target])
        displace(play, inside, "hth.step-in", "enters", self.target)

    def label(self, board: Board, who: Id) -> str:
        return f"Step into {board.figures[self.target].name}'s hex"

    @classmethod
    def candidates(cls, board: Board, who: Id) -> list[Self]:
        me = board.figures[who]
        return [cls(foe.id) for foe in foes_in(board, me, me.front) if _is_behind(me, foe)]


class Disengage(TurnAction):
    kind: ClassVar = "disengage"
    title: ClassVar = "Disengage"
    blanks: ClassVar = (Blank("to", "Step to", "cell"),)

    to: Cell

    def check_own_rule(self, board: Board, me: Figure) -> None:
        leaving = in_hth(board, me)
        if not me.standing and not leaving:
            raise Refusal("move.disengage", f"{me.name} must be standing to disengage.")
        if board.edition > 1 and not (leaving or me.turn.was_engaged or engagers(board, me)):
            raise Refusal("move.disengage", f"{me.name} has not been engaged in this turn.")
        refuse(held_fast(board, me, lets_go=leaving))
        refuse(step_fault(board, me, self.to, "move.disengage"))
        refuse(will_not_go(board, me, me.but(at=self.to)))

    def perform(self, play: Play[Board], who: Id) -> None:
        me = play.board.figures[who]
        if me.standing:
            rule = "hth.leave-standing" if in_hth(play.board, me) else "move.disengage"
            let_go(play, who, rule)
            displace(play, me.but(at=self.to), rule, "disengages")
            return
        roll = _roll_to_crawl_out(play.board, me)
        play.emit(Tried(who, "hth.leave-fallen", dice=roll.dice))
        if not play.roll(roll).success:
            play.emit(FellShort(who, "hth.leave-fallen"))
            return
        let_go(play, who, "hth.leave-fallen")
        displace(play, me.but(at=self.to), "hth.leave-fallen", "crawls")
        start_rising(play, who, "hth.leave-fallen", "end-of-turn")

    def forecast(self, board: Board, who: Id) -> Forecast:
        me = board.figures[who]
        return Forecast(() if me.standing else (_roll_to_crawl_out(board, me),), goal="to get away")

    def label(self, board: Board, who: Id) -> str:
        return self.title if board.figures[who].standing else "Disengage: crawl out and get up"

    @classmethod
    def candidates(cls, board: Board, who: Id) -> list[Self]:
        me = board.figures[who]
        return list(map(cls, neighbors(me.at, me.facing)))

    @classmethod
    def offers(cls, board: Board, who: Id) -> Iterable[Offer]:
        if restriction(board, board.figures[who], cls.kind):
            return ()
        # The hexes behind are the likeliest to be free.
        return shared_offer(reversed(cls.candidates(board, who)), board, who)


def _roll_to_crawl_out(board: Board, figure: Figure) -> Roll:
    return dx_check(board, figure, "hth.leave-fallen", dice=board.number("hth.leave-fallen.dice"))
