"""Tackles."""

from typing import ClassVar, Literal, Self

from ....engine.odds import Caution, Forecast
from ....engine.play import Play
from ....engine.reading import FigureId
from ....engine.refusal import Refusal, refuse
from ....engine.rolls import Modifier
from ....engine.values import GM, Command, Id
from ....kit.hexes import STEPS, plus, toward
from ..actions import DROP, ItemOrNothing, TurnAction, check_foe, restriction
from ..barriers import crossing_fault
from ..board import Board, Figure
from ..catalog import NOTHING
from ..checks import Contest, contest_check, contest_forecast, contest_judge, dx_check
from ..combat.defense import DECLINE
from ..combat.hands import after_dropping, check_free_grip, drop, freeing_drops
from ..combat.hitting import free_hit, note_swoop
from ..combat.injury import fall
from ..combat.melee import strike, usable_pole
from ..combat.shock import end_spent_shock
from ..combat.weapons import ready_weapons
from ..events.grappling import Tackled, Wrestled
from ..events.movement import FellShort, KeptFooting, Tried
from ..events.turn import Acted
from ..magic.ending import vanish_images
from ..magic.in_force import will_not_go
from ..movement.placing import displace, entering, held_fast, placement_fault
from ..space import aspect, check_in_front, foes_in, gap, in_front, share_a_hex
from ..stats import ma, uc_difference
from ..traits import has_skill
from .holds import size_of

STRIKE, OWN_HEX, FAR_SIDE = Command("strike"), Command("own-hex"), Command("far-side")


def check_tackle(board: Board, tackler: Figure, inside: Figure, target: Figure, item: str) -> None:
    """`inside` is the tackler as it would be in the target's hex; `item` is what it drops."""
    check_foe(tackler, target, "tackle.attempt")
    if not tackler.standing:
        raise Refusal("tackle.attempt", f"{tackler.name} must be standing to tackle.")
    if not target.upright:
        raise Refusal("tackle.attempt", f"{target.name} is already on the ground.")
    unlike = target.body.size != tackler.body.size
    if unlike and size_of(target) > board.number("tackle.attempt.size") * size_of(tackler):
        raise Refusal("tackle.attempt", f"{target.name} is too big for {tackler.name} to tackle.")
    refuse(held_fast(board, tackler))
    check_free_grip(board, tackler, item, "tackle.attempt")
    refuse(crossing_fault(board.map, tackler, inside) or will_not_go(board, tackler, inside))
    refuse(placement_fault(board, inside.but(posture="prone"), into=target))


def tackle_contest(board: Board, tackler: Figure, defender: Figure) -> Contest:
    side, modifier = aspect(defender, tackler), board.modifier
    modifiers = (
        modifier(f"tackle.direction.{side}", side),
        modifier("tackle.faster.dx", times=ma(board, defender) > ma(board, tackler)),
        modifier("tackle.kneeling.dx", times=defender.posture == "kneeling"),
        modifier("tackle.acrobat.dx", times=has_skill(board, defender, "acrobatics")),
        Modifier("tackle.skill", uc_difference(board, defender, tackler)),
        modifier("tackle.armed.dx", times=bool(ready_weapons(board, tackler))),
        modifier("tackle.flying.tackler", "tackler", tackler.flying),
        modifier("tackle.flying.defender", "defender", defender.flying),
    )
    return (
        contest_check(board, tackler, "tackle.contest"),
        contest_check(board, defender, "tackle.contest", *modifiers),
    )


def tackle_forecast(board: Board, tackler: Figure, target: Figure, item: str) -> Forecast:
    contest = tackle_contest(board, after_dropping(board, tackler, item), target)
    forecast = contest_forecast(board, contest, "to bring the target down")
    if pole := waiting_pole(board, target, tackler):
        text = f"{target.name} may strike first with the {pole}."
        return forecast.but(cautions=(Caution("tackle.polearm", text, tackler.at),))
    return forecast


def resolve_tackle(play: Play[Board], inside: Figure, target: Id, item: str) -> None:
    """`inside` is the tackler as it will be in the target's hex. Its action is already spent."""
    who = inside.id
    _launch(play, who, target, item)
    if _is_stopped_by_a_pole(play, who, target):
        return
    match _contest(play, who, target):
        case "success":
            _bring_down(play, inside, target)
        case "failure":
            play.emit(FellShort(who, "tackle.failure"))
            _sprawl(play, inside, target)
        case "blunder":
            play.emit(FellShort(who, "tackle.blunder"))
            free_hit(play, target, who)
            _sprawl(play, inside, target)


def _launch(play: Play[Board], who: Id, target: Id, item: str) -> None:
    if item != NOTHING:
        drop(play, who, item, "tackle.attempt")
    note_swoop(play, who, target)


def _is_stopped_by_a_pole(play: Play[Board], who: Id, target: Id) -> bool:
    if not _offer_pole_strike(play, target, who):
        return False
    if not play.board.figures[who].standing or play.board.figures[target].status == "gone":
        return True
    # Mark the action again, so that any shock from that blow is used up by this tackle.
    play.emit(Acted(who))
    return False


def _contest(play: Play[Board], who: Id, target: Id) -> Literal["success", "failure", "blunder"]:
    play.emit(Wrestled(who, target, "tackle.attempt", "tackle"))
    figures = play.board.figures
    attack, defense = map(play.roll, tackle_contest(play.board, figures[who], figures[target]))
    if attack.total >= play.board.number("tackle.blunder.roll"):
        return "blunder"
    return "success" if contest_judge(play.board)(attack, defense) else "failure"


def _bring_down(play: Play[Board], inside: Figure, target: Id) -> None:
    who, figures = inside.id, play.board.figures
    if vanish_images(play, who, target):
        return
    unawares = aspect(figures[target], figures[who]) != "front"
    play.emit(Tackled(target, who, "tackle.success", unawares))
    displace(play, inside, "tackle.success", "enters", target)
    for figure in (who, target):
        fall(play, figure, "tackle.success", telling=False)


def waiting_pole(board: Board, defender: Figure, tackler: Figure) -> str | None:
    """The pole weapon with which the defender could strike before the tackle lands."""
    if not defender.standing or restriction(board, defender, "attack"):
        return None
    return usable_pole(board, defender) if in_front(board, defender, tackler) else None


def _offer_pole_strike(play: Play[Board], who: Id, tackler: Id) -> bool:
    pole = waiting_pole(play.board, play.board.figures[who], play.board.figures[tackler])
    if not pole:
        return False
    play.emit(Wrestled(tackler, who, "tackle.polearm", "tackle"))
    if play.ask(who, "strike", (DECLINE, STRIKE), attacker=tackler, weapon=pole) == DECLINE:
        return False
    play.emit(Acted(who))
    strike(play, who, tackler, pole)
    end_spent_shock(play, who)
    return True


def _sprawl(play: Play[Board], inside: Figure, target: Id) -> None:
    """A tackler who fails falls, unless it is down already or is an acrobat who keeps its feet."""
    who = inside.id
    if not play.board.figures[who].standing:
        return
    if has_skill(play.board, play.board.figures[who], "acrobatics"):
        dice = play.board.number("tackle.failure.dice")
        play.emit(Tried(who, "tackle.failure", dice=dice))
        roll = dx_check(play.board, play.board.figures[who], "tackle.failure", dice=dice)
        if play.roll(roll).success:
            play.emit(KeptFooting(who, "tackle.failure"))
            return
    fall(play, who, "tackle.failure")
    beyond, choice = _far_side(play.board, inside, target), play.board.options.failed_tackle
    if beyond and choice == "ask-gm":
        answer = play.ask(GM, "failed-tackle", (OWN_HEX, FAR_SIDE), tackler=who, target=target)
        choice = "far-side" if answer == FAR_SIDE else "own-hex"
    if beyond and choice == "far-side":
        displace(play, beyond, "tackle.failure", "tumbles", target)


def _far_side(board: Board, inside: Figure, target: Id) -> Figure | None:
    """The tackler in the first hex past the target, if that is free."""
    tackler, at = board.figures[inside.id], inside.at
    step = STEPS[toward(tackler.at, at, tackler.facing)]
    while gap(beyond := tackler.but(at=at), board.figures[target]) == 0:
        at = plus(at, step)
        if crossing_fault(board.map, beyond, tackler.but(at=at)):
            return None
    return None if placement_fault(board, beyond, free_for="tackle.failure") else beyond


def check_facing_from_outside(board: Board, figure: Figure, target: Figure) -> None:
    if share_a_hex(figure, target):
        raise Refusal("hth.state", f"{figure.name} is already in {target.name}'s hex.")
    check_in_front(board, figure, target, "hth.state")


class Tackle(TurnAction):
    kind: ClassVar = "tackle"
    title: ClassVar = "Tackle"
    blanks: ClassVar = (DROP,)

    target: FigureId
    drop: ItemOrNothing = NOTHING

    def check_own_rule(self, board: Board, me: Figure) -> None:
        target = board.figures[self.target]
        check_facing_from_outside(board, me, target)
        check_tackle(board, me, entering(board, me, target), target, self.drop)

    def perform(self, play: Play[Board], who: Id) -> None:
        figures = play.board.figures
        inside = entering(play.board, figures[who], figures[self.target])
        resolve_tackle(play, inside, self.target, self.drop)

    def forecast(self, board: Board, who: Id) -> Forecast:
        return tackle_forecast(board, board.figures[who], board.figures[self.target], self.drop)

    def label(self, board: Board, who: Id) -> str:
        return f"Tackle {board.figures[self.target].name}"

    @classmethod
    def candidates(cls, board: Board, who: Id) -> list[Self]:
        me = board.figures[who]
        foes = [foe for foe in foes_in(board, me, me.front) if foe.upright]
        drops = freeing_drops(board, me) if foes else []
        return [cls(foe.id, item) for foe in foes for item in drops]
