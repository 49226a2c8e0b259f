"""Backing up, restoring, and moving tables from one store to another."""

import os
from collections.abc import AsyncIterator
from contextlib import closing
from hashlib import sha256
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from . import schema
from .addresses import read_addresses
from .hidden import VISIBLE
from .images import FINISHED
from .opening import frozen_view, open_store
from .records import GENESIS, Record, chain_hash
from .seat_data import read_seat_data
from .sql import PAGE_ROWS, Query, table_row, text
from .sqlite import files
from .statements import FrozenView, page_end
from .store import Address, Conflict, Entry, NoSuchTable, Store, StoreError, TableRow

__all__ = ["Copied", "backup", "copy_tables"]


class Copied(NamedTuple):
    tables: int
    records: int
    skipped: int
    """Tables that the target already had, record for record."""
    problems: list[str]
    """One line for each table that is damaged, or that the target holds in another form."""


class _Table(NamedTuple):
    row: TableRow
    secret: bytes
    entries: list[Entry]
    seats_by_token_hash: dict[bytes, str]
    due_ms: int | None
    first_bad_seq: int | None
    images: dict[str, bytes]
    seat_data: dict[tuple[str, str], bytes]
    addresses: list[Address]


async def backup(location: str, out_path: str | Path) -> Copied:
    """Write the store, as it stands at one moment, to a new SQLite file. Servers may play on.

    The file appears whole or not at all. A damaged table is reported, and kept as it is.
    """
    out = files.locate(str(out_path))
    with files.translating(out):
        _refuse_existing(out)
        async with frozen_view(location) as source:
            with TemporaryDirectory(prefix=".fraylog-backup-", dir=out.parent) as folder:
                draft = Path(folder, "backup.db")
                copied = await _copy_to(source, str(draft), keep_damaged=True)
                await _seal(draft, source)
                _publish(draft, out)
    return copied


async def copy_tables(source_location: str, target_location: str) -> Copied:
    """Copy each sound table that the target lacks, whole. Running it again is safe.

    The source is only read. A SQLite target must have no server running on it.
    """
    async with frozen_view(source_location) as source:
        return await _copy_to(source, target_location, keep_damaged=False)


async def _copy_to(source: FrozenView, location: str, *, keep_damaged: bool) -> Copied:
    target = await open_store(location, serving=False)
    try:
        return await _copy(source, target, keep_damaged=keep_damaged)
    finally:
        await target.close()


async def _copy(source: FrozenView, target: Store, *, keep_damaged: bool) -> Copied:
    tables = records = skipped = 0
    problems = []
    async for table in _tables(source):
        name = f"table {table.row.table_id}"
        if table.first_bad_seq is not None:
            fate = "was copied as it is" if keep_damaged else "was not copied"
            problems.append(f"{name} is damaged at record {table.first_bad_seq}, and {fate}")
            if not keep_damaged:
                continue
        # A fight is worth more than its pictures, so one of those does not keep it back.
        problems += [
            f"{name} has a damaged image, {image}"
            for image, data in table.images.items()
            if sha256(data).hexdigest() != image
        ]
        try:
            await target.create_table(
                table.row,
                table.secret,
                table.entries,
                table.seats_by_token_hash,
                table.due_ms,
                images=table.images,
                seat_data=table.seat_data,
                addresses=table.addresses,
            )
        except Conflict:
            if await _holds(target, table):
                skipped += 1
            else:
                problems.append(f"{name} differs in the target, which was left as it is")
        else:
            tables += 1
            records += len(table.entries)
    return Copied(tables, records, skipped, problems)


async def _holds(target: Store, table: _Table) -> bool:
    """Tokens, seat data and addresses are not compared: the target's may be newer."""
    records = [entry.record for entry in table.entries]
    try:
        secret = await target.secret(table.row.table_id)
    except NoSuchTable:
        return False
    stored = await target.read(table.row.table_id, 0, len(records) + 1)
    images = {
        image: b"".join([each async for each in target.image_pieces(table.row.table_id, image)])
        for image in await target.image_sizes(table.row.table_id)
    }
    return secret == table.secret and stored == records and images == table.images


async def _tables(source: FrozenView) -> AsyncIterator[_Table]:
    for secret, due_ms, next_seq, *fields in await source(
        "SELECT secret, due_ms, next_seq, table_id, title, rules, opened_ms FROM fraylog_tables"
        f" WHERE {VISIBLE} ORDER BY opened_ms, table_id",
        (),
    ):
        row = table_row(*fields)
        tokens = await source(
            "SELECT token_hash, seat FROM fraylog_tokens WHERE table_id = ?", [row.table_id]
        )
        seats = {token_hash: text(seat) for token_hash, seat in tokens}
        entries = await _entries(source, row.table_id)
        images = await _images(source, row.table_id)
        is_recent = source.version >= schema.FIRST_WITH_SEAT_DATA
        seat_data = await read_seat_data(source, row.table_id) if is_recent else {}
        addresses = await read_addresses(source, row.table_id) if is_recent else []
        bad_seq = _first_bad_seq(entries, next_seq)
        yield _Table(row, secret, entries, seats, due_ms, bad_seq, images, seat_data, addresses)


async def _images(source: FrozenView, table_id: str) -> dict[str, bytes]:
    if source.version < schema.FIRST_WITH_IMAGES:
        return {}
    pieces: dict[str, list[bytes]] = {}
    finished = FINISHED if source.version >= schema.FIRST_WITH_SEAT_DATA else "table_id = ?"
    for image, piece in await source(
        f"SELECT image, data FROM fraylog_images WHERE table_id = ? AND {finished} ORDER BY seq",
        (table_id, table_id),
    ):
        pieces.setdefault(text(image), []).append(piece if isinstance(piece, bytes) else b"?")
    return {image: b"".join(each) for image, each in pieces.items()}


async def _entries(source: Query, table_id: str) -> list[Entry]:
    rows = "fraylog_records WHERE table_id = ? AND seq > ?"
    sql = (
        f"SELECT seat, command_id, marked, seq, body, hash FROM {rows}"
        f" AND seq <= {page_end(rows, 'body')} ORDER BY seq"
    )
    entries: list[Entry] = []
    after = -1
    while page := await source(sql, (table_id, after, table_id, after, PAGE_ROWS)):
        entries += [
            Entry(Record(*record), text(seat), text(command_id), bool(marked))
            for seat, command_id, marked, *record in page
        ]
        after = entries[-1].record.seq
    return entries


def _first_bad_seq(entries: list[Entry], next_seq: int) -> int | None:
    previous = GENESIS
    for seq, (record, *_) in enumerate(entries):
        sound = isinstance(record.body, bytes) and record.hash == chain_hash(previous, record.body)
        if record.seq != seq or not sound:
            return seq
        previous = record.hash
    return None if len(entries) == next_seq else len(entries)


async def _seal(draft: Path, source: Query) -> None:
    lengths = await source("SELECT next_seq, table_id FROM fraylog_tables", ())
    with closing(files.connect(draft)) as db:
        # Out of WAL mode, the file is complete by itself and reads from read-only media.
        db.execute("PRAGMA journal_mode = DELETE")
        # A log that has lost its last records must not look sound in the backup.
        with db:
            db.execute("BEGIN IMMEDIATE")
            db.executemany(
                "UPDATE fraylog_tables SET next_seq = ? WHERE table_id = ?",
                [(next_seq, text(table_id)) for next_seq, table_id in lengths],
            )


def _refuse_existing(out: Path) -> None:
    # SQLite would apply a log that a lost database left behind to the new file of that name.
    for path in (out, out.with_name(f"{out.name}-wal")):
        if path.exists():
            raise StoreError(f"{path} already exists: back up to a new name")


def _publish(draft: Path, out: Path) -> None:
    # Claim the name first, because a rename would replace a file that has appeared meanwhile.
    out.touch(exist_ok=False)
    draft.replace(out)
    if os.name == "posix":
        folder = os.open(out.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)
