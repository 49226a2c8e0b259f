import re
from pathlib import Path
from typing import get_args, get_type_hints

import pytest

from fraylog_server.engine.refusal import Refusal
from fraylog_server.rules.tft import RULES
from fraylog_server.rules.tft.board import Options
from tests.rules.tft.scenes import document, person
from tests.support.fights import scenario_of

BRAM = person("bram", (0, 0))


def board_of(*figures, **keys):
    return scenario_of(document(*figures, **keys)).board


@pytest.mark.parametrize(
    ("ada", "more", "words"),
    [
        ({"id": "BRAM"}, {}, 'figure 2 (Bram), id: "bram" is taken'),
        ({"id": "GM"}, {}, '"GM" is taken'),
        ({"at": [11, 0]}, {}, "figure 1 (Ada): (11, 0) is off the map"),
        ({}, {"map": {"walls": [[0, -1]]}}, "is a wall"),
        ({}, {"map": {"radius": 115}}, "map, radius"),
        ({"creature": "dragon", "at": [0, -8]}, {}, "does not fit"),
        ({"ready": ["halberd", "dagger"]}, {}, "too few hands"),
        ({"ready": ["brodsword"]}, {}, 'nearest known name is "broadsword"'),
        ({"creature": "orc"}, {}, 'write people = "orc"'),
        ({"carried": ["healing potion"]}, {}, '"healing potion". `fraylog names tft` lists'),
        ({"ready": ["Broadsword (3d)"]}, {}, "does 2d here, not 3d"),
        ({"size": "1/0"}, {}, "figure 1 (Ada), size"),
        ({"attack": "horn"}, {}, 'needs both "attack" and "damage"'),
        ({"flying": True, "posture": "prone"}, {}, "cannot be in the air"),
        ({}, {"hold": [{"by": "ada", "on": "bram"}]}, "hold 1: Ada is too far"),
        ({"at": [0, 0]}, {"hold": [{"by": "ada", "on": "bram"}] * 3}, "hold 3: Ada has no free"),
        ({}, {"weapons": {"flail": {"damage": "lots"}}}, "weapons, flail, damage"),
        ({}, {"weapons": {"flail": {"st": 9}}}, '"damage" is missing'),
        ({}, {"shields": {"Dagger": {"stops": 1}}}, "a weapon has that name"),
        ({}, {"shapes": {"3": {"body": [[0, 1]]}}}, "must list 2 hexes"),
        ({}, {"bare_hands": {"strong": "1d"}}, "each key is a number"),
    ],
)
def test_what_cannot_be_is_refused_with_its_place(ada, more, words):
    with pytest.raises(Refusal) as refused:
        board_of(person("ada", (0, -1)) | ada, BRAM, **more)
    assert words in refused.value.message


def test_a_fourth_cannot_start_standing_in_a_hex():
    three = [person(name, (0, 0)) for name in ("ada", "bram", "cato")]
    assert board_of(*three, person("dirk", (0, 0), posture="prone"))
    with pytest.raises(Refusal, match="no room"):
        board_of(*three, person("dirk", (0, 0), posture="kneeling"))


def test_names_match_however_they_are_typed():
    clean = person("ada", (0, -1), ready=["two-handed sword"], talents=["unarmed combat 2"])
    typed = clean | {"ready": [" Two Handed_Sword"], "talents": ["Unarmed-Combat 2"], "facing": "S"}
    assert board_of(typed, BRAM) == board_of(clean, BRAM)


def test_an_override_changes_only_what_it_gives_and_only_in_its_own_fight():
    tables = {
        "weapons": {"Broadsword": {"damage": "2D + 1"}},
        "creatures": {"boar": {"st": 15, "dx": 12, "attack": "tusks", "damage": "1d+2"}},
        "bare_hands": {"12": "1d"},
    }
    board = board_of(person("ada", (0, -1), creature="boar", dx=9), BRAM, **tables)
    sword, boar = board.catalog.weapons["broadsword"], board.figures["ada"]
    assert (sword.damage, sword.st) == ("2d+1", 12)
    assert (boar.st, boar.dx, boar.body.attack) == (15, 9, "tusks")
    assert board.catalog.bare_hand_dice(11) == (1, 0)
    assert board_of(person("ada", (0, -1)), BRAM).catalog.weapons["broadsword"].damage == "2d"


@pytest.mark.parametrize("preset", RULES.kit().presets, ids=lambda preset: preset.label)
def test_each_preset_is_a_figure(preset):
    figure = {"id": "ada", "side": "red", "at": [0, -3], "facing": "s", **preset.keys}
    assert board_of(figure, BRAM).figures["ada"].active


def test_the_rule_book_lists_the_options_that_there_are():
    listed = {option.name: option.choices for option in RULES.book.option}
    kinds = get_type_hints(Options).items()
    assert listed == {name: get_args(kind) or (True, False) for name, kind in kinds}
    assert all(getattr(Options(), name) == choices[0] for name, choices in listed.items())


def test_the_examples_in_the_docs_make_a_scenario():
    page = (Path(__file__).parents[3] / "docs" / "tft.md").read_text("utf-8")
    board = scenario_of("\n".join(re.findall(r"```toml\n(.*?)```", page, re.DOTALL))).board
    assert board.holds
    assert "boar" in board.catalog.creatures


def test_names_and_numbers_are_read_as_books_print_them():
    printed = ["Short sword", "Battle axe", "Greatsword", "Daggers", "Broadsword (2d)"]
    talents = ["Unarmed Combat I", "Toughness II"]
    ada = person("ada", (0, -1), st="12", armor="Chain mail", carried=printed, talents=talents)
    board = RULES.set_up({"figure": [ada, person("bram", (0, 0), armor="Cloth armor")]})
    ada, bram = board.figures.values()
    assert (ada.st, ada.armor, bram.armor) == (12, "chainmail", "cloth")
    assert ada.carried == ("shortsword", "battleaxe", "great sword", "dagger", "broadsword")
    assert set(ada.talents) == {"unarmed combat 1", "toughness 2"}
