import pytest

from fraylog_server.engine.referee.decisions import offers
from fraylog_server.engine.referee.preview import preview
from fraylog_server.engine.values import Command
from fraylog_server.kit.fights import decisions
from fraylog_server.kit.hexes import distance
from tests.rules.tft.scenes import action_of, person, scene


def look(fight, kind, **args):
    return preview(fight.rules, fight.table, "red", decisions(fight)[0].id, Command(kind, args))


def test_an_open_field_offers_every_hex_within_ma_and_warns_past_half():
    fight = scene(person("ada", (0, 0), ma=4), person("bram", (9, 0)))
    options = look(fight, "move").blank.options
    assert len(options) == 61
    assert all(bool(each.cautions) == (distance(each.cell, (0, 0)) > 2) for each in options)


def test_a_tackle_is_built_by_tapping_the_enemy_and_comes_from_its_weakest_side():
    ada = person("ada", (2, 0), ready=["broadsword", "small shield"])
    fight = scene(ada, person("bram", (0, 0)))
    (into,) = [each for each in look(fight, "move").blank.options if each.cell == (0, 0)]
    assert into.value[-2:] == ((0, 1), (0, 0))
    args = {"path": into.value, "target": "bram"}
    assert [each.value for each in look(fight, "move", **args).blank.options] == ["tackle", "step"]
    drops = look(fight, "move", **args, enter="tackle").blank.options
    assert [each.value for each in drops] == ["broadsword", "small shield"]
    seen = look(fight, "move", **args, enter="tackle", drop="broadsword")
    assert [roll.needs for roll in seen.forecast.rolls] == [12, 6]


@pytest.mark.parametrize(
    "keys", [{}, {"creature": "dragon"}, {"posture": "prone"}, {"flying": True}]
)
def test_every_path_offered_can_be_finished(keys):
    others = [person("bram", (1, -3), facing="s"), person("cato", (-1, -1), posture="prone")]
    ada = person("ada", (0, 0), facing="n", **keys)
    fight = scene(ada, *others, map={"radius": 4, "walls": [[2, -1]]})
    paths = look(fight, "move").blank.options
    assert len(paths) > 10
    for path in paths:
        args = {"path": path.value}
        while (seen := look(fight, "move", **args)).blank:
            args[seen.blank.name] = seen.blank.options[-1].value
        assert seen.ready


def test_a_holder_is_offered_what_its_hold_allows():
    hold = {"by": "ada", "on": "bram", "part": "head", "developed": True}
    fight = scene(person("ada", (0, 0)), person("bram", (0, 0)), hold=[hold])
    assert [each.label for each in offers(fight.rules, fight.table, action_of(fight, "ada"))] == [
        "Attack Bram with bare hands",
        "Grapple Bram",
        "Tighten the hold on Bram's head",
        "Choke Bram",
        "Throw Bram to the ground",
        "Let go of Bram's head",
        "Disengage",
        "Kneel",
        "Lie down",
        "Do nothing",
    ]


@pytest.mark.parametrize(
    ("weapon", "posture", "is_offered"),
    [
        ("longbow", "standing", True),
        ("longbow", "prone", False),
        ("spear", "standing", True),
        ("broadsword", "standing", False),
    ],
)
def test_in_fog_a_hex_is_offered_to_a_weapon_that_reaches_past_the_next(
    weapon, posture, is_offered
):
    ada = person("ada", (0, 0), ready=[weapon], posture=posture)
    fight = scene(ada, person("bram", (5, 0)), hide=["figures"])
    decision = action_of(fight, "ada")
    labels = [each.label for each in offers(fight.rules, fight.table, decision)]
    assert (f"Attack a hex with the {weapon}" in labels) == is_offered
