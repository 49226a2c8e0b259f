"""The host sets an address on the page, and a message's link leads to the reader's own seat."""

from playwright.async_api import expect

from tests.live.scenes import STANDOFF
from tests.support.inbox import Inbox
from tests.support.servers import Server
from tests.web.visitor import in_the_browser

pytestmark = in_the_browser


async def test_an_address_is_set_and_its_link_opens_the_right_seat(visit, tmp_path, check):
    with Server(tmp_path, None, "--notify-seconds", "0") as server, Inbox() as inbox:
        links = server.open_table(STANDOFF)
        host = await visit(f"{server.web}/#host={server.host_key}", phone=True)
        await host.page.get_by_role("button", name="Notifications for").tap()
        dialog = host.page.get_by_role("dialog")
        await host.press("Red", within=dialog)
        await dialog.get_by_role("textbox", name="Address").fill(inbox.url())
        await host.press("Send news here")
        await check(host, "Working. Last sent")
        await expect(dialog.get_by_role("textbox", name="Address")).to_be_empty()
        await host.press("Stop telling Red")
        await expect(dialog.get_by_role("listitem")).to_have_count(0)

        link = inbox.until("It is your turn").splitlines()[-1]
        reader = await visit(link)
        await expect(reader.page.get_by_text("has no seat yet")).to_be_visible()
        for seat in ("red", "gm"):
            await reader.page.goto(links[seat])
            await reader.ready()
        tab = await reader.another_tab(link)
        await expect(tab.banner).to_contain_text("Your")
        token = links["red"].partition("token=")[2].partition("&")[0]
        assert token in await tab.page.evaluate("history.state.link")
        for each in (host, reader, tab):
            await each.page.close()
