"""The sentences of attacks and injury."""

from .....engine.ruleset import NameOf
from .....engine.values import Event
from .....kit.hexes import cell_name
from ...catalog import BARE_HANDS
from ...counting import counted, dice_in_words
from ...events import combat

_ATTACKED: dict[combat.Manner, str] = {
    "melee": "{who} attacks {target} with {weapon}:",
    "close": "{who} strikes at {target} hand-to-hand with {weapon}:",
    "jab": "{who} jabs at {target} with {weapon}:",
    "charge": "{who} charges {target} with {weapon}, for {extra} of damage:",
    "set": "{who} meets {target}'s charge with {weapon}, for {extra} of damage:",
    "thrown": "{who} throws {weapon} at {target}:",
    "missile": "{who} shoots {weapon} at {target}:",
    "free-hit": "{who} gets a free hit on {target} with {weapon}:",
    "rush": "{who} rushes {target} with {weapon}:",
    "breath": "{who} breathes at {target}:",
    "tail": "{who} sweeps {weapon} at {target}:",
}
_STATUS = {
    "active": "{who} can act again.",
    "helpless": "{who} is below adjDX {below}, and lies helpless.",
    "unconscious": "{who} falls unconscious.",
    "dead": "{who} is dead.",
}


def sentence(event: Event, name: NameOf) -> str | None:
    who = name(getattr(event, "figure", ""))
    match event:
        case combat.Attacked():
            article = "" if event.weapon == BARE_HANDS else "its " if event.natural else "the "
            weapon, target = article + event.weapon, name(event.target)
            extra = "an extra die" if event.extra_dice == 1 else f"{event.extra_dice} extra dice"
            text = _ATTACKED[event.manner]
            return text.format(who=who, target=target, weapon=weapon, extra=extra)
        case combat.AimedAtHex():
            return f"{who} attacks whatever is at {cell_name(event.at)} ({event.weapon}):"
        case combat.Guarded(guard="defend"):
            return (
                f"{who} defends: melee attacks on {who} roll {dice_in_words(event.dice)} this turn."
            )
        case combat.Guarded():
            dice = dice_in_words(event.dice)
            return f"{who} dodges: shots and throws at {who} roll {dice} this turn."
        case combat.Reloaded(turns_left=0):
            return f"{who} has reloaded the {event.weapon}."
        case combat.LineCrossed():
            return f"{who} must get past {name(event.other)}:"
        case combat.Strayed(harmlessly=True):
            return f"The shot ends harmlessly at {name(event.other)}."
        case combat.Strayed():
            return f"It strikes {name(event.other)}."
        case combat.Hurt():
            return _hurt_sentence(event, who)
        case combat.Fatigued():
            return f"{who} takes {event.amount} fatigue, and is at ST {event.st}."
        case combat.Healed():
            amount = (
                f"{event.amount} fatigue" if event.fatigue else counted(event.amount, "hit", "hits")
            )
            return f"{who} recovers from {amount}, and is at ST {event.st}."
        case combat.Finished():
            return f"{name(event.by)} kills the helpless {who}."
        case combat.Shocked():
            return f"{who} is in shock: {event.dx:+} DX through the next action."
        case combat.KnockedDown():
            return f"{who} is knocked down, and can only stand or crawl next turn."
        case combat.StatusChanged(status="helpless", rule="magic.helpless"):
            return f"{who} is helpless."
        case combat.StatusChanged():
            return _STATUS[event.status].format(who=who, below=event.below)
    return None


def _hurt_sentence(event: combat.Hurt, who: str) -> str:
    terms = [str(event.damage)]
    if event.multiplier > 1:
        terms[0] += " doubled" if event.multiplier == 2 else " tripled"
    terms += [f"armor stops {event.armor}"] * bool(event.armor and event.damage)
    terms += [f"shield stops {event.shield}"] * bool(event.shield and event.damage)
    terms += [f"{each.why} stops {each.value}" for each in event.others if event.damage]
    working = f" ({', '.join(terms)})" if terms != [str(event.hits)] else ""
    if not event.hits:
        return f"{who} takes no hits{working}."
    return f"{who} takes {counted(event.hits, 'hit', 'hits')}{working}, and is at ST {event.st}."
