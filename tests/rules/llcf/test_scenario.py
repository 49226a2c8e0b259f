import pytest

from fraylog_server.engine.refusal import Refusal
from fraylog_server.rules.llcf import RULES
from fraylog_server.rules.llcf.board import Options
from tests.rules.llcf.scenes import scenario
from tests.support.fights import scenario_of

COLE = {"id": "cole", "side": "blue", "at": [5, 6]}
HOLD = {"by": "ada", "on": "bram"}


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"bram": {"id": "ADA"}}, 'figure 2 (ADA), id: "ADA" is taken'),
        ({"bram": {"id": "GM"}}, 'figure 2 (GM), id: "GM" is taken'),
        ({"bram": {"at": [5, 5]}}, "figure 2 (Bram): Ada is already in [5, 5]"),
        ({"bram": {"at": [20, 0]}}, "figure 2 (Bram): [20, 0] is off the map"),
        ({"map": {"walls": [[6, 5]]}}, "figure 2 (Bram): [6, 5] is a wall"),
        ({"ada": {"ready": ["longbow", "shield"]}}, "figure 1 (Ada): Ada has only two hands"),
        ({"ada": {"ready": ["swrod"]}}, 'The nearest known name is "sword"'),
        ({"ada": {"aptitudes": ["mite"]}}, 'The nearest known name is "might"'),
        ({"ada": {"armour": "plate"}}, 'The nearest known name is "armor"'),
        ({"ada": {"luck": -1}}, "figure 1 (Ada), luck: expected a number from 0 to 99"),
        ({"ada": {"speed": 151}}, "figure 1 (Ada), speed: expected a number from 0 to 150"),
        ({"options": {"grapling": False}}, 'The nearest known name is "grappling"'),
        ({"map": {"width": 0}}, "map: its width and height must be at least 1"),
        ({"map": {"width": 201, "height": 200}}, "Too many squares on the map"),
        ({"map": {"obscured": [[0, -1]]}}, "map, obscured: [0, -1] is off the map"),
        ({"map": {"half_cover": [[[1, 1], [2, 2]]]}}, "[1, 1] and [2, 2] do not share a side"),
        ({"hold": [HOLD], "bram": {"at": [7, 5]}}, "hold 1: Bram is out of Ada's reach"),
        ({"hold": [{"by": "ada", "on": "ada"}]}, "hold 1: A grapple takes two"),
        ({"hold": [HOLD, {"by": "bram", "on": "ada"}]}, "hold 2: those two are already"),
        ({"hold": [HOLD, {"by": "cole", "on": "ada"}], "others": [COLE]}, "hold 2: Ada is already"),
        ({"hold": [HOLD], "options": {"grappling": False}}, 'without the "grappling" rules'),
        ({"ground": [{"item": "club", "at": [30, 0]}]}, "ground 1: [30, 0] is off the map"),
        ({"core": {"defence": 5}}, 'The nearest known name is "defense"'),
        ({"weapons": {"axe": {"hands": 2}}}, 'weapons, axe: give either "itm" or "ftm"'),
        ({"weapons": {"axe": {"itm": 0, "range": 5, "thrown": 5}}}, "not both"),
        ({"weapons": {"axe": 3}}, "weapons, axe: expected a table"),
        ({"weapons": {"Shield": {"ftm": 0}}}, 'The name "shield" is taken'),
        ({"armor": {"Mail": 1, "mail": 2}}, "given twice"),
    ],
)
def test_an_impossible_scenario_is_refused_with_its_place(keys, message):
    with pytest.raises(Refusal) as refusal:
        scenario_of(scenario(**keys))
    assert message in str(refusal.value)


def test_names_and_order_as_typed_give_the_same_board():
    clean = scenario(
        {"ready": ["sword"], "aptitudes": ["might", "speed"]},
        map={"walls": [[1, 1], [2, 2]], "full_cover": [[[1, 2], [1, 3]]]},
    )
    typed = scenario(
        {"Ready": [" Sword "], "APTITUDES": ["Speed", "might", "MIGHT"], "armor": "None"},
        Map={"walls": [[2, 2], [1, 1], [2, 2]], "Full Cover": [[[1, 3], [1, 2]]]},
    )
    assert scenario_of(typed).board == scenario_of(clean).board


def test_an_override_changes_one_table_and_keeps_what_it_leaves_unsaid():
    changed = scenario_of(scenario(weapons={"dagger": {"ftm": 2}})).board.catalog.weapons["dagger"]
    assert (changed.itm, changed.ftm, changed.thrown) == (None, 2, 20)
    assert scenario_of(scenario()).board.catalog.weapons["dagger"].itm == -1


def test_the_book_lists_each_option_with_its_default_first():
    listed = {option.name: option.choices[0] for option in RULES.book.option}
    assert listed == {name: getattr(Options(), name) for name in Options.__struct_fields__}


@pytest.mark.parametrize("preset", RULES.kit().presets, ids=lambda preset: preset.label)
def test_each_preset_is_a_legal_figure(preset):
    ada = scenario_of(scenario(preset.keys)).board.figures["ada"]
    assert list(ada.ready) == preset.keys.get("ready", [])
