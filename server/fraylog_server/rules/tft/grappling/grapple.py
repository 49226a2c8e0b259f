"""Taking a hold."""

from collections.abc import Iterator
from typing import ClassVar, Self

from ....engine.odds import Forecast
from ....engine.offers import Blank, Offer
from ....engine.play import Play
from ....engine.reading import FigureId
from ....engine.refusal import Refusal, refuse
from ....engine.rolls import Roll, Rolled
from ....engine.values import Id, RuleId
from ....kit.hexes import wall_between
from ..actions import DROP, ItemOrNothing, TurnAction, check_foe, passes, shared_offer
from ..barriers import blocked_line, crossing_fault
from ..board import ARMS, PARTS, Board, Figure, Hold, Part
from ..catalog import NOTHING
from ..checks import dx_check
from ..combat.defense import offer_guard, with_guard_warning
from ..combat.hands import after_dropping, by_arm, check_free_grip, drop, freeing_drops
from ..combat.hitting import facing_bonus, free_hit, hit_roll, is_guarded, note_swoop
from ..combat.injury import fall, review
from ..combat.weapons import aim_modifiers
from ..events.grappling import HoldTaken, Unbalanced, Wrestled
from ..events.movement import FellShort, KeptFooting, Tried
from ..magic.ending import vanish_images
from ..magic.in_force import will_not_go
from ..movement.placing import displace, entering, held_fast, placement_fault
from ..space import check_unbarred, foes_in, foes_within, gap, in_front, nearest_cell
from .holds import hobbled, hold_penalty, in_a_hold, is_large, legs_held, within_grasp


def missing_part(board: Board, victim: Figure, part: Part) -> Refusal | None:
    if part in ARMS and ARMS.index(part) >= victim.body.arms:
        return Refusal("grapple.aim", f"{victim.name} has no {part}.")
    if part == "leg" and legs_held(board, victim) >= victim.body.legs:
        return Refusal("grapple.legs", f"{victim.name} has no leg that is not already held.")
    return None


def grapple_roll(board: Board, grappler: Figure, target: Figure, part: Part) -> Roll:
    aim = None if part == "body" else board.modifier(f"grapple.aim.{part.split()[-1]}", part)
    if part in ARMS and by_arm(board, target)[ARMS.index(part)] in board.catalog.shields:
        aim = board.modifier("grapple.aim.shield", "shield")
    facing = facing_bonus(board, grappler, target)
    skill = aim_modifiers(board, grappler, ())
    return hit_roll(board, grappler, target, "defend", aim, facing, *skill, rule="grapple.attempt")


def take_hold(play: Play[Board], hold: Hold, rule: RuleId) -> None:
    taken = HoldTaken(hold, rule)
    penalty = hold_penalty(taken.apply(play.board), play.board.figures[hold.on])
    play.emit(taken.but(penalty=penalty))
    review(play)


def _check_reach(board: Board, grappler: Figure, target: Figure) -> None:
    name, hexes = grappler.name, gap(grappler, target)
    if not hexes:
        return
    if not grappler.upright:
        raise Refusal("grapple.attempt", f"{name} is prone, and can grapple only in the same hex.")
    if not is_large(board, grappler) and in_a_hold(board, grappler):
        raise Refusal("grapple.hold", f"{name} is in a hold, and can grapple only in the same hex.")
    if hexes == 1 and in_front(board, grappler, target):
        return
    check_unbarred(board, grappler, target)
    if grappler.body.reach == 1 or not within_grasp(board, grappler, target):
        raise Refusal("grapple.attempt", f"{target.name} is out of {name}'s reach.")
    if wall_between(board.map, nearest_cell(grappler, target), nearest_cell(target, grappler)):
        raise blocked_line(board.map, grappler, target)


def _check_aim(board: Board, grappler: Figure, target: Figure, part: Part) -> None:
    refuse(missing_part(board, target, part))
    if target.body.size[0] > target.body.size[1]:
        return
    if part == "head" and gap(grappler, target):
        message = f"{target.name}'s head can be grabbed only from inside the same hex."
        raise Refusal("grapple.aim", message)
    if part == "leg" and grappler.standing and not grappler.body.short:
        raise Refusal("grapple.aim", f"{grappler.name} must kneel or lie down to grab a leg.")


def _test_footing(play: Play[Board], who: Id) -> None:
    """A victim whose held legs have just reached either share rolls to stay up."""
    victim = play.board.figures[who]
    if not victim.standing:
        return
    badly = hobbled(play.board, victim) == "most"
    dice = play.board.number("grapple.legs.most_dice" if badly else "grapple.legs.dice")
    play.emit(Tried(who, "grapple.legs"))
    if play.roll(dx_check(play.board, victim, "grapple.legs", dice=dice)).success:
        play.emit(KeptFooting(who, "grapple.legs"))
    else:
        fall(play, who, "grapple.legs")


def _fail(play: Play[Board], rolled: Rolled, target: Id) -> None:
    board, who, rule = play.board, rolled.roll.figure, "grapple.blunder"
    words = ("guarded", "guarded_fumble") if is_guarded(rolled) else ("roll", "fumble")
    blunder, fumble, dx, turns = (board.number(f"{rule}.{w}") for w in (*words, "dx", "turns"))
    if rolled.total < blunder:
        play.emit(FellShort(who, "grapple.attempt"))
        return
    play.emit(FellShort(who, rule))
    if rolled.total >= fumble:
        play.emit(Unbalanced(who, rule, board.turn + turns, dx, turns))
    free_hit(play, target, who)


class Grapple(TurnAction):
    kind: ClassVar = "grapple"
    title: ClassVar = "Grapple"
    blanks: ClassVar = (
        Blank("part", "Grab the", "choice"),
        DROP,
        Blank("enter", "Move into its hex?", "choice"),
    )

    target: FigureId
    part: Part = "body"
    drop: ItemOrNothing = NOTHING
    enter: bool = False

    def _inside(self, board: Board, me: Figure) -> Figure | None:
        """The grappler in the target's hex, if success takes it there."""
        target = board.figures[self.target]
        next_door = gap(me, target) == 1 and in_front(board, me, target)
        if next_door and (self.enter or not is_large(board, me)):
            return entering(board, me, target)
        return None

    def check_own_rule(self, board: Board, me: Figure) -> None:
        target = board.figures[self.target]
        check_foe(me, target, "grapple.attempt")
        check_free_grip(board, me, self.drop, "grapple.attempt")
        _check_reach(board, me, target)
        _check_aim(board, me, target, self.part)
        if inside := self._inside(board, me):
            refuse(held_fast(board, me) or placement_fault(board, inside, into=target))
            refuse(crossing_fault(board.map, me, inside) or will_not_go(board, me, inside))

    def perform(self, play: Play[Board], who: Id) -> None:
        if self.drop != NOTHING:
            drop(play, who, self.drop, "grapple.attempt")
        note_swoop(play, who, self.target)
        play.emit(Wrestled(who, self.target, "grapple.attempt", "grapple", self.part))
        offer_guard(play, self.target, "defend", who, "grapple")
        board = play.board
        me, target = board.figures[who], board.figures[self.target]
        rolled = play.roll(grapple_roll(board, me, target, self.part))
        if rolled.success and vanish_images(play, who, target.id):
            return
        if rolled.success:
            if inside := self._inside(board, me):
                displace(play, inside, "grapple.enter", "enters", target.id)
            if not play.board.figures[who].active:
                return
            take_hold(play, Hold(who, target.id, self.part), "grapple.penalty")
            if hobbled(play.board, target) not in (None, hobbled(board, target)):
                _test_footing(play, target.id)
        else:
            _fail(play, rolled, target.id)

    def forecast(self, board: Board, who: Id) -> Forecast:
        me, target = (
            after_dropping(board, board.figures[who], self.drop),
            board.figures[self.target],
        )
        forecast = Forecast((grapple_roll(board, me, target, self.part),), goal="to get a hold")
        return with_guard_warning(board, target, "defend", forecast)

    def label(self, board: Board, who: Id) -> str:
        return f"Grapple {board.figures[self.target].name}"

    @classmethod
    def candidates(cls, board: Board, who: Id) -> list[Self]:
        return [each for variants in cls._by_foe(board, who) for each in variants]

    @classmethod
    def offers(cls, board: Board, who: Id) -> Iterator[Offer]:
        for variants in cls._by_foe(board, who):
            yield from shared_offer(variants, board, who)

    @classmethod
    def _by_foe(cls, board: Board, who: Id) -> list[Iterator[Self]]:
        me = board.figures[who]
        if me.body.reach > 1:
            foes = foes_within(board, me, me.body.reach)
        else:
            foes = foes_in(board, me, me.cells + me.front)
        if not foes or not (drops := freeing_drops(board, me)):
            return []
        reached = [foe for foe in foes if passes(_check_reach, board, me, foe)]
        return [cls._variants(board, me, foe, drops) for foe in reached]

    @classmethod
    def _variants(cls, board: Board, me: Figure, foe: Figure, drops: list[str]) -> Iterator[Self]:
        entering_or_not = (False, True) if is_large(board, me) and gap(me, foe) else (False,)
        for part in PARTS:
            for item in drops if passes(_check_aim, board, me, foe, part) else ():
                for enter in entering_or_not:
                    yield cls(foe.id, part, item, enter)
