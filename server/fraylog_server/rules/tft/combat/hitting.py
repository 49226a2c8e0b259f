"""What every attack shares: the roll to hit, and what a hit or a fumble does."""

from ....engine.odds import Caution
from ....engine.play import Play
from ....engine.rolls import Modifier, Roll, Rolled
from ....engine.values import Id, RuleId
from ....kit.hexes import STEPS, plus
from ..board import Board, Body, Figure
from ..checks import dx_check
from ..events.combat import Attacked, LeftHandStruck, Manner
from ..events.items import Broke, Dropped
from ..events.movement import FellShort, Swooped
from ..magic.ending import vanish_images
from ..magic.in_force import unsteady_flight
from ..sight import SIGHT, hides_sheets
from ..space import Aspect, aspect, crowd, figures_in, in_hth, share_a_hex, takes_room
from ..this_turn import Guard
from .defense import guard_dice
from .hands import index_of, without
from .injury import hurt
from .obscurity import obscurity, with_sight_replaced
from .protection import armor_stops, other_stops, parrying_weapon, shield_stops, wariness
from .weapons import damage_roll, is_natural, melee_means

_USUAL_DICE = 3
_RULES: dict[Manner, RuleId] = {
    "melee": "attack.roll",
    "close": "hth.weapons",
    "jab": "attack.jab",
    "charge": "attack.pole",
    "set": "attack.pole",
    "thrown": "attack.thrown",
    "missile": "attack.missile",
    "free-hit": "attack.free-hit",
    "rush": "attack.shield-rush",
    "breath": "creature.breath",
    "tail": "creature.tail",
}


def facing_amount(board: Board, side: Aspect) -> int:
    return 0 if side == "front" else board.number(f"attack.facing.{side}")


def facing_bonus(board: Board, attacker: Figure, target: Figure) -> Modifier | None:
    if share_a_hex(attacker, target):
        return None
    side = aspect(target, attacker)
    amount = facing_amount(board, side)
    if target.has_facing:
        return Modifier("attack.facing", amount, side)
    return Modifier("figure.facing", amount, "stooping" if target.upright else "prone")


def flier_penalty(board: Board, target: Figure) -> Modifier | None:
    if not target.flying:
        return None
    return board.modifier("figure.flight.large" if target.body.hexes > 1 else "figure.flight.small")


def footing(board: Board, attacker: Figure, *, inside: bool) -> list[Modifier]:
    """What the attacker's own hex does to its attacks."""
    here = figures_in(board, attacker.cells)
    if len(here) < 2:
        return []
    modifiers = []
    on_its_feet = attacker.standing and not attacker.flying
    if not inside and on_its_feet and not all(each.conscious for each in here):
        modifiers.append(board.modifier("attack.footing.body", "body"))
    room = board.number("hth.state.room")
    if takes_room(attacker) and any(crowd(board, c) >= room for c in attacker.cells):
        modifiers.append(board.modifier("hth.crowded.dx", board.house_wording("hth.state.room")))
    elif not inside and in_hth(board, attacker):
        modifiers.append(board.modifier("hth.outward.dx"))
    return modifiers


def hit_roll(
    board: Board,
    attacker: Figure,
    target: Figure,
    against: Guard,
    *modifiers: Modifier | None,
    rule: RuleId = "attack.roll",
) -> Roll:
    """Three dice, or more if the target has taken that guard."""
    guarded = target.turn.guard == against
    roll = dx_check(
        board,
        attacker,
        rule,
        *modifiers,
        *footing(board, attacker, inside=share_a_hex(attacker, target)),
        flier_penalty(board, target),
        unsteady_flight(board, attacker, "melee") if against == "defend" else None,
        *obscurity(board, attacker, target),
        *wariness(board, target, attacker, melee=against == "defend"),
        dice=guard_dice(board, against) if guarded else _USUAL_DICE,
    )
    if board.magic:
        roll = with_sight_replaced(board, attacker, target, roll)
    if not guarded:
        return roll
    always = max(board.number("attack.defend.double"), board.number("attack.defend.triple"))
    return roll.but(always=always, never=board.number("attack.defend.miss"))


def is_guarded(rolled: Rolled) -> bool:
    return rolled.roll.dice > _USUAL_DICE


def _threshold(board: Board, rolled: Rolled, word: str) -> int:
    return board.number(f"attack.defend.{word}" if is_guarded(rolled) else f"attack.roll.{word}")


def breaks_weapon(board: Board, rolled: Rolled) -> bool:
    return rolled.total >= _threshold(board, rolled, "break")


def drops_weapon(board: Board, rolled: Rolled) -> bool:
    return rolled.total >= _threshold(board, rolled, "drop")


def multiplier_of(board: Board, rolled: Rolled) -> int:
    if rolled.total <= _threshold(board, rolled, "triple"):
        return 3
    return 2 if rolled.total <= _threshold(board, rolled, "double") else 1


def announce(play: Play[Board], who: Id, target: Id, weapon: str, manner: Manner) -> None:
    board = play.board
    natural = is_natural(board.figures[who], weapon)
    extra_dice = board.number("attack.pole.dice") if manner in ("charge", "set") else 1
    SIGHT.give_away(play, who)
    note_swoop(play, who, target)
    play.emit(Attacked(who, target, _RULES[manner], manner, weapon, natural, extra_dice))


def note_swoop(play: Play[Board], who: Id, target: Id) -> None:
    if play.board.figures[who].flying:
        play.emit(Swooped(who, target, play.board.turn + 1))


def entry_used(board: Board, figure: Figure, weapon: str) -> int | None:
    """Which entry of `ready` an attack with that weapon uses; None if it is a natural one."""
    return None if is_natural(figure, weapon) else index_of(board, figure, weapon)


def note_left_hand(play: Play[Board], who: Id, entry: int | None) -> None:
    if entry == 1 and parrying_weapon(play.board, play.board.figures[who]):
        play.emit(LeftHandStruck(who))


def miss(play: Play[Board], rolled: Rolled, entry: int | None = None) -> None:
    """A bad enough roll drops or breaks that entry of `ready`."""
    board = play.board
    figure = board.figures[rolled.roll.figure]
    # Citing the automatic miss would tell everyone that the number needed was that high.
    automatic = rolled.margin >= 0 and not hides_sheets(board)
    play.emit(FellShort(figure.id, "roll.success" if automatic else "attack.roll"))
    if entry is None:
        return
    if breaks_weapon(board, rolled):
        play.emit(
            Broke(figure.id, "attack.roll", figure.ready[entry], without(board, figure, entry))
        )
    elif drops_weapon(board, rolled):
        left = without(board, figure, entry)
        play.emit(Dropped(figure.id, "attack.roll", figure.ready[entry], left, figure.at))


def deal(play: Play[Board], damage: Roll, target: Id, multiplier: int = 1, blow: str = "") -> int:
    """Roll the damage of a hit, and return the hits that got through. See `other_stops`."""
    if vanish_images(play, damage.figure, target):
        return 0
    amount = play.roll(damage).total if damage.dice else damage.bonus
    return hurt_by_attack(play, damage.figure, target, amount, multiplier, blow)


def hurt_by_attack(
    play: Play[Board], who: Id, target: Id, amount: int, multiplier: int, blow: str = ""
) -> int:
    """A missile that is turned back on its sender comes from the front."""
    board = play.board
    attacker, victim = board.figures[who], board.figures[target]
    if who == target:
        attacker = victim.but(at=plus(victim.at, STEPS[victim.facing]), body=Body())
    armor, shield = armor_stops(board, victim), shield_stops(board, victim, attacker)
    others = other_stops(board, victim, attacker, blow)
    return hurt(
        play, target, attacker.id, "attack.damage", amount, multiplier, armor, shield, others
    )


def protection_warnings(
    board: Board, attacker: Figure, target: Figure, blow: str = ""
) -> tuple[Caution, ...]:
    return tuple(
        [
            Caution(each.rule, f"{target.name}'s {each.why} stops {each.value} of the damage.")
            for each in other_stops(board, target, attacker, blow)
        ]
    )


def free_hit(play: Play[Board], who: Id, on: Id) -> None:
    board = play.board
    figure = board.figures[who]
    inside = share_a_hex(figure, board.figures[on])
    means = melee_means(board, figure, inside=inside)
    if figure.active and means:
        weapon = means[0]
        SIGHT.give_away(play, who)
        play.emit(
            Attacked(who, on, "attack.free-hit", "free-hit", weapon, is_natural(figure, weapon))
        )
        note_left_hand(play, who, entry_used(board, figure, weapon))
        deal(play, damage_roll(board, figure, weapon, inside=inside), on, blow=weapon)
