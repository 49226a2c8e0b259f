"""Walking about with no turns, up to the fight and after it."""

import pytest
from playwright.async_api import expect

from tests.support.wire import eventually
from tests.web.scenes import armed, cell_at, seated, two_rooms
from tests.web.visitor import in_the_browser

pytestmark = in_the_browser


def a_shut_door(rules, **more):
    party = [armed(rules, "ada", "red", 0, 0), armed(rules, "cato", "red", 0, 4)]
    return two_rooms(rules, *party, armed(rules, "orc", "blue", 8, 2), explore=True, **more)


def place_of(caller, figure):
    (token,) = [each for each in caller.latest().view.tokens if each.id == figure]
    return [token.cells[0].x, token.cells[0].y]


@pytest.mark.parametrize(("rules", "phone"), [("tft", True), ("llcf", False)])
async def test_a_tap_for_each_move_and_two_for_the_door(visit, server, check, rules, phone):
    links = server.open_table(a_shut_door(rules))
    gm, red = seated(server, links["gm"]), await visit(links["red"], phone=phone)
    await expect(red.banner).to_have_text("Exploring: there are no turns")
    assert "Your turn" not in await red.page.title()
    await expect(red.button("Pass for both")).to_have_count(0)

    await red.tap_figure("cato")
    await expect(red.actions.get_by_role("heading")).to_contain_text("Cato")
    for goal in (cell_at(rules, 1, 3), cell_at(rules, 2, 2)):
        await red.touch(red.cell(*goal))
        eventually(lambda goal=goal: place_of(gm, "cato") == goal)
    assert place_of(gm, "ada") == cell_at(rules, 0, 0)
    await red.ready()
    await check(red, "Tap a marked space to go there")

    await red.tap_door()
    await red.touch(red.actions.get_by_role("button", name="Open the door"))
    await expect(red.page.locator(".herald")).to_contain_text("fight")
    await expect(red.banner).not_to_contain_text("Exploring")

    gm.give("remove-figure", figure="orc", why="It flees")
    await expect(red.banner).to_contain_text("Exploring again")


async def test_the_gm_moves_anyone_and_a_new_chapter_starts_afresh(visit, server):
    links = server.open_table(a_shut_door("llcf"))
    caller, gm = seated(server, links["gm"]), await visit(links["gm"])
    for figure, goal in (("orc", [8, 1]), ("ada", [1, 0])):
        await gm.tap_figure(figure)
        await gm.touch(gm.cell(*goal))
        eventually(lambda figure=figure, goal=goal: place_of(caller, figure) == goal)
    await gm.ready()
    await gm.press("Zoom in")
    await gm.tab("Rulings")
    await gm.press("Deal damage")

    caller.give("next-fight", scenario=a_shut_door("llcf", title="The cellar", about="It drips."))
    await expect(gm.page.get_by_role("region", name="New chapter")).to_contain_text("It drips.")
    await expect(gm.page.get_by_role("heading", level=1)).to_have_text("The cellar")
    await expect(gm.page.locator(".board.following")).to_be_visible()
    await expect(gm.form.or_(gm.map.locator(".selected"))).to_have_count(0)
