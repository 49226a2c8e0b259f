"""A person at the page, who finds things by what they are called."""

import asyncio
import io
import re
import time

import pytest
from PIL import Image
from playwright.async_api import expect

OVER = re.compile("wins|draw")
PATIENCE_MS = 30_000
DOUBLE_TAP_SECONDS = 0.45
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}
LOOKS = {
    "a phone by day": {"phone": True, "color_scheme": "light"},
    "a desktop by night": {"color_scheme": "dark"},
}
# The statuses of the refusals `stale` and `waiting`.
TOO_LATE = {"Preview": ["409"], "GetOffers": ["409", "400"], "GetOffersAgainst": ["409", "400"]}
TOO_LATE["GetPlanOffers"] = ["400"]  # The fight has just ended.

in_the_browser = pytest.mark.asyncio(loop_scope="session")


class Visitors:
    """`errors` gathers what every page logs, throws or alerts, bar any of the `excused` texts."""

    def __init__(self, browser):
        self.browser = browser
        self.contexts = []
        self.errors = []
        self.excused = []

    async def __call__(self, link, phone=False, **options):
        options = {"reduced_motion": "reduce", **(PHONE if phone else DESKTOP), **options}
        context = await self.browser.new_context(**options)
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", self._logged)
        context.on("weberror", lambda thrown: self._note(str(thrown.error)))
        context.on("dialog", self._alerted)
        self.contexts.append(context)
        page = await context.new_page()
        visitor = Visitor(page, phone)
        await page.goto(link)
        return visitor

    async def _alerted(self, dialog):
        self._note(f"A dialog opened: {dialog.message}")
        await dialog.dismiss()

    def _note(self, error):
        if not any(excuse in error for excuse in self.excused):
            self.errors.append(error)

    def _logged(self, said):
        # A call may arrive just after its decision is answered, and Chromium logs the refusal.
        method = said.location["url"].rpartition("/")[2]
        stale = any(status in said.text for status in TOO_LATE.get(method, ()))
        if said.type == "error" and not stale:
            self._note(said.text)

    def expect_refusals(self):
        """Chromium itself logs every request that fails or is refused."""
        self.excused += ["Failed to load resource", "WebSocket"]

    async def leave(self):
        for context in self.contexts:
            await context.close()


def _are_near(one, other):
    return all(
        abs(one[edge] - other[edge] + (one[size] - other[size]) / 2) < 60
        for edge, size in (("x", "width"), ("y", "height"))
    )


class Visitor:
    def __init__(self, page, phone=False):
        self.page = page
        self.phone = phone
        self.banner = page.get_by_role("status", name="Waiting for")
        self.actions = page.get_by_role("region", name="Actions")
        self.log = page.get_by_role("region", name="Log", include_hidden=True)
        self.explanation = page.get_by_role("region", name="Explanation")
        self.form = page.get_by_role("form")
        self.dialog = page.locator("dialog[open]").last
        self.map = page.get_by_role("application").last
        self.requests = []
        self._last_tap = (None, 0)
        page.on("request", lambda request: self.requests.append(request))

    def calls(self, method):
        """The requests that the page has made to one RPC."""
        return [request for request in self.requests if request.url.endswith(f"/{method}")]

    def button(self, name, within=None):
        """A text must be the whole name; a pattern may match part of it."""
        return (within or self.page).get_by_role("button", name=name, exact=True)

    def figure(self, figure):
        return self.map.locator(f'[data-figure="{figure}"]:not(.ghost)')

    def cell(self, x, y):
        """A cell that the map offers."""
        return self.map.locator(f'[data-cell="{x},{y}"]')

    def door(self):
        return self.map.locator("[data-door]")

    async def tap_door(self):
        """The map's only one."""
        await self.touch(self.door().locator(".leaf"), force=True)

    async def touch(self, locator, **options):
        if not self.phone:
            await locator.click(**options)
            return
        # The page takes a quick tap on the same spot for the second half of a double tap.
        box, (last, when) = await locator.bounding_box(), self._last_tap
        if box and last and _are_near(box, last):
            await asyncio.sleep(when + DOUBLE_TAP_SECONDS - time.monotonic())
        await locator.tap(**options)
        self._last_tap = (box, time.monotonic())

    async def press(self, *names, within=None):
        for name in names:
            await self.touch(self.button(name, within).first)

    async def tap_figure(self, figure):
        await self.touch(self.figure(figure).locator(".initials, .row-name, .portrait").last)

    async def tap_point(self, x, y):
        await self.touch(self.map, position=await self._position(x, y))

    async def color_at(self, x, y):
        """What the screen shows at a spot of the map, as red, green and blue."""
        at = await self._position(x, y)
        screen = Image.open(io.BytesIO(await self.map.screenshot()))
        return screen.convert("RGB").getpixel((at["x"], at["y"]))

    async def drag(self, start, end):
        """In one leap, as a quick hand does."""
        await self.map.hover(position=await self._position(*start))
        await self.page.mouse.down()
        await self.map.hover(position=await self._position(*end))
        await self.page.mouse.up()

    async def _position(self, x, y):
        """Of a spot in the map's own units, in which neighboring cells are 100 apart."""
        return await self.map.evaluate(
            """(map, [x, y]) => {
                const at = new DOMPoint(x, y).matrixTransform(map.firstChild.getScreenCTM());
                const { left, top } = map.getBoundingClientRect();
                return { x: at.x - left, y: at.y - top };
            }""",
            [x, y],
        )

    async def type_in(self, within=None, **texts):
        """Each box is named by its label."""
        for name, text in texts.items():
            await (within or self.page).get_by_role("textbox", name=name, exact=True).fill(text)

    async def choose(self, name, label, within=None):
        menu = (within or self.page).get_by_role("combobox", name=name, exact=True)
        await menu.select_option(label=label)

    async def unfold(self, title):
        """Returns what it holds."""
        summary = self.page.locator("summary").filter(has=self.page.get_by_text(title, exact=True))
        await self.touch(summary)
        return summary.locator("..")

    async def tab(self, name):
        await self.press(name, within=self.page.get_by_role("navigation"))

    async def another_tab(self, link):
        tab = Visitor(await self.page.context.new_page(), self.phone)
        await tab.page.goto(link)
        return tab

    async def ready(self):
        """Wait until the last command has been given and shown."""
        await expect(self.actions).to_have_attribute("aria-busy", "false")

    async def commit(self):
        await self.touch(self.form.locator(".primary"))
        await expect(self.form).to_be_hidden()

    async def open_line(self, text):
        await self.tab("Log")
        await self.touch(self.log.locator(".entry > button", has_text=text).first)
        await expect(self.explanation).to_be_visible()

    async def records(self):
        """How many records the page says that it has checked."""
        return int((await self.page.locator(".trust").get_attribute("aria-label")).split()[0])

    async def catch_up(self, records):
        await self.page.wait_for_function(
            "n => parseInt(document.querySelector('.trust')?.textContent) >= n", arg=records
        )

    async def download(self, name, folder):
        async with self.page.expect_download() as started:
            await self.press(name)
        download = await started.value
        await download.save_as(folder / download.suggested_filename)
        return folder / download.suggested_filename

    async def overflows(self):
        """Whether the page is wider than the screen."""
        width = await self.page.evaluate("document.documentElement.scrollWidth")
        return width > self.page.viewport_size["width"]


async def play_one_decision(players):
    """Whoever is called on takes the hint. False when the fight is over."""
    while not OVER.search(await players[0].banner.inner_text()):
        for player in players:
            if await player.button("Hint").count():
                await player.press("Hint")
                await player.commit()
                seen = await player.records()
                for each in players:
                    await each.catch_up(seen)
                return True
        await asyncio.sleep(0.05)
    return False
