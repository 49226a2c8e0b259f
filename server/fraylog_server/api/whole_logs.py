"""A live table's audits and exports, whose work grows with its log."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Collection
from contextlib import aclosing, asynccontextmanager
from functools import partial
from typing import BinaryIO

from fraylog.v1 import table_service_pb2 as pb

from ..engine.log.audiences import viewer_of
from ..engine.refusal import Reason, Refusal
from ..engine.values import GM
from ..history.images import TableImages
from ..history.log import LoggedRecord, read_pages
from ..history.unloadable import before_any_secret
from ..history.verifying import write_archive
from ..history.worker import Job
from ..live.long_jobs import LongJobs
from ..live.registry import TableRegistry
from ..live.table import LiveTable
from .features import ARCHIVE_FEATURES, ARCHIVE_IMAGES, check_features
from .reader import TOLD_FORMATS, Reader
from .whole_log_jobs import write_export, write_verdict

_PIECE_BYTES = 1 << 20


async def verify(jobs: LongJobs, live: LiveTable, seat: str, kept_head: bytes) -> pb.VerifyResponse:
    """An audit says much of what it reads, so a seat's goes only as far as it may read."""
    head, verdict = live.head, pb.VerifyResponse()
    secrecy = head.table.secrecy
    if not (secrecy and viewer_of(head.table, head.table, seat)):
        return await _verdict(jobs, live, head, kept_head)
    if secrecy.revealed >= 0:
        verdict = await _verdict(jobs, live, await live.log.logged_at(secrecy.revealed), b"")
    if kept_head and not await _holds_hash(live, head, kept_head):
        text = "No record has the hash that was kept: this is not the same history."
        verdict.problems.add(seq=head.seq, kind="head", text=text)
    text = "The GM has not revealed the log from here on, so its rulings cannot be checked yet."
    verdict.unchecked.add(seq=secrecy.revealed + 1, kind="ruling", text=text)
    verdict.ok, verdict.records, verdict.head = False, head.seq + 1, head.record.hash
    verdict.ClearField("state")
    return verdict


async def _verdict(
    jobs: LongJobs, live: LiveTable, last: LoggedRecord, kept_head: bytes
) -> pb.VerifyResponse:
    async with _output(
        jobs, live, last, partial(write_verdict, kept_head), with_images=True
    ) as file:
        return pb.VerifyResponse.FromString(await asyncio.to_thread(file.read))


async def _holds_hash(live: LiveTable, head: LoggedRecord, wanted: bytes) -> bool:
    async for page in live.log.pages(head.seq):
        if any(record.hash == wanted for record in page):
            return True
    return False


async def export(
    jobs: LongJobs, live: LiveTable, seat: str, request: pb.ExportRequest, features: Collection[str]
) -> AsyncGenerator[bytes]:
    reader, kind = Reader(live.log, live.head, live.reading.run, seat), request.format
    chapter = request.chapter if request.HasField("chapter") else None
    last = await reader.last_exported(kind, chapter)
    if kind in TOLD_FORMATS:
        # Cut short, a log no longer holds the record that revealed it.
        reads_as = seat if kind == pb.EXPORT_FORMAT_MARKDOWN else GM
        job = partial(write_export, kind, reads_as, chapter)
        async with _output(
            jobs, live, last, job, with_images=kind == pb.EXPORT_FORMAT_HTML
        ) as file:
            while data := await asyncio.to_thread(file.read, _PIECE_BYTES):
                yield data
        return
    if kind <= pb.EXPORT_FORMAT_FRAY and not ARCHIVE_FEATURES.issubset(features):
        check_features(features, sorted(await reader.archive_features(last.seq)))
    seq = request.seq if request.HasField("seq") else None
    async for data in reader.export(kind, seq, chapter):
        yield data


async def stored_archive(
    registry: TableRegistry, table_id: str, seat: str, features: Collection[str]
) -> AsyncGenerator[bytes]:
    """The archive of a table that cannot be loaded, and so cannot be told what it has revealed."""
    async with registry.long_jobs.turn(table_id):
        records = [each async for page in read_pages(registry.store, table_id) for each in page]
        if seat != GM and not (records := await asyncio.to_thread(before_any_secret, records)):
            message = "This table cannot be loaded and may hide things: only the GM can export it."
            raise Refusal("sight.reveal", message, Reason.NOT_YOURS)
        stored = TableImages(registry.store, table_id)
        sizes = await stored.named_in(read_pages(registry.store, table_id, len(records) - 1))
        check_features(features, [ARCHIVE_IMAGES] if sizes else [])
        data = await asyncio.to_thread(write_archive, records, await stored.read(sizes))
    del records
    yield data


async def in_pieces(parts: AsyncGenerator[bytes]) -> AsyncGenerator[bytes]:
    """The same bytes, in pieces of the size of a message."""
    waiting = b""
    async with aclosing(parts):
        async for part in parts:
            waiting += part
            whole = len(waiting) - len(waiting) % _PIECE_BYTES
            for start in range(0, whole, _PIECE_BYTES):
                yield waiting[start : start + _PIECE_BYTES]
            waiting = waiting[whole:]
    if waiting:
        yield waiting


@asynccontextmanager
async def _output(
    jobs: LongJobs,
    live: LiveTable,
    last: LoggedRecord,
    job: Callable[..., None],
    *,
    with_images: bool,
) -> AsyncIterator[BinaryIO]:
    """`job` is a `Job` that also takes `images`."""
    log = live.log
    sizes = await log.image_sizes(last.seq) if with_images else {}

    async def add_images(bare: Callable[..., None]) -> Job:
        return partial(bare, images=await log.images.read(sizes))

    size = last.log_bytes + sum(sizes.values())
    async with jobs.output(log.table_id, job, log.pages(last.seq), size, add_images) as file:
        yield file
