"""The facts that a fight records. They are stored in logs, so they are only ever added to."""

from ....engine.values import Event
from . import combat, rulings, turn

EVENTS = tuple(
    each
    for module in (turn, combat, rulings)
    for each in vars(module).values()
    if isinstance(each, type) and issubclass(each, Event) and each.__module__ == module.__name__
)
