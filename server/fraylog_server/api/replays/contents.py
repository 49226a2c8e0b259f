"""A whole fight as the message that a replay page holds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from fraylog.v1 import table_service_pb2 as pb

from ...engine.log.narration import Line, narrate
from ...engine.log.table_events import Noted
from ...engine.log.timeline import jump_of
from ...engine.ruleset import AnyRules
from ...engine.table import SPECTATOR
from ...history import disputes, transcripts
from ...history.disputes import RecordContext
from ...history.log import LoggedRecord
from ..wire import records
from .parts import PartWriter
from .storing import ViewStore


def replay_of(rules: AnyRules, logged_records: Sequence[LoggedRecord]) -> pb.Replay:
    replay = pb.Replay(
        table=records.table_info(rules, logged_records[-1], SPECTATOR),
        rules=records.rule_book(rules),
        told_by=rules.version,
    )
    parts, store = PartWriter(rules), ViewStore(replay)
    for logged, record_context in zip(
        logged_records, _record_contexts(rules, logged_records), strict=True
    ):
        replay.records.append(records.explanation(rules, logged, record_context, with_view=False))
        store.add(*parts.write(logged.table))
    return replay


def _record_contexts(
    rules: AnyRules, logged_records: Sequence[LoggedRecord]
) -> Iterator[RecordContext]:
    """What `disputes.record_context` gives for each record, in one pass."""
    undone = transcripts.undone_in(logged_records)
    notes: dict[int, list[Line]] = defaultdict(list)
    for logged in logged_records:
        for event in logged.moment.body.events:
            if isinstance(event, Noted):
                notes[event.on] += narrate(rules, None, logged.table, logged.moment.body)
    latest_begun: list[int] = []
    for logged in logged_records:
        moment, jump = logged.moment, jump_of(logged.moment.body)
        starts = moment.begins_an_action or logged.seq == 0
        latest_begun.append(logged.seq if starts else latest_begun[jump[1] if jump else -1])
        began_at = latest_begun[-1] if moment.answers_a_question else logged.seq
        forecast = disputes.forecast_of(rules, logged_records[began_at].moment)
        abandoned, upheld = undone.is_abandoned(moment), undone.is_upheld(moment.body)
        yield RecordContext(began_at, forecast, notes[logged.seq], abandoned, upheld)
