"""What a worker process does for an audit or an export. It imports nothing of the live server."""

import asyncio
from collections.abc import Sequence
from typing import BinaryIO

from fraylog.v1 import table_service_pb2 as pb
from fraylog_eventlog.records import Record

from ..history.images import Images
from ..history.log import log_in_memory
from ..history.verifying import verify_records
from .reader import Reader
from .wire import disputes


def write_verdict(
    kept_head: bytes, records: Sequence[Record], out: BinaryIO, *, images: Images
) -> None:
    out.write(disputes.verdict(verify_records(records, kept_head, images)).SerializeToString())


def write_export(
    kind: pb.ExportFormat.ValueType,
    seat: str,
    chapter: int | None,
    records: Sequence[Record],
    out: BinaryIO,
    *,
    images: Images,
) -> None:
    async def write() -> None:
        reader = Reader(*await log_in_memory(records, images), seat=seat)
        async for piece in reader.export(kind, None, chapter):
            out.write(piece)

    asyncio.run(write())
