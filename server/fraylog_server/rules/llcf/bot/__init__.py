"""The smart bot. It weighs each choice by the same rolls that would resolve it."""

from ....engine.fight import Question
from ....engine.offers import Prompt
from ....engine.values import Command
from ..state import Board
from .answers import answer
from .turn import take_turn


def advise(board: Board, decision: Prompt | Question) -> Command:
    if isinstance(decision, Question):
        return answer(board, decision)
    return take_turn(board, board.figures[decision.owner])
