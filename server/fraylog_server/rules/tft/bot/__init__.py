"""The smart bot: deterministic, and the same for every side."""

from ....engine.fight import Question
from ....engine.offers import Prompt
from ....engine.values import Command
from ..actions import ACTION, INITIATIVE, MOVEMENT
from ..board import Board
from ..initiative import MoveLast
from .acting import choose_action, choose_answer, choose_retreat
from .moving import choose_move


def advise(board: Board, decision: Prompt | Question) -> Command:
    if isinstance(decision, Question):
        return choose_answer(board, decision)
    me = board.figures[decision.owner]
    if decision.kind == INITIATIVE:
        return MoveLast().command()
    if decision.kind == MOVEMENT:
        choice = choose_move(board, me)
    else:
        choice = (choose_action if decision.kind == ACTION else choose_retreat)(board, me)
    return choice.command() if choice else decision.default
