import re

import pytest
from playwright.async_api import expect

from fraylog_server.scenarios.scenario import sample
from tests.support.scenes import FACE_TO_FACE
from tests.support.wire import sit
from tests.web.scenes import hex_duel
from tests.web.visitor import in_the_browser

pytestmark = in_the_browser


def card(host, name):
    return host.page.get_by_role("article", name=sample(name).load().title, exact=True)


async def test_a_newcomer_is_one_tap_from_a_fight(visit, server, host_link):
    host = await visit(host_link, phone=True)
    await expect(card(host, "duel").get_by_role("img")).to_be_visible()
    assert server.host_key not in host.page.url
    assert not await host.overflows()
    await host.press("Play the bot", within=card(host, "duel"))
    await expect(host.banner).to_contain_text("Your")
    await host.tab("Table")
    for seat in ("blue", "gm"):
        await expect(host.page.get_by_role("group", name=f"Seat {seat}")).to_contain_text("the bot")

    await host.page.get_by_role("link", name="Your tables").tap()
    await host.page.get_by_role("link", name="Go on as Red").tap()
    await expect(host.banner).to_contain_text("Your")


async def test_the_hosts_list_says_how_each_table_stands(visit, own_server):
    own_server.open_table(FACE_TO_FACE)
    sit(own_server, own_server.open_table(FACE_TO_FACE)["gm"]).give(
        "remove-figure", figure="ada", why="Fled"
    )
    host = await visit(f"{own_server.web}/#host={own_server.host_key}")
    tables = host.page.get_by_role("region", name="Your tables").get_by_role("listitem")
    await expect(tables).to_contain_text(["Over: the blue side won", "Waiting for Red"])


async def test_seats_go_to_people_or_the_bot(visit, host_link):
    host = await visit(host_link, permissions=["clipboard-read"])
    await host.press("With friends", within=card(host, "ambush"))
    await host.press("The bot", within=host.page.get_by_role("group", name="Seat blue"))
    await host.press("Open the table")
    await expect(host.page.get_by_role("note")).to_contain_text("works only on this computer")
    await expect(host.page.get_by_label("Link for blue")).to_be_hidden()
    await host.press("Copy", within=host.page.locator(".field", has_text="Red"))
    red = await visit(await host.page.evaluate("navigator.clipboard.readText()"))
    await expect(red.page.locator(".top .seat")).to_have_text("Red")
    await host.press("Sit down as GM")
    await expect(host.banner).to_contain_text("(red)")


async def test_files_are_opened_and_tables_found_again_or_deleted(visit, host_link, tmp_path):
    host = await visit(host_link)
    chooser = host.page.locator("input[type=file]")
    scenario = tmp_path / "mine.toml"
    visit.expect_refusals()
    scenario.write_text(hex_duel(ready=["brodsword"]))
    await chooser.set_input_files(scenario)
    await expect(host.page.get_by_role("alert")).to_contain_text(
        re.compile("mine.toml.*broadsword")
    )
    scenario.write_text(hex_duel().replace("A test of arms", "From a file"))
    await chooser.set_input_files(scenario)
    await host.press("Open the table", "Sit down as GM", "Table")
    archive = await host.download("Archive", tmp_path)

    await host.page.go_back()
    await chooser.set_input_files(archive)
    await host.press("Done")
    rows = host.page.get_by_role("listitem").filter(has_text="From a file")
    await expect(rows).to_have_count(2)
    await host.press("Delete From a file", within=rows.last)
    await host.press("Delete for good")
    await expect(rows).to_have_count(1)
    await host.press("Sit as GM", within=rows)
    await expect(host.log).to_contain_text("copied from another table")


async def test_a_file_is_known_by_what_it_holds(visit, server, host_link):
    gm = sit(server, server.open_table(FACE_TO_FACE)["gm"])
    host = await visit(host_link)
    visit.expect_refusals()

    async def open_file(data):
        file = {"name": "fight.toml", "mimeType": "", "buffer": data}
        await host.page.locator("input[type=file]").set_input_files(file)

    for data, words in [
        (b"\x89PNG\r\n\x1a\n" + bytes(3_000_000), "PNG"),
        (b"# a comment\n" * 250_000, "too large for a scenario"),
        (b"", "empty"),
    ]:
        await open_file(data)
        await expect(host.page.get_by_role("alert")).to_contain_text(words)
    for data in (gm.export(), gm.export(format="EXPORT_FORMAT_HTML")):
        await open_file(data)
        await host.press("Done")


@pytest.mark.parametrize(
    ("fragment", "advice"),
    [("host=wrong", "Open the host link"), ("table=gone&token=wrong", "Ask your GM")],
)
async def test_a_wrong_link_says_what_to_do(visit, server, fragment, advice):
    visit.expect_refusals()
    visitor = await visit(f"{server.web}/#{fragment}")
    await expect(visitor.page.get_by_text(advice).last).to_be_visible()
