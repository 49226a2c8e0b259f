"""Striking with a weapon in each hand, as one action."""

from ....engine.odds import Forecast
from ....engine.play import Play
from ....engine.refusal import Refusal
from ....engine.rolls import Modifier
from ....engine.values import Id
from ..actions import check_foe
from ..board import Board, Figure
from ..events.combat import GainedGround
from ..trait import KNIFE, families_of
from ..traits import has_skill
from .defense import offer_guard, with_guard_warning
from .hands import unhindered
from .melee import begin_blow, check_melee, land_blow, melee_forecast
from .protection import left_hand_weapon
from .weapons import strikes_with

_RULE = "attack.two-weapons"


def has_two_weapons(board: Board, figure: Figure) -> bool:
    if not left_hand_weapon(board, figure) or figure.ready[0] not in board.catalog.weapons:
        return False
    usable = 0 in unhindered(board, figure)
    return usable and strikes_with(board, figure, figure.ready[0], inside=False)


def check_two_weapons(board: Board, me: Figure, weapon: str, first: Figure, second: Figure) -> None:
    """What the left hand's blow needs. The right's is checked as any attack is."""
    if not has_two_weapons(board, me):
        raise Refusal(_RULE, f"{me.name} needs a melee weapon to use in each hand.")
    if weapon != me.ready[0]:
        raise Refusal(_RULE, f"{me.name} strikes first with the right hand's {me.ready[0]}.")
    if second.id != first.id and not has_skill(board, me, "two weapons"):
        raise Refusal(_RULE, f"Without the talent, both of {me.name}'s blows go at one target.")
    check_foe(me, second, _RULE)
    check_melee(board, me, second, me.ready[1])


def _penalties(board: Board, me: Figure) -> list[Modifier]:
    """For the right hand, and for the left."""
    if has_skill(board, me, "two weapons"):
        words = ["skilled_right", "skilled_left"]
    else:
        words = ["dagger" if KNIFE in families_of(me.ready[1]) else "other"] * 2
    return [board.modifier(f"{_RULE}.{word}") for word in words]


def two_weapon_forecasts(board: Board, me: Figure, targets: tuple[Id, Id]) -> list[Forecast]:
    return [
        with_guard_warning(board, foe, "defend", melee_forecast(board, me, foe, weapon, penalty))
        for target, weapon, penalty in zip(targets, me.ready, _penalties(board, me), strict=False)
        for foe in [board.figures[target]]
    ]


def strike_twice(play: Play[Board], who: Id, targets: tuple[Id, Id]) -> None:
    """A target is asked once whether it defends. The last one hurt may be forced back."""
    me, wounded = play.board.figures[who], []
    for hand, penalty in enumerate(_penalties(play.board, me)):
        target, weapon = targets[hand], me.ready[hand]
        if not (play.board.figures[target].conscious and play.board.figures[who].conscious):
            continue
        begin_blow(play, who, target, weapon)
        if target not in targets[:hand]:
            offer_guard(play, target, "defend", who, "attack")
        # A spear left alone in the hands has moved to the first entry.
        entry = min(hand, len(play.board.figures[who].ready) - 1)
        if land_blow(play, who, target, weapon, entry, penalty):
            wounded.append(target)
    if still_up := [each for each in wounded if play.board.figures[each].conscious]:
        play.emit(GainedGround(who, still_up[-1]))
