"""Every screen passes axe-core's checks for WCAG 2.2 at levels A and AA."""

import re

import pytest
from playwright.async_api import expect

from tests.support.wire import sit
from tests.web.scenes import A_HEAP, TWO_ON_ONE, never_reacts, square_duel
from tests.web.visitor import LOOKS, in_the_browser

pytestmark = in_the_browser


@pytest.mark.parametrize("look", LOOKS)
async def test_the_screens_before_a_table(visit, server, host_link, check, look):
    link = server.open_table(TWO_ON_ONE)["red"]
    visit.excused.append("401")
    person = await visit(link.replace("token=", "token=x"), **LOOKS[look])
    await check(person, "This link does not open a seat")
    await person.page.goto(link)
    await expect(person.banner).to_be_visible()
    await person.page.goto(server.web)
    await check(person, "Round 1")
    await person.page.goto(host_link)
    await check(person, "Sit as GM")
    await person.press("With friends")
    await check(person, "Open the table")
    await person.press("Open the table")
    await check(person, "plays this side")
    await person.page.goto(host_link)
    await person.page.reload()
    await person.press("Build your own")
    for panel in await person.page.locator(".tabs button").all():
        await person.touch(panel)
        await check(person, await panel.inner_text())


@pytest.mark.parametrize("look", LOOKS)
async def test_the_screens_of_a_table(visit, server, check, tmp_path, look):
    links = server.open_table(
        square_duel(ready=["sword", "shield"]), seed=1, time_limit_seconds=900
    )
    sit(server, links["gm"]).give("seat", seat="red", hand_dice=True)
    never_reacts(sit(server, links["gm"]), "bram")
    gm = await visit(links["gm"], **LOOKS[look])
    await gm.page.get_by_label("Decide for everyone").check()
    await check(gm, "to trip")
    await gm.tap_figure("bram")
    await check(gm, "Throw the sword at Bram")
    await gm.press(re.compile("^Attack Bram with the sword"))
    await check(gm, "The number needed")
    await gm.press("Roll", "Add a 2")
    await check(gm, "Faces")
    await gm.commit()
    for tab, text in [("Figures", "red"), ("Table", "Seats"), ("Rulings", "Deal damage")]:
        await gm.tab(tab)
        await check(gm, text)
    await gm.press("Deal damage")
    await check(gm, "Confirm")
    await gm.press("Back")
    await gm.open_line("rolls 2")
    await check(gm, "Given by")
    for button, text in [("Link", "For people at this table"), ("Fork", "its own dice")]:
        await gm.press(button)
        await check(gm, text)
        await gm.press("Close", within=gm.dialog)
    await gm.press("What if…", "Leave out the +1 for the shield")
    await check(gm, "As it would be")
    await gm.press("Close", within=gm.dialog)
    await gm.press(re.compile("checked"))
    await check(gm, "Not checked here")

    await check(await visit(server.open_table(A_HEAP)["red"], **LOOKS[look]), "Ada holds")
    await gm.press("Close", within=gm.dialog)
    await gm.tab("Table")
    replay = await gm.download("Replay page", tmp_path)
    await check(await visit(replay.as_uri(), **LOOKS[look]), "The table opens")
