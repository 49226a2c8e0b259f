"""Playing over days: being told of a turn, long time limits, and what was missed."""

import re

import pytest
from playwright.async_api import expect

from tests.support.wire import eventually
from tests.web.scenes import TWO_ON_ONE, seated, square_duel
from tests.web.visitor import in_the_browser

pytestmark = in_the_browser

TELL_ME = "Tell me when it is my turn"
# A headless browser has neither a desktop nor a loudspeaker.
LISTENING = """
window.told = [];
window.notes = 0;
window.Notification = class {
    static permission = "granted";
    static requestPermission = async () => "granted";
    constructor(title) { told.push(title); }
    close() {}
};
OscillatorNode.prototype.start = () => notes++;
OscillatorNode.prototype.stop = () => {};
"""
UNHELPFUL = {
    "from a page. Its title": "delete window.Notification; delete window.AudioContext",
    "from a page. You will hear": LISTENING
    + "Notification = new Proxy(Notification, { construct() { throw new TypeError('Illegal'); } })",
}


async def arrive(visit, link, script):
    visitor = await visit("about:blank")
    await visitor.page.add_init_script(script)
    await visitor.page.goto(link)
    return visitor


async def test_a_turn_is_announced_once_and_not_on_arrival_or_when_planned(visit, server):
    links = server.open_table(square_duel())
    gm, blue = seated(server, links["gm"]), await arrive(visit, links["blue"], LISTENING)
    await blue.page.get_by_label(TELL_ME).check()
    await expect(blue.page.get_by_text("it will tell you")).to_be_visible()
    await blue.page.evaluate("told.length = notes = 0")
    await blue.press("Plan for Bram", re.compile("^Stay put"))
    await expect(blue.button("Clear the plan")).to_be_visible()
    gm.submit(gm.decision().default_command)
    await expect(blue.page.locator(".caption")).to_contain_text("Round 2")
    assert await blue.page.evaluate("[told, notes]") == [[], 0]
    gm.submit(gm.decision().default_command)
    await blue.page.wait_for_function("() => told.length && notes")
    await blue.catch_up(gm.note().seq + 1)
    await blue.page.wait_for_timeout(500)
    assert await blue.page.evaluate("told") == ["Your turn · A test of arms"]

    await blue.page.reload()
    await blue.tab("Table")
    await expect(blue.page.get_by_label(TELL_ME)).to_be_checked()
    await blue.page.wait_for_timeout(500)
    assert await blue.page.evaluate("[told, notes]") == [[], 0]


@pytest.mark.parametrize("said", UNHELPFUL)
async def test_a_browser_that_cannot_notify_says_so(visit, server, said):
    blue = await arrive(visit, server.open_table(square_duel())["blue"], UNHELPFUL[said])
    await blue.page.get_by_label(TELL_ME).check()
    await expect(blue.page.get_by_text(said)).to_be_visible()


async def test_a_time_limit_is_set_and_shown_in_days(visit, server):
    links = server.open_table(TWO_ON_ONE)
    red, gm = await visit(links["red"]), await visit(links["gm"], phone=True)
    await gm.tab("Table")
    await gm.press("Set a time limit")
    await gm.form.get_by_role("spinbutton").fill("31")
    await gm.press("days")
    await expect(gm.form.get_by_role("alert")).to_contain_text("days from 0 to 30")
    await gm.press("Less")
    await gm.commit()
    await expect(red.page.get_by_role("timer")).to_have_text("29 days 23 h")


async def test_what_was_missed_comes_first_on_any_device(visit, server, check):
    links = server.open_table(square_duel())
    gm, seat = seated(server, links["gm"]), seated(server, links["blue"])
    gm.note("Read already.")
    blue = await visit(links["blue"])
    await expect(blue.log).to_contain_text("Read already.")
    await blue.page.close()
    eventually(lambda: seat.call("GetTable").table.HasField("left_at_seq"))
    gm.note("Before the next fight.")
    gm.give("next-fight", scenario=square_duel().replace("A test of arms", "The cellar"))
    gm.note("After it.")

    blue = await visit(links["blue"], phone=True)
    news = blue.page.get_by_role("region", name="Since you left")
    await expect(news).to_contain_text(re.compile("Before the next fight.*The cellar.*After it"))
    await expect(news).not_to_contain_text("Read already.")
    await check(blue, "Since you left")
    await blue.page.reload()
    await blue.press("Got it", within=news)
    await blue.page.reload()
    await expect(blue.actions).to_be_visible()
    await expect(blue.button("Got it")).to_have_count(0)
