import pytest

from fraylog_server.engine.log.records import encode
from fraylog_server.engine.referee.preview import preview
from fraylog_server.engine.refusal import Refusal
from fraylog_server.engine.review.audit import audit
from fraylog_server.engine.values import Command
from fraylog_server.kit.fights import act, actions_of, answer, decisions, give, story
from fraylog_server.rules.llcf import RULES
from fraylog_server.rules.llcf.setup.scenario import FigureKeys
from fraylog_server.scenarios.export import case_file
from fraylog_server.scenarios.runner import run_case
from tests.rules.llcf.scenes import look, scene

COLE = {"id": "cole", "side": "blue", "at": [9, 9]}


def rule(fight, kind, /, **args):
    return give(fight, "gm", kind, why="because", **args)


def figure(fight, who):
    return fight.table.fight.board.figures[who]


def sheet(fight, who):
    return {each.label: each.value for each in RULES.token(fight.table.fight.board, who).stats}


@pytest.mark.parametrize(
    ("formula", "dice", "sides"),
    [("2d+1", 2, 6), ("1d20", 1, 20), ("3D6", 3, 6), ("d100", 1, 100), ("100d1000", 100, 1000)],
)
def test_a_plain_roll_draws_from_the_chain_and_audits(formula, dice, sides):
    fight = scene()
    drawn = rule(fight, "roll", formula=formula).body.dice
    assert [(die.sides, die.source) for die in drawn] == [(sides, "chain")] * dice
    report = audit(RULES, map(encode, fight.bodies))
    assert (report.problems, report.unchecked) == ([], [])


@pytest.mark.parametrize(
    ("kind", "args", "message"),
    [
        ("roll", {"formula": "7"}, "has no dice"),
        ("roll", {"formula": "2d6+1d4"}, "expected dice such as"),
        ("roll", {"formula": "101d"}, "from 1 to 100 dice"),
        ("roll", {"formula": "1d1"}, "from 2 to 1,000 sides"),
        ("roll", {"formula": "1d", "secret": True}, "opened with nothing hidden"),
        ("damage", {"figure": "ada"}, 'either "hits" or "formula"'),
        ("damage", {"figure": "ada", "formula": "1d+5000"}, "at most 1,000"),
        ("effect", {"figure": "ada", "name": "x", "defence": 1}, '"defense"'),
        ("effect", {"figure": "ada", "name": "x", "checks": 21}, "from -20 to 20"),
        ("end-effect", {"figure": "ada", "name": "x"}, 'no effect "x"'),
        ("change-side", {"figure": "ada", "side": "Red"}, "already on the red side"),
        ("change-side", {"figure": "ada", "side": "Spectator"}, "only watches"),
        ("number", {"name": "map.squares.feet", "value": 0}, "from 1 to 30"),
        ("number", {"name": "map.square.feet", "value": 3}, '"map.squares.feet"'),
        ("add-figure", {"side": "red", "at": (1, 1), "ready": "swrod"}, '"sword"'),
        ("add-figure", {"side": "red", "at": (1, 1), "id": "Ada"}, "is taken"),
    ],
)
def test_a_mistaken_ruling_is_refused_with_its_cause(kind, args, message):
    with pytest.raises(Refusal, match=message):
        rule(scene(), kind, **args)


def test_the_gms_real_dice_may_have_any_sides():
    fight = scene()
    give(fight, "gm", "seat", seat="gm", hand_dice=True)
    rule(fight, "roll", formula="1d20+2")
    answer(fight, decisions(fight)[0], Command("enter", {"faces": (17,)}))
    assert "rolls 19" in story(fight)[-1]


def test_luck_may_be_spent_on_each_harm_check_of_the_gms_damage():
    fight = scene(bram={"luck": 5}, others=[COLE], numbers={"attack.harm.threshold": 6})
    rule(fight, "damage", figure="bram", hits=1000)
    while fight.table.fight.question:
        act(fight, "bram", "luck")
    assert (figure(fight, "bram").injuries, figure(fight, "bram").out) == (1000, True)
    assert sum("to stay in the fight" in line for line in story(fight)) == 2


def test_a_figure_is_not_healed_back_into_an_occupied_square():
    fight = scene(others=[COLE])
    rule(fight, "damage", figure="bram", hits=1, modifier=20)
    rule(fight, "place", figure="cole", at=(6, 5))
    with pytest.raises(Refusal, match="Cole is in Bram's square"):
        rule(fight, "heal", figure="bram", hits=1)


def test_an_effect_shows_in_the_odds_and_on_the_sheet_and_replaces_its_namesake():
    fight = scene()
    rule(fight, "effect", figure="ada", name="blessed", to_hit=1)
    rule(fight, "effect", figure="ada", name="Blessed", to_hit="+2", turns=3)
    (roll,) = look(fight, "attack", target="bram").forecast.rolls
    assert [(each.why, each.value) for each in roll.modifiers] == [("blessed", 2)]
    assert sheet(fight, "ada")["Effects"] == "blessed (to hit +2; through round 3)"


def test_a_figure_that_changes_sides_leaves_its_seat_and_orders_unless_it_has_its_own_seat():
    fight = scene(others=[COLE | {"seat": "Cy"}, COLE | {"id": "dana", "at": [1, 1]}])
    give(fight, "gm", "assign", figure="bram", seat="blue")
    for who in ("bram", "cole"):
        give(fight, "gm", "order", figure=who, topic="dodge", order="always")
        rule(fight, "change-side", figure=who, side="red")
    assert [fight.table.seat_of(each) for each in ("bram", "cole")] == ["red", "Cy"]
    assert fight.table.seating.orders == {"bram": {"dodge": "ask"}, "cole": {"dodge": "always"}}
    rule(fight, "change-side", figure="bram", side="green")
    assert fight.table.seat_of("bram") == "gm"


def test_a_figure_is_added_with_its_own_stats_as_a_form_or_a_file_gives_them():
    fight = scene(bram={"name": "Troll"}, weapons={"maul": {"ftm": 3}})
    keys = {"ready": "Maul, torch", "aptitudes": ("might",), "speed": "40", "notes": "Big.\nSlow."}
    rule(fight, "add-figure", name="Troll", side="Blue", at=(1, 1), **keys)
    rule(fight, "add-figure", preset="Knight", side="red", at=(2, 2), luck=3, pc="yes")
    troll, knight = figure(fight, "troll"), figure(fight, "knight")
    assert (troll.name, troll.side, troll.ready) == ("Troll 2", "blue", ("maul", "torch"))
    assert (troll.speed, sheet(fight, "troll")["Notes"]) == (40, "Big.\nSlow.")
    assert (knight.armor, knight.luck, knight.pc) == ("plate", 3, True)
    rule(fight, "edit-figure", figure="troll", notes="")
    assert "Notes" not in sheet(fight, "troll")


def test_the_forms_ask_for_every_key_of_a_figure():
    fight, args = scene(), {"preset": "own stats", "side": "red", "at": (1, 1), "name": "Eve"}
    while blank := preview(RULES, fight.table, "gm", "", Command("add-figure", args)).blank:
        args[blank.name] = blank.options[0].value if blank.default is None else blank.default
    give(fight, "gm", "add-figure", **args)
    assert figure(fight, "eve").speed == 30
    keys = set(FigureKeys.__struct_fields__)
    assert keys - set(args) == {"id", "hidden", "portrait", "out"}
    builders_own = {"id", "name", "side", "at", "hidden", "light", "portrait"}
    assert keys - {each.key for each in RULES.kit().figure_fields} == builders_own


def test_exported_cases_keep_numbers_notes_traits_and_effects():
    fight = scene(
        {"talents": ["keen"], "notes": 'Says "hi"\nand goes.'},
        numbers={"unarmed.attack.ftm": -9},
        talents={"keen": {"to_hit": 9}},
    )
    rule(fight, "effect", figure="bram", name="ward", defense=1, turns=2)
    rule(fight, "roll", formula="d100")
    act(fight, "ada", "attack", target="bram")
    answer(fight, decisions(fight)[0], Command("decline"))
    results = [run_case(case_file(RULES, each).encode(), "x") for each in actions_of(fight)]
    assert [each.failures for each in results] == [[], [], []]
    (attack,) = results[-1].steps
    assert attack.figures["ada"]["notes"] == 'Says "hi"\nand goes.'
    assert [line.text for line in attack.lines if line.rolled] == [
        line for line in story(fight) if "needs" in line
    ]


def test_a_scenarios_own_torch_is_still_its_weapon():
    fight = scene({"ready": ["torch"]}, weapons={"torch": {"ftm": 2}})
    assert look(fight, "attack", target="bram", weapon="torch").ready
