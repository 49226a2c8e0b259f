"""A wizard's sheet in the GM's hands, and a table's own spells in words."""

from fraylog_server.engine.referee.preview import preview
from fraylog_server.engine.values import Command
from fraylog_server.kit.fights import give, story
from fraylog_server.rules.tft import RULES
from fraylog_server.rules.tft.setup.spell_words import SPELL_WORDS
from fraylog_server.rules.tft.spell import Spell
from tests.rules.tft.scenes import person, scene
from tests.support.fights import first_edition

FIGURES = person("ada", (0, -1)), person("bram", (0, 0))


def options(fight, kind, **args):
    asked = preview(RULES, fight.table, "gm", "", Command(kind, args))
    return {each.label: each.value for each in asked.blank.options}


def test_the_gm_changes_spells_mana_and_silver():
    fight, spells = scene(*FIGURES), ("Magic  Fist", "three-hex fire", "magic fist")
    give(fight, "gm", "edit-figure", figure="ada", spells=spells, mana=4, silver=True, why="x")
    ada = fight.table.fight.board.figures["ada"]
    assert (ada.spells, ada.mana, ada.silver) == (("magic fist", "3-hex fire"), 4, True)
    offered = options(fight, "edit-figure", figure="ada", which="spells")
    assert offered["Add: blur"] == (*ada.spells, "blur")
    assert "Take away: magic fist" in offered and "Add: magic fist" not in offered


def test_a_wizard_is_offered_only_at_a_table_that_has_spells():
    with first_edition():
        assert "wizard" not in options(scene(*FIGURES), "add-figure")
    assert "wizard" in options(scene(*FIGURES), "add-figure")


def test_record_0_tells_of_new_and_changed_spells():
    chill = {"iq": 9, "kind": "thrown", "turns": 2, "trait": {"dx": -1}}
    spells = {"Fireball": {"cost": 2}, "Stone Flesh": {"trait": {"stops": 3}}, "chill": chill}
    told = " ".join(story(scene(*FIGURES, spells=spells)))
    assert 'Changed spell "fireball": cost 2 (standard: 1).' in told
    assert 'Changed spell "stone flesh": hits stopped 3 (standard: 4).' in told
    assert 'New spell "chill": IQ needed 9; kind thrown; cost 1; turns 2; adds to DX -1.' in told


def test_each_key_of_a_spell_has_its_wording():
    assert set(SPELL_WORDS) == {f"spells.{key}" for key in Spell.__struct_fields__}
