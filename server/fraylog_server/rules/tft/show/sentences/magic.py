"""The sentences of spells."""

from .....engine.ruleset import NameOf
from .....engine.values import Cell, Event
from .....kit.hexes import COMPASS, cell_name
from .....kit.traits import trait_text
from ...casting import Casting
from ...catalog import SPELL_SENTENCES, STANDARD_SPELLS
from ...events import magic
from ...spell import spell_title
from ...trait import TRAIT_LABELS

_CREATIONS = {"summoned": "real", "image": "only an image", "illusion": "an illusion"}
_TERRAIN = {
    "fire": ("The fire", "{who} sets {where} on fire"),
    "shadow": ("The shadow", "{who} fills {where} with shadow"),
    "wall": ("The wall", "{who} raises a wall on {where}"),
    "slippery": ("The slipperiness", "{who} makes {where} slippery"),
}
_ENDED: dict[magic.Ending, str] = {
    "ran-out": "runs out",
    "dismissed": "is dismissed",
    "unpaid": "is not paid for, and ends",
    "lapsed": "ends",
    "replaced": "gives way to the new spell",
    "broken": "is broken",
    "disbelieved": "is seen through",
}
_ATTEMPTED = {
    "magic.disbelieve": "{who} tries to disbelieve {target}:",
    "spell.sleep": "{who} shakes {target}.",
    "spell.rope": "{who} tries to untie {target}:",
}


def sentence(event: Event, name: NameOf) -> str | None:
    match event:
        case magic.CastBegan():
            return _cast(event, name)
        case magic.Paid():
            return _paid(event, name(event.figure))
        case magic.SpellBegan():
            return _began(event, name)
        case magic.SpellChanged():
            return _changed(event, name)
        case magic.SpellEnded():
            return _ended(event, name)
        case magic.Appeared(being=being):
            place = f"{cell_name(being.at)}, facing {COMPASS[being.facing]}"
            return f"{name(being.id)} appears at {place}."
        case magic.Vanished():
            return f"{name(event.figure)} vanishes."
        case magic.Unaffected(rule="magic.control"):
            return f"{name(event.figure)} throws off the spell."
        case magic.Unaffected():
            return f"The spell does nothing to {name(event.figure)}."
        case magic.Attempted(rule="spell.rope") if event.target == event.figure:
            return f"{name(event.figure)} struggles with the rope:"
        case magic.Attempted():
            return _ATTEMPTED[event.rule].format(who=name(event.figure), target=name(event.target))
        case magic.Reversed(lost=True):
            return f"The missile is lost between {name(event.figure)} and {name(event.other)}."
        case magic.Reversed():
            return f"The missile turns back from {name(event.figure)} on {name(event.other)}."
        case magic.Scorched():
            return f"{name(event.figure)} {'is in the fire' if event.stays else 'is burned'}."
        case magic.Struck():
            return f"{spell_title(event.spell)} strikes {name(event.figure)}."
        case magic.Prolonged():
            times = "twice" if event.times == 2 else "three times"
            return f"{name(event.figure)} casts it so well that it lasts {times} as long."
        case magic.DamageRaised():
            return f"{name(event.figure)}'s spell does no less than its power: {event.damage}."
        case magic.Conjured():
            return f"A {event.item} appears in {name(event.figure)}'s hand."
        case magic.Exploded():
            return f"{name(event.figure)} touches the {event.item}, which explodes:"
    return None


def veiled_sentence(event: magic.CastBegan, name: NameOf) -> str:
    """For those who may know only its kind."""
    what = "a spell of creation" if event.kind == "creation" else "a spell of protection"
    return f"{name(event.figure)} casts {what}:"


def _cast(event: magic.CastBegan, name: NameOf) -> str:
    text = f"{name(event.figure)} casts {spell_title(event.spell)}"
    text += f" with power {event.power}" if event.power else ""
    if event.at:
        return f"{text} at {cell_name(event.at)}:"
    if event.target and event.target != event.figure:
        return f"{text} {'at' if event.kind == 'missile' else 'on'} {name(event.target)}:"
    return f"{text}:"


def _paid(event: magic.Paid, who: str) -> str:
    parts = [f"{event.mana} mana"] * bool(event.mana)
    parts += [f"{event.fatigue} ST"] * bool(event.fatigue)
    purpose = "to keep up" if event.rule == "magic.renew" else "for"
    text = f"{who} pays {' and '.join(parts)} {purpose} {spell_title(event.spell)}"
    return f"{text}, and is at ST {event.st}." if event.fatigue else f"{text}."


def _began(event: magic.SpellBegan, name: NameOf) -> str:
    casting = event.casting
    if casting.cells:
        text = _TERRAIN[casting.terrain or ""][1]
        until = f", through turn {casting.last_turn}" if casting.last_turn else ""
        return f"{text.format(who=name(casting.caster), where=_hexes(casting.cells))}{until}."
    if event.creation:
        return f"{name(casting.subject)} is {_CREATIONS[event.creation]}{_details(casting)}."
    says = SPELL_SENTENCES.get(casting.spell) or f"is under {spell_title(casting.spell)}"
    if "{caster}" in SPELL_SENTENCES.get(casting.spell, ""):
        says = says.format(caster=name(casting.caster))
    return f"{name(casting.subject)} {says}{_details(casting)}."


def _details(casting: Casting) -> str:
    parts = [f"ST {casting.st:+}" if casting.st else "", trait_text(casting.trait, TRAIT_LABELS)]
    parts.append(f"through turn {casting.last_turn}" if casting.last_turn else "")
    return f" ({'; '.join(filter(None, parts))})" if any(parts) else ""


def _changed(event: magic.SpellChanged, name: NameOf) -> str:
    casting = event.casting
    match event.how:
        case "extended":
            return f"{_which(casting, name)} now lasts through turn {casting.last_turn}."
        case "shrunk":
            lost = tuple([each for each in event.before.cells if each not in casting.cells])
            return f"{_TERRAIN[casting.terrain or ''][0]} is gone from {_hexes(lost)}."
        case "shaken":
            return f"{name(casting.subject)} stirs, but sleeps on."
    return f"{_which(casting, name)} {'comes to light' if event.how == 'shown' else 'is detected'}."


def _ended(event: magic.SpellEnded, name: NameOf) -> str:
    casting, spell = event.casting, STANDARD_SPELLS.get(event.casting.spell)
    if event.how in ("broken", "disbelieved"):
        if casting.cells:
            return f"{_which(casting, name)} is gone."
        if casting.terrain == "rope":
            return f"A rope comes off {name(casting.subject)}."
        if spell and spell.makes:
            return f"{name(casting.subject)} was {_CREATIONS[spell.makes]}."
        if spell and spell.state == "asleep":
            return f"{name(casting.subject)} wakes."
    return f"{_which(casting, name)} {_ENDED[event.how]}."


def _which(casting: Casting, name: NameOf) -> str:
    title = spell_title(casting.spell)
    if casting.cells:
        return f"{_TERRAIN[casting.terrain or ''][0]} at {cell_name(casting.cells[0])}"
    if casting.spell in STANDARD_SPELLS and STANDARD_SPELLS[casting.spell].makes:
        return f"The spell that made {name(casting.subject)} ({title})"
    return f"{title} on {name(casting.subject)}"


def _hexes(cells: tuple[Cell, ...]) -> str:
    more = f" and {len(cells) - 1} hexes beside it" if len(cells) > 3 else ""
    return cell_name(cells[0]) + more if more else ", ".join(map(cell_name, cells))
