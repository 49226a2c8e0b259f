"""A blow or a shot at a hex, in the hope that someone unseen is there."""

from ....engine.odds import Forecast
from ....engine.play import Play
from ....engine.rolls import Roll
from ....engine.values import Id
from ..board import Board, Figure
from ..events.combat import AimedAtHex, GainedGround, Strayed
from ..events.movement import FellShort
from ..sight import SIGHT
from ..space import figures_in
from .hitting import deal, entry_used, hit_roll, miss, multiplier_of, note_left_hand
from .obscurity import UNSEEN
from .weapons import damage_roll, weapon_modifiers


def _roll(board: Board, me: Figure, place: Figure, weapon: str) -> Roll:
    return hit_roll(board, me, place, "defend", *weapon_modifiers(board, me, weapon))


def blind_blow_forecast(board: Board, me: Figure, place: Figure, weapon: str) -> Forecast:
    rolls, damage = (_roll(board, me, place, weapon),), (damage_roll(board, me, weapon),)
    return Forecast(rolls, goal="to hit whatever is in that hex", damage=damage)


def strike_blindly(play: Play[Board], who: Id, place: Figure, weapon: str) -> None:
    SIGHT.give_away(play, who)
    play.emit(AimedAtHex(who, UNSEEN, place.at, weapon))
    board = play.board
    me = board.figures[who]
    entry, rolled = entry_used(board, me, weapon), play.roll(_roll(board, me, place, weapon))
    note_left_hand(play, who, entry)
    there = [each for each in figures_in(board, [place.at]) if each.conscious and each.id != who]
    if not rolled.success:
        miss(play, rolled, entry)
    elif not there:
        play.emit(FellShort(who, UNSEEN))
    else:
        play.emit(Strayed(who, there[0].id, UNSEEN))
        if deal(play, damage_roll(board, me, weapon), there[0].id, multiplier_of(board, rolled)):
            play.emit(GainedGround(who, there[0].id))
