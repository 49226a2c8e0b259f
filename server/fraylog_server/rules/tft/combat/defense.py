"""Defending and dodging, as an action or in answer to an attack."""

from typing import ClassVar, cast

from ....engine.odds import Caution, Forecast
from ....engine.play import Play
from ....engine.refusal import Refusal, refuse
from ....engine.values import Command, Id
from ..actions import Plain, TurnAction, restriction
from ..board import Board, Figure
from ..counting import dice_in_words
from ..events.combat import Guarded
from ..events.turn import Acted
from ..movement.engagement import engagers
from ..this_turn import Guard
from .obscurity import EmptyHex
from .shock import end_spent_shock
from .weapons import strikes_with

DECLINE = Command("decline")


def _obstacle(board: Board, figure: Figure, guard: Guard) -> Refusal | None:
    if guard == "dodge":
        if engagers(board, figure):
            return Refusal("attack.dodge", f"{figure.name} is engaged, and cannot dodge.")
    elif not any(strikes_with(board, figure, name, inside=False) for name in figure.in_hand):
        return Refusal("attack.defend", f"{figure.name} has no melee weapon to defend with.")
    return None


def can_guard(board: Board, figure: Figure, guard: Guard) -> bool:
    return not (restriction(board, figure, guard) or _obstacle(board, figure, guard))


def guard_dice(board: Board, guard: Guard) -> int:
    return board.number(f"attack.{guard}.dice")


def with_guard_warning(board: Board, target: Figure, guard: Guard, forecast: Forecast) -> Forecast:
    if isinstance(target, EmptyHex) or not can_guard(board, target, guard):
        return forecast
    dice = dice_in_words(guard_dice(board, guard))
    text = f"{target.name} may still {guard}, which would make this a roll of {dice}."
    return forecast.but(cautions=(*forecast.cautions, Caution(f"attack.{guard}", text)))


def _take_guard(play: Play[Board], who: Id, guard: Guard) -> None:
    play.emit(Guarded(who, f"attack.{guard}", guard, guard_dice(play.board, guard)))


def offer_guard(play: Play[Board], who: Id, guard: Guard, attacker: Id, attack: str) -> None:
    """Let a figure that has yet to act spend its action against the attack that is coming."""
    if not can_guard(play.board, play.board.figures[who], guard):
        return
    if play.ask(who, guard, (DECLINE, Command(guard)), attacker=attacker, attack=attack) != DECLINE:
        play.emit(Acted(who))
        _take_guard(play, who, guard)
        end_spent_shock(play, who)


class _TakeGuard(Plain, TurnAction):
    def check_own_rule(self, board: Board, me: Figure) -> None:
        refuse(_obstacle(board, me, cast(Guard, self.kind)))

    def perform(self, play: Play[Board], who: Id) -> None:
        _take_guard(play, who, cast(Guard, self.kind))


class Defend(_TakeGuard):
    kind: ClassVar = "defend"
    title: ClassVar = "Defend"


class Dodge(_TakeGuard):
    kind: ClassVar = "dodge"
    title: ClassVar = "Dodge"
