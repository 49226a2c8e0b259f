"""Commands that change one thing at a table: do, note, rewind, invite and share."""

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from .connecting import seated
from .options import LARGEST, CaFile, Json, Link, Seq, Server
from .output import Unusable, print_json, record_json, screen

if TYPE_CHECKING:
    from fraylog.v1.command_pb2 import Command
    from fraylog_client import AsyncTable


async def do(
    link: Link,
    kind: Annotated[
        str | None, Argument(metavar="[KIND]", help="Leave it out to list what can be done.")
    ] = None,
    pairs: Annotated[list[str] | None, Argument(metavar="[KEY=VALUE]...")] = None,
    figure: Annotated[
        str | None, Option("--for", metavar="FIGURE", help="Whose decision this answers.")
    ] = None,
    server: Server = None,
    ca_file: CaFile = None,
    as_json: Json = False,
) -> None:
    """Give any one command: an action, an answer, a ruling, an order or a change of seats."""
    from .choices import Choices

    async with seated(link, server, ca_file) as table:
        choices = Choices(table, (await table.get_state()).update.view, figure)
        if kind is None:
            choices.show(as_json)
        else:
            await give(table, await choices.command(kind, pairs or []), as_json)


async def note(
    link: Link,
    seq: Seq,
    text: Annotated[str, Argument(metavar="TEXT")],
    objection: Annotated[bool, Option("--objection", help="Mark it as an objection.")] = False,
    to: Annotated[
        str | None,
        Option(metavar="SEAT", help='As the GM: the one seat that may read it, or "gm".'),
    ] = None,
    server: Server = None,
    ca_file: CaFile = None,
    as_json: Json = False,
) -> None:
    """Pin a note or an objection to a record."""
    from fraylog_client import command

    reader = {} if to is None else {"to": to}
    async with seated(link, server, ca_file) as table:
        await give(
            table, command("note", on=seq, text=text, objection=objection, **reader), as_json
        )


async def rewind(
    link: Link,
    to: Annotated[int, Option(metavar="SEQ", min=0, max=LARGEST, help="The last record to keep.")],
    why: Annotated[str, Option(metavar="TEXT", help="The reason, for the record.")],
    server: Server = None,
    ca_file: CaFile = None,
    as_json: Json = False,
) -> None:
    """As the GM, return the fight to how it stood after a record. Nothing is erased."""
    from fraylog_client import command

    async with seated(link, server, ca_file) as table:
        await give(table, command("rewind", to=to, why=why), as_json)


async def invite(
    link: Link,
    seat: Annotated[str, Argument(metavar="SEAT")],
    replace: Annotated[bool, Option("--replace", help="Stop the seat's other links.")] = False,
    revoke: Annotated[bool, Option("--revoke", help="Stop its links, and make none.")] = False,
    server: Server = None,
    ca_file: CaFile = None,
    as_json: Json = False,
) -> None:
    """As the GM, make another link for a seat, or stop its links from working."""
    if replace and revoke:
        raise Unusable("Give --replace or --revoke, not both.")
    async with seated(link, server, ca_file) as table:
        if revoke:
            await table.revoke_invites(seat)
        made = None if revoke else await table.create_invite(seat, replace=replace)
    if as_json:
        print_json({"seat": made.seat if made else seat, "link": made and made.link})
    else:
        screen().say(made.link if made else f"The links of seat {seat} no longer work.")


async def share(
    link: Link,
    at: Annotated[
        int | None, Option(metavar="SEQ", min=0, max=LARGEST, help="The record that it opens at.")
    ] = None,
    server: Server = None,
    ca_file: CaFile = None,
    as_json: Json = False,
) -> None:
    """Print a link that only reads, to hand to anyone."""
    async with seated(link, server, ca_file) as table:
        moment = "" if at is None else f"&at={(await table.get_state(at)).update.seq}"
        shared = await table.viewing_link() + moment
    if as_json:
        print_json({"link": shared})
    else:
        screen().say(shared)


async def give(table: "AsyncTable", command: "Command", as_json: bool) -> None:
    from fraylog_client.terminal.story import show_record, standing

    update = (await table.get_state((await table.submit(command)).seq)).update
    if as_json:
        print_json(record_json(update))
    else:
        show_record(screen(), update)
        screen().say(standing(update.view))
