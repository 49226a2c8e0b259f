"""Commands that sit at a table: play, watch and bot."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from .connecting import read_scenario, seated
from .options import LARGEST, AsSide, CaFile, Json, Link, Server, Stay
from .output import Unusable, known_fault, print_json, record_json, screen

if TYPE_CHECKING:
    from fraylog.v1.record_pb2 import Update
    from fraylog_client import AsyncTable


async def play(
    link: Link, stay: Stay = False, server: Server = None, ca_file: CaFile = None
) -> None:
    """Play a seat in this terminal."""
    from fraylog_client.terminal import playing
    from fraylog_client.terminal.keyboard import Keyboard

    if sys.stdin is None:
        raise Unusable("There is no input to play from.")
    async with seated(link, server, ca_file) as table:
        keyboard = Keyboard(sys.stdin.fileno())
        await playing.play(table, screen(), keyboard, stay=stay, read_scenario=_typed_scenario)


def _typed_scenario(typed: str) -> tuple[str | bytes, dict[str, bytes]]:
    """No shell has been over it, and a mistake must not end the game."""
    try:
        return read_scenario(os.path.expanduser(typed.strip("\"'")))  # noqa: PTH111 (it keeps "./")
    except Exception as error:
        if (fault := known_fault(error)) is None:
            raise
        raise ValueError(fault[0]) from None


async def watch(
    link: Link,
    start: Annotated[
        int | None,
        Option(
            "--from",
            metavar="SEQ",
            min=0,
            max=LARGEST,
            help="By default, this chapter's first record.",
        ),
    ] = None,
    only_new: Annotated[bool, Option("--new", help="Start from where this seat left.")] = False,
    stay: Stay = False,
    as_side: AsSide = "",
    server: Server = None,
    ca_file: CaFile = None,
    as_json: Json = False,
) -> None:
    """Follow a fight to its end, checking every record's hash and dice."""
    from fraylog_client.terminal import watching

    if only_new and (start is not None or as_side or as_json):
        raise Unusable("--new does not go with --from, --as-side or --json.")
    async with seated(link, server, ca_file) as table:
        if not as_json:
            return await watching.watch(
                table, screen(), start, as_side, stay=stay, only_new=only_new
            )
        start = (await watching.current_chapter(table)).first_seq if start is None else start
        async for update in watching.to_the_end(table, start, as_side, stay=stay):
            print_json(record_json(update))
    return None


async def bot(
    link: Link,
    stay: Stay = False,
    server: Server = None,
    ca_file: CaFile = None,
    as_json: Json = False,
) -> None:
    """Have the bot play a seat to the end of the fight. It does not explore."""
    from fraylog_client.terminal.story import Storyteller

    storyteller, was_exploring = Storyteller(screen()), False

    def tell(update: "Update") -> None:
        nonlocal was_exploring
        storyteller.tell(update)
        if update.HasField("view"):
            if update.view.exploring and not was_exploring:
                screen().say(("The table explores, so the bot waits for a fight.", "italic"))
            was_exploring = update.view.exploring

    async with seated(link, server, ca_file) as table:
        await play_as_advised(table, None if as_json else tell, stay=stay)
        await show_outcome(table, as_json)


async def play_as_advised(
    table: "AsyncTable",
    on_update: Callable[["Update"], object] | None = None,
    *,
    stay: bool = False,
) -> None:
    from fraylog.v1.view_pb2 import ROLE_SPECTATOR
    from fraylog_client import Stale

    if table.info.role == ROLE_SPECTATOR:
        raise Unusable("A spectator's link has no figures to play.")
    async for decision in table.decisions(on_update, offers_on_demand=True, stay=stay):
        with suppress(Stale):
            await table.submit(await table.suggest(decision.id), bot=True)


def winner_in(update: "Update") -> str | None:
    wins = [line.facts["winner"].text for line in update.lines if line.kind == "won"]
    return update.view.result.winner or next(iter(wins), None)


async def show_outcome(
    table: "AsyncTable", as_json: bool, winner: str | None = None, **more: Any
) -> None:
    from fraylog_client.terminal.story import standing

    last = await table.get_state()
    facts = {"records": last.update.seq + 1, "head": last.update.hash.hex(), "state": last.state}
    if as_json:
        print_json(
            {
                "table": table.info.table_id,
                "winner": winner or winner_in(last.update),
                **facts,
                **more,
            }
        )
    else:
        out = screen()
        out.say(standing(last.update.view))
        for name, value in (facts | more).items():
            out.say((f"{name:<8}", "dim"), str(value) or "(sealed until the GM's reveal)")
