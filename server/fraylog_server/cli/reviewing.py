"""Commands that read a fight, live or from an archive: replay, explain, verify and export."""

import re
from contextlib import aclosing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Exit, Option

from .connecting import reading
from .options import AsSide, At, CaFile, Chapter, Fight, Json, Seq, Server
from .output import CANNOT_CHECK, WRONG, Unusable, plain, print_json, record_json, screen
from .spans import spans_of

if TYPE_CHECKING:
    from fraylog.v1.record_pb2 import Update
    from fraylog_client import OpeningFigure

_FORMATS = {".fray": "FRAY", ".html": "HTML", ".md": "MARKDOWN", ".jsonl": "JSONL", ".toml": "CASE"}


async def replay(
    fight: Fight,
    at: At = None,
    chapter: Chapter = None,
    as_side: AsSide = "",
    server: Server = None,
    ca_file: CaFile = None,
    as_json: Json = False,
) -> None:
    """Tell a fight's story up to a record, or a chapter's, and draw the board as it stood then."""
    from fraylog_client import AsyncTable
    from fraylog_client.terminal.board import show_board
    from fraylog_client.terminal.story import show_record, standing

    records: list[Update] = []
    async with reading(fight, server, ca_file) as source:
        spans = [] if chapter is None else spans_of(await source.list_chapters(), chapter)
        if spans and at is None:
            at = spans[-1].last_seq
        elif spans and not any(s.first_seq <= (at or 0) <= s.last_seq for s in spans):
            raise Unusable(f"Record {at} is not in chapter {chapter}.")
        table, last = await source.get_table(), await source.get_state(at, as_side=as_side)
        first = spans[0].first_seq if spans else 0
        updates: Any = (
            source.updates(first, skip_old_views=True, offers_on_demand=True, as_side=as_side)
            if isinstance(source, AsyncTable)
            else source.updates(first, as_side=as_side)
        )
        async with aclosing(updates):
            while first + len(records) <= last.update.seq:
                records.append(await anext(updates))
                records[-1].ClearField("view")
    abandoned, upheld, view = _abandoned(records), _upheld(records), last.update.view
    if spans:
        records = [r for r in records if any(s.first_seq <= r.seq <= s.last_seq for s in spans)]
    if as_json:
        story = [
            record_json(each) | {"abandoned": each.seq in abandoned, "upheld": each.seq in upheld}
            for each in records
        ]
        head = {"seq": last.update.seq, "head": last.update.hash.hex(), "state": last.state}
        return print_json({**head, "view": plain(view), "records": story})
    out = screen()
    out.say((table.title, "bold"), f" ({table.rules})")
    if spans and spans[-1].abandoned:
        out.say(("A rewind has since undone this chapter.", "yellow"))
    for record in records:
        remark = "(since rewound) " if record.seq in abandoned else ""
        show_record(out, record, "(upheld) " if record.seq in upheld else remark)
    out.say()
    show_board(out, table.map, view)
    return out.say(standing(view))


def _abandoned(records: list["Update"]) -> set[int]:
    """The records that rewinds have undone. Notes, orders and seats outlast a rewind."""
    from ..engine.referee.table_commands import TABLE_COMMANDS

    abandoned, followed = set(), records[-1].seq + 1
    for record in reversed(records):
        goes_back = record.HasField("rewound_to")
        if record.seq <= followed and goes_back:
            followed = record.rewound_to
        elif record.seq > followed and (
            goes_back or record.HasField("chapter") or record.kind not in TABLE_COMMANDS
        ):
            abandoned.add(record.seq)
    return abandoned


def _upheld(records: list["Update"]) -> set[int]:
    """The objections whose records have been undone since."""
    from ..engine.log.timeline import Undone

    jumps = [(each.seq, each.rewound_to) for each in records if each.HasField("rewound_to")]
    undone = Undone(records[-1].seq, jumps)
    objections = [each for each in records if each.HasField("pinned_to") and _objects(each)]
    return {each.seq for each in objections if undone.upholds(each.seq, each.pinned_to)}


def _objects(note: "Update") -> bool:
    return any("objection" in line.facts and line.facts["objection"].flag for line in note.lines)


async def explain(
    fight: Fight,
    seq: Seq,
    as_side: AsSide = "",
    server: Server = None,
    ca_file: CaFile = None,
    as_json: Json = False,
) -> None:
    """Show why a record came out as it did: the board, the odds, the dice and the rules."""
    from fraylog_client.terminal.disputes import show_explanation

    async with reading(fight, server, ca_file) as source:
        table, explanation = await source.get_table(), await source.explain(seq, as_side=as_side)
    if as_json:
        print_json(plain(explanation))
    else:
        show_explanation(screen(), table.map, explanation)


async def verify(
    fight: Fight,
    head: Annotated[
        str | None, Option(metavar="HASH", help="A hash kept from earlier, which must be there.")
    ] = None,
    server: Server = None,
    ca_file: CaFile = None,
    as_json: Json = False,
) -> None:
    """Check a fight's hash chain, dice and rulings on this machine, and a replay page's story."""
    from fraylog.v1.view_pb2 import ROLE_GM

    from ..api.offline import OfflineFight
    from .sealed_logs import verify_as_seated
    from .verdicts import show_hidden, show_verdict

    if head is not None and not re.fullmatch(r"[0-9a-fA-F]{64}", head.strip()):
        raise Unusable("--head takes a record's whole hash: 64 hex digits.")
    kept, is_page = bytes.fromhex(head or ""), False
    figures: list[OpeningFigure] = []
    async with reading(fight, server, ca_file) as source:
        if isinstance(source, OfflineFight):
            verdict, is_page = await source.verify(kept), bool(source.saved_page)
        elif source.info.hide and source.info.role != ROLE_GM:
            verdict, figures = await verify_as_seated(source, kept)
        else:
            verdict = await OfflineFight(await source.export()).verify(kept)
    if as_json:
        opening = {"opening": [each._asdict() for each in figures]} if figures else {}
        print_json(plain(verdict) | opening)
    else:
        show_verdict(screen(), verdict, with_head=head is not None, is_page=is_page)
        show_hidden(screen(), figures)
    raise Exit(WRONG if verdict.problems else CANNOT_CHECK if verdict.unchecked else 0)


async def export(
    fight: Fight,
    out: Annotated[
        Path,
        Option(metavar="FILE", dir_okay=False, help=f"It ends in one of {', '.join(_FORMATS)}."),
    ],
    at: At = None,
    chapter: Chapter = None,
    server: Server = None,
    ca_file: CaFile = None,
    as_json: Json = False,
) -> None:
    """Save a fight as an archive, a page or a transcript, or one action (--at) as a .toml case."""
    from fraylog.v1.table_service_pb2 import ExportFormat

    if (kind := _FORMATS.get(out.suffix.lower())) is None:
        raise Unusable(f"{out}: the name must end in one of {', '.join(_FORMATS)}.")
    if at is not None and kind != "CASE":
        raise Unusable("--at picks the action for a .toml case. Other files hold the whole fight.")
    if chapter is not None and kind == "CASE":
        raise Unusable("A .toml case holds one action: pick it with --at, not --chapter.")
    async with reading(fight, server, ca_file) as source:
        data = await source.export(ExportFormat.Value(f"EXPORT_FORMAT_{kind}"), at, chapter=chapter)
    out.write_bytes(data)
    if as_json:
        print_json({"file": str(out), "bytes": len(data)})
    else:
        screen().say(f"Wrote {out} ({len(data):,} bytes).")
