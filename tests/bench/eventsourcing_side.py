"""The `eventsourcing` library's side of a replay: one aggregate of 12 figures, in SQLite."""

from eventsourcing.application import Application
from eventsourcing.domain import Aggregate, event

_FIGURES = 12


class Melee(Aggregate):
    def __init__(self):
        self.wounds = [0] * _FIGURES

    @event("Struck")
    def strike(self, target, hits):
        self.wounds[target] += hits


def store_events(database, count):
    """Store `count` events. The function that it gives rebuilds the state, and counts them."""
    settings = {"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(database)}
    application, melee = Application(settings), Melee()
    for number in range(count - 1):
        melee.strike(number % _FIGURES, number % 7)
    application.save(melee)

    def rebuild():
        rebuilt = application.repository.get(melee.id)
        assert rebuilt.wounds == melee.wounds
        return rebuilt.version

    return rebuild
