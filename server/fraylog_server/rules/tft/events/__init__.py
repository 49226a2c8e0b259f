"""Everything that can happen. Events are stored in logs: what `apply` does never changes."""

from ....engine.values import Event
from ....kit.events import FigureRemoved, OptionSet, events_in
from ....kit.exploring import TurnsReset
from ....kit.map_events import MAP_EVENTS
from ....kit.sight_events import SIGHT_EVENTS
from ....kit.tool_events import TOOL_EVENTS, effect_events
from ..trait import Trait
from . import combat, grappling, items, magic, movement, rulings, turn

EVENTS: tuple[type[Event], ...] = (
    *events_in(turn, movement, combat, grappling, items, rulings, magic),
    FigureRemoved,
    OptionSet,
    *TOOL_EVENTS,
    *effect_events(Trait),
    *SIGHT_EVENTS,
    TurnsReset,
    *MAP_EVENTS,
)
