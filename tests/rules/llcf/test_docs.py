import re
from pathlib import Path

from fraylog_server.kit.fights import play_smart
from fraylog_server.rules.llcf import RULES
from tests.support.fights import open_fight

PAGE = (Path(__file__).parents[3] / "docs" / "llcf.md").read_text("utf-8")


def test_the_pages_scenario_plays_with_its_overrides():
    fight = play_smart(open_fight("\n".join(re.findall(r"```toml\n(.*?)```", PAGE, re.DOTALL))))
    assert fight.table.fight.ended
    assert fight.table.fight.board.catalog.weapons["crossbow"].range == 100


def test_the_page_names_every_command_ruling_answer_and_preset():
    kinds = [each.kind for each in (*RULES.actions, *RULES.rulings)]
    presets = [each.label.lower() for each in RULES.kit().presets]
    assert [
        name for name in (*kinds, *RULES.order_topics, *presets) if f"`{name}`" not in PAGE
    ] == []
