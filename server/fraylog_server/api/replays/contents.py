"""A whole fight as the message that a replay page holds."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from fraylog.v1 import table_service_pb2 as pb
from fraylog.v1.record_pb2 import HouseRule, Rule
from fraylog.v1.view_pb2 import ImageFile

from ...engine.log.narration import Line, narrate
from ...engine.log.table_events import Noted
from ...engine.log.timeline import jump_of
from ...engine.ruleset import AnyRules
from ...engine.table import SPECTATOR
from ...history import disputes, transcripts
from ...history.disputes import RecordContext
from ...history.images import Images
from ...history.log import LoggedRecord
from ..wire import books, records
from .parts import PartWriter
from .storing import ViewStore


def replay_of(
    rules: AnyRules, logged_records: Sequence[LoggedRecord], images: Images | None = None
) -> pb.Replay:
    replay = pb.Replay(
        table=records.table_info(rules, logged_records[-1], SPECTATOR, logged_records[0].table),
        rules=_texts(books.rule_book(rules)),
        rules_changes=_rules_changes(rules, logged_records),
        told_by=rules.version,
        images=[ImageFile(name=name, data=data) for name, data in sorted((images or {}).items())],
    )
    parts, store = PartWriter(rules), ViewStore(replay)
    for logged, record_context in zip(
        logged_records, _record_contexts(rules, logged_records), strict=True
    ):
        replay.records.append(records.explanation(rules, logged, record_context, with_view=False))
        store.add(*parts.write(logged.table))
    return replay


def _texts(book: list[Rule]) -> list[Rule]:
    """A page shows a rule's numbers only in its words."""
    for rule in book:
        del rule.numbers[:]
    return book


def _rules_changes(
    rules: AnyRules, logged_records: Sequence[LoggedRecord]
) -> Iterator[pb.RulesChange]:
    book = _texts(books.rule_book(rules))
    house: dict[tuple[str, str], HouseRule] = {}
    for logged in logged_records:
        moment = logged.moment
        if logged.seq and not (moment.is_ruling or moment.changes_chapter or jump_of(moment.body)):
            continue
        board = logged.table.fight.board
        now = {(each.kind, each.name): each for each in books.differences(rules, board)}
        if now != house:
            reworded = _texts(books.rule_book(rules, board))
            gone = [HouseRule(kind=kind, name=name) for kind, name in house.keys() - now.keys()]
            yield pb.RulesChange(
                seq=logged.seq,
                rules=[new for new, old in zip(reworded, book, strict=True) if new != old],
                house_rules=[each for key, each in now.items() if each != house.get(key)]
                + sorted(gone, key=lambda each: (each.kind, each.name)),
            )
            book, house = reworded, now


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
