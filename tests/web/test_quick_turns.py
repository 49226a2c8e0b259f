"""An ordinary turn in three taps or eight keys, with its odds in sight."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.support.wire import eventually, sit
from tests.web.scenes import (
    A_HEAP,
    TWO_ON_ONE,
    figure,
    hex_duel,
    hex_figure,
    never_reacts,
    scene,
    square_duel,
)
from tests.web.visitor import in_the_browser

pytestmark = in_the_browser


APART = {
    "tft": hex_duel(),
    "llcf": square_duel(at=[6, 2]),
}


def against_an_idle_enemy(server, rules):
    """Red's link, and what answers for blue."""
    links = server.open_table(APART[rules], seed=1)
    gm = sit(server, links["gm"])

    def blue_waits():
        while (decision := eventually(lambda: gm.latest().seq and gm.decision())).seat != "red":
            gm.submit(decision.default_command)

    return links["red"], lambda: asyncio.to_thread(blue_waits)


@pytest.mark.parametrize("rules", APART)
async def test_moving_up_and_attacking_is_three_taps(visit, server, rules):
    link, blue_waits = against_an_idle_enemy(server, rules)
    red = await visit(link, phone=True)
    await red.tap_figure("bram")
    first = red.actions.locator(".answers .button").first
    await expect(first).to_have_text(re.compile(r"Attack Bram with the \w*sword Move .* first\d+%"))
    await expect(red.map.locator(".route")).to_be_attached()
    await red.touch(first)
    await blue_waits()
    await expect(red.form.locator(".odds")).to_be_visible()
    await red.page.reload()
    await red.press("Roll")
    await expect(red.form).to_be_hidden()
    await expect(red.page.locator(".recap")).to_contain_text("Bram")
    assert any("attack" in str(body) for body in sit(server, link).bodies()[1:])


@pytest.mark.parametrize("rules", APART)
async def test_moving_up_and_attacking_is_three_keys(visit, server, rules):
    link, blue_waits = against_an_idle_enemy(server, rules)
    red = await visit(link)
    await expect(red.banner).to_have_text("Your turn: Ada")
    await red.page.keyboard.press("t")
    await expect(red.button(re.compile("^Attack Bram")).first).to_be_visible()
    await red.page.keyboard.press("1")
    await blue_waits()
    await expect(red.button("Roll")).to_be_enabled()
    await red.page.keyboard.press("Enter")
    await expect(red.form).to_be_hidden()
    assert any("attack" in str(body) for body in sit(server, link).bodies()[1:])


async def test_an_enemy_offers_a_shot_and_a_tackle_on_the_move(visit, server):
    archer = hex_figure("ada", "red", [0, 2], "n", ready=["longbow"])
    red = await visit(
        server.open_table(scene("tft", archer, hex_figure("bram", "blue", [0, -2], "s")))["red"]
    )
    await red.tap_figure("bram")
    await expect(
        red.button(re.compile("^Shoot Bram with the longbow Stay put first"))
    ).to_be_visible()
    await red.press(re.compile("^Tackle Bram on the move"))
    await expect(red.form.locator(".odds")).to_contain_text("to bring the target down")
    await red.commit()
    await expect(red.log).to_contain_text("Ada tackles Bram")


async def test_attack_comes_first_however_many_ways_there_are(visit, server):
    foes = [figure(name, "blue", at) for name, at in (("bram", [3, 2]), ("cato", [2, 3]))]
    red = await visit(
        server.open_table(scene("llcf", figure("ada", "red", [2, 2], ready=["sword"]), *foes))[
            "red"
        ],
        phone=True,
    )
    first = red.actions.locator(".answers .button").first
    await expect(first).to_contain_text("Attack Bram with the sword")
    await expect(first).to_be_in_viewport()


async def test_digits_enter_dice_enter_confirms_and_escape_backs_out(visit, server):
    links = server.open_table(square_duel(), seed=1)
    sit(server, links["gm"]).give("seat", seat="red", hand_dice=True)
    red = await visit(links["red"])
    keys = red.page.keyboard
    await red.tap_figure("bram")
    await red.press(re.compile("^Trip Bram"))
    await expect(red.form).to_be_visible()
    await red.map.focus()
    await keys.press("Escape")
    await expect(red.form).to_be_hidden()
    await red.tap_figure("bram")
    await keys.press("Escape")
    await red.press(re.compile("^Trip Bram"), "Roll")
    await expect(red.form).to_contain_text("Ada rolls 1d6 for the maneuver.")
    await red.ready()
    for key in ("9", "2", "Backspace", "6", "Enter"):
        await keys.press(key)
    await expect(red.log).to_contain_text("rolls 6")


async def test_a_move_is_arrows_and_enter_from_anywhere(visit, server):
    red = await visit(server.open_table(TWO_ON_ONE)["red"])
    await expect(red.cell(2, 0)).to_be_visible()
    for key in ("n", "ArrowRight", "ArrowDown"):
        await red.page.keyboard.press(key)
    await expect(red.cell(2, 5)).to_be_visible()
    await expect(red.actions.get_by_role("heading")).to_contain_text("Cato")
    await red.page.keyboard.press("Enter")
    await expect(red.button("Confirm")).to_be_enabled()
    await red.page.keyboard.press("Enter")
    await expect(red.figure("cato")).to_have_attribute("style", re.compile(r"\(200px, 400px"))


async def test_keys_reach_each_figure_in_a_shared_hex(visit, server):
    watcher = await visit(server.open_table(A_HEAP)["spectator"])
    await watcher.map.focus()
    for name in ("Ada", "Bram", "Cato", "Ada"):
        await watcher.page.keyboard.press("Enter")
        await expect(watcher.actions.locator(".nameplate")).to_contain_text(name)


async def test_a_roll_card_keeps_its_sums_apart_and_its_odds_in_sight(visit, server):
    ada = figure("ada", "red", [0, 2], ready=["sword"], aptitudes=["might"])
    links = server.open_table(scene("llcf", ada, figure("bram", "blue", [2, 2], ready=["shield"])))
    gm = sit(server, links["gm"])
    gm.give("modifier", figure="ada", value=1, why="A good angle")
    never_reacts(gm, "bram")
    red = await visit(links["red"], phone=True, viewport={"width": 390, "height": 600})
    await red.tap_figure("bram")
    await red.press(re.compile("^Throw the sword at Bram"))
    card = red.form.locator(".roll")
    await expect(card).to_contain_text("2d6 (the lower counts)")
    await expect(card.get_by_role("group", name="The dice")).to_contain_text("disadvantage")
    await expect(card.get_by_role("group", name="Added to the roll")).not_to_contain_text("shield")
    await expect(card.get_by_role("group", name="The number needed")).to_contain_text(
        "+1 for the shield"
    )
    await expect(red.form.locator(".odds")).to_be_in_viewport(ratio=1)
    await red.commit()
    await expect(red.page.locator(".throw").first.locator(".dropped")).to_have_count(1)


async def test_nothing_is_confirmed_with_a_blank_unpicked(visit, server):
    red = await visit(server.open_table(hex_duel())["red"])
    await red.press("Move")
    await expect(red.form.get_by_role("combobox")).to_be_visible()
    await expect(red.button("Confirm")).to_be_disabled()


async def test_a_number_out_of_range_is_not_recorded_as_another(visit, server):
    gm = await visit(server.open_table(TWO_ON_ONE)["gm"])
    await gm.tab("Table")
    await gm.press("Set a time limit")
    box = gm.form.get_by_role("spinbutton")
    await box.fill("99999")
    await box.press("Enter")
    await expect(gm.form.get_by_role("alert")).to_contain_text("minutes from 0 to 43200")
    await expect(gm.button("Confirm")).to_be_disabled()
    await box.fill("99")
    await gm.press("seconds")
    await box.press("Enter")
    await gm.open_line("Each decision now has 99 seconds")


async def test_a_hint_to_turn_on_the_spot_can_be_confirmed(visit, server):
    back_turned = hex_figure("ada", "red", [0, 1], "s", ready=["broadsword"])
    links = server.open_table(scene("tft", back_turned, hex_figure("bram", "blue", [0, 0], "n")))
    red = await visit(links["red"], phone=True)
    await red.press("Hint")
    await red.commit()
    await expect(red.log).to_contain_text("Ada turns to face north")
