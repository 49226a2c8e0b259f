import asyncio
import re
import sqlite3
from contextlib import closing

import pytest
from playwright.async_api import expect

from fraylog.v1 import table_service_pb2 as pb
from fraylog_client import AsyncTable, TryAgain, command
from fraylog_eventlog.archive import pack
from fraylog_server.api.offline import OfflineFight
from fraylog_server.api.page import live_page
from fraylog_server.engine.log.table_events import Failed
from fraylog_server.kit.fights import act
from tests.releases.pinned import RELEASES
from tests.support.fights import open_fight, records_of
from tests.support.forging import FORGERIES_THAT_CLIENTS_CATCH as CAUGHT
from tests.support.forging import forged_page
from tests.support.scenes import FACE_TO_FACE
from tests.web.scenes import hex_duel
from tests.web.visitor import in_the_browser

pytestmark = in_the_browser


async def test_the_policy_admits_only_the_page_itself(visit, server):
    policy = live_page()[1]["content-security-policy"]
    assert "unsafe" not in policy
    assert {"default-src 'none'", "frame-ancestors 'none'"} <= set(policy.split("; "))

    red = await visit(server.open_table(hex_duel())["red"])
    requested = []
    red.page.on("request", lambda request: requested.append(request.url))
    response = await red.page.reload()
    await expect(red.banner).to_have_text("Your turn: Ada")
    assert response.headers["content-security-policy"] == policy
    assert all(url.startswith((server.web, "data:")) for url in requested)
    with pytest.raises(Exception, match="TrustedHTML"):
        await red.page.evaluate("document.body.innerHTML = '<b>markup</b>'")
    visit.errors.clear()


def change_a_byte(replay):
    update = replay.records[2].update
    update.body = update.body[:-1] + bytes([update.body[-1] ^ 1])


def change_a_shown_face(replay):
    lines = [line for record in replay.records for line in record.update.lines]
    faces = next(line.roll.faces for line in lines if line.roll.faces)
    faces[0] = faces[0] % 6 + 1


def drop_a_record(replay):
    del replay.records[2]


def cut_short(replay):
    del replay.records[-1]


async def disputed_page():
    archive = RELEASES[0].archives["duel-disputed"]
    return await OfflineFight(archive).export(pb.EXPORT_FORMAT_HTML)


async def test_a_forged_replay_is_refused(visit, tmp_path):
    page, reader = await disputed_page(), await visit("about:blank")
    for forge in (change_a_byte, change_a_shown_face, drop_a_record, cut_short, *CAUGHT):
        path = tmp_path / f"{forge.__name__}.html"
        path.write_bytes(forged_page(page, forge))
        await reader.page.goto(path.as_uri())
        await expect(reader.page.get_by_text("The record does not check out")).to_be_visible()
        await expect(reader.map).to_be_hidden()


async def test_the_shield_says_what_was_not_checked_and_how_to_check_it(visit, tmp_path):
    (tmp_path / "fight.html").write_bytes(await disputed_page())
    reader = await visit((tmp_path / "fight.html").as_uri())
    await reader.press(re.compile("checked$"))
    await expect(reader.dialog.locator(".unchecked")).to_contain_text("who was hit and how badly")
    await expect(reader.dialog).to_contain_text("fraylog verify FILE.html")


async def test_the_shield_shows_a_roll_that_was_thrown_away(visit, tmp_path):
    fight = open_fight(FACE_TO_FACE)
    failed = act(fight, "ada", "tackle", target="bram").body.but(events=(Failed(),), dice=())
    archive = pack(records_of([*fight.bodies[:-1], failed]))
    (tmp_path / "fight.html").write_bytes(await OfflineFight(archive).export(pb.EXPORT_FORMAT_HTML))
    reader = await visit((tmp_path / "fight.html").as_uri())
    await reader.press("4 records checked, 1 roll thrown away", "Record 3")
    await expect(reader.log.locator(".open")).to_contain_text("its roll is thrown away")


def copy_database(source, target):
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)


async def test_a_log_cut_short_since_the_last_visit_is_noticed(own_server, visit, tmp_path):
    link = own_server.open_table(hex_duel())["red"]
    copy_database(own_server.db, tmp_path / "earlier.db")
    async with AsyncTable(link) as table:
        await table.submit(command("note", on=0, text="For the record."))
    red = await visit(link)
    await red.catch_up(2)
    await red.page.reload()
    await red.press("2 records checked")
    await expect(red.dialog).to_contain_text("since your last visit, when it ended at record 1")

    await red.page.goto("about:blank")
    own_server.kill()
    copy_database(tmp_path / "earlier.db", own_server.db)
    await asyncio.to_thread(own_server.start)
    await red.page.goto(link)
    await expect(red.page.get_by_text("This is not the fight that you saw")).to_be_visible()
    await red.press("Forget what I saw, and join anyway")
    await expect(red.button("1 record checked")).to_be_visible()


async def test_records_lost_under_a_running_server_are_told_and_stay_marked(own_server, visit):
    link = own_server.open_table(hex_duel())["red"]
    async with AsyncTable(link, retry_seconds=0) as table:
        await table.submit(command("note", on=0, text="For the record."))
        red = await visit(link)
        await red.catch_up(2)
        visit.expect_refusals()
        with closing(sqlite3.connect(own_server.db)) as db, db:
            db.execute("DELETE FROM fraylog_records WHERE seq = 1")
            db.execute("UPDATE fraylog_tables SET next_seq = 1")
        with pytest.raises(TryAgain, match="history has changed"):
            await table.submit(command("note", on=0, text="And another."))

    await red.press("Forget what I saw, and join anyway")
    await red.press("2 records checked, some lost", "Record 1")
    await expect(red.log.locator(".open")).to_contain_text("store lost records")


async def test_a_replaced_link_is_shut_out(visit, server):
    links = server.open_table(hex_duel())
    gm, red = await visit(links["gm"]), await visit(links["red"])
    await expect(red.banner).to_be_visible()
    visit.expect_refusals()
    await gm.tab("Table")
    await gm.press("Invite", within=gm.page.get_by_role("group", name="Seat red"))
    await gm.press("Replace this seat's links")
    await expect(gm.page.get_by_text("older links no longer work")).to_be_visible()
    await expect(red.page.get_by_text("This link does not open a seat")).to_be_visible()
    await red.page.goto(await gm.page.get_by_label("Link for red").input_value())
    await expect(red.banner).to_have_text("Your turn: Ada")
