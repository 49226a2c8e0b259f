from fractions import Fraction

import pytest

from fraylog_d20 import D20, Attack
from fraylog_server.kit.checking import faults_of
from fraylog_server.kit.fights import act, decisions, open_fight, play_smart, story
from fraylog_server.kit.random_play import play_at_random
from fraylog_server.kit.scenario import scenario_under

RULES = D20()
ADA = {"id": "ada", "side": "red", "at": [1, 1], "bonus": 5, "hp": 100}
DANA = {"id": "dana", "side": "red", "at": [3, 1]}
SNAG = {"id": "snag", "side": "blue", "at": [2, 1], "ac": 16, "hp": 100}


def scene(*figures, **keys):
    return scenario_under(RULES, {"figure": list(figures), **keys})


def test_it_has_no_fault_that_would_stop_it_loading():
    assert faults_of(RULES) == []


@pytest.mark.parametrize("seed", range(6))
def test_the_sample_survives_random_play(seed):
    assert play_at_random(RULES, RULES.samples["goblins"], seed).fight.ended


@pytest.mark.parametrize(
    ("scenario", "chance"),
    [
        (scene(ADA, SNAG), Fraction(1, 2)),
        (scene(ADA, SNAG, DANA), Fraction(3, 4)),
        (scene(ADA, SNAG, DANA, options={"flanking": False}), Fraction(1, 2)),
        (scene(ADA, SNAG | {"ac": 40}), Fraction(1, 20)),
        (scene(ADA, SNAG | {"ac": 1}), Fraction(19, 20)),
    ],
)
def test_the_chance_to_hit(scenario, chance):
    assert Attack("snag").forecast(scenario.board, "ada").chance() == chance


def test_stepping_out_of_reach_offers_an_attack_and_circling_does_not():
    fight = open_fight(scene(ADA, SNAG))
    act(fight, "ada", "move", path=((2, 2),))
    assert [each.owner for each in decisions(fight)] == ["ada"]
    act(fight, "ada", "pass")
    act(fight, "snag", "move", path=((3, 1), (4, 1)))
    assert [each.owner for each in decisions(fight)] == ["ada"]
    act(fight, "ada", "strike")
    assert any("Ada takes a parting swing at Snag" in line for line in story(fight))
    assert fight.table.fight.board.figures["snag"].at == (4, 1)


def test_the_bot_closes_in_and_wins():
    fight = play_smart(open_fight(scene(ADA, SNAG | {"at": [15, 15], "hp": 1})))
    assert fight.table.fight.ended.winner == "red"
