from fractions import Fraction
from itertools import product

import pytest

from fraylog_server.engine.referee.preview import preview
from fraylog_server.engine.rolls import Rolled
from fraylog_server.engine.values import Command
from fraylog_server.kit.fights import answer
from tests.rules.tft.scenes import action_of, person, scene

THREE_DICE = [sum(faces) for faces in product(range(1, 7), repeat=3)]
HELD = {"hold": [{"by": "bram", "on": "ada"}]}
HOLDING = {"hold": [{"by": "ada", "on": "bram"}]}


def forecast(fight, kind, **args):
    decision = action_of(fight, "ada")
    seen = preview(fight.rules, fight.table, "red", decision.id, Command(kind, args))
    assert seen.ready
    return seen.forecast


@pytest.mark.parametrize(("other", "percent"), [(12, 42.9), (14, 27.3), (8, 67.1)])
def test_a_contest_of_twelve(other, percent):
    fight = scene(person("ada", (0, 0), dx=14), person("bram", (0, 0), dx=other), **HELD)
    assert round(100 * float(forecast(fight, "break", target="bram").chance()), 1) == percent


def test_a_throw_needs_one_success_and_one_failure():
    fight = scene(person("ada", (0, 0)), person("bram", (0, 0)), **HOLDING)
    ways = sum(heave <= 12 and footing > 10 for heave, footing in product(THREE_DICE, repeat=2))
    assert forecast(fight, "throw", target="bram").chance() == Fraction(ways, 216**2)


def test_a_shot_counts_the_roll_to_miss_a_friend_and_warns_of_it():
    archer = person("ada", (0, -3), dx=13, ready=["sling"])
    fight = scene(archer, person("bram", (0, 0)), person("cato", (0, -2), side="red"))
    seen = forecast(fight, "attack", target="bram")
    assert seen.chance() == Fraction(sum(total <= 13 for total in THREE_DICE), 216) ** 2
    assert [each.rule for each in seen.cautions] == ["attack.line", "attack.dodge"]


@pytest.mark.parametrize(
    ("at", "more", "kind", "args"),
    [
        ((1, 0), {}, "attack", {}),
        ((1, 0), {}, "tackle", {"drop": "dagger"}),
        ((1, 0), {}, "grapple", {"part": "left arm"}),
        ((0, 0), HELD, "break", {}),
    ],
)
def test_the_rolls_foreseen_are_the_rolls_made(at, more, kind, args):
    ada = person("ada", at, facing="nw", dx=17, armor="cloth", ready=["dagger"])
    fight = scene(ada, person("bram", (0, 0), facing="n", talents=["brawling"]), **more)
    foreseen = forecast(fight, kind, target="bram", **args).rolls
    step = answer(fight, action_of(fight, "ada"), Command(kind, {"target": "bram", **args}))
    made = [event.roll for event in step.body.events if isinstance(event, Rolled)]
    assert foreseen
    assert tuple(made[: len(foreseen)]) == foreseen
