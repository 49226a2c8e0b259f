"""One suite that every rule set must pass. Set FRAYLOG_FIGHTS for a longer run.

Each fight is played through offers and previews alone. Every other fight has a GM who steps in.
"""

import os
import random

import pytest

from fraylog_server.kit.fights import play_smart
from fraylog_server.kit.random_play import extreme_numbers
from fraylog_server.rules import BUILT_IN, rule_set
from fraylog_server.scenarios.scenario import samples
from tests.support.fights import open_fight, random_scenario
from tests.support.random_play import RandomPlay

FIGHTS = int(os.environ.get("FRAYLOG_FIGHTS", "12"))
BATCHES = 4


@pytest.mark.parametrize("name", samples())
def test_the_bot_finishes_each_sample_with_a_winner(name):
    assert play_smart(open_fight(name)).table.fight.ended.winner


@pytest.mark.parametrize("name", samples())
def test_each_sample_survives_random_play(name):
    assert (
        RandomPlay(open_fight(name), random.Random(name), intervene=True).to_the_end().fight.ended
    )


@pytest.mark.timeout(0)
@pytest.mark.parametrize("batch", range(BATCHES))
@pytest.mark.parametrize("rules", BUILT_IN)
def test_random_scenarios_survive_random_play(rules, batch):
    for seed in range(batch, FIGHTS, BATCHES):
        rng = random.Random(seed)
        try:
            fight = open_fight(random_scenario(rules, rng), seed)
            assert (
                RandomPlay(fight, rng, intervene=seed // BATCHES % 2 == 1).to_the_end().fight.ended
            )
        except Exception as error:
            error.add_note(f"in {rules} fight {seed}")
            raise


@pytest.mark.parametrize("seed", range(FIGHTS * 2 // 5))
@pytest.mark.parametrize("rules", [name for name in BUILT_IN if rule_set(name).book.numbers()])
def test_no_number_within_its_range_can_break_or_stall_a_fight(rules, seed):
    rng = random.Random(seed)
    scenario = random_scenario(rules, rng, numbers=extreme_numbers(rule_set(rules), seed))
    fight = open_fight(scenario, seed)
    assert RandomPlay(fight, rng, intervene=seed % 4 == 3).to_the_end().fight.ended
