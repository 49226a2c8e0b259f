"""The GM brings in the next scenario."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

from fraylog.v1.table_service_pb2 import NextFightResponse
from fraylog.v1.view_pb2 import View

from ..table import AsyncTable
from .dialog import Dialog
from .figures import name_of
from .forms import GoBack, ask
from .screen import Screen

ScenarioReader: TypeAlias = Callable[[str], tuple[str | bytes, Mapping[str, bytes]]]
"""From what a person typed to a sample's name or a file's bytes, and the images that it names.

It raises `ValueError` with a sentence for that person.
"""
_NOBODY = "-"


def samples_only(typed: str) -> tuple[str | bytes, Mapping[str, bytes]]:
    return typed, {}


async def bring_in_next(dialog: Dialog, read: ScenarioReader) -> None:
    table, chapter = dialog.table, dialog.view.chapter
    dialog.still_applies = lambda: dialog.view.chapter == chapter
    if not (typed := await ask(dialog, "A scenario's file, or a sample's name")):
        raise GoBack
    try:
        scenario, images = read(typed)
    except ValueError as error:
        dialog.screen.hang("", (str(error), "bold red"))
        raise GoBack from None
    everyone = ", ".join(token.id for token in dialog.view.tokens)
    dialog.screen.hang("", ("Who comes along? ", "bold"), f"Any of: {everyone}.")
    keep = await ask(
        dialog, f"Ids with commas between, {_NOBODY} for nobody, or Enter for the party"
    )
    bots = await ask(dialog, "Sides for the bot to play, or Enter for none")
    reply = await table.next_fight(
        scenario,
        file_name=typed,
        images=images,
        keep=_names(keep.removeprefix(_NOBODY)) if keep else None,
        bot_sides=_names(bots),
    )
    links = await new_links(table, reply)
    await dialog.catch_up()
    show_arrival(dialog.screen, dialog.view, reply, links)


def _names(typed: str) -> list[str]:
    return [name.strip() for name in typed.split(",") if name.strip()]


async def new_links(table: AsyncTable, reply: NextFightResponse) -> dict[str, str]:
    return {seat: (await table.create_invite(seat)).link for seat in reply.new_seats}


def show_arrival(
    screen: Screen, view: View, reply: NextFightResponse, links: Mapping[str, str]
) -> None:
    names = ", ".join(name_of(view, who) for who in reply.kept)
    screen.hang("", f"Came along: {names}." if names else "Nobody came along.")
    if links:
        screen.say("The old links still work. Give each new one only to the person in that seat.")
    for seat, link in links.items():
        screen.say((f"{seat:<{max(map(len, links))}}  ", "bold"), link)
