"""The terminal asks for the offers of the decision being answered, and for no others."""

import re

import pytest

from fraylog_client import AsyncTable, command
from tests.client.player import playing
from tests.support.scenes import BREAKING_OFF, PAST_A_FRIEND

# Cato, red's second figure, stands next to Bram.
CATO_ENGAGED = BREAKING_OFF.replace("[1, 1]", "[7, 5]")


@pytest.mark.parametrize("scenario", [PAST_A_FRIEND, CATO_ENGAGED], ids=["tft", "llcf"])
async def test_a_second_figure_gets_its_whole_menu_and_can_act(server, scenario):
    async with playing(server.open_table(scenario, seed=1)["red"]) as red:
        cato = (await red.get_state()).update.view.decisions[1]
        await red.turns_to_cato()
        menu = await red.sees(f"{re.escape(cato.question)}.*> ")
        assert [each.label for each in cato.offers if each.label not in menu] == []
        assert red.asked == ["cato"]
        red.types(1)
        await red.sees(r"\[1\] Cato")


async def test_a_menu_is_shown_afresh_only_when_its_offers_change(server):
    links = server.open_table(CATO_ENGAGED, seed=1)
    async with playing(links["red"]) as red, AsyncTable(links["gm"]) as gm:
        tokens = (await gm.get_state()).update.view.tokens
        await red.turns_to_cato()
        assert "shove" in await red.sees("suggested.*> ")
        await gm.submit(command("note", on=0, text="No hurry"))
        assert "suggested" not in await red.sees("No hurry.*> ")
        await gm.submit(command("option", name="maneuvers", value=False, why="Keep it short"))
        assert "shove" not in await red.sees("Keep it short.*suggested.*> ")
        assert (await gm.get_state()).update.view.tokens == tokens
        assert red.asked == ["cato"] * 3


async def test_a_decision_that_closes_before_its_offers_come_is_passed_over(server):
    links = server.open_table(CATO_ENGAGED, seed=1)
    async with playing(links["red"]) as red, AsyncTable(links["gm"]) as gm:
        ada = (await gm.get_state()).update.view.decisions[0]
        red.meanwhile = lambda decision: gm.submit(decision.default_command)
        await red.turns_to_cato()
        shown = await red.sees(rf"\[1\] Cato.*{re.escape(ada.question)}.*> ")
        assert "no longer open" not in shown
        assert shown.count("suggested") == 1
