"""Commands that open a table: new, import and fork."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from .connecting import hosting, is_link, read_archive, read_scenario, seated
from .options import At, CaFile, Fight, Json, Scenario, Seed, Server, Tls
from .output import print_json, screen

if TYPE_CHECKING:
    from fraylog.v1.table_service_pb2 import OpenedTable


async def new(
    scenario: Scenario,
    bot: Annotated[
        list[str] | None,
        Option(metavar="SEAT", help="A seat for the server's bot to play. May be repeated."),
    ] = None,
    time_limit: Annotated[
        str, Option(metavar="TIME", help="For each decision: 90, 10m, 12h or 3d. 0 is no limit.")
    ] = "0",
    seed: Seed = None,
    server: Server = None,
    tls: Tls = False,
    ca_file: CaFile = None,
    as_json: Json = False,
) -> None:
    """Open a table, and print a link for each seat."""
    from fraylog_client.terminal.durations import duration_words

    from .values import time_limit_seconds

    seconds = time_limit_seconds(time_limit)
    source, images = read_scenario(scenario)
    async with hosting(server, tls, ca_file) as host:
        opened = await host.open_table(
            source,
            file_name=scenario,
            images=images,
            seed=seed,
            bot_seats=bot or (),
            time_limit_seconds=seconds,
        )
    _show_links(opened, as_json)
    if seconds and not as_json:
        screen().say(f"Each decision has {duration_words(seconds)}.")


async def import_(
    file: Annotated[str, Argument(metavar="FILE.fray", help="An archive or a replay page.")],
    server: Server = None,
    tls: Tls = False,
    ca_file: CaFile = None,
    as_json: Json = False,
) -> None:
    """Open a table from an archive, and play on."""
    await fork(file, None, server, tls, ca_file, as_json)


async def fork(
    fight: Fight,
    at: At = None,
    server: Server = None,
    tls: Tls = False,
    ca_file: CaFile = None,
    as_json: Json = False,
) -> None:
    """Copy a fight, up to a record, to a new table. It takes the GM's link, or an archive."""
    if is_link(fight):
        async with seated(fight, server, ca_file) as table:
            opened = await table.fork(at)
    else:
        from ..api.offline import OfflineFight

        archive = OfflineFight(read_archive(fight)).archive
        async with hosting(server, tls, ca_file) as host:
            opened = await host.import_table(archive, at)
    _show_links(opened, as_json)


def _show_links(opened: "OpenedTable", as_json: bool) -> None:
    from fraylog_client import seat_links

    links = seat_links(opened)
    if as_json:
        others = {seat: links.pop(seat) for seat in ("gm", "spectator")}
        return print_json({"table": opened.table_id, **others, "players": links})
    out = screen()
    out.say(f"Table {opened.table_id} is open. Give each link only to the person in that seat.")
    for seat, link in links.items():
        out.say((f"{seat:<{max(map(len, links))}}  ", "bold"), link)
    out.say('Open a link in a browser, or run: fraylog play "LINK"')
    return None
