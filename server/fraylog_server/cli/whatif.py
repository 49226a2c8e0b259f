"""`fraylog whatif`: the same dice, with something changed."""

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from .connecting import reading
from .options import CaFile, Fight, Json, Seq, Server
from .output import Unusable, plain, print_json, record_json, screen

if TYPE_CHECKING:
    from fraylog.v1.command_pb2 import Command, Offer
    from fraylog.v1.record_pb2 import TableInfo
    from fraylog_client import AsyncTable

Typed = list[str] | None

# Each flag is short for a GM's ruling: its kind, and the arguments on either side of the "=".
_PAIRS = {
    "face": ("face", "figure", "facing"),
    "place": ("place", "figure", "at"),
    "option": ("option", "name", "value"),
    "modifier": ("modifier", "figure", "value"),
    "drop": ("drop-modifier", "figure", "rule"),
}
# Left unsaid, the roll would depend on the table's edition.
_FIXED_ARGS = {"modifier": [("roll", "main")]}
_EDIT = "edit-figure"


def _flag(name: str, form: str, meaning: str) -> Any:
    return Option(name, metavar=form, help=meaning, rich_help_panel="Changes, each repeatable")


async def whatif(
    fight: Fight,
    seq: Seq,
    face: Annotated[Typed, _flag("--face", "FIGURE=FACING", "Such as bram=se.")] = None,
    place: Annotated[Typed, _flag("--place", "FIGURE=X,Y", "Such as ada=1,0.")] = None,
    stat: Annotated[Typed, _flag("--set", "FIGURE.KEY=VALUE", "Such as ada.dx=13.")] = None,
    ready: Annotated[Typed, _flag("--ready", "FIGURE=ITEM,...", "All that is in hand.")] = None,
    option: Annotated[Typed, _flag("--option", "NAME=VALUE", "A table option.")] = None,
    modifier: Annotated[Typed, _flag("--modifier", "FIGURE=N", "Add to its check.")] = None,
    drop: Annotated[Typed, _flag("--drop", "FIGURE=RULE", "All of a rule's modifiers.")] = None,
    strike: Annotated[Typed, _flag("--strike", "WORDS", "One modifier: 'large shield'.")] = None,
    change: Annotated[Typed, _flag("--change", "'KIND KEY=VALUE ...'", "Any ruling.")] = None,
    adopt: Annotated[bool, Option("--adopt", help="As the GM, make it real.")] = False,
    why: Annotated[str, Option(metavar="TEXT", help="The reason for adopting it.")] = "",
    server: Server = None,
    ca_file: CaFile = None,
    as_json: Json = False,
) -> None:
    """Play a record's action again on the same dice with some changes, and compare."""
    from fraylog_client import AsyncTable
    from fraylog_client.terminal.disputes import show_what_if

    if adopt != bool(why.strip()):
        raise Unusable("--adopt and --why go together: the reason goes on the record.")
    flags = {"place": place, "face": face, "option": option, "modifier": modifier, "drop": drop}
    async with reading(fight, server, ca_file) as source:
        live = source if isinstance(source, AsyncTable) else None
        if adopt and not live:
            raise Unusable("--adopt takes the GM's link. Use `fraylog import` to open an archive.")
        table = await source.get_table()
        changes = [*_edits(table, stat, ready), *_rulings(table, change, flags)]
        if strike:
            changes += _strikes((await source.what_if(seq, [])).strikes, strike)
        outcome = await source.what_if(seq, changes)
        adopted = await live.adopt(seq, changes, why) if adopt and live else None
        if not as_json:
            show_what_if(screen(), outcome)
        records = []
        if live and adopted:
            records = await _adopted(live, range(adopted.first_seq, adopted.last_seq + 1), as_json)
    if as_json:
        print_json(plain(outcome) | {"adopted": records})


async def _adopted(table: "AsyncTable", seqs: range, as_json: bool) -> list[dict[str, Any]]:
    from fraylog_client.terminal.story import show_record, standing

    updates = [(await table.get_state(seq)).update for seq in seqs]
    if not as_json:
        out = screen()
        out.heading("Adopted")
        for update in updates:
            show_record(out, update)
        out.say(standing(updates[-1].view))
    return [record_json(update) for update in updates]


def _strikes(offers: Iterable["Offer"], wanted: list[str]) -> list["Command"]:
    """For each text, the one modifier that has all its words, in its phrase or its roll's name."""
    from ..engine.names import fold_name

    def words(text: str) -> set[str]:
        return set(re.findall(r"\w+", fold_name(text)))

    left, picked = list(offers), []
    for typed in wanted:
        found = [each for each in left if words(typed) <= words(f"{each.label} {each.group}")]
        found = [each for each in found if words(each.label) <= words(f"without {typed}")] or found
        if not found or any(each.command != found[0].command for each in found):
            choices = "; ".join(f"{each.label} in {each.group}" for each in found or left)
            problem = "could be several modifiers" if found else "is no modifier of that action"
            raise Unusable(f'--strike "{typed}" {problem}. The choices: {choices or "none"}.')
        left.remove(found[0])
        picked.append(found[0].command)
    return picked


def _edits(table: "TableInfo", stats: Typed, hands: Typed) -> list["Command"]:
    from fraylog_client import command

    from .values import split_pair, typed_command

    edits = []
    for typed in stats or ():
        target, value = split_pair(typed, "FIGURE.KEY=VALUE")
        figure, _, key = target.rpartition(".")
        if not figure:
            raise Unusable(f'"{typed}" is not of the form FIGURE.KEY=VALUE.')
        edits.append(typed_command(_EDIT, [("figure", figure), (key, value)], table.rulings))
    for typed in hands or ():
        figure, items = split_pair(typed, "FIGURE=ITEM,...")
        edits.append(command(_EDIT, figure=figure, ready=[i for i in items.split(",") if i]))
    return edits


def _rulings(table: "TableInfo", general: Typed, flags: dict[str, Typed]) -> list["Command"]:
    from .values import split_pair, split_words, typed_command

    rulings = []
    for kind, *pairs in map(split_words, general or ()):
        rulings.append(typed_command(kind, map(split_pair, pairs), table.rulings))
    for flag, given in flags.items():
        kind, left, right = _PAIRS[flag]
        for typed in given or ():
            words = split_pair(typed, f"{left}={right}".upper())
            args = [*zip((left, right), words, strict=True), *_FIXED_ARGS.get(flag, ())]
            rulings.append(typed_command(kind, args, table.rulings))
    return rulings
