"""Commands for a run of fights: next, chapters, reveal and party."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from .commanding import give
from .connecting import read_scenario, reading, seated
from .options import LARGEST, At, CaFile, Chapter, Fight, Json, Link, Scenario, Server
from .output import Unusable, plain, print_json, record_json, screen
from .spans import spans_of

if TYPE_CHECKING:
    from fraylog_client import AsyncTable

GmLink = Annotated[str, Argument(metavar="GM_LINK", help="The GM's link, in double quotes.")]


async def next_(
    link: GmLink,
    scenario: Scenario,
    keep: Annotated[
        list[str] | None,
        Option(metavar="FIGURE", help="One that comes along, in place of the party. Repeatable."),
    ] = None,
    keep_nobody: Annotated[bool, Option("--keep-nobody", help="Nobody comes along.")] = False,
    instead_of: Annotated[
        str, Option(metavar="SIDE", help="A side of the scenario to leave out, for its places.")
    ] = "",
    bot: Annotated[
        list[str] | None,
        Option(metavar="SIDE", help="A new side for the server's bot to play. Repeatable."),
    ] = None,
    server: Server = None,
    ca_file: CaFile = None,
    as_json: Json = False,
) -> None:
    """As the GM, bring in the next fight, on the same log and links."""
    from fraylog_client.terminal.next_fight import new_links, show_arrival
    from fraylog_client.terminal.story import show_record, standing

    if keep and keep_nobody:
        raise Unusable("Give --keep or --keep-nobody, not both.")
    source, images = read_scenario(scenario)
    async with seated(link, server, ca_file) as table:
        kept = [] if keep_nobody else keep or None
        reply = await table.next_fight(
            source,
            file_name=scenario,
            images=images,
            keep=kept,
            bot_sides=bot or (),
            instead_of=instead_of,
        )
        links = await new_links(table, reply)
        update = (await table.get_state(reply.receipt.seq)).update
    if as_json:
        print_json({**record_json(update), "kept": list(reply.kept), "players": links})
    else:
        show_record(screen(), update)
        show_arrival(screen(), update.view, reply, links)
        screen().say(standing(update.view))


async def chapters(
    fight: Fight, server: Server = None, ca_file: CaFile = None, as_json: Json = False
) -> None:
    """List a table's chapters, with the records of each."""
    from fraylog_client.terminal.screen import text

    async with reading(fight, server, ca_file) as source:
        table, spans = await source.get_table(), await source.list_chapters()
    if as_json:
        return print_json([plain(each) for each in spans])
    revealed = table.revealed_to if table.HasField("revealed_to") else -1
    rows = []
    for span in spans:
        remarks = {
            "now": span is spans[-1],
            "after a rewind": span.first_seq != span.chapter.first_seq,
            "since rewound": span.abandoned,
            "sealed": bool(table.hide) and span.last_seq > revealed,
        }
        said = ", ".join(remark for remark, holds in remarks.items() if holds)
        records = f"{span.first_seq} to {span.last_seq}"
        rows.append([str(span.chapter.number), records, span.chapter.title, said])
    headings = ("Chapter", "Records", "Title", "")
    return screen().columns([list(map(text, row)) for row in rows], headings)


async def reveal(
    link: GmLink,
    chapter: Annotated[
        int | None, Option(metavar="N", min=1, max=LARGEST, help="Up to the end of this chapter.")
    ] = None,
    to: Annotated[
        int | None, Option(metavar="SEQ", min=0, max=LARGEST, help="Up to this record.")
    ] = None,
    everything: Annotated[bool, Option("--all", help="The whole log so far.")] = False,
    server: Server = None,
    ca_file: CaFile = None,
    as_json: Json = False,
) -> None:
    """As the GM, let everyone read the log up to some point. It cannot be undone."""
    from fraylog_client import command

    if [chapter is not None, to is not None, everything].count(True) != 1:
        raise Unusable("Say how much to reveal, with one of --chapter N, --to SEQ and --all.")
    async with seated(link, server, ca_file) as table:
        last = to if chapter is None else await _end_of(table, chapter)
        await give(
            table, command("reveal") if last is None else command("reveal", to=last), as_json
        )


async def _end_of(table: "AsyncTable", number: int) -> int:
    """A reveal opens all earlier records too, so it must not reach past a later chapter's."""
    spans = await table.list_chapters()
    last = spans_of(spans, number)[-1]
    if last is spans[-1] and not (await table.get_state(last.last_seq)).update.view.HasField(
        "result"
    ):
        raise Unusable(f"Chapter {number} is not finished. To reveal it as it stands, use --all.")
    for span in spans:
        if span.chapter.number > number and span.first_seq < last.first_seq:
            raise Unusable(
                f"That would also reveal chapter {span.chapter.number}, which a rewind left. "
                f"Use --to {span.first_seq - 1} to stop before it, or --to {last.last_seq}."
            )
    return last.last_seq


async def party(
    link: Link,
    out: Annotated[
        Path, Option(metavar="FILE.toml", dir_okay=False, help="Portraits are saved beside it.")
    ],
    figure: Annotated[
        list[str] | None,
        Option(
            "--figure", metavar="FIGURE", help="One to save, in place of the party. Repeatable."
        ),
    ] = None,
    at: At = None,
    chapter: Chapter = None,
    force: Annotated[bool, Option("--force", help="Replace files that are in the way.")] = False,
    server: Server = None,
    ca_file: CaFile = None,
    as_json: Json = False,
) -> None:
    """Save the party as a scenario: as it stands, or as it stood at a record or a chapter's end."""
    if at is not None and chapter is not None:
        raise Unusable("Give --at or --chapter, not both.")
    if not out.parent.is_dir():
        raise Unusable(f"{out}: --out must name a file, in a folder that exists.")
    async with seated(link, server, ca_file) as table:
        if chapter is not None:
            at = spans_of(await table.list_chapters(), chapter)[-1].last_seq
        saved = await table.get_party(figure or None, at)
        files = {out: saved.scenario.encode()}
        for name, image in sorted(saved.images.items()):
            files[_beside(out, name)] = await table.get_image(image, at)
    for path, data in files.items():
        if not force and path.exists() and path.read_bytes() != data:
            raise Unusable(f"{path} exists already. Give another --out, or --force to replace it.")
    for path, data in files.items():
        path.write_bytes(data)
    if as_json:
        print_json({"figures": list(saved.ids), "files": list(map(str, files))})
    else:
        screen().say(f"Wrote {', '.join(map(str, files))}, with {', '.join(saved.ids)}.")


def _beside(out: Path, name: str) -> Path:
    """The server chooses the name, and may not choose the folder or another kind of file."""
    is_image = Path(name).suffix.lower() in (".png", ".jpg", ".jpeg", ".webp", ".gif")
    if not is_image or name == out.name or any(mark in name for mark in "/\\:\0"):
        raise Unusable(f'The server calls a portrait "{name}", which is no name for an image here.')
    return out.with_name(name)
