"""Knocking an enemy down with a shield."""

from typing import ClassVar, Self

from ....engine.odds import Forecast
from ....engine.play import Play
from ....engine.reading import FigureId
from ....engine.refusal import Refusal
from ....engine.rolls import Roll
from ....engine.values import Id
from ..actions import TurnAction, check_foe
from ..board import Board, Figure
from ..checks import dx_check, goes_down
from ..events.movement import FellShort
from ..magic.ending import vanish_images
from ..sight import hides_sheets
from ..space import check_unbarred, foes_in, in_front, share_a_hex
from .defense import offer_guard, with_guard_warning
from .hands import usable_items
from .hitting import announce, facing_bonus, hit_roll, miss
from .injury import keeps_footing
from .melee import check_standing
from .weapons import weapon_modifiers

_RULE = "attack.shield-rush"


def _shield(board: Board, figure: Figure) -> str:
    shields = board.catalog.shields
    return next((item for item in usable_items(board, figure) if item in shields), "")


def _rolls(board: Board, rusher: Figure, target: Figure) -> tuple[Roll, Roll]:
    """The roll to hit, and the target's roll to stay up."""
    skill = weapon_modifiers(board, rusher, _shield(board, rusher))
    hit = hit_roll(board, rusher, target, "defend", facing_bonus(board, rusher, target), *skill)
    if rusher.st >= target.st:
        return hit, dx_check(board, target, _RULE, dice=board.number(f"{_RULE}.dice"))
    save = dx_check(board, target, _RULE, dice=board.number(f"{_RULE}.weaker_dice"))
    return hit, save.but(never=board.number(f"{_RULE}.weaker_fails"))


def is_too_strong(board: Board, rusher: Figure, target: Figure) -> bool:
    return target.st > board.number(f"{_RULE}.strength") * rusher.st


class ShieldRush(TurnAction):
    kind: ClassVar = "shield-rush"
    title: ClassVar = "Shield rush"

    target: FigureId

    def check_own_rule(self, board: Board, me: Figure) -> None:
        target = board.figures[self.target]
        check_foe(me, target, _RULE)
        if not _shield(board, me):
            raise Refusal(_RULE, f"{me.name} has no shield ready to rush with.")
        check_standing(me)
        check_unbarred(board, me, target)
        if share_a_hex(me, target) or not in_front(board, me, target):
            raise Refusal(_RULE, f"{target.name} is not in a front hex of {me.name}.")
        if not target.standing:
            raise Refusal(_RULE, f"{target.name} is not standing.")
        # Where its ST is not known, only trying shows it.
        if not hides_sheets(board) and is_too_strong(board, me, target):
            raise Refusal(_RULE, f"{target.name} is too strong for {me.name} to knock down.")

    def perform(self, play: Play[Board], who: Id) -> None:
        announce(play, who, self.target, _shield(play.board, play.board.figures[who]), "rush")
        offer_guard(play, self.target, "defend", who, "rush")
        board = play.board
        me, target = board.figures[who], board.figures[self.target]
        hit, save = _rolls(board, me, target)
        if not (rolled := play.roll(hit)).success:
            miss(play, rolled)
        elif vanish_images(play, who, target.id):
            return
        elif is_too_strong(board, me, target):
            play.emit(FellShort(who, _RULE, target.id))
        else:
            keeps_footing(play, save)

    def forecast(self, board: Board, who: Id) -> Forecast:
        target = board.figures[self.target]
        rolls = _rolls(board, board.figures[who], target)
        forecast = Forecast(rolls, goes_down, "to knock the target down")
        return with_guard_warning(board, target, "defend", forecast)

    def label(self, board: Board, who: Id) -> str:
        shield = _shield(board, board.figures[who])
        return f"Rush {board.figures[self.target].name} with the {shield}"

    @classmethod
    def candidates(cls, board: Board, who: Id) -> list[Self]:
        me = board.figures[who]
        return [cls(foe.id) for foe in foes_in(board, me, me.front)] if _shield(board, me) else []
