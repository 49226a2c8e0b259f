"""Plans and standing orders, left from the page."""

import pytest
from playwright.async_api import expect

from tests.web.network import lose_requests, mend
from tests.web.scenes import hex_duel, seated, square_duel
from tests.web.visitor import in_the_browser

pytestmark = in_the_browser


def plan_of(visitor, name):
    return visitor.page.get_by_role("group", name=f"{name}'s plan")


def ready_made(visitor):
    return visitor.actions.locator(".ready-made button").first


@pytest.mark.parametrize(("duel", "phone"), [(hex_duel, True), (square_duel, False)])
async def test_two_taps_leave_a_plan_that_is_carried_out(visit, server, duel, phone):
    links = server.open_table(duel(), seed=1)
    gm, blue = seated(server, links["gm"]), await visit(links["blue"], phone=phone)
    await blue.tap_figure("ada")
    await expect(blue.actions).to_contain_text("Leave Bram a plan")
    text = await ready_made(blue).text_content()
    await blue.touch(ready_made(blue))
    await expect(plan_of(blue, "Bram")).to_contain_text(text)

    elsewhere = await visit(links["blue"])
    await expect(plan_of(elsewhere, "Bram")).to_contain_text(text)
    gm.submit(gm.decision().default_command)
    await expect(elsewhere.log.locator('[data-kind="planned"]').first).to_be_visible()


async def test_a_plan_of_ones_own_outlasts_a_lost_connection_and_is_cleared(visit, server, check):
    links = server.open_table(hex_duel())
    seat, blue = seated(server, links["blue"]), await visit(links["blue"], phone=True)
    await blue.press("Plan for Bram")
    await blue.unfold("Put together your own")
    for index, name in enumerate(["Action", "Action, if that cannot be done"]):
        await blue.page.get_by_role("combobox", name=name, exact=True).select_option(
            index=index + 2
        )
    await check(blue, "Leave this plan")
    visit.expect_refusals()
    await lose_requests(blue, "**/SetPlan")
    await blue.press("Leave this plan")
    await expect(blue.page.get_by_role("status", name="Sending")).to_contain_text("Plan for Bram")
    await blue.page.reload()
    await mend(blue)
    await expect(plan_of(blue, "Bram")).to_be_visible()
    (plan,) = seat.call("GetPlans").plans
    assert (len(plan.move), len(plan.action)) == (0, 2)

    await blue.press("Clear the plan")
    await expect(blue.button("Plan for Bram")).to_be_visible()
    assert not seat.call("GetPlans").plans


async def test_an_order_is_given_where_the_question_is_asked(visit, server):
    links = server.open_table(hex_duel().replace('initiative = "fixed"', ""), seed=1)
    asked = seated(server, links["gm"]).decision()
    winner = await visit(links[asked.seat], phone=True)
    await winner.press("Always", within=await winner.unfold("Be asked less: standing orders"))
    await expect(winner.actions.get_by_role("heading")).to_contain_text("may move")
