"""Verifying a table that hides something, from a seat that may read only what is revealed."""

from contextlib import aclosing

from fraylog.v1.record_pb2 import Update
from fraylog.v1.table_service_pb2 import Finding, VerifyResponse
from fraylog_client import AsyncTable, BadRecord, OpeningFigure, opening_figures

from ..api.offline import OfflineFight

_MARKS = {
    "rewound": ("rewind", "The fight went back to an earlier record."),
    "chapter-began": ("chapter", "The GM brought in another scenario."),
    "history-lost": ("lost", "The server's store lost records, and it went on with new dice."),
}


async def verify_as_seated(
    table: AsyncTable, kept: bytes
) -> tuple[VerifyResponse, list[OpeningFigure]]:
    """The audit of what is revealed, the checks of what is sealed, and who was in record 0."""
    revealed = table.info.revealed_to + 1 if table.info.HasField("revealed_to") else 0
    verdict = await OfflineFight(await table.export()).verify() if revealed else VerifyResponse()
    if verdict.problems:
        return verdict, []
    audited, audited_head = verdict.records, verdict.head
    last = (await table.get_table()).head_seq
    if not revealed <= audited <= last + 1:
        raise BadRecord(
            min(audited, last), "chain", "the archive holds other records than those revealed"
        )
    figures, has_kept = [], not kept
    async with aclosing(table.updates(0, skip_old_views=True, offers_on_demand=True)) as updates:
        async for update in updates:
            if update.seq == 0:
                figures = opening_figures(update)
            if update.seq == audited - 1 and update.hash != audited_head:
                raise BadRecord(update.seq, "chain", "the archive holds another in its place")
            if update.seq >= audited:
                verdict.marks.extend(_marks(update))
            has_kept |= update.hash == kept
            if update.seq == last:
                verdict.records, verdict.head = last + 1, update.hash
                break
    if audited <= last:
        verdict.state = ""
        verdict.unchecked.extend(_still_sealed(audited, last))
    if not has_kept:
        verdict.problems.add(seq=last, kind="head", text="No record has the hash that you kept.")
    verdict.ok = not (verdict.problems or verdict.unchecked)
    return verdict, figures


def _marks(update: Update) -> list[Finding]:
    found = [_MARKS[line.kind] for line in update.lines if line.kind in _MARKS]
    if update.sealed.failed:
        found.append(("failed", "A fault stopped the command, and its dice were thrown away."))
    if update.ruling:
        found.append(("ruling", "The GM made a ruling."))
    if any("entered" in line.roll.sources for line in update.lines):
        found.append(("entered", "A person entered dice."))
    return [Finding(seq=update.seq, kind=kind, text=text) for kind, text in found]


def _still_sealed(first: int, last: int) -> list[Finding]:
    which = f"Records {first} to {last} are" if first < last else f"Record {last} is"
    return [
        Finding(seq=first, kind=kind, text=f"{which} sealed until the GM's reveal. {text}")
        for kind, text in [
            ("dice", "The public dice are sound; any secret or reused ones cannot be checked yet."),
            ("ruling", "The story and the rulings cannot be checked yet."),
        ]
    ]
