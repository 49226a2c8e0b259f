import pytest

from fraylog_server.engine.referee.preview import preview
from fraylog_server.engine.refusal import Refusal
from fraylog_server.engine.values import Command
from fraylog_server.kit.fights import act, decisions, give, story
from tests.rules.llcf.scenes import labels, scene


def next_blank(fight, kind, /, **args):
    return preview(fight.rules, fight.table, "gm", "", Command(kind, args)).blank


def test_the_edit_form_asks_which_fact_and_then_only_that():
    fight = scene({"ready": ["sword", "shield"]})
    assert next_blank(fight, "edit-figure", figure="ada").name == "which"
    ready = next_blank(fight, "edit-figure", figure="ada", which="ready")
    assert [(each.label, each.value) for each in ready.options] == [
        ("Take away sword", ("shield",)),
        ("Take away shield", ("sword",)),
    ]
    assert next_blank(fight, "edit-figure", figure="ada", which="ready", ready=()).name == "why"
    assert next_blank(fight, "edit-figure", figure="ada", luck=1).name == "why"


def test_the_check_form_asks_for_a_target_or_for_its_own_terms():
    fight = scene()
    target = next_blank(fight, "check", figure="ada", maneuver=True)
    assert [each.value for each in target.options] == ["bram"]
    assert next_blank(fight, "check", figure="ada", maneuver=True, target="bram").name == "why"
    assert next_blank(fight, "check", figure="ada", maneuver=False).name == "aptitudes"


@pytest.mark.parametrize("option", scene().rules.book.option, ids=lambda option: option.name)
def test_the_option_form_offers_the_books_choices_and_sets_them(option):
    fight = scene()
    offered = next_blank(fight, "option", name=option.name).options
    assert tuple(each.value for each in offered) == option.choices
    give(fight, "gm", "option", name=option.name, value=option.choices[1], why="house rule")
    assert getattr(fight.table.fight.board.options, option.name) == option.choices[1]


def test_an_option_refuses_a_value_of_another_option():
    with pytest.raises(Refusal, match="expected true or false"):
        give(scene(), "gm", "option", name="terrain", value="might", why="slip")


def test_a_ruling_in_mid_move_leaves_the_move_spent_and_the_rest_of_the_turn():
    fight = scene()
    act(fight, "ada", "move", path=((5, 4), (4, 4)))
    give(fight, "gm", "edit-figure", figure="bram", luck=1, why="forgot")
    assert [each.owner for each in decisions(fight)] == ["ada"]
    assert fight.table.fight.board.figures["ada"].at == (5, 4)
    assert not any(label.startswith("Move") for label in labels(fight))
    assert "Bram is changed (luck: 1)." in story(fight)


def test_nobody_is_revived_into_an_occupied_square():
    fight = scene(others=[{"id": "cole", "side": "blue", "at": [9, 9]}])
    give(fight, "gm", "edit-figure", figure="bram", out=True, why="struck down")
    act(fight, "ada", "move", path=((6, 5),))
    with pytest.raises(Refusal, match="Ada is already in"):
        give(fight, "gm", "edit-figure", figure="bram", out=False, why="healed")
