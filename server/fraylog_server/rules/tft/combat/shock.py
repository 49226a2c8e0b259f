"""Shock: enough hits in one turn cost a figure 2 DX, until the end of its next action."""

from ....engine.play import Play
from ....engine.rolls import Modifier
from ....engine.values import Id
from ..board import Board, Figure
from ..events.combat import Shocked, ShockPassed

SHOCK = Modifier("injury.shock", -2)


def in_shock(board: Board, figure: Figure) -> bool:
    return figure.shocked_until >= board.turn


def shock_if_hit_hard(play: Play[Board], before: Figure, hits: int) -> None:
    """`before` is the figure as it was before it took these hits."""
    enough = 15 if before.st >= 50 else 9 if before.st >= 30 else 5
    earlier = before.turn.hits
    if earlier < enough <= earlier + hits or hits >= enough:
        play.emit(Shocked(before.id, SHOCK.rule, play.board.turn + 1))


def end_spent_shock(play: Play[Board], who: Id) -> None:
    """Shock passes once the figure has spent an action under it."""
    figure = play.board.figures[who]
    if figure.turn.shock_spent and in_shock(play.board, figure):
        play.emit(ShockPassed(who))
