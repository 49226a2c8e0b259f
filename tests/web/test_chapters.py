"""Looking back across chapters, revealing one, and preparing the next."""

import re
import tomllib

from playwright.async_api import expect

from tests.web.building import choose_files, saved
from tests.web.scenes import MARKUP, figure, picture, scene, seated, square_duel
from tests.web.visitor import in_the_browser

pytestmark = in_the_browser


def foes(title, *, name="ghoul", **more):
    ground = {"width": 9, "height": 4, "start": [[0, 0]]}
    return scene("llcf", figure(name, "undead", [7, 2]), map=ground, title=title, **more)


def go_on(gm, scenario):
    return gm.call(
        "NextFight", command_id=str(hash(scenario)), file=scenario.encode(), keep={"ids": ["ada"]}
    ).chapter


def title(visitor):
    return visitor.page.get_by_role("heading", level=1)


async def test_earlier_chapters_are_read_on_demand_and_can_be_rewound_into(
    visit, server, tmp_path, check
):
    links = server.open_table(square_duel(), seed=1)
    caller = seated(server, links["gm"])
    caller.note("An old quarrel.")
    second = go_on(caller, foes(MARKUP))
    go_on(caller, foes("The stairs", name="rat"))

    gm, red = await visit(links["gm"], phone=True), await visit(links["red"] + "&at=1")
    await expect(title(gm)).to_have_text("The stairs")
    assert await gm.records() == 1
    await expect(red.explanation).to_be_visible()
    await expect(title(red)).to_have_text("A test of arms")
    await expect(red.log).to_contain_text("An old quarrel.")
    blue = await visit(links["blue"])
    await expect(title(blue)).to_have_text("The stairs")

    await gm.tab("Log")
    await gm.press("Chapters")
    await check(gm, "Chapter 1: A test of arms")
    await gm.press(re.compile("^Chapter 2"), within=gm.dialog)
    await expect(title(gm)).to_have_text(MARKUP)
    await gm.press("Rewind to here")
    assert await gm.records() == 2
    await gm.form.get_by_role("textbox").fill("Wrong stairs")
    await gm.commit()
    await expect(title(blue)).to_have_text(MARKUP)
    headings = blue.log.get_by_role("heading")
    await expect(headings).to_have_text(
        [f"Chapter 2: {MARKUP}", "Chapter 3: The stairsundone", f"Back in Chapter 2: {MARKUP}"]
    )
    await expect(blue.log.locator(f'[data-seq="{second.first_seq + 1}"]')).to_contain_class(
        "abandoned"
    )

    await blue.tab("Table")
    replay = await blue.download("Replay page", tmp_path)
    await blue.choose("What to save", "Chapter 1: A test of arms")
    transcript = (await blue.download("Transcript", tmp_path)).read_text()
    assert "An old quarrel" in transcript
    assert "Wrong stairs" not in transcript
    reader = await visit(replay.as_uri())
    await reader.press("Chapters")
    await reader.press(re.compile("^Chapter 3.*undone"), within=reader.dialog)
    await expect(title(reader)).to_have_text("The stairs")
    await expect(reader.figure("rat")).to_be_visible()


async def test_a_log_rewritten_in_an_earlier_chapter_is_still_noticed(visit, server):
    links = server.open_table(square_duel())
    red = await visit(links["red"])
    await red.ready()
    await red.page.goto(server.web)
    await red.page.evaluate("""() => {
        const key = Object.keys(localStorage).find(each => each.startsWith("fraylog.table."));
        const visit = JSON.parse(localStorage[key]);
        localStorage[key] = JSON.stringify({ ...visit, head: { seq: 0, hash: "ab".repeat(32) } });
    }""")
    go_on(seated(server, links["gm"]), foes("The crypt"))
    await red.page.goto(links["red"])
    await expect(red.page.get_by_text("This is not the fight that you saw")).to_be_visible()


async def test_an_open_table_gets_sealed_chapters_and_reveals_the_finished_one(visit, server):
    links = server.open_table(square_duel())
    gm, red = await visit(links["gm"]), await visit(links["red"])
    await red.ready()
    caller, shield = seated(server, links["gm"]), red.page.locator(".trust")
    go_on(caller, foes("The crypt", hide=["sheets"]))
    caller.give("note", on=0, text="The ghoul is a prince.", to="gm")
    go_on(caller, foes("The stairs", name="rat", hide=["sheets"]))
    await expect(shield).to_have_attribute("aria-label", "4 records chained, 3 sealed")
    await expect(red.log).not_to_contain_text("prince")

    await gm.tab("Table")
    await gm.press("Reveal chapter 2", "Reveal for good")
    await expect(shield).to_have_attribute("aria-label", "5 records chained, 2 sealed")
    await expect(red.log).to_contain_text("The ghoul is a prince.")
    await expect(gm.button("Reveal chapter 2")).to_be_hidden()
    await red.touch(shield)
    proof = red.dialog.get_by_role("region", name="There from the start")
    await expect(proof).to_contain_text(re.compile("of chapter 2.*Ghoul"))


async def test_foes_from_the_builder_become_the_next_fight(
    visit, server, host_link, tmp_path, check
):
    host = await visit(host_link)
    given = foes("The crypt", explore=True).replace("start = [", "dark = [[0, 0]]\nstart = [")
    await choose_files(host, "Open a file", {"crypt.toml": given.encode()})
    await host.press("Edit")
    await host.tab("Ground")
    await host.press("Party's start")
    await host.tap_point(100, 200)
    keys = await saved(host, tmp_path)
    assert keys["explore"] is True
    assert (keys["map"]["start"], keys["map"]["dark"]) == ([[0, 0], [1, 2]], [[0, 0]])

    gm = await host.another_tab(server.open_table(square_duel())["gm"])
    await gm.tab("Rulings")
    await gm.press("Next fight")
    await choose_files(gm, "Open a file, with its images", {"bad.toml": b'rules = "tft"\n'})
    await gm.dialog.get_by_role("checkbox", name="Bram").uncheck()
    visit.expect_refusals()
    await gm.press("Begin the chapter")
    await check(gm, 'this table plays "llcf"')
    await gm.press("Choose another", re.compile("^The crypt"), "Begin the chapter")
    await expect(title(gm)).to_have_text("The crypt")
    await expect(gm.map.locator("[data-figure]")).to_have_count(2)

    await gm.press("Next fight", re.compile("^The smugglers' vault"), "Begin the chapter")
    await expect(title(gm)).to_have_text("The smugglers' vault")
    await expect(gm.map.locator("image.picture")).to_be_visible()
    await expect(gm.figure("ada")).to_be_visible()
    await expect(gm.figure("maren")).to_have_count(0)

    await gm.press("Next fight")
    guest = scene("llcf", figure("cato", "red", [3, 3], seat="Cato"), title="A friend")
    await choose_files(gm, "Open a file, with its images", {"friend.toml": guest.encode()})
    await gm.press("Begin the chapter")
    cato = await visit(await gm.dialog.get_by_role("textbox", name="Link for Cato").input_value())
    await expect(cato.page.locator(".badge.seat")).to_have_text("Cato")


async def test_the_party_is_saved_as_a_file_and_to_the_roster(visit, server, host_link, tmp_path):
    duel = square_duel().replace('name = "Ada"', 'name = "Ada"\nportrait = "ada.png"')
    links = server.open_table(duel, bots=["blue"], images={"ada.png": picture("red")})
    red = await visit(links["red"])
    await red.tab("Table")
    await red.press("Save the party")
    async with red.page.expect_download(lambda file: file.suggested_filename.endswith(".png")):
        file = await red.download("Save as a scenario", tmp_path)
    (ada,) = tomllib.loads(file.read_text())["figure"]
    assert (ada["id"], ada["injuries"]) == ("ada", 2)

    await red.press("Save the party", "Add to the roster")
    await expect(red.page.locator(".toast")).to_contain_text("The roster now has Ada")
    host = await red.another_tab(host_link)
    await host.press("Build your own", re.compile("Lady Luck"))
    await host.tab("Figures")
    await host.press(re.compile("^Ada"))
    await host.tap_point(200, 200)
    await expect(host.figure("ada").locator(".portrait")).to_be_visible()


async def test_a_time_limit_is_typed_in_any_unit_up_to_thirty_days(visit, server, host_link):
    host = await visit(host_link)
    await host.press("With friends", "Other")
    amount = host.page.get_by_role("spinbutton", name="How long")
    await amount.fill("36")
    await host.choose("Unit", "days")
    await expect(amount).to_have_value("30")
    await host.press("Open the table")
    link = await host.page.get_by_role("textbox", name="Link for gm").input_value()
    assert seated(server, link).latest().view.time_limit_seconds == 30 * 86_400
