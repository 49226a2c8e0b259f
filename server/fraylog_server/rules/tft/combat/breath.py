"""A creature's breath."""

from functools import partial
from typing import ClassVar, Self

from ....engine.odds import Caution, Forecast
from ....engine.play import Play
from ....engine.reading import FigureId
from ....engine.refusal import Refusal
from ....engine.rolls import Modifier, Roll, present
from ....engine.values import Id
from ....kit.hexes import distance, first_in_sight
from ..actions import TurnAction
from ..barriers import blocked_line
from ..board import Board, Figure
from ..catalog import dice_and_adds
from ..events.combat import Fatigued
from ..space import foes_of, share_a_hex
from ..traits import trait_modifiers
from .defense import offer_guard, with_guard_warning
from .hitting import announce, deal, hit_roll, miss, multiplier_of, protection_warnings
from .melee import check_standing
from .weapons import aim_modifiers

_RULE, _BREATH = "creature.breath", "breath"


def _hexes_to(board: Board, me: Figure, target: Figure) -> int:
    """From its head to the nearest hex of the target that it can see, or a `Refusal`."""
    cells = sorted(target.cells, key=partial(distance, me.at))
    cell = me.at if me.at in cells else first_in_sight(board.map, me.at, cells)
    if cell is None:
        raise blocked_line(board.map, me, target)
    return distance(me.at, cell)


def check_breath(board: Board, me: Figure, target: Figure) -> None:
    if not board.nature_of(me).breath:
        raise Refusal(_RULE, f"{me.name} has no breath to attack with.")
    if target.id == me.id:
        raise Refusal(_RULE, f"{me.name} must breathe at someone else.")
    if not target.conscious:
        raise Refusal("injury.out", f"{target.name} is already out of the fight.")
    if not share_a_hex(me, target):
        check_standing(me)
    _hexes_to(board, me, target)


def _rolls(board: Board, me: Figure, target: Figure) -> tuple[Roll, Roll]:
    """To hit, and for damage."""
    reach = board.modifier(f"{_RULE}.per_hex", times=_hexes_to(board, me, target))
    hit = hit_roll(board, me, target, "dodge", reach, *aim_modifiers(board, me, ()))
    dice, adds = dice_and_adds(board.nature_of(me).breath)
    own = Modifier("attack.damage", adds, _BREATH, "total")
    modifiers = present(own, *trait_modifiers(board, me, "damage", ()))
    return hit, Roll(me.id, "attack.damage", "amount", dice, modifiers=modifiers)


def breath_forecast(board: Board, me: Figure, target: Figure) -> Forecast:
    hit, damage = _rolls(board, me, target)
    cautions = protection_warnings(board, me, target)
    if cost := board.nature_of(me).breath_cost:
        last = f", which is all the ST that {me.name} has left" * (cost >= me.current_st)
        cautions += (Caution(_RULE, f"The breath costs {cost} fatigue{last}."),)
    forecast = Forecast((hit,), goal="to hit", cautions=cautions, damage=(damage,))
    return with_guard_warning(board, target, "dodge", forecast)


def breathe(play: Play[Board], who: Id, target: Id) -> None:
    announce(play, who, target, _BREATH, "breath")
    offer_guard(play, target, "dodge", who, "breath")
    board = play.board
    me = board.figures[who]
    hit, damage = _rolls(board, me, board.figures[target])
    if (rolled := play.roll(hit)).success:
        deal(play, damage, target, multiplier_of(board, rolled))
    else:
        miss(play, rolled)
    if (cost := board.nature_of(me).breath_cost) and play.board.figures[who].status != "gone":
        play.emit(Fatigued(who, who, _RULE, cost, me.current_st - cost))


class Breathe(TurnAction):
    kind: ClassVar = "breathe"
    title: ClassVar = "Breathe"

    target: FigureId

    def check_own_rule(self, board: Board, me: Figure) -> None:
        check_breath(board, me, board.figures[self.target])

    def perform(self, play: Play[Board], who: Id) -> None:
        breathe(play, who, self.target)

    def forecast(self, board: Board, who: Id) -> Forecast:
        return breath_forecast(board, board.figures[who], board.figures[self.target])

    def label(self, board: Board, who: Id) -> str:
        return f"Breathe at {board.figures[self.target].name}"

    @classmethod
    def candidates(cls, board: Board, who: Id) -> list[Self]:
        me = board.figures[who]
        return [cls(foe.id) for foe in foes_of(board, me)] if board.nature_of(me).breath else []
