"""Figures written as a scenario are the same figures when it is read."""

import random
from importlib import import_module

import pytest

from fraylog_d20 import D20
from fraylog_server.engine.referee.chapters import departing
from fraylog_server.engine.refusal import Refusal
from fraylog_server.history.verifying import verify_archive
from fraylog_server.kit import fights
from fraylog_server.kit.scenario import scenario_under
from fraylog_server.rules import BUILT_IN
from fraylog_server.scenarios.files import parse
from fraylog_server.scenarios.party import party_file
from fraylog_server.scenarios.scenario import samples
from tests.support.fights import archive_of, first_edition, open_fight, scenario_of

LEFT_OUT = {
    "tft": (
        *("status", "shocked_until", "floored_until", "off_balance_until", "swooped_on"),
        *("swooped_until", "reloading", "last_shot_taken", "turn", "nature", "spell_fatigue"),
    ),
    "llcf": (
        *("last_turn", "spent", "forfeited", "owed", "struck", "holding", "held_by"),
        *("fought_back", "strikes", "halt", "spent_either"),
    ),
}

OWN_GEAR = """
rules = "tft"
options = { initiative = "fixed" }
numbers = { "injury.out.dead_at" = -3 }
bare_hands = { 12 = "1d" }
weapons.rock = { damage = "1d", thrown = false }
weapons.dagger = { compact = false }
weapons.sunblade = { damage = "4d" }
weapons.moonblade = { damage = "5d" }
armor.leather = { supple = false }
armor.mithril = { stops = 6 }
shields.lid = { stops = 1 }
items.torch = { light = 0 }
peoples.gnome = { ma = 8, to_throw = 1 }
creatures.crab = { st = 9, dx = 9, attack = "pincer", damage = "1d", size = 2 }
shapes.2 = { body = [[1, 0]], front = [[0, -1]], rear = [[0, 1]] }
talents.running = { ma = 0, dx = 1 }
talents.sunborn = { to_hit = 3, with = ["sunblade"] }
talents.snappy = { damage = 1, with = ["pincer"] }
weapons.wand = { damage = "1d" }
weapons.fork = { damage = "1d+1" }
creatures.imp = { st = 5, dx = 13, ready = ["fork"] }
creatures.mole = { st = 3, dx = 3 }
spells.blur = { upkeep = 0, turns = 2 }
spells."summon imp" = { iq = 9, kind = "creation", makes = "summoned", creature = "imp" }
spells."summon mole" = { iq = 9, kind = "creation", makes = "summoned", creature = "mole" }
spells.twig = { iq = 8, kind = "special" }
spells.wand = { iq = 8, kind = "special", gives = "wand", replaces = "twig" }
spells.keen = { iq = 8, kind = "thrown", trait = { to_hit = 1, with = ["sunblade"] } }

[[figure]]
id = "ada"
name = "Ada \\"[\\u202e,"
side = "red"
seat = "Sam"
at = [0, 0]
st = 12
dx = 12
light = 2
people = "gnome"
armor = "leather"
talents = ["running", "sunborn"]
spells = ["fire", "blur", "summon imp", "wand", "keen"]
mana = 3
silver = true
ready = ["rock", "lid"]
carried = ["dagger", "torch"]
notes = "One,\\n  two [\\n  ]"

[[figure]]
id = "crab"
side = "blue"
at = [3, 3]
creature = "crab"
talents = ["snappy"]
"""


def written(fight, figures=None):
    roster = departing(fight.rules, fight.table).fight.board.roster
    return party_file(fight.rules, fight.table, figures or roster, {})


def sheet(rules, board, who):
    """Every field that is not listed as left out, so that a new one must be thought of."""
    figure = board.figures[who]
    left_out = ("at", "hidden", "effects", *LEFT_OUT[rules.name])
    fields = {key: getattr(figure, key) for key in figure.__struct_fields__ if key not in left_out}
    names = [*figure.ready, *figure.carried, *figure.talents, figure.armor]
    names += fields.get("spells", ())
    names += fields.get("aptitudes") or [fields.get("people")]
    tables = {key: getattr(board.catalog, key) for key in board.catalog.__struct_fields__}
    data = {(key, name): table.get(name) for key, table in tables.items() for name in names if name}
    nature = rules.name == "tft" and board.nature_of(figure)
    return fields | {
        "ready": [each for each in figure.ready if each],
        "data": data,
        "nature": nature,
    }


def check_read_back(fight):
    rules, table = fight.rules, departing(fight.rules, fight.table)
    before = table.fight.board
    again = open_fight(scenario := scenario_of(written(fight)))
    assert scenario.board.roster == before.roster
    assert (scenario.board.options, scenario.board.numbers) == (before.options, before.numbers)
    for who in before.roster:
        assert sheet(rules, scenario.board, who) == sheet(rules, before, who)
        assert again.table.seat_of(who) == table.seat_of(who)
        assert rules.token(again.table.fight.board, who).out == rules.token(before, who).out


def after(records, fight):
    return fights.play_smart(fight, until=lambda _: len(fight.steps) > records)


@pytest.mark.parametrize("name", samples())
def test_each_sample_is_read_back_the_same(name):
    check_read_back(after(40, open_fight(name)))


@pytest.mark.parametrize("kind", ["random_scenario", "random_dungeon"])
@pytest.mark.parametrize("rules", BUILT_IN)
def test_random_figures_are_read_back_the_same(rules, kind):
    make = getattr(import_module(f"tests.rules.{rules}.random_scenarios"), kind)
    for seed in range(12):
        fight = open_fight({"rules": rules, **make(random.Random(seed))}, seed)
        check_read_back(after(4 * seed, fight))


def test_own_and_changed_data_come_along_but_only_what_is_needed():
    check_read_back(fight := open_fight(OWN_GEAR))
    text = written(fight)
    board = scenario_of(text).board
    assert board.catalog.bare_hands == fight.table.fight.board.catalog.bare_hands
    assert board.catalog.weapons["sunblade"].damage == "4d"
    assert board.catalog.creatures["imp"].ready == ("fork",) and "mole" not in text
    assert "moonblade" not in text and "mithril" not in text and "\u202e" not in text


def test_a_weapon_that_a_talent_only_names_stays_a_secret():
    text = written(open_fight(f'hide = ["sheets"]\n{OWN_GEAR}'))
    assert "sunblade" not in text and "twig" not in text
    talents = scenario_of(text).board.catalog.talents
    assert (talents["sunborn"].to_hit, talents["snappy"].with_) == (0, ("pincer",))


def test_a_dragon_of_the_first_release_gets_the_breath_that_an_upgrade_would_give():
    with first_edition():
        fight = open_fight(OWN_GEAR.replace('creature = "crab"', 'creature = "small dragon"'))
    board = scenario_of(written(fight)).board
    assert board.nature_of(board.figures["crab"]).breath == "2d"


def test_the_map_grows_until_there_is_room():
    dragons = [
        {"id": f"d{n}", "side": f"s{n % 3}", "at": [5 * (n % 8) - 20, 5 * (n // 8) - 20]}
        | {"creature": "dragon"}
        for n in range(64)
    ]
    fight = open_fight({"rules": "tft", "map": {"radius": 50}, "figure": dragons})
    board = scenario_of(written(fight)).board
    assert len(board.occupants) == 64 * 7 and board.map.radius > 10


def d20_fight(**keys):
    ada = {"id": "ada", "side": "red", "at": [0, 0], "hp": 30, "ac": 17, "bonus": -1}
    figures = [ada, {"id": "orc", "side": "blue", "at": [1, 0], "bonus": 20, **keys}]
    return fights.open_fight(scenario_under(D20(), {"figure": figures}))


def test_a_rule_set_with_no_writer_of_its_own_gives_the_keys_of_its_presets():
    fight = fights.play_smart(d20_fight(hp=100), until=lambda fight: len(fight.steps) > 3)
    ada = scenario_under(D20(), parse(written(fight).encode())).board.figures["ada"]
    assert (ada.hp, ada.ac, ada.bonus) == (fight.table.fight.board.figures["ada"].hp, 17, -1)
    assert ada.hp < 30


def test_figures_that_could_not_be_read_back_are_refused():
    with pytest.raises(Refusal, match=r'"d20" cannot write these figures.*figure 1 \(Ada\), hp'):
        written(fights.play_smart(d20_fight(hp=100)))


def test_a_log_verifies_when_the_party_comes_in_with_a_spear_in_one_hand():
    """The first edition, under which a record stores its board, has no such grip."""
    fight = open_fight(OWN_GEAR.replace('["rock", "lid"]', '["spear", "lid"]'))
    fights.next_fight(fight, scenario_of(written(fight)))
    assert not verify_archive(archive_of(fight)).report.problems
