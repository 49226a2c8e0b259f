import pytest

from fraylog_server.engine.referee.automatic import suggest
from fraylog_server.kit.fights import act, decisions, play_smart
from tests.rules.llcf.scenes import scenario, scene
from tests.support.fights import open_fight

SWORD = {"ready": ["sword"]}
BOW = {"ready": ["shortbow"]}


def advice(fight):
    return suggest(fight.rules, fight.table, decisions(fight)[0])


def test_it_closes_in_round_a_long_wall():
    walls = [[10, y] for y in range(19)]
    fight = scene({**SWORD, "at": [9, 0]}, {"at": [11, 0], "speed": 0}, map={"walls": walls})
    assert play_smart(fight).table.fight.ended.winner


def test_enemies_that_cannot_meet_draw():
    fight = scene(SWORD, {"at": [15, 5]}, map={"walls": [[10, y] for y in range(20)]})
    assert play_smart(fight).table.fight.ended.rule == "table.stalemate"


@pytest.mark.parametrize(
    ("terrain", "square"),
    [
        ({"obscured": [[3, 7]]}, (3, 7)),
        ({"shrouded": [[4, 3]]}, (4, 3)),
        ({"half_cover": [[[7, 6], [8, 6]]]}, (7, 6)),
    ],
)
def test_an_archer_under_fire_takes_cover(terrain, square):
    assert advice(scene(BOW, {**BOW, "at": [15, 5]}, map=terrain)).args["path"][-1] == square


def test_it_attacks_what_it_can_hit_and_trips_what_it_cannot():
    assert advice(scene(SWORD)).kind == "attack"
    assert advice(scene(SWORD, {"armor": "plate", "ready": ["shield"]})).kind == "trip"


def test_it_dodges_a_likely_hit_and_trusts_good_armor():
    for bram, reaction in (({}, "dodge"), ({"armor": "plate", "ready": ["shield"]}, "decline")):
        fight = scene(SWORD, bram)
        act(fight, "ada", "attack", target="bram")
        assert advice(fight).kind == reaction


def test_it_shoots_a_scenarios_one_handed_weapon_from_behind_a_shield():
    sling = {"sling": {"ftm": 0, "range": 60}}
    fight = scene({"ready": ["shield", "sling"]}, {"at": [15, 5]}, weapons=sling)
    assert advice(fight).args == {"target": "bram", "weapon": "sling"}


def test_it_takes_a_free_attack():
    fight = scene(bram=SWORD)
    act(fight, "ada", "move", path=((4, 5),))
    assert advice(fight).kind == "strike"


def test_it_rearms_itself():
    assert advice(scene(ground=[{"item": "club", "at": [4, 4]}])).kind == "pick-up"
    assert advice(scene({"carried": ["club"]}, {"at": [15, 5]})).kind == "ready"


def test_it_keeps_its_last_luck_for_staying_in_the_fight():
    spent_on = set()
    for seed in range(20):
        fight = play_smart(scene({**SWORD, "luck": 1}, SWORD, seed=seed))
        for before, step in zip(fight.steps, fight.steps[1:], strict=False):
            if step.body.command.kind == "luck":
                spent_on.add(before.table.fight.question.about["rule"])
    assert spent_on == {"attack.harm"}


def test_it_does_not_parry_drop_and_pick_up_for_ever():
    assert all(
        play_smart(open_fight("ambush", seed)).table.fight.ended.winner for seed in range(25)
    )


def test_it_plays_the_same_whatever_a_side_is_called():
    def commands(first, second):
        keys = scenario({**SWORD, "side": first}, {**BOW, "side": second, "at": [15, 9]})
        bodies = play_smart(open_fight(keys)).bodies
        return [(body.command.kind, body.command.args) for body in bodies]

    assert commands("red", "blue") == commands("blue", "red")
