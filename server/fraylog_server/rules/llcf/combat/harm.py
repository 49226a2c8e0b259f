"""What a hit does: one injury or one fatigue, and a check to stay in the fight."""

from ....engine.play import Play
from ....engine.rolls import Modifier, Roll, present
from ....engine.values import Id
from ..board import Board, Figure, Harm
from ..catalog import UNARMED
from ..checks import aptitude_bonus
from ..events.combat import Harmed, WentOut, Withstood
from ..grappling.holds import end_hold_if_broken
from ..luck import make_check


def harm_dealt(board: Board, weapon: str, stun: bool) -> tuple[Harm, int]:
    """The kind of harm, and the weapon's modifier to the threshold of the check against it."""
    stats = board.catalog.weapon(weapon)
    if stun:
        return "fatigue", 0
    return ("injury", stats.itm or 0) if stats.ftm is None else ("fatigue", stats.ftm)


def harm_roll(board: Board, victim: Figure, weapon: str, stun: bool) -> Roll:
    """The check that a hit would force on `victim`, as it stands before that hit."""
    kind, modifier = harm_dealt(board, weapon, stun)
    modifiers = present(
        aptitude_bonus(victim, ("constitution",)),
        Modifier("unarmed.attack", modifier)
        if weapon == UNARMED
        else Modifier("attack.harm", modifier, weapon),
        Modifier("attack.harm", victim.harm(kind), kind),
    )
    return Roll(victim.id, "attack.harm", "over", 1, board.core.harm_threshold, modifiers)


def take_hit(play: Play[Board], who: Id, weapon: str, stun: bool) -> None:
    victim = play.board.figures[who]
    kind, _ = harm_dealt(play.board, weapon, stun)
    roll = harm_roll(play.board, victim, weapon, stun)
    play.emit(Harmed(who, kind, victim.harm(kind) + 1))
    if make_check(play, roll).success:
        play.emit(Withstood(who, "attack.harm"))
    else:
        play.emit(WentOut(who))
        end_hold_if_broken(play, who)
