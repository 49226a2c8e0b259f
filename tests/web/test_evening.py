"""A party goes through a door, a fight, a rest and a second map, on the same links."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.web.building import choose_files
from tests.web.scenes import armed, cell_at, picture, scene, seated, two_rooms
from tests.web.visitor import in_the_browser

pytestmark = in_the_browser

HURT = {"tft": {"wounds": 3, "dx": 16}, "llcf": {"injuries": 1}}
FEEBLE = {"tft": {"st": 8, "dx": 6, "wounds": 7, "ready": []}, "llcf": {"injuries": 2, "ready": []}}


def guardroom(rules):
    ada = armed(rules, "ada", "red", 4, 2, **HURT[rules])
    orc = armed(rules, "orc", "blue", 5, 2, **FEEBLE[rules])
    return two_rooms(rules, ada, orc, title="The guardroom", explore=True)


def crypt(rules):
    ground = {"width": 6, "height": 4, "start": [cell_at(rules, 0, 1)], "image": "crypt.png"}
    return scene(rules, armed(rules, "ghoul", "undead", 5, 1), map=ground, title="The crypt")


def health(seat):
    return next(token.health for token in seat.latest().view.tokens if token.id == "ada")


@pytest.mark.parametrize("rules", ["tft", "llcf"])
async def test_an_evening_of_two_maps_outlasts_a_restart_and_verifies(
    own_server, visit, tmp_path, rules
):
    links = own_server.open_table(guardroom(rules), seed=1, bots=["blue"])
    gm, red = await visit(links["gm"]), await visit(links["red"], phone=True)
    await red.ready()
    await red.tap_door()
    await red.press(re.compile("^Open the door"))
    await expect(red.door()).to_contain_class("open")

    won, hint = red.log.locator("[data-kind=won]"), red.button("Hint")
    while not await won.count():
        if await hint.count():
            await red.press("Hint")
            await red.commit()
        await asyncio.sleep(0.05)

    seat = seated(own_server, links["spectator"])
    hurt = health(seat)
    await gm.press("Heal", within=gm.actions)
    await gm.press("Ada", within=gm.form)
    await gm.commit()
    await expect(red.log.locator("[data-kind=ruled]")).to_have_count(1)
    rested = health(seat)
    assert rested == hurt + 1

    visit.expect_refusals()
    await asyncio.to_thread(own_server.restart)
    await gm.press("Next fight", within=gm.actions)
    files = {"crypt.toml": crypt(rules).encode(), "crypt.png": picture("teal")}
    await choose_files(gm, "Open a file, with its images", files)
    for name, ticked in [("Ada", True), ("Orc", False), ("The bot plays undead", True)]:
        await expect(gm.dialog.get_by_role("checkbox", name=name)).to_be_checked(checked=ticked)
    await gm.press("Begin the chapter")

    await expect(red.page.get_by_role("heading", level=1)).to_have_text("The crypt")
    await expect(red.map.locator("image.picture")).to_be_visible()
    await expect(red.map.locator("[data-figure]")).to_have_count(2)
    assert health(seat) == rested
    await red.press("Hint")
    await red.commit()

    await red.page.reload()
    shield = red.page.locator(".trust")
    await expect(shield).to_have_attribute("aria-label", re.compile("checked, from chapter 2$"))
    await red.touch(shield)
    await red.press("Check the whole log")
    await expect(shield).to_have_attribute("aria-label", re.compile("records checked$"))
    head = await red.dialog.locator(".hash").inner_text()

    await gm.tab("Table")
    archive = await gm.download("Archive", tmp_path)
    verified = await asyncio.to_thread(own_server.run, "verify", archive, "--head", head)
    assert verified.returncode == 0, verified.stdout + verified.stderr
