"""Which side moves first."""

from typing import ClassVar

from ...engine.play import Play
from ...engine.rolls import Roll
from ...engine.values import Id
from .actions import INITIATIVE, Plain
from .board import Board, Figure
from .events.turn import InitiativeWon, OrderSet
from .magic.in_force import is_awake


def leaders(board: Board) -> dict[str, Id]:
    """Each side still in the fight, in the scenario's order, with the figure that rolls for it."""
    found: dict[str, Id] = {}
    for figure in board.everyone():
        if figure.side not in found and figure.conscious and _fights_on(board, figure):
            found[figure.side] = figure.id
    return found


def _fights_on(board: Board, figure: Figure) -> bool:
    """Whether a conscious figure keeps its side in the fight."""
    if not board.magic:
        return True
    return is_awake(board, figure) and not (figure.created or figure.own_side)


def moving_order(board: Board) -> list[str]:
    """This turn's order of sides, and after them any side that has joined since it was set."""
    return list(dict.fromkeys([*board.sides, *[figure.side for figure in board.everyone()]]))


def settle_initiative(play: Play[Board]) -> None:
    tied = leaders(play.board)
    if play.board.options.initiative == "fixed":
        sides = dict.fromkeys(figure.side for figure in play.board.everyone())
        play.emit(OrderSet(tuple(sides)))
        return
    dice = play.board.number("turn.initiative.dice")
    while len(tied) > 1:
        faces = {
            side: play.roll(Roll(leader, "turn.initiative", "amount", dice)).total
            for side, leader in tied.items()
        }
        tied = {side: tied[side] for side, face in faces.items() if face == max(faces.values())}
    play.emit(InitiativeWon(next(iter(tied)), "turn.initiative"))


class _ChooseOrder(Plain):
    decisions: ClassVar = (INITIATIVE,)
    first: ClassVar[bool]

    def resolve(self, play: Play[Board], who: Id) -> None:
        winner = play.board.side
        others = [side for side in leaders(play.board) if side != winner]
        play.emit(OrderSet((winner, *others) if self.first else (*others, winner), winner))


class MoveFirst(_ChooseOrder):
    kind: ClassVar = "move-first"
    title: ClassVar = "Move first"
    first: ClassVar = True


class MoveLast(_ChooseOrder):
    kind: ClassVar = "move-last"
    title: ClassVar = "Move last"
    first: ClassVar = False
