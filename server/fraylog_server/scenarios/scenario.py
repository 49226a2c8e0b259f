"""Scenario files and samples, each read by the rule set that it names."""

import re
from collections.abc import Iterator
from typing import Any

from ..engine.names import fold_name, match_name
from ..engine.reading import read, split_keys
from ..engine.refusal import invalid
from ..engine.ruleset import AnyRules
from ..engine.values import Frozen
from ..kit.scenario import Scenario, scenario_under
from ..rules import rule_set, rule_set_names, working_rule_sets
from .files import faults_in, parse

_RULES_LINE = re.compile(rb"(?m)^rules\s*=[^\r\n]*")


def load_scenario(data: bytes, file_name: str) -> Scenario:
    with faults_in(file_name):
        return read_scenario(parse(data))


def read_scenario(document: dict[str, Any]) -> Scenario:
    return scenario_under(rules_of(split_keys(document, ("rules",))[0]), document)


def rules_of(own: dict[str, Any]) -> AnyRules:
    if "rules" not in own:
        raise invalid("", f'"rules" is missing: it is one of {", ".join(rule_set_names())}.')
    return rule_set(read(str, own["rules"], place="rules"), "rules")


class Sample(Frozen):
    name: str
    rules: str
    data: bytes

    def load(self) -> Scenario:
        return load_scenario(self.data, self.name)


def samples() -> dict[str, Sample]:
    return {each.name: each for each in _samples()}


def sample(name: str) -> Sample:
    # An exact name is found without loading the rule sets after its own.
    if found := next((each for each in _samples() if each.name == name), None):
        return found
    known = samples()
    return known[match_name(name, known, "sample")]


def demo_sample(rules: AnyRules) -> Sample:
    own = [each for each in _samples() if each.rules == rules.name]
    if not own:
        raise invalid("", f'The rule set "{rules.name}" has no sample.')
    return next((each for each in own if each.name.endswith(rules.demo_sample)), own[0])


def _samples() -> Iterator[Sample]:
    """A name that an earlier rule set has taken gets its rule set's in front: "d20-duel"."""
    taken = set()
    for rules in working_rule_sets():
        for name, data in rules.samples.items():
            name = f"{rules.name}-{name}" if fold_name(name) in taken else name
            taken.add(fold_name(name))
            # A subclass's samples may be its parent's, which name the parent.
            data = _RULES_LINE.sub(f'rules = "{rules.name}"'.encode(), data, count=1)
            yield Sample(name, rules.name, data)
