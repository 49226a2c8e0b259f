"""Everything that only reads a fight, the same for a live table and for an archive."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress

from fraylog.v1 import command_pb2, record_pb2
from fraylog.v1 import table_service_pb2 as pb

from ..engine.log.records import codec, digest
from ..engine.refusal import Refusal, invalid, over_limit
from ..engine.ruleset import AnyRules
from ..history import disputes, transcripts
from ..history.log import Log, LoggedRecord
from ..history.verifying import write_archive
from ..scenarios.export import case_file
from . import page
from .features import archive_features
from .replays.contents import replay_of
from .wire import commands, records, views
from .wire import disputes as wire

RECORDS_IN_A_PAGE_EXPORT = 20_000


class Reader:
    """Reads a log as far as `head`."""

    def __init__(self, log: Log, head: LoggedRecord) -> None:
        self._log = log
        self._rules = log.rules
        self._head = head

    async def logged_at(self, seq: int | None) -> LoggedRecord:
        if seq is None or seq == self._head.seq:
            return self._head
        return await self._log.logged_at(disputes.check_record(seq, self._head))

    async def get_state(self, seq: int | None) -> pb.GetStateResponse:
        logged = await self.logged_at(seq)
        update = records.update(self._rules, logged)
        return pb.GetStateResponse(update=update, state=digest(logged.table.fight))

    async def explain(self, seq: int) -> record_pb2.Explanation:
        rules, logged = self._rules, await self.logged_at(seq)
        record_context = await disputes.record_context(self._log, self._head, logged)
        explanation = records.explanation(rules, logged, record_context)
        explanation.rules.extend(records.rules_cited(rules, explanation.update.lines))
        if logged.moment.before:
            explanation.before.CopyFrom(views.view(rules, logged.moment.before))
        return explanation

    async def what_if(self, seq: int, changes: Sequence[command_pb2.Command]) -> pb.WhatIfResponse:
        plain = [commands.read_command(change) for change in changes]
        return wire.what_if(self._rules, await disputes.compare(self._log, self._head, seq, plain))

    async def all_logged(self) -> list[LoggedRecord]:
        return [logged async for logged in self._log.walk(0, self._head.seq)]

    async def archive_features(self) -> set[str]:
        stored, decoder = await self._log.records(self._head.seq), codec(self._rules)
        bodies = (decoder.body(record.seq, record.body) for record in stored)
        with suppress(Refusal):  # A log that cannot be read can still be carried away.
            return await asyncio.to_thread(archive_features, bodies)
        return set()

    async def export(self, kind: pb.ExportFormat.ValueType, seq: int | None) -> bytes:
        rules, last = self._rules, self._head.seq
        if kind in (pb.EXPORT_FORMAT_UNSPECIFIED, pb.EXPORT_FORMAT_FRAY):
            return write_archive(await self._log.records(last))
        if kind == pb.EXPORT_FORMAT_CASE:
            return case_file(rules, await disputes.action_at(self._log, self._head, seq)).encode()
        if kind not in _WRITERS:
            raise invalid("format", "this server does not know it.")
        if kind == pb.EXPORT_FORMAT_HTML and last >= RECORDS_IN_A_PAGE_EXPORT:
            raise over_limit("records for a page (export an archive)", RECORDS_IN_A_PAGE_EXPORT)
        return await asyncio.to_thread(_WRITERS[kind], rules, await self.all_logged())


def _html(rules: AnyRules, logged_records: Sequence[LoggedRecord]) -> bytes:
    return page.replay_page(replay_of(rules, logged_records).SerializeToString())


_WRITERS: dict[int, Callable[[AnyRules, Sequence[LoggedRecord]], bytes]] = {
    pb.EXPORT_FORMAT_JSONL: lambda rules, logged_records: transcripts.json_lines(
        rules, logged_records
    ).encode(),
    pb.EXPORT_FORMAT_MARKDOWN: lambda rules, logged_records: transcripts.markdown(
        rules, logged_records
    ).encode(),
    pb.EXPORT_FORMAT_HTML: _html,
}
