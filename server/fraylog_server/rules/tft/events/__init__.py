"""Everything that can happen. Events are stored in logs: what `apply` does never changes."""

from ....engine.values import Event
from ....kit.events import FigureRemoved, OptionSet, events_in
from . import combat, grappling, items, movement, rulings, turn

EVENTS: tuple[type[Event], ...] = (
    *events_in(turn, movement, combat, grappling, items, rulings),
    FigureRemoved,
    OptionSet,
)
