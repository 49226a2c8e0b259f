"""What a spell is worth on one figure, in hits, going by the parts that it is made of."""

from ..board import Figure
from ..catalog import dice_and_adds
from ..combat.obscurity import obscurity
from ..combat.weapons import ready_weapons
from ..magic.in_force import castings_on, flying_ma, in_state, ropes_on, spell_of
from ..sight import Disguised
from ..space import gap, in_hth
from ..spell import Spell
from ..stats import iq
from .guessing import odds_of_a_figment
from .outlook import RANGED, Outlook, hits_and_felling

HORIZON_TURNS = 4
"""The bot counts on no spell for longer than this."""
_TURNS_ROPED = 3
_HELPLESS = ("asleep", "frozen")


def turns_of(spell: Spell, subject: Figure | None = None) -> float:
    is_short = subject and spell.strong_turns is not None and spell.is_strong(subject.st)
    turns = (spell.strong_turns or 0 if is_short else spell.turns) + 3.5 * spell.turns_dice
    return min(turns or (_TURNS_ROPED if spell.terrain == "rope" else HORIZON_TURNS), HORIZON_TURNS)


def worth_on(view: Outlook, name: str, subject: Figure, power: int, turns: float) -> float:
    """To the caster's side, if it is cast and lasts so long."""
    spell = view.board.catalog.spells[name]
    if not _works_on(view, spell, subject):
        return 0
    gain = -_damage(view, spell, subject, power) + _deed(view, spell, subject)
    if spell.lasts and not _is_in_force(view, name, subject):
        if spell.state in _HELPLESS or spell.controls:
            gain -= view.stake(subject) * _share_taken(spell, subject, turns)
        else:
            # The turn of casting is the first, and it is half over.
            gain += gain_a_turn(view, spell, subject, power) * (turns - 0.5)
    return view.sign(subject) * gain


def gain_a_turn(view: Outlook, spell: Spell, subject: Figure, power: int = 1) -> float:
    """To the subject, from a lasting spell that is not yet on it."""
    trait = spell.trait
    times = power * ((spell.is_strong(subject.st) and spell.strong_times) or spell.times)
    dx = (trait.dx + trait.to_hit) * times + spell.dx_each_turn * HORIZON_TURNS // 2
    dx += power * (spell.does == "aid")
    if spell.state == "seeing" and (target := view.target_of(subject)):
        dx -= sum([each.value for each in obscurity(view.board, subject, target)])
    gain = _in_attack(view, subject, dx, trait.damage * times)
    gain += _in_defense(view, spell, subject, times) + _in_movement(view, spell, subject, times)
    if trait.iq < 0 and subject.spells:
        now = iq(view.board, subject)
        needs = [view.board.catalog.spells[each].iq for each in subject.spells]
        lost = sum([now + trait.iq * times < each <= now for each in needs])
        gain -= view.offence(subject) * lost / len(needs)
    if spell.aura:
        dice, adds = dice_and_adds(spell.aura)
        sharing = [f for f in (view.me, *view.friends, *view.foes) if not gap(f, subject)]
        shocks = [
            view.sign(f) * view.wounding(f, dice, adds) for f in sharing if f.id != subject.id
        ]
        gain -= view.sign(subject) * sum(shocks)
    return gain


def _works_on(view: Outlook, spell: Spell, subject: Figure) -> bool:
    board = view.board
    if spell.kind != "creation" and in_state(board, subject, "shielded"):
        return False
    if spell.under_st and subject.st >= spell.under_st:
        return subject.st <= spell.alone_st
    if spell.controls:
        return view.sign(subject) < 0 and board.nature_of(subject).kind == spell.controls
    return True


def _is_in_force(view: Outlook, name: str, subject: Figure) -> bool:
    board, state = view.board, view.board.catalog.spells[name].state
    if state and in_state(board, subject, state):
        return True
    return any(name in (e.spell, spell_of(board, e).replaces) for e in castings_on(board, subject))


def _share_taken(spell: Spell, subject: Figure, turns: float) -> float:
    """Of the subject's stake. One that is controlled fights on, for the other side."""
    if not subject.active:
        return 0
    return (1.3 if spell.controls else 0.9) * turns / HORIZON_TURNS


def _damage(view: Outlook, spell: Spell, subject: Figure, power: int) -> float:
    if not spell.damage:
        return 0
    dice, adds = dice_and_adds(spell.damage)
    worth = view.wounding(subject, dice * power, adds * power, power * (spell.kind == "missile"))
    if spell.topples and subject.standing:
        _, hard_enough = hits_and_felling(dice * power, adds * power, spell.topples)
        worth += hard_enough * view.offence(subject) / 3
    # A hit would wake it.
    return worth / 5 if in_state(view.board, subject, "asleep") else worth


def _deed(view: Outlook, spell: Spell, subject: Figure) -> float:
    """To the subject."""
    board, lost_actions = view.board, 1 + (not subject.turn.acted)
    match spell.does:
        case "trip" if subject.standing:
            return -lost_actions * view.offence(subject) - view.peril(subject) / 3
        case "drop" if ready_weapons(board, subject) and view.blow(subject).means != "spell":
            return -view.offence(subject) * lost_actions / 2
        case "break" if ready_weapons(board, subject) and view.blow(subject).means != "spell":
            return -view.offence(subject) * HORIZON_TURNS * 0.6
        case "destroy" if ropes_on(board, subject):
            return view.stake(subject) / 2
        case "destroy" if subject.body.hexes <= 1:
            return -odds_of_a_figment(subject) * view.stake(subject)
        case "dispel" if subject.created != "image":
            return -odds_of_a_figment(subject) * view.stake(subject)
        case "death" if not isinstance(subject, Disguised):
            return -view.stake(subject)
    return 0


def _in_attack(view: Outlook, subject: Figure, dx: int, adds: int) -> float:
    return view.offence(subject, dx, adds) - view.offence(subject) if dx or adds else 0


def _in_defense(view: Outlook, spell: Spell, subject: Figure, times: int) -> float:
    board, trait, gain = view.board, spell.trait, 0.0
    dx = trait.to_be_hit * times + (min(0, spell.veil - view.veil(subject)) if spell.veil else 0)
    stops = trait.stops * times
    if spell.replaces and any(e.spell == spell.replaces for e in castings_on(board, subject)):
        stops -= board.catalog.spells[spell.replaces].trait.stops
    if spell.flying_ma and view.blow(subject).means in RANGED and not flying_ma(board, subject):
        # A fighter would lose as much by flying as it gained.
        dx += 0 if in_hth(board, subject) else board.number("figure.flight.small")
    if dx or stops:
        gain += view.peril(subject) - view.peril(subject, dx, -stops)
    if spell.state == "reversing":
        gain += 1.5 * view.peril(subject, by=("missile",)) + 0.6 * view.peril(
            subject, by=("spell",)
        )
    if spell.state == "shielded":
        gain += 0.6 * view.peril(subject, by=("spell",))
    return gain


def _in_movement(view: Outlook, spell: Spell, subject: Figure, times: int) -> float:
    """Only one that has yet to reach its enemy gains or loses much by its pace."""
    pace = spell.ma_percent / 100 - 1 + spell.trait.ma * times / 10
    target = view.target_of(subject) if pace or spell.state == "averted" else None
    if not target or view.blow(subject).means in RANGED or gap(subject, target) <= 1:
        return 0
    if spell.state == "averted":
        return -view.offence(subject) * (0.8 if target.id == view.me.id else 0.5)
    return view.offence(subject) * (0.6 * max(-1, pace) if pace < 0 else 0.1)
