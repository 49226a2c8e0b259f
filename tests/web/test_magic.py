"""A wizard with sixteen spells, on a page that knows none of them."""

import re

from playwright.async_api import expect

from fraylog.v1.table_service_pb2 import EXPORT_FORMAT_HTML
from tests.web.scenes import A_WIZARD, SPELLS, seated
from tests.web.visitor import in_the_browser

pytestmark = in_the_browser


def at_the_table(server):
    links = server.open_table(A_WIZARD, seed=3)
    gm = seated(server, links["gm"])
    gm.give("order", figure="bram", topic="dodge", order="never")
    return links, gm


def until_ada_may(gm, kind):
    """Everyone does the default until then. Gives the decision's id."""
    for _ in range(20):
        decision = gm.decision()
        if decision.owner == "ada" and kind in [each.command.kind for each in decision.offers]:
            return decision.id
        gm.submit(decision.default_command)
    raise AssertionError(f"Ada is never offered {kind}")


async def pick(gm, red, spell):
    until_ada_may(gm, "cast")
    await red.catch_up(gm.latest().seq + 1)
    await red.unfold("Cast a spell")
    await red.press(re.compile(f"^{spell}"))


async def test_any_spell_is_two_taps_away_and_shows_its_area(visit, server, check):
    links, gm = at_the_table(server)
    until_ada_may(gm, "cast")
    red = await visit(links["red"], phone=True)
    spells = (await red.unfold("Cast a spell")).get_by_role("button")
    await expect(spells).to_have_count(len(SPELLS))
    for each in (spells.first, spells.last):
        await expect(each).to_be_in_viewport(ratio=0.9)
    await check(red, "Teleport")

    await red.press("3-Hex Fire (2 ST; leaves 38)")
    await red.touch(red.cell(0, 0))
    area = red.map.locator(".area")
    await expect(area).to_have_attribute("data-cells", "3")
    await expect(red.form.locator(".odds")).to_contain_text("103/108")
    await red.press("Just that hex")
    await expect(area).to_have_attribute("data-cells", "1")
    await check(red, "leaves Ada at ST 38")
    await red.commit()
    await expect(red.map.locator(".terrain.flames")).to_be_visible()
    await expect(area).to_have_count(0)

    await pick(gm, red, "Aid")
    await red.tap_figure("ada")
    await red.press("IQ")
    await red.choose("Power", "2 (leaves ST 36)")
    await expect(red.form).to_contain_text("It costs 2")
    await red.commit()
    await expect(red.figure("ada").locator(".tag")).to_have_text("aid (2)")

    await pick(gm, red, "Illusion")
    await red.press("Wolf")
    await red.touch(red.cell(1, 1))
    await red.press("Face south")
    await red.commit()
    await expect(red.map.locator("[data-figure]")).to_have_count(3)


async def test_a_spell_at_a_tapped_enemy_waits_for_the_action_and_can_be_disputed(visit, server):
    links, gm = at_the_table(server)
    red = await visit(links["red"], phone=True)
    await red.tap_figure("bram")
    await red.unfold("Cast a spell")
    await red.press(re.compile("^Drop Weapon at Bram"))
    await expect(red.banner).to_contain_text("Bram")
    until_ada_may(gm, "cast")
    await red.press("small shield")
    await red.commit()
    await expect(red.map.locator(".item")).to_contain_text("small shield")

    await red.open_line("Drop Weapon")
    await expect(red.explanation).to_contain_text("spell.drop-weapon")
    await red.press("What if…")
    await red.press(re.compile("for the distance"), within=red.dialog)
    await expect(red.page.get_by_role("region", name="As it would be")).to_contain_text("needs 20")


async def test_a_spell_can_be_planned(visit, server):
    links, gm = at_the_table(server)
    red = await visit(links["red"], phone=True)
    await red.press("Plan")
    await red.unfold("Put together your own")
    await red.choose("Move", "Stay put")
    await red.choose("Action", "Cast Rope on Bram")
    await red.press("Leave this plan")
    await expect(red.banner).to_contain_text("Bram")
    gm.submit(gm.decision().default_command)
    await expect(red.map.locator(".terrain.cords")).to_be_visible()


async def test_renewal_can_be_asked_for_and_a_dismissed_wolf_leaves_no_trace(visit, server):
    links, gm = at_the_table(server)
    gm.give("cast", until_ada_may(gm, "cast"), spell="summon wolf", at=(1, 1), **{"as": "wolf"})
    red = await visit(links["red"])
    await red.tab("Figures")
    await red.unfold("Ada")
    order = red.page.get_by_role("group", name=re.compile("spells")).first
    await expect(red.button("Always", order)).to_have_attribute("aria-pressed", "true")
    await red.press("Ask", within=order)
    await expect(red.button("Ask", order)).to_have_attribute("aria-pressed", "true")

    renewal = until_ada_may(gm, "renew")
    await expect(red.button(re.compile("^Keep up the spells"))).to_be_visible()
    await red.tap_figure("wolf")
    await expect(red.figure("wolf")).to_contain_class("selected")
    gm.give("dismiss", renewal, spell="summon wolf")
    await expect(red.figure("wolf")).to_have_count(0)
    await expect(red.figure("ada")).to_contain_class("selected")


async def test_a_replay_draws_what_spells_leave_on_the_map(visit, server, tmp_path):
    _, gm = at_the_table(server)
    casts = {
        "flames": {"spell": "3-hex fire", "at": (-2, 0)},
        "glow": {"spell": "3-hex wall", "at": (3, 0)},
        "cords": {"spell": "rope", "target": "bram"},
        "slick": {"spell": "slippery floor", "at": (2, -3)},
        "gloom": {"spell": "7-hex shadow", "at": (-3, 3)},
    }
    for arguments in casts.values():
        gm.give("cast", until_ada_may(gm, "cast"), **arguments)
    (tmp_path / "fight.html").write_bytes(gm.export(format=EXPORT_FORMAT_HTML))
    reader = await visit((tmp_path / "fight.html").as_uri(), offline=True)
    await reader.page.get_by_role("slider", name="Timeline").fill(str(gm.latest().seq))
    for look in casts:
        await expect(reader.map.locator(f".terrain.{look}")).to_be_visible()
    await expect(reader.figure("bram").locator(".tag")).to_contain_text("rope")
