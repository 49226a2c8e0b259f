"""A GM who has only the browser prepares a fight."""

import re
import tomllib

import pytest
from playwright.async_api import expect

from fraylog_server.scenarios.scenario import load_scenario, samples
from tests.support.stat_blocks import HEROES
from tests.web.building import saved, two_sides
from tests.web.scenes import hex_duel
from tests.web.visitor import in_the_browser

pytestmark = in_the_browser


async def invent_a_lurker(host):
    await host.tab("Gear")
    creatures = await host.unfold("Creatures")
    await host.type_in(**{"Name of a new creature": "cave lurker"})
    await host.press("Add the new creature")
    await host.type_in(creatures, ST="24", DX="11")
    await host.unfold("Natural weapons")
    await host.type_in(creatures, **{"Natural weapon": "bite", "Its damage": "1d+1"})
    await host.tab("Figures")
    await host.press("blue", re.compile("^Cave lurker st"))
    await host.tap_point(0, -400)


async def test_a_fight_is_set_up_by_form(visit, host_link, tmp_path):
    host = await visit(host_link)
    await host.press("Build your own", re.compile("Lady Luck"))
    await host.page.get_by_role("textbox", name="Title").fill('The "Old" Mill')
    await host.page.locator("h3 ~ .switch").first.get_by_role("checkbox").uncheck()
    await host.tab("Figures")
    await host.tap_point(200, 300)
    await expect(host.page.get_by_text("Ready, with one side")).to_be_visible()
    await host.press("blue")
    await host.tap_point(600, 300)
    await host.tap_point(600, 300)
    await host.type_in(Name="Mabel")
    await host.tap_point(700, 400)
    await host.tab("Ground")
    visit.expect_refusals()
    await host.press("Wall")
    await host.tap_point(700, 400)
    await expect(host.page.get_by_role("status").first).to_contain_text("wall")
    await host.press("Erase cells")
    await host.tap_point(700, 400)
    await host.press(re.compile("^Wall"))
    await host.tap_point(400, 100)
    await host.press(re.compile("^Waist-high wall"))
    await host.tap_point(240, 300)

    saved = await host.download("Download the scenario", tmp_path)
    scenario = tomllib.loads(saved.read_text())
    assert (saved.name, scenario["title"]) == ("the-old-mill.toml", 'The "Old" Mill')
    assert list(scenario["options"].values()) == [False]
    assert scenario["map"]["walls"] == [[4, 1]]
    assert scenario["map"]["half_cover"] == [[[2, 3], [3, 3]]]
    assert [(f["side"], f["at"]) for f in scenario["figure"]] == [("red", [2, 3]), ("blue", [7, 4])]

    await host.press("Seats", "Open the table", "Sit down as GM")
    await expect(host.map.get_by_text("Mabel", exact=True)).to_be_visible()


async def test_a_hex_fight_by_form_starts_face_to_face(visit, host_link, tmp_path):
    host = await visit(host_link, phone=True)
    await host.press("Build your own")
    await host.tap_point(0, -300)
    await host.press("blue")
    await host.tap_point(0, 300)
    await expect(host.button("Seats")).to_be_enabled()
    scenario = tomllib.loads((await host.download("Download the scenario", tmp_path)).read_text())
    assert [(f["at"], f["facing"]) for f in scenario["figure"]] == [([0, -3], "s"), ([0, 3], "n")]


@pytest.mark.parametrize("phone", [False, True])
async def test_four_heroes_a_monster_and_two_house_rules_reach_the_table(visit, host_link, phone):
    host = await visit(host_link, phone=phone)
    visit.expect_refusals()
    await host.press("Build your own")
    await host.type_in(**{"Find a rule": "grapple aim"})
    await host.touch(host.page.locator("summary"))
    numbers = host.page.get_by_role("textbox", name=re.compile("head|leg"))
    await numbers.first.fill("-3")
    await numbers.last.fill("-1")
    await host.tab("Figures")
    await host.press("Paste characters")
    await host.type_in(**{"Stat blocks": HEROES})
    await expect(host.dialog).to_contain_text('"war flail" is not in our tables')
    await host.press("Add 4 figures")
    await invent_a_lurker(host)
    await host.press(re.compile("Orla Penn$"))
    await host.type_in(ST="13")
    await host.choose("Add to “Talents”", "running")
    assert not await host.overflows()

    await host.press("Seats", "A seat for each")
    await host.press("The bot", within=host.page.get_by_role("group", name="Seat blue"))
    await host.press("Open the table")
    player = await visit(await host.page.get_by_label("Link for Orla Penn").input_value())
    await player.tab("Table")
    await expect(player.page.get_by_role("region", name="House rules")).to_contain_text(
        re.compile(r"-3 \(standard: -6\).*-1 \(standard: -4\).*New creature \"cave lurker\"")
    )
    await player.tab("Figures")
    sheet = await player.unfold("Orla Penn")
    await expect(sheet).to_contain_text(re.compile("13/13.*running.*Literacy", re.DOTALL))


async def test_nothing_is_lost_to_a_reload_going_back_or_sitting_down(visit, host_link):
    host = await visit(host_link)
    await two_sides(host)
    await host.page.reload()
    await host.press("Seats", "5 min")
    await host.press("The bot", within=host.page.get_by_role("group", name="Seat blue"))
    await host.page.go_back()
    await host.press("Seats", "Back", "Seats")
    await host.page.reload()
    await expect(host.page.locator("[aria-pressed=true]")).to_have_text(
        ["A person", "The bot", "A person", "5 min"]
    )
    await host.press("Open the table", "Sit down as GM")
    await expect(host.banner).to_be_visible()
    await host.page.go_back()
    await host.press("Edit or play")
    await expect(host.map.locator("[data-figure]")).to_have_count(2)


async def test_a_quick_stroke_is_whole_and_survives_typing_a_size(visit, host_link, tmp_path):
    host = await visit(host_link)
    await two_sides(host, re.compile("Lady Luck"))
    await host.tab("Ground")
    await host.press("Wall")
    await host.drag((100, 900), (1200, 900))
    width = host.page.get_by_role("spinbutton", name="Map width")
    await width.select_text()
    await width.press_sequentially("30")
    ground = (await saved(host, tmp_path))["map"]
    assert (ground["width"], sorted(ground["walls"])) == (30, [[x, 9] for x in range(1, 13)])
    await host.press("Undo", "Undo")
    assert (await saved(host, tmp_path))["map"] == {"width": 20, "height": 20}
    await host.page.keyboard.press("Control+y")
    assert len((await saved(host, tmp_path))["map"]["walls"]) == 12


async def test_names_stay_distinct_and_a_fault_names_its_figure(visit, host_link, tmp_path):
    host = await visit(host_link)
    visit.expect_refusals()
    await two_sides(host)
    for x in (200, 500):
        await host.tap_point(x, 300)
        await host.type_in(Name="Orc")
        await host.press("Done")
    figures = (await saved(host, tmp_path))["figure"]
    assert [(each["id"], each["name"]) for each in figures] == [("orc", "Orc"), ("orc-2", "Orc 2")]
    assert len(set(await host.map.locator(".initials").all_text_contents())) == 2
    await host.tap_point(500, 300)
    await host.type_in(ST="lots")
    await expect(host.page.get_by_role("status").first).to_contain_text("(Orc 2), st")


async def test_the_roster_brings_a_figure_and_its_kind_to_another_browser(
    visit, host_link, tmp_path
):
    host = await visit(host_link)
    visit.expect_refusals()
    await two_sides(host)
    await invent_a_lurker(host)
    await host.tap_point(0, -400)
    await host.type_in(Name="Old Gnash")
    await host.press("Keep in the roster", "Done")
    file = await host.download("Save the roster as a file", tmp_path)

    other = await visit(host_link)
    await other.page.locator("input[type=file]").set_input_files(file)
    await expect(other.page.get_by_text("The roster gains 1 figure")).to_be_visible()
    await two_sides(other)
    await other.press(re.compile("^Old Gnash"))
    await other.tap_point(0, -400)
    await expect(other.button("Seats")).to_be_enabled()
    scenario = await saved(other, tmp_path)
    assert scenario["creatures"]["cave lurker"]["st"] == 24
    assert scenario["figure"][-1]["name"] == "Old Gnash"


async def test_each_sample_is_the_same_fight_after_a_turn_in_the_builder(
    visit, host_link, tmp_path
):
    host = await visit(host_link)
    for sample in samples().values():
        file = {"name": "saved", "mimeType": "text/plain", "buffer": sample.data}
        await host.page.locator("input[type=file]").set_input_files(file)
        await host.press("Edit")
        again = (await host.download("Download the scenario", tmp_path)).read_bytes()
        assert load_scenario(again, "saved") == sample.load(), sample.name
        await host.press("Back")


async def test_a_faulty_scenario_is_mended_by_form(visit, host_link):
    host = await visit(host_link)
    visit.expect_refusals()
    file = {"name": "a.txt", "mimeType": "", "buffer": hex_duel(ready=["brodsword"]).encode()}
    await host.page.locator("input[type=file]").set_input_files(file)
    await host.press("Mend it in the builder", re.compile("Bram$"), "Remove brodsword")
    await expect(host.button("Seats")).to_be_enabled()
