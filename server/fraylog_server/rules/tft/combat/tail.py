"""A creature's tail, which sweeps its rear hexes once a turn without being told to."""

from ....engine.play import Play
from ....engine.values import Id
from ..board import Board, Figure
from ..checks import dx_check
from ..magic.ending import vanish_images
from ..space import foes_in, unbarred
from .hitting import announce, miss
from .injury import keeps_footing
from .obscurity import obscurity, with_sight_replaced

_RULE = "creature.tail"


def has_tail(board: Board, figure: Figure) -> bool:
    """Whether it has one that it can use now."""
    is_able = figure.active and figure.standing and not figure.flying
    return is_able and board.nature_of(figure).tail


def waits_to_sweep(board: Board, figure: Figure) -> bool:
    """One that moved too far for an action still has a place in the order, for its tail."""
    return figure.turn.pace != "walk" and not figure.turn.acted and has_tail(board, figure)


def sweep_after_actions(play: Play[Board]) -> None:
    """The tails of those whose action the latest command has spent."""
    earlier = play.start.figures
    for figure in play.board.everyone():
        was = earlier.get(figure.id)
        if figure.turn.acted and was and not was.turn.acted and was.status != "gone":
            sweep(play, figure.id)


def sweep(play: Play[Board], who: Id) -> None:
    me = play.board.figures[who]
    if not has_tail(play.board, me):
        return
    for foe in foes_in(play.board, me, unbarred(play.board, me, me.rear)):
        if (
            not foe.standing
            or foe.body.hexes > 1
            or foe.hidden
            or not play.board.figures[who].active
        ):
            continue
        board = play.board
        announce(play, who, foe.id, "tail", "tail")
        dice = board.number(f"{_RULE}.dice")
        roll = dx_check(board, me, _RULE, *obscurity(board, me, foe), dice=dice)
        if not (rolled := play.roll(with_sight_replaced(board, me, foe, roll))).success:
            miss(play, rolled)
        elif not vanish_images(play, who, foe.id):
            dice = board.number(f"{_RULE}.victim_dice")
            keeps_footing(play, dx_check(board, foe, _RULE, dice=dice))
