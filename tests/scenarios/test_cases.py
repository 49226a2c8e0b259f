"""Every case file in `tests/cases` holds, and between them they exercise every rule."""

from functools import cache
from pathlib import Path

import pytest

from fraylog_server.rules import BUILT_IN, rule_set
from fraylog_server.rules.tft.catalog import STANDARD_SPELLS
from fraylog_server.rules.tft.events.magic import CastBegan
from fraylog_server.scenarios.runner import run_file

HERE = Path(__file__).parents[1] / "cases"
FILES = sorted(HERE.rglob("*.toml"))
result_of = cache(run_file)


@pytest.mark.parametrize("path", FILES, ids=lambda path: str(path.relative_to(HERE)))
def test_case(path):
    result = result_of(path)
    assert result.steps
    assert result.failures == []


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_rule_is_exercised_and_every_citation_is_a_rule(name):
    rules = rule_set(name)
    cited = set()
    for result in map(result_of, (HERE / name).rglob("*.toml")):
        cited.update(result.covers, *(step.cites() for step in result.steps))
    assert sorted({rule.id for rule in rules.book.rules()} - cited) == []
    assert sorted(cited - set(rules.rule_index)) == []


@pytest.mark.parametrize("spell", STANDARD_SPELLS)
def test_each_standard_spell_is_cast_in_a_case_of_its_own(spell):
    result = result_of(HERE / "tft" / f"spell-{spell.replace(' ', '-')}.toml")
    events = [event for step in result.steps for event in step.events]
    assert spell in {event.spell for event in events if isinstance(event, CastBegan)}
