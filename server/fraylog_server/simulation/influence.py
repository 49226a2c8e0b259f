"""Which rules came up in a fight, and which of them turned a result."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Self

from ..engine.log.records import Request
from ..engine.odds import Forecast, all_succeed
from ..engine.referee.preview import preview
from ..engine.referee.referee import Step
from ..engine.rolls import RollChanged, Rolled
from ..engine.ruleset import AnyRules
from ..engine.table import Table
from ..engine.values import GM, Event, RuleId


@dataclass
class Influence:
    """For each rule: the fights and the actions that cited it, and the results that it turned."""

    fights: Counter[RuleId] = field(default_factory=Counter)
    actions: Counter[RuleId] = field(default_factory=Counter)
    turned: Counter[RuleId] = field(default_factory=Counter)

    def add(self, other: Self) -> None:
        self.fights += other.fights
        self.actions += other.actions
        self.turned += other.turned

    def watch(self, rules: AnyRules, steps: Iterable[Step]) -> Table:
        """Count one fight, and give the table that it leaves."""
        cited: list[RuleId] = []
        events: list[Event] = []
        given: list[tuple[Table, Request]] = []
        table = None
        for step in steps:
            events += step.body.events
            given += [(table, step.body.command)] if table else []
            table = step.table
            if not table.fight.paused:
                cited += set(_cited(events))
                self.turned.update(turning_rules(events, _forecasts(rules, given)))
                events, given = [], []
        self.actions.update(cited)
        self.fights.update(set(cited))
        assert table
        return table


def turning_rules(events: Sequence[Event], forecasts: Iterable[Forecast]) -> Iterator[RuleId]:
    """Each rule without which one of an action's checks or contests would have gone the other way.

    The dice stay as they fell. `forecasts` say which rolls make a contest, and who wins it.
    """
    checks = [each for each in events if isinstance(each, Rolled) and each.roll.style != "amount"]
    if len(checks) > 1 and any(each.roll.modifiers for each in checks):
        for forecast in forecasts:
            if contest := _contest(forecast, checks):
                yield from _turning(contest, forecast.wins)
                checks = [each for each in checks if not any(each is side for side in contest)]
    for check in checks:
        yield from _turning([check], all_succeed)
    yield from _turned_afterwards(events)


def _cited(events: Iterable[Event]) -> Iterator[RuleId]:
    for event in events:
        if isinstance(event, Rolled):
            yield event.roll.rule
            yield from (modifier.rule for modifier in event.roll.modifiers)
        elif rule := getattr(event, "rule", ""):
            yield rule


def _forecasts(rules: AnyRules, given: Sequence[tuple[Table, Request]]) -> Iterator[Forecast]:
    for table, request in reversed(given):
        yield preview(rules, table, GM, request.decision, request.command).forecast


def _contest(forecast: Forecast, checks: Sequence[Rolled]) -> list[Rolled]:
    """The checks that `forecast` foresaw, if it judges two figures' rolls together."""
    made = {(each.roll.figure, each.roll.rule): each for each in reversed(checks)}
    foreseen = [(roll.figure, roll.rule) for roll in forecast.rolls]
    opposed = len({figure for figure, _ in foreseen}) > 1
    return [made[each] for each in foreseen] if opposed and made.keys() >= set(foreseen) else []


def _turning(rolled: Sequence[Rolled], wins: Callable[..., bool]) -> Iterator[RuleId]:
    for rule in {modifier.rule for each in rolled for modifier in each.roll.modifiers}:
        without = [_without(rule, each) for each in rolled]
        if None not in without and wins(*without) != wins(*rolled):
            yield rule


def _without(rule: RuleId, rolled: Rolled) -> Rolled | None:
    """Without advantage or disadvantage the first die counts. None if another would be needed."""
    modifiers = tuple([each for each in rolled.roll.modifiers if each.rule != rule])
    roll = rolled.roll.but(modifiers=modifiers)
    return roll.outcome(rolled.faces[: roll.count]) if roll.count <= len(rolled.faces) else None


def _turned_afterwards(events: Iterable[Event]) -> Iterator[RuleId]:
    succeeded = {}
    for event in events:
        if isinstance(event, Rolled):
            succeeded[event.roll.figure] = event.success
        elif isinstance(event, RollChanged) and event.success != succeeded[event.figure]:
            succeeded[event.figure] = event.success
            yield event.rule
