"""An exported page puts each view together from its parts, in whatever order it is asked."""

import pytest
from playwright.async_api import expect

from fraylog.v1.table_service_pb2 import EXPORT_FORMAT_HTML
from fraylog_server.api.offline import OfflineFight
from fraylog_server.api.wire.views import view
from fraylog_server.kit.fights import give, play_smart
from tests.support.fights import archive_of, open_fight
from tests.support.forging import forged_page
from tests.support.replays import write_views_out
from tests.web.visitor import in_the_browser

pytestmark = in_the_browser


@pytest.fixture(scope="module")
def fight():
    fight = play_smart(open_fight("brawl"), until=lambda fight: fight.table.seq > 100)
    give(fight, "gm", "rewind", to=30, why="Again")
    give(fight, "gm", "assign", figure=fight.table.fight.board.roster[-1], seat="gm")
    return play_smart(fight)


async def test_each_record_is_drawn_as_from_its_whole_view(visit, tmp_path, fight):
    stored = await OfflineFight(archive_of(fight)).export(EXPORT_FORMAT_HTML)
    last, drawn = fight.table.seq, []
    for name, data in (("stored", stored), ("whole", forged_page(stored, write_views_out))):
        (tmp_path / f"{name}.html").write_bytes(data)
        reader = await visit((tmp_path / f"{name}.html").as_uri(), offline=True)
        await reader.tab("Figures")
        drawn.append([])
        for seq in (last, 3, 101, 102, 103, last - 9):
            await reader.page.get_by_role("slider", name="Timeline").fill(str(seq))
            caption = view(fight.rules, fight.steps[seq].table).caption
            await reader.page.wait_for_timeout(200)  # It draws once the slider has settled.
            await expect(reader.page.get_by_text(caption).first).to_be_visible()
            sheets = await reader.page.get_by_role("region", name="Figures").inner_text()
            figures = fight.table.fight.board.roster
            places = [await reader.figure(each).evaluate("e => e.outerHTML") for each in figures]
            drawn[-1].append((await reader.banner.inner_text(), sheets, places))
    assert drawn[0] == drawn[1]
    assert len({sheets for _, sheets, _ in drawn[0]}) > 3


async def test_a_drawing_that_cannot_be_put_together_is_refused(visit, tmp_path, fight):
    def loop(replay):
        last = replay.views[-1].lists[0]
        replay.lists[last].base = last

    stored = await OfflineFight(archive_of(fight)).export(EXPORT_FORMAT_HTML)
    (tmp_path / "fight.html").write_bytes(forged_page(stored, loop))
    reader = await visit((tmp_path / "fight.html").as_uri())
    await expect(reader.page.get_by_text("This file is damaged")).to_be_visible()
