"""A browser's seats, links that only read, and the GM's hold on seats and the clock."""

import re

import pytest
from playwright.async_api import expect

from tests.support.wire import host_of, sit
from tests.web.scenes import TWO_ON_ONE
from tests.web.visitor import in_the_browser

pytestmark = in_the_browser


def tables_of(visitor):
    return visitor.page.get_by_role("region", name="Your tables").get_by_role("listitem")


async def test_a_browser_keeps_every_seat_that_it_has_had(visit, server):
    links = server.open_table(TWO_ON_ONE)
    gm = await visit(links["gm"])
    for seat in ("gm", "red", "spectator"):
        await gm.page.goto(links[seat])
        await expect(gm.page.locator(".seat")).to_have_text(re.compile(seat, re.IGNORECASE))
    bare = await gm.another_tab(links["gm"].partition("&token")[0])
    await expect(bare.page.locator(".seat")).to_have_text("GM")
    await bare.page.goto(server.web)
    seats = tables_of(bare).get_by_role("link")
    await expect(seats).to_have_text([f"Go on as {seat}" for seat in ("GM", "Red", "Spectator")])


async def test_the_seat_that_the_first_release_remembered_is_kept(visit, server):
    link = server.open_table(TWO_ON_ONE)["red"]
    red = await visit(server.web)
    await red.page.evaluate(
        """([table, link]) => localStorage.setItem(`fraylog.table.${table}`,
            JSON.stringify({ title: "Old", seat: "red", link, seenMs: 1 }))""",
        [sit(server, link).table_id, link],
    )
    await red.page.reload()
    await red.touch(red.page.get_by_role("link", name="Go on as Red"))
    await expect(red.banner).to_contain_text("Your turn")


async def test_a_player_shares_a_moment_that_only_reads_until_the_gm_forbids_it(visit, server):
    links = server.open_table(TWO_ON_ONE)
    sit(server, links["gm"]).play(2)
    red = await visit(links["red"], phone=True)
    await red.open_line("Ada moves")
    await red.press("Link", "Make a link for someone with no seat")
    shared = await red.page.get_by_label("Link that only reads").input_value()

    outsider = await visit(shared, phone=True)
    await expect(outsider.page.locator(".seat")).to_have_text("Viewer")
    await outsider.page.reload()
    await expect(outsider.page.get_by_text("Looking at record 1")).to_be_visible()
    await expect(outsider.button("What if…")).to_be_visible()
    await expect(outsider.button(re.compile("Object|Note"))).to_have_count(0)

    gm = await visit(links["gm"])
    await gm.tab("Table")
    await gm.page.get_by_label("Every seat may hand out").click()
    await expect(outsider.page.get_by_role("alert")).to_contain_text("stopped this viewing link")
    await expect(red.dialog).to_contain_text("The GM has forbidden")


@pytest.mark.parametrize("record", ["999", "last"])
async def test_a_record_that_does_not_exist_is_said_so(visit, server, record):
    red = await visit(f"{server.open_table(TWO_ON_ONE)['red']}&at={record}")
    await expect(red.page.get_by_role("alert")).to_have_text(
        f"There is no record {record}: the last is 0."
    )
    await expect(red.button("End the turn")).to_be_visible()


async def test_forks_and_dead_tables_are_told_apart_and_can_be_removed(visit, server):
    links = server.open_table(TWO_ON_ONE)
    visit.expect_refusals()
    gm = await visit(links["gm"], phone=True)
    await gm.open_line("The table opens")
    await gm.press("Fork")
    await gm.press("Close", within=gm.dialog)
    host_of(server).call("DeleteTable", table_id=sit(server, links["gm"]).table_id)
    await gm.touch(gm.page.get_by_role("link", name="Back to your tables"))

    fork, dead = (tables_of(gm).filter(has_text=text) for text in ("Forked at record 0", "Gone"))
    await expect(fork).to_contain_text("Round 1")
    await gm.press(re.compile("^Remove"), within=dead)
    await expect(tables_of(gm)).to_have_count(1)
    await gm.touch(fork.get_by_role("link", name="Go on as GM"))
    await expect(gm.log).to_contain_text("The fight is copied from another table")


async def test_a_new_link_can_be_pasted_on_the_error_page(visit, server):
    link = server.open_table(TWO_ON_ONE)["red"]
    visit.excused.append("401")
    red = await visit(link.replace("token=", "token=x"))
    await expect(red.page.get_by_text("This link does not open a seat")).to_be_visible()
    await red.type_in(**{"Invite link": link})
    await red.press("Join")
    await expect(red.banner).to_contain_text("Your turn")


async def test_the_clock_waits_for_a_seat_and_the_gm_pauses_it(visit, server):
    links = server.open_table(TWO_ON_ONE, time_limit_seconds=300)
    gm = await visit(links["gm"], phone=True)
    await expect(gm.page.get_by_role("timer")).to_have_text("Not joined yet")
    red = await visit(links["red"])
    await expect(gm.page.get_by_role("timer")).to_have_text(re.compile(r"[45]:\d\d"))
    await gm.press("Pause the clock")
    await expect(red.page.get_by_role("timer")).to_have_text("Paused")
    await gm.press("Restart the clock")
    await expect(red.page.get_by_role("timer")).to_have_text(re.compile(r"[45]:\d\d"))


async def test_the_gm_renames_and_removes_a_seat(visit, server):
    links = server.open_table(TWO_ON_ONE)
    gm, red = await visit(links["gm"], phone=True), await visit(links["red"])
    await gm.tab("Table")
    await gm.press("Rename", within=gm.page.get_by_role("group", name="Seat red"))
    await gm.type_in(Name="Alice")
    await gm.commit()
    await expect(red.page.locator(".seat")).to_have_text("Alice")
    await expect(gm.banner).to_have_text("Waiting for Ada and Cato (Alice)")

    visit.expect_refusals()
    await gm.press("Remove", within=gm.page.get_by_role("group", name="Seat Alice"))
    await gm.commit()
    await expect(red.page.get_by_role("alert")).to_contain_text("removed this seat")
    await expect(gm.banner).to_have_text("Your turn: Ada and Cato")


async def test_the_hosts_tables_come_first_and_sitting_again_takes_no_new_link(
    visit, server, host_link
):
    server.open_table(TWO_ON_ONE)
    host = await visit(host_link, phone=True)
    for _ in range(3):
        await host.page.goto(host_link)
        await expect(tables_of(host).first).to_be_in_viewport()
        await host.press("Sit as GM")
        await expect(host.page.locator(".seat")).to_have_text("GM")
    assert len(host.calls("RecoverTable")) == 1
