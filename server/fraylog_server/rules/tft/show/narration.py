"""Each event as a sentence. One that ends in a colon leads on to its figure's roll."""

from ....engine.ruleset import NameOf
from ....engine.values import Event
from .. import events
from .sentences import combat, grappling, items, magic, movement, rulings, turn

_SENTENCES = {
    events.turn.__name__: turn.sentence,
    events.movement.__name__: movement.sentence,
    events.combat.__name__: combat.sentence,
    events.grappling.__name__: grappling.sentence,
    events.items.__name__: items.sentence,
    events.magic.__name__: magic.sentence,
}


def narrate(event: Event, name: NameOf) -> str | None:
    return _SENTENCES.get(type(event).__module__, rulings.sentence)(event, name)
