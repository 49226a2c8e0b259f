"""The facts that a fight records. They are stored in logs, so they are only ever added to."""

from ....engine.values import Event
from ....kit.events import events_in, ruling_events
from ....kit.exploring import TurnsReset
from ....kit.map_events import MAP_EVENTS
from ....kit.sight_events import SIGHT_EVENTS
from ....kit.tool_events import TOOL_EVENTS, effect_events
from ..board import Figure
from ..catalog import Trait
from . import combat, turn

EVENTS: tuple[type[Event], ...] = (
    *events_in(turn, combat),
    *ruling_events(Figure),
    *TOOL_EVENTS,
    *MAP_EVENTS,
    *SIGHT_EVENTS,
    TurnsReset,
    *effect_events(Trait),
)
