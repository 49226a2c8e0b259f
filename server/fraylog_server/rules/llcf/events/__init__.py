"""The facts that a fight records. They are stored in logs, so they are only ever added to."""

from ....kit.events import events_in, ruling_events
from ..board import Figure
from . import combat, turn

EVENTS = (*events_in(turn, combat), *ruling_events(Figure))
