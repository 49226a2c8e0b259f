"""What created fire and a slippery floor do to those who move or stand there."""

from collections.abc import Sequence

from ....engine.odds import Caution
from ....engine.play import Play
from ....engine.values import Cell, Id
from ..board import Board, Figure
from ..checks import dx_check
from ..combat.injury import fall, hurt
from ..combat.protection import armor_stops, other_stops
from ..events.magic import Scorched
from ..events.movement import KeptFooting, Tried
from .ending import bring_to_light
from .in_force import FIRE, SLIPPERY, ground, underfoot


def slips(play: Play[Board], there: Figure) -> bool:
    """Roll for a figure that is standing so placed, if the floor is slippery."""
    if not there.standing or not (casting := underfoot(play.board, there, "slippery")):
        return False
    bring_to_light(play, casting)
    play.emit(Tried(there.id, SLIPPERY))
    if play.roll(dx_check(play.board, there, SLIPPERY)).success:
        play.emit(KeptFooting(there.id, SLIPPERY))
        return False
    return True


def roll_not_to_slip(play: Play[Board], who: Id) -> None:
    if slips(play, play.board.figures[who]):
        fall(play, who, SLIPPERY)


def burn(play: Play[Board], who: Id, passed: Sequence[Figure] = (), *, stays: bool = True) -> None:
    """For a move: `passed` is the figure in each hex on the way, and it `stays` where it is now."""
    board = play.board
    figure = board.figures[who]
    fires = [fire for each in passed if (fire := underfoot(board, each, "fire"))]
    damage = len(fires) * board.number(f"{FIRE}.passing") if fires else 0
    if last := stays and underfoot(board, figure, "fire"):
        fires, damage = [*fires, last], damage + board.number(f"{FIRE}.ending")
    if fires:
        scorch(play, who, fires[-1].caster, damage, stays=bool(last))


def scorch(play: Play[Board], who: Id, by: Id, damage: int, *, stays: bool = False) -> None:
    board = play.board
    figure = board.figures[who]
    if figure.status not in ("dead", "gone"):
        play.emit(Scorched(who, FIRE, stays))
        armor, others = armor_stops(board, figure), other_stops(board, figure)
        hurt(play, who, by, FIRE, damage, armor=armor, others=others)


def burn_the_unmoved(play: Play[Board]) -> None:
    """As movement ends: those who had no move of their own have stayed where they are."""
    for figure in play.board.everyone():
        if figure.conscious and not figure.turn.moved:
            burn(play, figure.id)


def hazards(board: Board) -> frozenset[Cell]:
    return frozenset([*ground(board, "fire"), *ground(board, "slippery")])


def hazard_warnings(board: Board, mover: Figure, path: Sequence[Cell]) -> tuple[Caution, ...]:
    """The first fire and the first slippery hex that a move meets. With no path, its own hex."""
    if not board.magic:
        return ()
    places, found = [mover.but(at=each) for each in path] or [mover], []
    if fire := next((each for each in places if underfoot(board, each, "fire")), None):
        found.append(Caution(FIRE, f"The fire will burn {mover.name}.", fire.at))
    slick = next((each for each in places if underfoot(board, each, "slippery")), None)
    if slick and mover.standing:
        found.append(Caution(SLIPPERY, f"{mover.name} must roll not to slip.", slick.at))
    return tuple(found)
