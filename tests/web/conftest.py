import pytest
import pytest_asyncio
from playwright.async_api import async_playwright, expect

from tests.support.node import workspace
from tests.support.tools import require
from tests.web.visitor import PATIENCE_MS, Visitors

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
# The pages need no GPU, and are closed before optimizing their code would pay.
LESS_CPU = [
    "--disable-gpu",
    "--disable-software-rasterizer",
    "--js-flags=--max-opt=1 --single-threaded-gc --min-semi-space-size=8",
]
RUN_AXE = """async () => {
    const tags = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];
    const { violations } = await axe.run({ runOnly: tags });
    return violations.flatMap(({ id, nodes }) =>
        nodes.map(node => `${id}: ${node.html} ${node.failureSummary}`));
}"""


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def browser():
    chromium = require("chromium")
    expect.set_options(timeout=PATIENCE_MS)
    async with async_playwright() as playwright:
        launched = await playwright.chromium.launch(executable_path=chromium, args=QUIET + LESS_CPU)
        yield launched
        await launched.close()


@pytest_asyncio.fixture(loop_scope="session")
async def visit(browser):
    """Opens a link in a browser of its own. Any console error or dialog then fails the test."""
    visitors = Visitors(browser)
    yield visitors
    await visitors.leave()
    assert visitors.errors == []


@pytest.fixture
def host_link(server):
    return f"{server.web}/#host={server.host_key}"


@pytest.fixture
def check():
    """Checks a visitor's screen as it is, once some text shows. All faults are told at the end."""
    axe, faults = (workspace() / "node_modules/axe-core/axe.min.js").read_text("utf-8"), {}

    async def run(visitor, text):
        await expect(visitor.page.get_by_text(text).filter(visible=True).first).to_be_visible()
        await visitor.page.evaluate(f"() => {{ if (!window.axe) {{ {axe} }} }}")
        if found := await visitor.page.evaluate(RUN_AXE):
            faults[text] = found
        if await visitor.overflows():
            faults[text] = ["wider than the screen"]

    yield run
    assert not faults, "\n".join(f"{text}: {each}" for text in faults for each in faults[text])
