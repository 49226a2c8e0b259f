"""The sentences of moving and falling."""

from .....engine.ruleset import NameOf
from .....engine.values import Event
from .....kit.hexes import COMPASS, cell_name
from ...counting import counted, dice_in_words
from ...events import movement

_DISPLACED: dict[movement.How, str] = {
    "enters": "{who} moves into {other}'s hex.",
    "disengages": "{who} disengages to {at}.",
    "crawls": "{who} crawls out to {at}.",
    "steps": "{who} steps away to {at}.",
    "carried": "{who} hangs on, and is dragged to {at}.",
    "pushed": "{other} forces {who} back to {at}.",
    "follows": "{who} follows to {at}.",
    "tumbles": "{who} tumbles past {other}, to {at}.",
    "placed": "{who} is now at {at}, facing {facing}.",
    "turned": "{who} now faces {facing}.",
    "teleports": "{who} is suddenly at {at}, facing {facing}.",
}
_TRIED = {
    "tackle.failure": "{who} tries to stay up, on {dice}:",
    "grapple.legs": "{who}, held by the legs, tries to stay up:",
    "grapple.throw": "{who} tries to stay up:",
    "attack.shield-rush": "{who} tries to stay up:",
    "creature.tail": "{who} tries to stay up:",
    "move.push": "{who} tries to stay up:",
    "hth.leave-fallen": "{who} tries to crawl out, on {dice}:",
    "hth.ready": "{who} tries to ready the {item} in the struggle:",
    "magic.control": "{who} tries to resist:",
    "spell.avert": "{who} gets no farther away, and tries to stay up:",
    "spell.magic-fist": "{who} tries to stay up:",
    "spell.slippery-floor": "{who} tries not to slip:",
}
_FELL_SHORT = {
    "attack.roll": "{who} misses.",
    "roll.success": "{who} misses: a roll that high always does.",
    "roll.contest": "{who} does not beat {other}, and the hold stays as it was.",
    "attack.shield-rush": "{other} is too strong for {who} to knock down.",
    "tackle.failure": "The tackle fails.",
    "tackle.blunder": "The tackle fails badly, and leaves {who} wide open.",
    "grapple.attempt": "{who} gets no hold.",
    "grapple.blunder": "{who} gets no hold, and is left wide open.",
    "grapple.throw": "The throw fails.",
    "grapple.legs": "{who} is held fast.",
    "hth.leave-fallen": "{who} cannot get clear.",
    "hth.ready": "{who} cannot get at it.",
    "hth.state": "{who} finds no room to stand.",
    "magic.cast": "The spell fails.",
    "magic.cost": "The spell takes more than {who} has, and fails.",
    "magic.disbelieve": "{other} is still there.",
    "magic.unseen": "It meets nobody.",
    "spell.lightning": "The wall holds.",
    "spell.reveal-magic": "{who} detects nothing new.",
    "spell.rope": "The rope holds.",
    "spell.slippery-floor": "{who} cannot get up.",
}
_FELL = {
    "figure.flight": "{who} drops to the ground.",
    "grapple.throw": "{who} is thrown to the ground.",
    "grapple.hold": "{who} follows down, and keeps the hold.",
    "magic.cost": "The failed spell throws {who} to the ground.",
    "spell.slippery-floor": "{who} slips and falls.",
}
_POSTURE = {"standing": "{who} stands.", "kneeling": "{who} kneels.", "prone": "{who} lies down."}


def sentence(event: Event, name: NameOf) -> str | None:
    who = name(getattr(event, "figure", ""))
    match event:
        case movement.MoveSpent(stayed=True):
            return f"{who} stays put."
        case movement.Moved():
            return _move_sentence(event, who)
        case movement.Displaced(rule="move.push"):
            return f"{name(event.other)} pushes {who} aside, to {cell_name(event.at)}."
        case movement.Displaced() if event.rule != "tackle.success":
            other, at, facing = name(event.other), cell_name(event.at), COMPASS[event.facing]
            return _DISPLACED[event.how].format(who=who, other=other, at=at, facing=facing)
        case movement.Strained():
            return f"{who} strains to drag free, ST against ST:"
        case movement.FlightChanged():
            return f"{who} takes off." if event.flying else f"{who} lands."
        case movement.Fell(telling=True):
            return _FELL.get(event.rule, "{who} falls.").format(who=who)
        case movement.BeganRising():
            return f"{who} starts to get up."
        case movement.PostureTaken():
            return _POSTURE[event.posture].format(who=who)
        case movement.Tried():
            return _TRIED[event.rule].format(
                who=who, item=event.item, dice=dice_in_words(event.dice)
            )
        case movement.FellShort():
            return _FELL_SHORT[event.rule].format(who=who, other=name(event.other))
        case movement.KeptFooting():
            slippery = event.rule == "spell.slippery-floor"
            return f"{who} does not slip." if slippery else f"{who} stays standing."
    return None


def _move_sentence(event: movement.Moved, who: str) -> str | None:
    facing = COMPASS[event.facing]
    if not event.path:
        if not event.turned:
            return None if event.hexes else f"{who} stays put."
        text = f"{who} turns to face {facing}."
    elif event.rule in ("move.shift", "hth.leave-standing") and len(event.path) == 1:
        verb = "shifts" if event.rule == "move.shift" else "slips out of hand-to-hand"
        text = f"{who} {verb} to {cell_name(event.at)}, facing {facing}."
    else:
        verb = "flies" if event.flying else "crawls" if event.pace == "crawl" else "moves"
        hexes = counted(len(event.path), "hex", "hexes")
        text = f"{who} {verb} {hexes} to {cell_name(event.at)}, facing {facing}."
    return text if event.pace == "walk" else f"{text[:-1]}, which leaves no action this turn."
