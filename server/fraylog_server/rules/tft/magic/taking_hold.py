"""What a spell that has been cast costs, and what it does to each figure that it reaches."""

from math import ceil

from msgspec.structs import asdict

from ....engine.play import Play
from ....engine.rolls import Roll
from ....kit.hexes import distance
from ..board import Board, Figure
from ..casting import Casting
from ..checks import iq_check
from ..combat.hands import with_item
from ..combat.injury import fall
from ..events.magic import Conjured, Prolonged, SpellBegan, SpellChanged, Unaffected
from ..events.movement import FellShort, Tried
from ..sight import hides_sheets
from ..trait import MOST_AMOUNT
from .aiming import Aim, immunity, subjects
from .creating import bring_forth, cover_ground
from .damage import harm
from .deeds import DEEDS
from .ending import bring_to_light, change_master, end_spell, unmake
from .in_force import castings_on, in_state, rule_of, spell_of
from .upkeep import means_of, pay

CONTROL = "magic.control"


def cost_of(aim: Aim, subject: Figure | None = None) -> int:
    """With a `subject`, what it costs on a figure of that ST."""
    spell = aim.spell
    if spell.does == "teleport":
        return spell.cost * ceil(distance(aim.caster.at, aim.at) / spell.hexes)
    if subject and spell.strong_cost is not None and spell.is_strong(subject.st):
        return spell.strong_cost * aim.given.power
    return spell.cost * aim.given.power


def is_shielded(play: Play[Board], aim: Aim, subject: Figure) -> bool:
    """Whether a Spell Shield stops this spell. If so, that is told."""
    shield = in_state(play.board, subject, "shielded")
    if not shield or aim.spell.kind == "creation":
        return False
    bring_to_light(play, shield)
    play.emit(Unaffected(subject.id, rule_of(play.board, shield.spell)))
    return True


def resistance(board: Board, subject: Figure) -> Roll:
    return iq_check(board, subject, CONTROL, dice=board.number(f"{CONTROL}.dice"))


def take_effect(play: Play[Board], aim: Aim, times: int) -> None:
    """The roll to cast has succeeded. A critical multiplies the duration by `times`."""
    board, spell, who = play.board, aim.spell, aim.caster.id
    is_for_figures = not (spell.makes or spell.covers_ground or spell.does == "reveal")
    reached = subjects(board, aim) if is_for_figures else []
    cost = cost_of(aim, None if aim.spreads else next(iter(reached), None))
    if cost > means_of(aim.caster):
        play.emit(FellShort(who, "magic.cost"))
        pay(play, who, aim.name, board.number("magic.cost.failure"), "magic.cost")
        return
    # These cost less, or something else, by what comes of them.
    pays_later = bool(spell.controls or spell.does == "death") and len(reached) == 1
    if not pays_later:
        pay(play, who, aim.name, cost)
    if times > 1 and (spell.turns or spell.turns_dice):
        play.emit(Prolonged(who, "magic.critical", times, _keepers(board, aim)))
    DEEDS[spell.does].once(play, aim)
    if spell.makes:
        bring_forth(play, aim, _new_casting(play, aim, aim.caster, times))
    elif spell.covers_ground:
        cover_ground(play, aim, _new_casting(play, aim, aim.caster, times))
    elif aim.is_at_a_hex and not (reached or aim.spreads or spell.does == "destroy"):
        play.emit(FellShort(who, "magic.unseen"))
    for each in reached:
        if play.board.figures[each.id].status != "gone":
            owed = _affect(play, aim, play.board.figures[each.id], times, cost)
            pay(play, who, aim.name, owed if pays_later else 0)


def _affect(play: Play[Board], aim: Aim, subject: Figure, times: int, cost: int) -> int:
    """Returns what the spell has come to cost."""
    board, spell, rule = play.board, aim.spell, rule_of(play.board, aim.name)
    is_on_the_caster = spell.kind == "special" and not spell.radius
    if spell.does == "dispel" and subject.created != "illusion":
        return cost
    if not is_on_the_caster and is_shielded(play, aim, subject):
        return cost
    if immunity(board, aim, subject) or (spell.controls and subject.side == aim.caster.side):
        play.emit(Unaffected(subject.id, rule))
        return cost
    if _destroys(aim, subject):
        unmake(play, subject.id, rule)
        return cost
    if spell.controls and _resists(play, subject):
        return min(cost, board.number(f"{CONTROL}.resisted"))
    if spell.gives and (ready := with_item(board, subject, spell.gives)):
        play.emit(Conjured(subject.id, rule, spell.gives, ready))
    DEEDS[spell.does].to(play, aim, subject)
    if spell.damage and _is_there(play, subject):
        harm(play, aim.caster.id, subject.id, aim.name, spell.damage, aim.given.power, aim.caster)
    linger(play, aim, subject, times)
    return 0 if spell.does == "death" else cost


def _is_there(play: Play[Board], subject: Figure) -> bool:
    return play.board.figures[subject.id].status not in ("dead", "gone")


def _destroys(aim: Aim, subject: Figure) -> bool:
    spell = aim.spell
    if spell.controls or spell.state == "invisible":
        return subject.created in ("image", "illusion")
    return spell.does == "death" and subject.created == "image"


def _resists(play: Play[Board], subject: Figure) -> bool:
    play.emit(Tried(subject.id, CONTROL))
    if play.roll(resistance(play.board, subject)).success:
        play.emit(Unaffected(subject.id, CONTROL))
        return True
    return False


def linger(play: Play[Board], aim: Aim, subject: Figure, times: int = 1) -> None:
    """Put the spell on the figure, if it is one that lasts."""
    spell, rule = aim.spell, rule_of(play.board, aim.name)
    if not (spell.lasts and _is_there(play, subject)):
        return
    casting = _new_casting(play, aim, subject, times).but(subject=subject.id)
    for old in castings_on(play.board, subject) if spell.kind != "creation" else ():
        if old.spell == aim.name and spell.adds_turns and old.last_turn and casting.last_turn:
            longer = old.but(last_turn=old.last_turn + casting.last_turn - casting.first_turn + 1)
            play.emit(SpellChanged(longer, rule, old, "extended"))
            return
        if old.spell == aim.name or (spell.controls and spell_of(play.board, old).controls):
            end_spell(play, old, "replaced", "magic.thrown")
    side = play.board.figures[subject.id].side
    if casting.keepers and side not in casting.keepers:
        casting = casting.but(keepers=(*casting.keepers, side))
    is_strong = spell.is_strong(subject.st)
    for _ in range((is_strong and spell.strong_times) or spell.times):
        play.emit(SpellBegan(casting, rule))
    if spell.controls:
        change_master(play, subject.id, aim.caster.side, aim.caster.id, side)
    if spell.state == "asleep":
        fall(play, subject.id, rule, telling=False)


def _new_casting(play: Play[Board], aim: Aim, subject: Figure, times: int) -> Casting:
    board, spell, power = play.board, aim.spell, aim.given.power
    turns = spell.turns
    if spell.strong_turns is not None and spell.is_strong(subject.st):
        turns = spell.strong_turns
    if spell.turns_dice:
        turns += play.roll(Roll(aim.caster.id, "magic.duration", "amount", spell.turns_dice)).total
    amounts = {key: n * power for key, n in asdict(spell.trait).items() if isinstance(n, int)}
    lent = {aim.given.stat: power} if spell.does == "aid" and aim.given.stat else {}
    amounts |= {key: amounts[key] + n for key, n in lent.items() if key != "st"}
    amounts = {key: max(-MOST_AMOUNT, min(n, MOST_AMOUNT)) for key, n in amounts.items()}
    return Casting(
        aim.name,
        aim.caster.id,
        board.turn,
        terrain=spell.terrain,
        last_turn=board.turn + turns * times - 1 if turns else None,
        trait=spell.trait.but(**amounts),
        st=lent.get("st", 0),
        keepers=_keepers(board, aim),
    )


def _keepers(board: Board, aim: Aim) -> tuple[str, ...]:
    is_secret = hides_sheets(board) and (aim.spell.secret or aim.spell.makes)
    return (aim.caster.side,) if is_secret else ()
