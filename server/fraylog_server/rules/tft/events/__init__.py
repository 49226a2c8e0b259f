"""Everything that can happen. Events are stored in logs: what `apply` does never changes."""

from ....engine.values import Event
from . import combat as fighting
from . import grappling, items
from . import movement as moving
from . import rulings as ruling
from . import turn as turns

EVENTS: tuple[type[Event], ...] = tuple(
    kind
    for module in (turns, moving, fighting, grappling, items, ruling)
    for kind in vars(module).values()
    if isinstance(kind, type) and kind.__module__ == module.__name__
)
