"""Scenario files and samples, each read by the rule set that it names."""

import re
from collections.abc import Iterator, Mapping
from importlib.resources import files
from typing import Any, NamedTuple

from ..engine.names import fold_name, match_name
from ..engine.reading import read, split_keys
from ..engine.refusal import invalid
from ..engine.ruleset import AnyRules
from ..engine.values import Frozen
from ..kit.scenario import Scenario, scenario_under
from ..rules import rule_set, rule_set_names, working_rule_sets
from .files import faults_in, parse
from .image_files import files_among, files_in, name_by_hash

_RULES_LINE = re.compile(rb"(?m)^rules\s*=[^\r\n]*")


def load_scenario(data: bytes, file_name: str) -> Scenario:
    """Its images keep the names of their files, which need not be there."""
    with faults_in(file_name):
        return read_scenario(parse(data))


class Illustrated(Frozen):
    """A scenario that names its `images` by their SHA-256. `files` are the same, by file name."""

    scenario: Scenario
    images: dict[str, bytes]
    files: dict[str, bytes]


def load_with_images(
    data: bytes, file_name: str, given: Mapping[str, bytes], rules: AnyRules | None = None
) -> Illustrated:
    """With `rules` it is for a table of that rule set, which it need not name."""
    with faults_in(file_name):
        document = parse(data) if rules is None else for_rule_set(rules, parse(data))
        named = files_among(given, document)
        images = name_by_hash(document, named)
        return Illustrated(read_scenario(document), images, named)


def for_rule_set(rules: AnyRules, document: dict[str, Any]) -> dict[str, Any]:
    own, rest = split_keys(document, ("rules",))
    if own and (named := rules_of(own).name) != rules.name:
        raise invalid("rules", f'it is for "{named}", and this table plays "{rules.name}".')
    return {"rules": rules.name, **rest}


class Source(NamedTuple):
    """A scenario's file, what to call it in messages, and the images that come with it."""

    data: bytes
    name: str
    images: Mapping[str, bytes]


def sample_source(name: str) -> Source:
    found = sample(name)
    return Source(found.data, found.name, found.image_files())


def typed_source(typed: object) -> Source:
    """A command's `scenario`, which is a file's text or a sample's name."""
    if not isinstance(typed, str) or not typed.strip():
        raise invalid("scenario", "give a scenario's text, or a sample's name.")
    return Source(typed.encode(), "scenario", {}) if "=" in typed else sample_source(typed)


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

    def image_files(self) -> dict[str, bytes]:
        with faults_in(self.name):
            return files_in(files(rule_set(self.rules).package) / "samples", parse(self.data))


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
