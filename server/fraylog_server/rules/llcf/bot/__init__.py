"""The smart bot. It weighs each choice by the same rolls that would resolve it."""

from ....engine.fight import Question
from ....engine.offers import Prompt
from ....engine.values import Command
from ..board import Board
from .acting import take_turn
from .answers import answer


def advise(board: Board, decision: Prompt | Question) -> Command:
    if isinstance(decision, Question):
        return answer(board, decision)
    return take_turn(board, board.figures[decision.owner])
