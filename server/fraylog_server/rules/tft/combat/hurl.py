"""The command to throw a weapon."""

from typing import ClassVar, Self

from ....engine.odds import Forecast
from ....engine.play import Play
from ....engine.reading import FigureId
from ....engine.refusal import refuse
from ....engine.values import Id
from ..actions import TurnAction, WeaponName, check_foe, passes
from ..board import Board, Figure
from ..catalog import BARE_HANDS
from .defense import with_guard_warning
from .line_of_flight import foes_in_sight
from .melee import check_standing
from .ranged import (
    check_throw,
    hurl,
    ranged_forecast,
)
from .weapons import hindrance, ready_weapons


class Hurl(TurnAction):
    kind: ClassVar = "hurl"
    title: ClassVar = "Throw a weapon"

    target: FigureId
    weapon: WeaponName | None = None

    def _weapon(self, board: Board, me: Figure) -> str:
        return self.weapon or next(iter(_throwable(board, me)), BARE_HANDS)

    def check_own_rule(self, board: Board, me: Figure) -> None:
        target, weapon = board.figures[self.target], self._weapon(board, me)
        check_foe(me, target, "attack.thrown")
        refuse(hindrance(board, me, weapon))
        check_throw(board, me, target, weapon)

    def perform(self, play: Play[Board], who: Id) -> None:
        hurl(play, who, self.target, self._weapon(play.board, play.board.figures[who]))

    def forecast(self, board: Board, who: Id) -> Forecast:
        me, target = board.figures[who], board.figures[self.target]
        forecast = ranged_forecast(board, me, target, self._weapon(board, me), thrown=True)
        return with_guard_warning(board, target, "dodge", forecast)

    def label(self, board: Board, who: Id) -> str:
        weapon = self._weapon(board, board.figures[who])
        return f"Throw the {weapon} at {board.figures[self.target].name}"

    @classmethod
    def candidates(cls, board: Board, who: Id) -> list[Self]:
        me = board.figures[who]
        if not (weapons := _throwable(board, me)) or not passes(check_standing, me):
            return []
        foes = foes_in_sight(board, me)
        return [cls(foe.id, weapon) for weapon in dict.fromkeys(weapons) for foe in foes]


def _throwable(board: Board, figure: Figure) -> list[str]:
    return [name for name in ready_weapons(board, figure) if board.catalog.weapons[name].thrown]
