"""Reading characters as books and forums print them."""

import re
from random import Random

import pytest

from fraylog_server.engine.referee.preview import preview
from fraylog_server.engine.refusal import Refusal
from fraylog_server.engine.values import Command
from fraylog_server.kit.fights import give
from fraylog_server.rules.tft import RULES
from tests.rules.tft.scenes import person, scene
from tests.support.stat_blocks import HEROES, ORLA

read = RULES.read_figures


def test_a_character_is_read_whole():
    found = read(ORLA)
    assert found.figures == (
        {
            "id": "orla-penn",
            "name": "Orla Penn",
            "people": "elf",
            "st": 11,
            "dx": 14,
            "iq": 10,
            "talents": ["missile weapons 2"],
            "armor": "leather",
            "ready": ["shortsword", "small shield"],
            "carried": ["longbow"],
            "notes": "age 40\nTalents: Sword, Shield, Literacy",
        },
    )
    (note,) = found.notes
    assert "Literacy" in note


@pytest.mark.parametrize(
    "text",
    [
        ORLA.replace("\n", " "),
        ORLA.replace("\n", ". "),
        ORLA.replace("\n", "\n\n"),
        ORLA.replace("-", "\u2013"),
        ORLA.replace("-", " \u2212 "),
        ORLA.replace("Missile ", "Missile\n").replace("small ", "small\n  "),
        ORLA.replace(" ", "\xa0"),
        ORLA.replace("ST 11, DX 14 (12), IQ 10, MA 10", "st: 11  dx: 14/12  iq: 10  ma: 10"),
        re.sub(r"(\w+:)", r"**\1**", ORLA),
    ],
)
def test_the_layout_makes_no_difference(text):
    (figure,), (clean,) = read(text).figures, read(ORLA).figures
    assert figure | {"notes": ""} == clean | {"notes": ""}


def test_a_monster_has_its_natural_weapon_and_hide():
    text = "Cave Lurker\nST 24, DX 11, IQ 6, MA 8\nAttacks: Bite (1d+1)\nArmor: Hide stops 1"
    (figure,) = read(text).figures
    assert figure.items() >= {"attack": "bite", "damage": "1d+1", "stops": 1, "ma": 8}.items()


@pytest.mark.parametrize(
    ("printed", "changed", "words"),
    [
        ("(12)", "(13)", "adjDX"),
        ("MA 10", "MA 12", "MA"),
        ("2d-1", "2d+1", "2d+1"),
        ("stops 2", "stops 5", "ours stops 2"),
    ],
)
def test_a_printed_number_that_differs_from_ours_is_pointed_out(printed, changed, words):
    (note,) = set(read(ORLA.replace(printed, changed)).notes) - set(read(ORLA).notes)
    assert words in note


def test_nothing_is_dropped_in_silence():
    found = read(HEROES)
    assert [each["name"] for each in found.figures] == ["Orla Penn", "Brom Ironhand", "Pip", "Zeph"]
    kept, said = str(found.figures), str(found.notes)
    for words in ("Carousing", "war flail (2d+2)", "healing potion", "age 88"):
        assert words in kept and words in said
    assert found.figures[1]["carried"] == ["dagger", "dagger", "torch"]


ZEPH = """Zeph
ST 9, DX 12, IQ 13, MA 6
Spells: Staff, Fire, 3-Hex Fire, Summon Wolf, Magic Fist, Break Weapon; Mana 4
Weapons: Dagger, wizard's staff (1d)
Armor: Silver chainmail
"""


@pytest.mark.parametrize(
    "text",
    [
        ZEPH,
        ZEPH.replace("\n", " "),
        ZEPH.upper().replace("ZEPH", "Zeph"),
        ZEPH.replace(", 3-Hex Fire, Summon ", "\n3 hex\nfire\nSummon\n"),
        ZEPH.replace(" Weapon; ", "\nWeapon\n"),
        ZEPH.replace("Fire, 3-Hex Fire", "1-Hex Fire (C), Three-Hex Fire (C)"),
        ZEPH.replace("Staff, Fire, 3-Hex Fire", "IQ 8: Staff. IQ 9: Fire. Fire (3 hexes)"),
        ZEPH.replace("Spells:", "Talents and spells:").replace("; Mana ", "\nStaff mana: "),
        ZEPH.replace("; Mana 4", "").replace("IQ 13", "Mana: 4, IQ 13"),
        ZEPH.replace("; Mana 4", "").replace("(1d)", "(1d, 4 mana)"),
        ZEPH.replace("Silver chainmail", "Chain mail (silvered) stops 3"),
    ],
)
def test_a_wizard_is_read_whole_with_only_a_staff_in_hand(text):
    found = read(text)
    spells = ["staff", "fire", "3-hex fire", "summon wolf", "magic fist", "break weapon"]
    stats = {"id": "zeph", "name": "Zeph", "st": 9, "dx": 12, "iq": 13}
    gear = {"ready": ["staff"], "carried": ["dagger"], "armor": "chainmail", "silver": True}
    assert found.figures == (stats | gear | {"spells": spells, "mana": 4},)
    assert not found.notes


def test_spells_that_we_lack_or_that_are_too_hard_are_pointed_out():
    found = read("Zeph: ST 9, DX 12, IQ 9. Spells: Detect Magic, Fire (1 mana), Lightning, Light")
    (figure,) = found.figures
    assert figure["spells"] == ["fire", "lightning"] and "mana" not in figure
    assert figure["notes"] == "Spells: Detect Magic, Fire (1 mana) (read as fire), Light"
    assert "Zeph: With IQ 9 it cannot cast Lightning (IQ 14)." in found.notes


def test_the_gm_pastes_a_character_in_mid_fight():
    fight = scene(person("ada", (0, -1)), person("bram", (0, 0)))
    asked = preview(RULES, fight.table, "gm", "", Command("add-figure", {"text": ORLA}))
    (sheet,) = asked.blank.options
    give(fight, "gm", "add-figure", sheet=sheet.value, side="red", at=(3, 0), why="x")
    assert fight.table.fight.board.figures["orla-penn"].ready == ("shortsword", "small shield")


@pytest.mark.parametrize("seed", range(4))
def test_a_mangled_text_is_read_or_refused(seed):
    rng, pieces, outcomes = Random(seed), re.findall(r"\w+|\W", HEROES), set()
    for _ in range(60):
        text = [rng.choice(pieces) if rng.random() < 0.06 else each for each in pieces]
        try:
            outcomes.add(bool(read("".join(text)).figures))
        except Refusal:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}
