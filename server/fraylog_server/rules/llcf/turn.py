"""Rounds, turns and the two actions of each, with the forfeits that reactions cost."""

from collections.abc import Iterable
from typing import ClassVar, Self

from ...engine.actions import Action
from ...engine.offers import Prompt
from ...engine.play import Play
from ...engine.refusal import Refusal
from ...engine.rolls import Roll
from ...engine.values import Command, Id, RuleId
from ...kit.traits import end_expired_effects
from .board import SLOTS, Board, Figure, Slot
from .events.turn import Forfeited, InitiativeSettled, SideBegan, Spent, TurnBegan, TurnEnded

TURN = "turn"
_FORFEITS: dict[Slot, tuple[RuleId, str]] = {
    "move": ("dodge.cost", "dodge"),
    "main": ("parry.cost", "parry"),
}


class TurnAction(Action[Board]):
    """Something that a figure does on its own turn."""

    decisions: ClassVar = (TURN,)


class Pass(TurnAction):
    kind: ClassVar = "pass"
    title: ClassVar = "End the turn"

    def resolve(self, play: Play[Board], who: Id) -> None:
        idle = play.board.actor != who
        spend(play, who)
        play.emit(TurnEnded(who, idle))

    def label(self, board: Board, who: Id) -> str:
        return "Wait" if board.exploring else self.title

    @classmethod
    def candidates(cls, board: Board, who: Id) -> Iterable[Self]:
        return (cls(),)


_PASS = Command(Pass.kind)


def check_has(figure: Figure, slot: Slot) -> None:
    if slot in figure.spent:
        raise Refusal("turn.actions", f"{figure.name} has already used this turn's {slot} action.")
    if not figure.has(slot):
        rule, reaction = _FORFEITS[slot]
        raise Refusal(rule, f"{figure.name} gave up this turn's {slot} action to {reaction}.")


def check_option(board: Board, option: str, rule: RuleId) -> None:
    if not getattr(board.options, option):
        raise Refusal(rule, f'This table plays without the "{option}" rules.')


def spend(play: Play[Board], who: Id, *slots: Slot) -> None:
    """Use up actions, first beginning the figure's turn if this is the start of it."""
    if play.board.actor != who:
        play.emit(TurnBegan(who, play.board.figures[who].owed))
    if slots:
        play.emit(Spent(who, slots))


def forfeit(play: Play[Board], who: Id, slot: Slot) -> None:
    """Take the first unspent action of that kind: this turn's if it has one, else the next's."""
    now = play.board.actor == who and play.board.figures[who].has(slot)
    play.emit(Forfeited(who, slot, _FORFEITS[slot][0], now))


def prompts(board: Board) -> list[Prompt]:
    owners = [board.actor] if board.actor else [each.id for each in _waiting(board)]
    return [Prompt(owner, TURN, _PASS) for owner in owners]


def settle(play: Play[Board]) -> None:
    sides_left = {each.side for each in play.board.figures.values() if not each.out}
    if len(sides_left) < 2:
        play.end(min(sides_left, default=None), "attack.harm")
        return
    if play.board.side is None:
        _settle_initiative(play)
    if actor := play.board.actor:
        if _can_act(play.board.figures[actor]):
            return
        play.emit(TurnEnded(actor))
    while not _side_can_act(play):
        _begin_next_side(play, sides_left)


def _waiting(board: Board) -> list[Figure]:
    return [
        each
        for each in board.everyone()
        if each.side == board.side and each.last_turn < board.turn and not each.out
    ]


def _can_act(figure: Figure) -> bool:
    """A dominant grappler always can, since letting go takes no action."""
    return not figure.out and bool(any(map(figure.has, SLOTS)) or figure.holding or figure.halt)


def _side_can_act(play: Play[Board]) -> bool:
    """Whether the side has a turn left to take, once the wholly forfeited ones have gone by."""
    waiting = _waiting(play.board)
    forfeiting = [each.id for each in waiting if not _can_act(each)]
    for who in forfeiting:
        spend(play, who)
        play.emit(TurnEnded(who))
    return len(waiting) > len(forfeiting)


def _begin_next_side(play: Play[Board], sides_left: set[str]) -> None:
    board = play.board
    played = board.sides.index(board.side) + 1 if board.side else 0
    coming = [(board.turn, side) for side in board.sides[played:]]
    coming += [(board.turn + 1, side) for side in board.sides]
    play.emit(next(SideBegan(turn, side) for turn, side in coming if side in sides_left))
    if play.board.turn > board.turn:
        end_expired_effects(play)


def _settle_initiative(play: Play[Board]) -> None:
    board = play.board
    if board.options.initiative == "rolled":
        odd = play.roll(Roll(board.roster[0], "turn.sides", "amount", 1)).total % 2
        play.emit(InitiativeSettled(board.sides if odd else board.sides[1:] + board.sides[:1]))
