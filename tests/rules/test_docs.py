"""Each rule set's page, held to its code."""

import re
from pathlib import Path

import pytest
from msgspec.structs import fields

from fraylog_server.kit.fights import act, next_fight, play_smart
from fraylog_server.rules import BUILT_IN, rule_set
from fraylog_server.rules.tft.magic.cast import Cast
from fraylog_server.rules.tft.spell import Spell
from tests.support.fights import open_fight, scenario_of

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


@pytest.mark.parametrize(("name", "weapon"), [("tft", "trident"), ("llcf", "crossbow")])
def test_the_pages_scenario_plays_with_its_own_data(name, weapon):
    fight = play_smart(open_fight("\n".join(blocks(f"{name}.md", "toml"))))
    assert fight.table.fight.ended
    assert weapon in fight.table.fight.board.catalog.weapons


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_page_names_every_command_ruling_answer_and_key_of_a_figure(name):
    rules, page = rule_set(name), (DOCS / f"{name}.md").read_text("utf-8")
    kinds = [each.kind for each in (*rules.actions, *rules.rulings)]
    keys = [each.key for each in rules.kit().figure_fields]
    assert [each for each in (*kinds, *rules.order_topics, *keys) if f"`{each}`" not in page] == []


def test_the_spell_that_the_manual_adds_is_cast():
    fight = open_fight("\n".join(blocks("magic.md", "toml")), seed=2)
    act(fight, "zeph", "cast", spell="frostbite", target="orc")
    board = fight.table.fight.board
    facts = fight.rules.token(board, "orc").facts
    assert (facts.magic, facts.ma) == (("frostbite",), 5) and board.figures["orc"].wounds
    assert board.catalog.spells["fireball"].damage == "1d"


def test_the_magic_page_names_every_key_of_a_spell_and_of_a_cast():
    page = (DOCS / "magic.md").read_text("utf-8")
    keys = [each.encode_name for each in (*fields(Spell), *fields(Cast))]
    assert [each for each in keys if f"`{each}`" not in page] == []


def test_the_llcf_page_names_every_preset():
    page = (DOCS / "llcf.md").read_text("utf-8")
    assert all(f"`{each.label.lower()}`" in page for each in rule_set("llcf").kit().presets)


def test_the_stat_blocks_of_the_manual_are_read():
    (text,) = blocks("preparing.md", "text")
    found = rule_set("tft").read_figures(text)
    assert [each["name"] for each in found.figures] == ["Orla Penn", "Cave Lurker", "Zeph"]


def test_the_next_fight_in_the_manual_takes_in_a_party():
    (text,) = blocks("chapters.md", "toml")
    fight = play_smart(open_fight("duel"))
    table = next_fight(fight, scenario_of(text)).table
    assert [each.at for each in table.fight.board.everyone()] == [(0, 2), (8, -1)]
    assert table.seat_of("troll") == "bot"
