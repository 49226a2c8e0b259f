"""A whole fight on a server of its own."""

from pathlib import Path
from typing import Annotated

from typer import Option

from .options import Json, Seed
from .output import screen
from .playing import play_as_advised, show_outcome, winner_in

_ANY_PORT = "127.0.0.1:0"


async def demo(
    rules: Annotated[
        str, Option(metavar="NAME", help="The rule set: tft, llcf or a plug-in.")
    ] = "tft",
    sample: Annotated[
        str | None, Option(metavar="NAME", help="A sample, in place of the rule set's usual one.")
    ] = None,
    seed: Seed = None,
    out: Annotated[
        Path | None, Option(metavar="FILE.fray", dir_okay=False, help="Save the fight.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Start a server for a moment, and have two clients fight on it over gRPC."""
    import asyncio
    import secrets
    from contextlib import AsyncExitStack
    from tempfile import TemporaryDirectory

    from fraylog_client import AsyncHost, AsyncTable, command, seat_links
    from fraylog_client.terminal.watching import narrate

    from ..api.logs import configure_logs
    from ..api.server import running
    from ..api.settings import Settings
    from ..rules import rule_set
    from ..scenarios.scenario import demo_sample

    sample = sample or demo_sample(rule_set(rules)).name
    key = secrets.token_urlsafe()
    configure_logs("warning")
    async with AsyncExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory(prefix="fraylog-demo-"))
        settings = Settings(str(Path(folder, "demo.db")), key, _ANY_PORT, _ANY_PORT)
        server = await stack.enter_async_context(running(settings))
        host = await stack.enter_async_context(AsyncHost(server.grpc, key))
        links = seat_links(await host.open_table(sample, seed=seed, bot_seats=["gm"]))
        tables = {
            seat: await stack.enter_async_context(AsyncTable(link)) for seat, link in links.items()
        }
        gm, spectator = tables.pop("gm"), tables.pop("spectator")
        # Where things are hidden, a spectator sees only what both sides do.
        narrator = gm if spectator.info.hide else spectator
        if (await gm.get_state()).update.view.exploring:
            await gm.submit(command("begin-fight", why="Bots do not explore"))
        story = asyncio.create_task(narrate(narrator, None if as_json else screen()))
        # Winners who go on to explore have no result, so the bots would wait for another fight.
        tasks = [story, *(asyncio.create_task(play_as_advised(each)) for each in tables.values())]
        try:
            for finished in asyncio.as_completed(tasks):
                await finished
                if story.done():
                    break
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
        winner = winner_in(story.result())
        if spectator.info.hide:
            await gm.submit(command("reveal"))
            opened = await spectator.opened()
            if not as_json:
                screen().say(f"The GM reveals the log, and all {len(opened)} records check out.")
        if out:
            out.write_bytes(await spectator.export())
        await show_outcome(spectator, as_json, winner, **({"file": str(out)} if out else {}))
