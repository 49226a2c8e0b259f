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
from ...history.disputes import Background
from ...history.log import Page
from ..wire import records


def replay_of(rules: AnyRules, pages: Sequence[Page]) -> pb.Replay:
    replay = pb.Replay(
        table=records.table_info(rules, pages[-1], SPECTATOR),
        rules=records.rule_book(rules),
        told_by=rules.version,
    )
    for page, background in zip(pages, _backgrounds(rules, pages), strict=True):
        explanation = records.explanation(rules, page, background)
        for decision in explanation.update.view.decisions:
            del decision.offers[:]
        replay.records.append(explanation)
    return replay


def _backgrounds(rules: AnyRules, pages: Sequence[Page]) -> Iterator[Background]:
    """What `disputes.background` gives for each record, in one pass."""
    undone = transcripts.undone_in(pages)
    notes: dict[int, list[Line]] = defaultdict(list)
    for page in pages:
        for event in page.moment.body.events:
            if isinstance(event, Noted):
                notes[event.on] += narrate(rules, None, page.table, page.moment.body)
    latest_begun: list[int] = []
    for page in pages:
        moment, jump = page.moment, jump_of(page.moment.body)
        starts = moment.begins_an_action or page.seq == 0
        latest_begun.append(page.seq if starts else latest_begun[jump[1] if jump else -1])
        began_at = latest_begun[-1] if moment.answers_a_question else page.seq
        forecast = disputes.forecast_of(rules, pages[began_at].moment)
        abandoned, upheld = undone.is_abandoned(moment), undone.is_upheld(moment.body)
        yield Background(began_at, forecast, notes[page.seq], abandoned, upheld)
