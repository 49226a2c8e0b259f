import pytest

from fraylog_server.engine.odds import Forecast
from fraylog_server.engine.rolls import Modifier, Roll, RollChanged
from fraylog_server.simulation.influence import turning_rules


def check(figure, *modifiers):
    return Roll(figure, "check", "under", 3, 10, modifiers)


def turned(*events, forecasts=()):
    return sorted(turning_rules(events, forecasts))


@pytest.mark.parametrize(
    ("faces", "rules"),
    [
        ((3, 3, 3), []),
        ((4, 4, 3), ["flank"]),
        ((4, 4, 4), ["aim", "flank"]),
        ((5, 4, 4), ["armor"]),
        ((6, 4, 4), []),
    ],
)
def test_a_modifier_turns_a_check_that_would_go_the_other_way_without_it(faces, rules):
    roll = check("ada", Modifier("flank", 2), Modifier("aim", 1), Modifier("armor", -1))
    assert turned(roll.outcome(faces)) == rules


def test_a_rules_modifiers_are_taken_away_together():
    roll = check("ada", Modifier("holds", -1), Modifier("holds", -1))
    assert turned(roll.outcome((3, 3, 4))) == ["holds"]


def test_no_modifier_turns_an_automatic_result_or_an_amount():
    sure = check("ada", Modifier("flank", 6)).but(never=16).outcome((6, 5, 5))
    damage = Roll("ada", "damage", "amount", 1, None, (Modifier("sword", 2, on="total"),))
    assert turned(sure, damage.outcome((3,))) == []


@pytest.mark.parametrize(("faces", "rules"), [((2, 15), ["high-ground"]), ((15, 2), [])])
def test_advantage_turns_a_check_that_its_first_die_would_have_failed(faces, rules):
    roll = Roll("ada", "check", "over", 1, 10, (Modifier("high-ground", 1, on="dice"),), 20)
    assert turned(roll.outcome(faces)) == rules


def test_a_rule_that_changes_a_die_turns_the_check_only_if_its_result_changes():
    missed = Roll("ada", "check", "over", 1, 10, sides=20).outcome((4,))
    assert turned(missed, RollChanged("ada", "ada", "luck", 20, 20, True)) == ["luck"]
    assert turned(missed, RollChanged("ada", "bram", "luck", 1, 1, False)) == []


def test_a_contest_is_judged_by_its_winner_and_not_by_each_roll():
    ada, bram = check("ada"), check("bram", Modifier("side", -4))
    contest = Forecast((ada, bram), lambda first, second: first.margin > second.margin)
    both_succeed = ada.outcome((2, 2, 3)), bram.outcome((1, 2, 2))
    lost_anyway = ada.outcome((1, 1, 1)), bram.outcome((3, 3, 3))
    assert turned(*both_succeed, forecasts=[contest]) == ["side"]
    assert turned(*lost_anyway, forecasts=[contest]) == []
