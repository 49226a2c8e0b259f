"""An archive or a replay page, answering as a live table would."""

from collections.abc import AsyncIterator, Sequence

from fraylog.v1 import command_pb2, record_pb2
from fraylog.v1 import table_service_pb2 as pb

from ..engine.table import SPECTATOR
from ..history.log import Log, LoggedRecord, log_in_memory
from ..history.verifying import read_archive, verify_archive, write_archive
from .page import read_page
from .reader import Reader
from .replays.checking import archive_in, check_story, program_findings
from .wire import disputes, records


def archive_of(file: bytes) -> bytes:
    """An archive as it is, or the one that a replay page holds."""
    return OfflineFight(file).archive


class OfflineFight:
    """Each method raises a `Refusal` for a damaged log, except `verify`, which reports it."""

    def __init__(self, file: bytes) -> None:
        self.saved_page = read_page(file)
        self.archive = (
            write_archive(*archive_in(self.saved_page.replay)) if self.saved_page else file
        )
        self._opened: tuple[Log, LoggedRecord] | None = None

    async def get_table(self) -> record_pb2.TableInfo:
        return await Reader(*await self._open()).table_info(SPECTATOR)

    async def get_state(self, seq: int | None = None, *, as_side: str = "") -> pb.GetStateResponse:
        return await Reader(*await self._open()).get_state(seq, as_side)

    async def get_rules(self, seq: int | None = None) -> pb.GetRulesResponse:
        return await Reader(*await self._open()).get_rules(seq)

    async def list_chapters(self) -> list[pb.ChapterSpan]:
        return list((await Reader(*await self._open()).list_chapters()).spans)

    async def updates(
        self, from_seq: int = 0, *, as_side: str = ""
    ) -> AsyncIterator[record_pb2.Update]:
        log, head = await self._open()
        reader = Reader(log, head)
        async for logged in log.walk(from_seq, head.seq):
            yield records.update(log.rules, logged, reader.viewer(logged, as_side))

    async def explain(self, seq: int, *, as_side: str = "") -> record_pb2.Explanation:
        return await Reader(*await self._open()).explain(seq, as_side)

    async def what_if(self, seq: int, changes: Sequence[command_pb2.Command]) -> pb.WhatIfResponse:
        return await Reader(*await self._open()).what_if(seq, changes)

    async def verify(self, head: bytes = b"") -> pb.VerifyResponse:
        verdict = disputes.verdict(verify_archive(self.archive, head))
        if self.saved_page:
            if not verdict.unchecked and all(each.kind == "head" for each in verdict.problems):
                check_story(self.saved_page, await Reader(*await self._open()).replay(), verdict)
            verdict.unchecked.extend(program_findings(self.saved_page))
            verdict.ok = not (verdict.problems or verdict.unchecked)
        return verdict

    async def export(
        self,
        format: pb.ExportFormat.ValueType,
        seq: int | None = None,
        *,
        chapter: int | None = None,
    ) -> bytes:
        pieces = Reader(*await self._open()).export(format, seq, chapter)
        return b"".join([piece async for piece in pieces])

    async def _open(self) -> tuple[Log, LoggedRecord]:
        if self._opened is None:
            self._opened = await log_in_memory(*read_archive(self.archive))
        return self._opened
