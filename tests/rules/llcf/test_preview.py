from fractions import Fraction
from itertools import product

import pytest

from fraylog_server.kit.fights import act
from fraylog_server.kit.squares import wall_between
from fraylog_server.rules.llcf.board import TerrainMap
from tests.rules.llcf.scenes import labels, look, scene

SWORD = {"ready": ["sword"]}


@pytest.mark.parametrize(
    ("keys", "kind", "chance"),
    [
        ({"ada": SWORD}, "attack", Fraction(1, 2)),
        ({"ada": SWORD, "bram": {"armor": "plate", "ready": ["shield"]}}, "attack", 0),
        ({"ada": SWORD}, "hurl", Fraction(1, 4)),
        ({"hold": [{"by": "ada", "on": "bram"}]}, "trip", Fraction(3, 4)),
        ({"bram": {"aptitudes": ["speed"]}}, "shove", Fraction(1, 3)),
        ({}, "grapple", Fraction(2, 3)),
    ],
)
def test_an_action_has_exact_odds(keys, kind, chance):
    assert look(scene(**keys), kind, target="bram").forecast.chance() == chance


def test_each_reaction_to_an_attack_has_exact_odds():
    fight = scene(SWORD, {**SWORD, "aptitudes": ["might"], "armor": "gambeson"})
    act(fight, "ada", "attack", target="bram")
    chances = [look(fight, kind).forecast.chance() for kind in ("decline", "dodge", "parry")]
    assert chances == [Fraction(4, 6), Fraction(21, 36), Fraction(26, 36)]


@pytest.mark.parametrize(("pc", "wins"), [(False, 15), (True, 21)])
def test_the_odds_of_a_counter_count_a_player_characters_ties(pc, wins):
    fight = scene(bram={"pc": pc})
    act(fight, "ada", "grapple", target="bram")
    assert look(fight, "counter").forecast.chance() == Fraction(wins, 36)


def test_a_path_is_warned_on_the_step_that_provokes_unless_it_is_careful():
    fight, path = scene(), ((5, 4), (4, 4), (3, 4))
    seen = look(fight, "move", path=path)
    assert [(each.rule, each.cell) for each in seen.forecast.cautions] == [
        ("opportunity.provoke", (4, 4))
    ]
    assert seen.blank.name == "careful"
    assert look(fight, "move", path=path, careful=True).forecast.cautions == ()
    assert look(fight, "move", path=path[:1]).blank is None


def test_standing_up_beside_an_enemy_is_warned():
    (caution,) = look(scene({"posture": "prone"}), "stand").forecast.cautions
    assert caution.text == "Standing up gives Bram a free attack."


def test_open_ground_offers_every_square_within_six_steps():
    options = look(scene({"at": [10, 10]}, {"at": [0, 0]}), "move").blank.options
    assert {each.cell for each in options} == set(product(range(4, 17), repeat=2)) - {(10, 10)}


def test_a_route_goes_round_an_enemys_reach_when_it_can():
    fight = scene({"at": [3, 5]}, {"at": [5, 5]})
    options = {each.cell: each for each in look(fight, "move").blank.options}
    assert options[7, 5].cautions == ()
    assert len(options[7, 5].value) == 6
    assert [each.rule for each in options[9, 5].cautions] == ["opportunity.provoke"]


@pytest.mark.parametrize("hold", [[], [{"by": "ada", "on": "bram"}]], ids=["free", "dragging"])
def test_the_squares_offered_are_exactly_those_of_legal_paths(hold):
    terrain = {
        "walls": [[4, 4], [5, 3]],
        "difficult": [[5, 6], [4, 6]],
        "half_cover": [[[5, 4], [5, 5]]],
        "full_cover": [[[3, 5], [4, 5]]],
    }
    fight = scene({"speed": 35 if hold else 18}, map=terrain, hold=hold)
    board, move = fight.table.fight.board, fight.rules.action_index["move"]
    paths, reached = [((5, 5),)], set()
    while paths:
        longer = [
            (*path, (path[-1][0] + dx, path[-1][1] + dy))
            for path in paths
            for dx, dy in product((-1, 0, 1), repeat=2)
        ]
        paths = [path for path in longer if move(path[1:]).is_legal(board, "ada")]
        reached |= {path[-1] for path in paths}
    options = look(fight, "move").blank.options
    assert {each.cell for each in options} == reached - {(5, 5)}
    assert all(move(each.value).is_legal(board, "ada") for each in options)


def test_a_wall_blocks_just_the_lines_that_pass_through_its_inside():
    grid = TerrainMap(walls=((3, 3),))
    squares = [each for each in product(range(7), repeat=2) if each != (3, 3)]
    for a, b in product(squares, repeat=2):
        points = ([a[i] * 240 + (b[i] - a[i]) * t for i in (0, 1)] for t in range(241))
        inside = any(abs(x - 720) < 120 and abs(y - 720) < 120 for x, y in points)
        assert wall_between(grid, a, b) == inside, (a, b)


def test_an_archer_is_offered_only_the_targets_in_sight():
    cole = {"id": "cole", "side": "blue", "at": [5, 9]}
    keys = {"ada": {"ready": ["shortbow"]}, "bram": {"at": [9, 5]}, "map": {"walls": [[7, 5]]}}
    options = look(scene(**keys, others=[cole]), "attack").blank.options
    assert [each.label for each in options] == ["Cole, 20 feet away"]
    assert labels(scene(**keys)) == ["Move up to 30 feet", "End the turn"]


def test_a_subordinate_is_offered_no_move_and_a_way_to_turn_the_grapple():
    offered = labels(scene(hold=[{"by": "bram", "on": "ada"}]))
    assert "Turn the grapple on Bram" in offered
    assert not any(label.startswith("Move") for label in offered)
