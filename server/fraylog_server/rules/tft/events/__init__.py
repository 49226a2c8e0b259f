"""Everything that can happen. Events are stored in logs: what `apply` does never changes."""

from ....engine.values import Event
from . import combat, grappling, items, movement, rulings, turn

EVENTS: tuple[type[Event], ...] = tuple(
    kind
    for module in (turn, movement, combat, grappling, items, rulings)
    for kind in vars(module).values()
    if isinstance(kind, type) and kind.__module__ == module.__name__
)
