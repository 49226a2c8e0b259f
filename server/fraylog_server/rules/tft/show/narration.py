"""Each event as a sentence. One that ends in a colon leads on to its figure's roll."""

from ....engine.ruleset import NameOf
from ....engine.values import Event, Value
from ....kit.events import FigureRemoved, OptionSet
from ....kit.hexes import COMPASS, cell_name
from ..board import Hold
from ..catalog import BARE_HANDS
from ..events import combat, grappling, items, movement, rulings, turn
from ..grappling.hold_effects import part_of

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
}
_TRIED = {
    "tackle.failure": "{who} tries to stay up, on four dice:",
    "grapple.legs": "{who}, held by the legs, tries to stay up:",
    "grapple.throw": "{who} tries to stay up:",
    "hth.leave-fallen": "{who} tries to crawl out, on four dice:",
    "hth.ready": "{who} tries to ready the {item} in the struggle:",
}
_FELL_SHORT = {
    "attack.roll": "{who} misses.",
    "roll.success": "{who} misses: a roll that high always does.",
    "roll.contest": "{who} does not beat {other}, and the hold stays as it was.",
    "tackle.failure": "The tackle fails.",
    "tackle.blunder": "The tackle fails badly, and leaves {who} wide open.",
    "grapple.attempt": "{who} gets no hold.",
    "grapple.blunder": "{who} gets no hold, and is left wide open.",
    "grapple.throw": "The throw fails.",
    "grapple.legs": "{who} is held fast.",
    "hth.leave-fallen": "{who} cannot get clear.",
    "hth.ready": "{who} cannot get at it.",
    "hth.state": "{who} finds no room to stand.",
}
_FELL = {
    "figure.flight": "{who} drops to the ground.",
    "grapple.throw": "{who} is thrown to the ground.",
    "grapple.hold": "{who} follows down, and keeps the hold.",
}
_ATTACKED: dict[combat.Manner, str] = {
    "melee": "{who} attacks {target} with {weapon}:",
    "close": "{who} strikes at {target} hand-to-hand with {weapon}:",
    "jab": "{who} jabs at {target} with {weapon}:",
    "charge": "{who} charges {target} with {weapon}, for an extra die of damage:",
    "set": "{who} meets {target}'s charge with {weapon}, for an extra die of damage:",
    "thrown": "{who} throws {weapon} at {target}:",
    "missile": "{who} shoots {weapon} at {target}:",
    "free-hit": "{who} gets a free hit on {target} with {weapon}:",
}
_WRESTLED: dict[grappling.Move, str] = {
    "tackle": "{who} tackles {target}:",
    "grapple": "{who} grabs at {held}:",
    "develop": "{who} tries to develop the hold on {held}:",
    "wrench": "{who} wrenches {held}:",
    "choke": "{who} chokes {target}:",
    "throw": "{who} tries to throw {target}:",
    "break": "{who} tries to break {target}'s hold:",
}
_HOLD_ENDED: dict[grappling.Ending, str] = {
    "released": "{by} lets go of {held}.",
    "broken": "{by}'s hold on {held} is broken.",
    "lost": "{by} no longer holds {held}.",
}
_STATUS = {
    "active": "{who} can act again.",
    "helpless": "{who} is below adjDX 3, and lies helpless.",
    "unconscious": "{who} falls unconscious.",
    "dead": "{who} is dead.",
}
_DROPPED = {
    "attack.roll": "{who} fumbles, and drops the {item}.",
    "attack.thrown": "The {item} lands at {at}.",
    "grapple.wrest": "{who} is forced to drop the {item}.",
}
_POSTURE = {"standing": "{who} stands.", "kneeling": "{who} kneels.", "prone": "{who} lies down."}
_FIELDS = {"st": "ST", "dx": "DX", "ma": "MA"}


def narrate(event: Event, name: NameOf) -> str | None:
    return _SENTENCES.get(type(event).__module__, _ruling_sentence)(event, name)


def _count(number: int, one: str, many: str) -> str:
    return f"{number} {one if number == 1 else many}"


def _turn_sentence(event: Event, name: NameOf) -> str | None:
    match event:
        case turn.TurnBegan():
            return f"Turn {event.turn} begins."
        case turn.InitiativeWon():
            return f"The {event.side} side wins the initiative."
        case turn.OrderSet() if event.by:
            when = "first" if event.order[0] == event.by else "last"
            return f"The {event.by} side chooses to move {when}."
        case turn.Passed():
            return f"{name(event.figure)} does nothing."
        case turn.ActionLost():
            return f"{name(event.figure)} loses this turn's action."
        case turn.RetreatSettled(declined=True):
            return f"{name(event.figure)} forces no retreat."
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
        hexes = _count(len(event.path), "hex", "hexes")
        text = f"{who} {verb} {hexes} to {cell_name(event.at)}, facing {facing}."
    return text if event.pace == "walk" else f"{text[:-1]}, which leaves no action this turn."


def _movement_sentence(event: Event, name: NameOf) -> str | None:
    who = name(getattr(event, "figure", ""))
    match event:
        case movement.MoveSpent(stayed=True):
            return f"{who} stays put."
        case movement.Moved():
            return _move_sentence(event, who)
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
            return _TRIED[event.rule].format(who=who, item=event.item)
        case movement.FellShort():
            return _FELL_SHORT[event.rule].format(who=who, other=name(event.other))
        case movement.KeptFooting():
            return f"{who} stays standing."
    return None


def _hurt_sentence(event: combat.Hurt, who: str) -> str:
    terms = [str(event.damage)]
    if event.multiplier > 1:
        terms[0] += " doubled" if event.multiplier == 2 else " tripled"
    terms += [f"armor stops {event.armor}"] * bool(event.armor and event.damage)
    terms += [f"shield stops {event.shield}"] * bool(event.shield and event.damage)
    working = f" ({', '.join(terms)})" if terms != [str(event.hits)] else ""
    if not event.hits:
        return f"{who} takes no hits{working}."
    return f"{who} takes {_count(event.hits, 'hit', 'hits')}{working}, and is at ST {event.st}."


def _combat_sentence(event: Event, name: NameOf) -> str | None:
    who = name(getattr(event, "figure", ""))
    match event:
        case combat.Attacked():
            article = "" if event.weapon == BARE_HANDS else "its " if event.natural else "the "
            weapon, target = article + event.weapon, name(event.target)
            return _ATTACKED[event.manner].format(who=who, target=target, weapon=weapon)
        case combat.Guarded(guard="defend"):
            return f"{who} defends: melee attacks on {who} roll four dice this turn."
        case combat.Guarded():
            return f"{who} dodges: shots and throws at {who} roll four dice this turn."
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
        case combat.Finished():
            return f"{name(event.by)} kills the helpless {who}."
        case combat.Shocked():
            return f"{who} is in shock: -2 DX through the next action."
        case combat.KnockedDown():
            return f"{who} is knocked down, and can only stand or crawl next turn."
        case combat.StatusChanged():
            return _STATUS[event.status].format(who=who)
    return None


def _held(hold: Hold, name: NameOf) -> str:
    return part_of(name(hold.on), hold.part)


def _grappling_sentence(event: Event, name: NameOf) -> str | None:
    match event:
        case grappling.Wrestled(rule="tackle.polearm"):
            return (
                f"{name(event.figure)} lunges at {name(event.target)}, who has a pole weapon ready."
            )
        case grappling.Wrestled():
            who, target = name(event.figure), name(event.target)
            held = part_of(target, event.part)
            return _WRESTLED[event.move].format(who=who, target=target, held=held)
        case grappling.Tackled():
            who = name(event.figure)
            limit = f" {who} can only ready a weapon or disengage this turn."
            return f"Both fall, in {who}'s hex.{limit * event.blindsided}"
        case grappling.Unbalanced():
            return f"{name(event.figure)} is off balance: -4 DX through the next turn."
        case grappling.HoldTaken(hold=hold):
            cost = f"holds cost {name(hold.on)} {event.penalty} DX in all"
            effect = cost if event.penalty else "it is too slight to cost any DX"
            return f"{name(hold.by)} has hold of {_held(hold, name)}; {effect}."
        case grappling.HoldChanged(before=before, after=after):
            if more := after.tightened - before.tightened:
                return f"{name(after.by)} tightens the hold: {name(after.on)} loses {more} more DX."
            return f"The hold is {'now' if after.developed else 'no longer'} developed."
        case grappling.HoldEnded(hold=hold):
            return _HOLD_ENDED[event.how].format(by=name(hold.by), held=_held(hold, name))
    return None


def _item_sentence(event: Event, name: NameOf) -> str | None:
    who = name(getattr(event, "figure", ""))
    match event:
        case items.Dropped():
            text = _DROPPED.get(event.rule, "{who} drops the {item}.")
            return text.format(who=who, item=event.item, at=cell_name(event.at))
        case items.Broke():
            return f"{who}'s {event.item} breaks."
        case items.Stowed():
            return f"{who} puts away the {event.item}."
        case items.Readied():
            return f"{who} readies the {event.item}."
        case items.PickedUp():
            return f"{who} picks up the {event.item}."
        case items.Wrested():
            return f"{who} wrests the {event.item} from {name(event.victim)}."
    return None


def _shown(value: Value) -> str:
    if isinstance(value, tuple):
        return " and ".join(map(str, value)) or "nothing"
    return ("yes" if value else "no") if isinstance(value, bool) else str(value)


def _ruling_sentence(event: Event, name: NameOf) -> str | None:
    match event:
        case rulings.FigureAdded(figure=figure):
            return f"{figure.name} joins {figure.side} at {cell_name(figure.at)}."
        case FigureRemoved():
            return f"{name(event.figure)} is taken off the map."
        case rulings.FigureEdited():
            changes = [f"{_FIELDS.get(k, k)} {_shown(v)}" for k, v in sorted(event.changes.items())]
            return f"{event.figure.name} now has: {', '.join(changes)}."
        case OptionSet():
            return f"The option {event.name} is now {event.value}."
        case rulings.CheckCalled():
            dice = _count(event.dice, "die", "dice")
            return f"{name(event.figure)} makes a check of {dice} against {event.stat.upper()}:"
        case rulings.CheckJudged():
            return f"{name(event.figure)} {'succeeds' if event.success else 'fails'}."
    return None


_SENTENCES = {
    turn.__name__: _turn_sentence,
    movement.__name__: _movement_sentence,
    combat.__name__: _combat_sentence,
    grappling.__name__: _grappling_sentence,
    items.__name__: _item_sentence,
}
