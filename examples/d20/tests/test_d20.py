from fractions import Fraction

import pytest

from fraylog_d20 import D20, Attack
from fraylog_server.engine.refusal import Refusal
from fraylog_server.kit.checking import faults_of
from fraylog_server.kit.fights import (
    act,
    answer,
    decisions,
    next_fight,
    open_fight,
    play_smart,
    story,
)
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


@pytest.mark.parametrize("seed", range(4))
def test_a_fight_through_doors_and_fog_survives_random_play(seed):
    assert play_at_random(RULES, RULES.samples["warren"], seed).fight.ended


def test_a_move_stops_where_it_sees_an_enemy_and_may_then_go_on():
    corner = {"width": 8, "height": 3, "walls": [[0, 1], [1, 1], [2, 1]]}
    ada, snag = ADA | {"at": [0, 0]}, SNAG | {"at": [3, 2]}
    fight = open_fight(scene(ada, snag, map=corner, hide=["figures"]))
    act(fight, "ada", "move", path=tuple((x, 0) for x in range(1, 7)))
    assert fight.table.fight.board.figures["ada"].at == (3, 0)
    with pytest.raises(Refusal, match="1 to 3 squares"):
        act(fight, "ada", "move", path=tuple((x, 0) for x in range(4, 8)))
    act(fight, "ada", "move", path=tuple((x, 0) for x in range(4, 7)))
    assert fight.table.fight.board.figures["ada"].at == (6, 0)


def test_a_hidden_figure_is_found_by_stepping_next_to_it():
    fight = open_fight(scene(ADA, SNAG | {"at": [4, 1], "hidden": True}))
    assert "snag" not in RULES.observe(fight.table.fight.board, "red").figures
    act(fight, "ada", "move", path=((2, 1), (3, 1), (4, 1), (5, 1)))
    known = RULES.observe(fight.table.fight.board, "red").figures
    assert (known["ada"].at, known["snag"].at) == ((3, 1), (4, 1))


def test_the_bot_opens_doors_to_find_an_enemy_that_waits():
    hall = {"width": 20, "height": 1, "doors": [{"between": [[x, 0], [x + 1, 0]]} for x in (3, 9)]}
    ada, snag = ADA | {"at": [0, 0]}, SNAG | {"at": [19, 0], "hp": 1}
    fight = open_fight(scene(ada, snag, map=hall, hide=["figures", "map"]))
    while (waiting := decisions(fight)) and fight.table.seq < 100:
        known = RULES.observe(fight.table.fight.board, "red")
        (decision,) = waiting
        is_ada = decision.owner == "ada"
        answer(
            fight, decision, RULES.advise(known, decision.source) if is_ada else decision.default
        )
    assert fight.table.fight.ended.winner == "red"


def test_a_wounded_figure_explores_and_comes_along_to_the_next_fight():
    fight = open_fight(scene(ADA | {"hp": 3}))
    for x in (2, 3):
        act(fight, "ada", "move", path=((x, 1),))
    next_fight(fight, scene(SNAG, map={"start": [[9, 9]]}))
    ada = fight.table.fight.board.figures["ada"]
    assert (ada.at, ada.hp) == ((9, 9), 3)
    assert play_smart(fight).table.fight.ended
