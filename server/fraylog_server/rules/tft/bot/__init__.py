"""The smart bot: deterministic, and the same for every side."""

from ....engine.actions import Action
from ....engine.fight import Question
from ....engine.offers import Prompt
from ....engine.values import Command
from ..actions import ACTION, INITIATIVE, MOVEMENT, RENEWAL, RETREAT
from ..board import Board, Figure
from ..initiative import MoveLast
from .acting import choose_action, choose_answer, choose_retreat
from .guessing import with_figments_as_real
from .moving import choose_move
from .spending import dismissal


def advise(board: Board, decision: Prompt | Question) -> Command:
    me = board.figures.get(decision.owner) if board.magic else None
    played = with_figments_as_real(board, me.side) if me and me.created else board
    if isinstance(decision, Question):
        return choose_answer(played, decision)
    if decision.kind == INITIATIVE:
        return MoveLast().command()
    choice = _choose(played, played.figures[decision.owner], decision.kind)
    if not choice or (played is not board and not choice.is_legal(board, decision.owner)):
        return decision.default
    return choice.command()


def _choose(board: Board, me: Figure, kind: str) -> Action[Board] | None:
    if kind == RETREAT:
        return choose_retreat(board, me)
    # At its move it has just paid for the turn, so it keeps whatever does any good.
    if board.magic and (dismiss := dismissal(board, me, only_if_idle=kind == MOVEMENT)):
        return dismiss
    if kind == RENEWAL:
        return None
    return choose_action(board, me) if kind == ACTION else choose_move(board, me)
