"""Casting at the terminal, which knows no spell."""

from fraylog_client import AsyncTable, with_args
from tests.client.player import playing
from tests.web.scenes import A_WIZARD


async def test_an_area_is_previewed_and_drawn_before_the_spell_is_cast(server):
    links = server.open_table(A_WIZARD, seed=3)
    async with AsyncTable(links["gm"]) as gm:
        for _ in ("ada", "bram"):
            await gm.submit((await gm.get_state()).update.view.decisions[0].default_command)
        (decision,) = (await gm.get_state()).update.view.decisions
        (floor,) = [each for each in decision.offers if each.label.startswith("Slippery")]
        assert len((await gm.preview(with_args(floor.command, at=(0, 0)))).area) == 7
        against = await gm.offers_against(decision.id, "bram")
        (rope,) = [each for each in against if each.offer.label.startswith("Rope")]
        assert [(cell.x, cell.y) for cell in rope.area] == [(0, -2)]

    async with playing(links["red"]) as red:
        await red.sees("Cast a spell:")
        await red.picks("3-Hex Fire")
        await red.sees("x,y.*> ")
        red.types("0,0")
        await red.picks("A line, north to south")
        shown = await red.sees("Do it.*> ")
        assert shown.count("/xxx\\") == 3
        assert "It would cover 0,0 " in shown
        red.types(1)
        await red.sees(r"Ada pays 2 ST")
        red.types("m")
        await red.sees(r"\^\^\^ Fire")
