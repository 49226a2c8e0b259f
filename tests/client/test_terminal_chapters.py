"""The terminal table between fights, ahead of a turn, and after time away."""

import asyncio
import re

from fraylog_client import AsyncTable, command
from fraylog_client.terminal import recap
from tests.client.player import playing
from tests.client.scenes import CELLAR, INN, about_to_act

TWO_AT_THE_INN = INN.replace("}]", '}, { id = "cato", side = "red", at = [0, 1] }]')


async def test_the_chosen_figure_explores_on_while_another_moves(server):
    links = server.open_table(TWO_AT_THE_INN)
    async with playing(links["red"]) as red, AsyncTable(links["gm"]) as gm:
        await red.turns_to_cato()
        await red.sees("Cato may move")
        await red.picks("Move")
        await red.sees("x,y.*> ")
        ada = (await gm.get_state()).update.view.decisions[0]
        await gm.submit(command("move", ada.id, path=[(2, 0)], careful=False))
        await red.sees(r"\[1\] Ada moves")
        red.types("1,1")
        await red.sees(r"\[2\] Cato moves.*Cato may move")
        await red.picks("Move")
        red.types("2,1")
        await red.sees(r"\[3\] Cato moves to \[2, 1\]")


async def test_the_table_stays_for_the_next_fight_that_the_gm_brings_in(server):
    links = server.open_table("ambush", seed=1)
    files = {"cellar.toml": (CELLAR.encode(), {})}
    async with (
        playing(links["red"], stay=True) as red,
        playing(links["gm"], stay=True, read_scenario=files.get) as gm,
    ):
        await gm.sees("> ")
        await gm.submit(command("end", winner="red", why="They flee"))
        await red.sees("Result: the red side wins.*> ")
        await gm.sees("Result: the red side wins.*> ")
        first = (await gm.get_party()).ids[0]
        for line in ("n", "cellar.toml", first, "vermin"):
            gm.types(line)
        await gm.sees("Came along: ")
        shown = await red.sees(
            r"The cellar.*smells of rats.*hides something.*shut door.*Open the door.*> "
        )
        assert "Rat" not in shown


async def test_a_plan_takes_two_keys_and_is_marked_when_it_is_followed(server):
    links = await asyncio.to_thread(about_to_act, server)
    async with playing(links["blue"]) as blue, AsyncTable(links["gm"]) as gm:
        await gm.submit(command("time-limit", seconds=3 * 86_400))
        blue.types("p")
        await blue.picks("Bram: Close with Ada")
        await blue.sees("Waiting for Ada.*Bram's plan: Close with Ada")
        blue.types("p")
        await blue.picks("Bram: another plan")
        for label in ("Ask me", "Defend", "Tackle Ada", "Ask me"):
            await blue.picks(label)
        await blue.sees(r"Bram's plan: Defend, or else tackle")
        await gm.submit(command("pass", (await gm.get_state()).update.view.decisions[0].id))
        await blue.sees("Bram follows a plan.*Bram tackles")


async def test_coming_back_starts_with_what_was_missed_within_a_bound(server, monkeypatch):
    monkeypatch.setattr(recap, "LONGEST_RECAP_RECORDS", 3)
    links = server.open_table(INN)

    async def visit():
        async with playing(links["red"]) as red:
            shown = await red.sees("may move.*> ")
            seqs = list(map(int, re.findall(r"\[(\d+)\] ", shown)))
        async with AsyncTable(links["red"]) as red:
            while (await red.get_table()).left_at_seq != seqs[-1]:  # noqa: ASYNC110
                await asyncio.sleep(0.01)
        return shown, seqs

    async with AsyncTable(links["gm"]) as gm:
        await gm.next_fight(CELLAR.encode())
        shown, seqs = await visit()
        assert ("Since you left" in shown, seqs) == (False, [1])
        await gm.submit(command("note", on=0, text="Hello"))
        shown, seqs = await visit()
        assert ("Since you left" in shown, seqs) == (True, [2])
        for _ in range(5):
            await gm.submit(command("note", on=0, text="Hello"))
        shown, seqs = await visit()
        assert ("--from 3" in shown, seqs) == (True, [5, 6, 7])
