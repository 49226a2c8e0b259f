"""The faults that stop a rule set from loading."""

from typing import ClassVar

import pytest

from fraylog_d20 import D20, Attack, Board, Pass
from fraylog_server.engine.values import Event
from fraylog_server.kit.checking import faults_of
from fraylog_server.kit.fights import act, open_fight
from fraylog_server.kit.scenario import scenario_under
from fraylog_server.rules import BUILT_IN, rule_set


class Weighed(Event, tag="weighed"):
    pounds: float


class Marked(Event, tag="marked"):
    cells: dict[tuple[int, int], str]


class Cursed(Event, tag="cursed"):
    rule: str = "magic.curse"


class Shout(Pass):
    kind: ClassVar = "shout"
    volume: float = 1.0


def variant(**changes):
    return type("Variant", (D20,), {"__module__": D20.__module__, **changes})()


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_built_in_rule_sets_have_none(name):
    assert faults_of(rule_set(name)) == []


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"events": (*D20.events, Weighed)}, "Weighed.pounds cannot be stored: it holds a float"),
        ({"events": (*D20.events, Marked)}, "Marked.cells cannot be stored: a dict's keys"),
        ({"events": (*D20.events, Cursed)}, 'It cites the rule "magic.curse"'),
        ({"events": (*D20.events, Board)}, "Board is among its events, but is no Event"),
        ({"actions": (*D20.actions, Attack)}, 'The kind "attack" is used twice'),
        ({"actions": (*D20.actions, Shout)}, "Shout.volume cannot be an argument"),
        ({"turn_rule": "turn.chaos"}, 'It cites the rule "turn.chaos"'),
        ({"samples": {"empty": b""}}, "Its sample empty.toml does not open"),
    ],
)
def test_a_fault_is_named(changes, fault):
    (found,) = faults_of(variant(**changes))
    assert fault in found


def test_an_event_that_was_never_listed_is_not_stored():
    rules = variant(events=tuple(each for each in D20.events if each.__name__ != "SetOut"))
    figures = [{"id": side, "side": side, "at": [n, n]} for n, side in enumerate(("red", "blue"))]
    fight = open_fight(scenario_under(rules, {"figure": figures}))
    who = fight.table.fight.board.actor
    with pytest.raises(TypeError, match="cannot be read back"):
        act(fight, who, "move", path=((1, 0),))
    assert fight.table.seq == 0
