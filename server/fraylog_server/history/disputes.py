"""Finding an action in a log, with what a dispute over it needs."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from ..engine.log.audiences import Viewer
from ..engine.log.narration import Line, narrate
from ..engine.log.records import Body
from ..engine.log.table_events import Noted
from ..engine.log.telling import may_read
from ..engine.log.timeline import Jump, Moment, Undone, jump_of, line_through, line_to
from ..engine.odds import Forecast
from ..engine.referee.preview import preview
from ..engine.refusal import Reason, Refusal, invalid
from ..engine.review.repeat import PlayedAction, played_actions
from ..engine.review.whatif import WhatIf, what_if
from ..engine.ruleset import AnyRules
from ..engine.sight import Audience
from ..engine.values import GM, Command
from .computing import Compute
from .log import Log, LoggedRecord
from .stories import told

WHAT_IF_RECORDS = 200


class RecordContext(NamedTuple):
    """What explains a record, beyond the record itself."""

    began_at: int
    forecast: Forecast
    notes: list[Line]
    abandoned: bool
    upheld: bool


def check_record(seq: int, head: LoggedRecord) -> int:
    if seq > head.seq:
        raise invalid("", f"There is no record {seq}: the last is {head.seq}.")
    return seq


async def record_context(
    log: Log,
    head: LoggedRecord,
    logged: LoggedRecord,
    compute: Compute,
    viewer: Viewer | None = None,
    seat: str = GM,
) -> RecordContext:
    """`viewer` is how the record is shown, and `seat` who asks: a note on it may be for another."""
    notes = [await log.body(seq) for seq in await log.marks.notes_on(logged.seq, head.seq)]
    jumps = await log.marks.jumps(logged.seq, head.seq)
    first = await _beginning(log, logged) if logged.moment.answers_a_question else logged
    readers = {seat, viewer.seat} if viewer else {seat}
    notes = [note for note in notes if all(_may_read(head, each, note) for each in readers)]

    def context() -> RecordContext:
        rules, undone = log.rules, Undone(head.seq, jumps)
        pinned = [line for note in notes for line in narrate(rules, None, head.table, note)]
        if viewer and not any(told(rules, logged, viewer)):
            return RecordContext(logged.seq, Forecast(), pinned, logged.seq in undone, False)
        beginning = told(rules, first, viewer) if viewer else None
        forecast = Forecast()
        if not beginning or beginning.names_command:
            forecast = forecast_of(rules, first.moment, viewer.audience if viewer else None)
        return RecordContext(
            first.seq if not beginning or any(beginning) else logged.seq,
            forecast,
            pinned,
            undone.is_abandoned(logged.moment),
            undone.is_upheld(logged.moment.body),
        )

    return await compute(context)


def _may_read(head: LoggedRecord, seat: str, note: Body) -> bool:
    secrecy = head.table.secrecy
    if not secrecy or seat == GM or note.seq <= secrecy.revealed:
        return True
    return all(may_read(each, seat) for each in note.events if isinstance(each, Noted))


def forecast_of(rules: AnyRules, moment: Moment, audience: Audience | None = None) -> Forecast:
    """The odds before an action, unless today's rules would not allow it."""
    request, before = moment.body.command, moment.before
    with suppress(Refusal):
        if before and moment.begins_an_action:
            return preview(rules, before, GM, request.decision, request.command, audience).forecast
    return Forecast()


async def action_at(
    log: Log, head: LoggedRecord, seq: int | None, compute: Compute
) -> PlayedAction:
    """The action that a record is part of; with no record named, the latest."""
    if seq is None:
        latest = await _beginning(log, head)
        if latest.moment.begins_a_chapter:
            raise invalid("", f"Nobody has acted yet in chapter {latest.table.chapter.number}.")
        seq = latest.seq
    moments, _ = await _moments_from(log, head, seq, compute)
    return next(played_actions(moments))


async def compare(
    log: Log, head: LoggedRecord, seq: int, changes: Sequence[Command], compute: Compute
) -> WhatIf:
    moments, cut_short = await _moments_from(log, head, seq, compute)
    actions = list(played_actions(moments))
    last = actions.pop() if cut_short and len(actions) > 1 else None
    outcome = await compute(lambda: what_if(log.rules, head.table, actions, changes))
    if last and not outcome.stopped:
        message = f"A what-if follows at most {WHAT_IF_RECORDS} records."
        outcome = outcome.but(stopped=(last.seq, Refusal("", message, Reason.OVER_LIMIT)))
    jumps = await log.marks.jumps(actions[0].seq, head.seq)
    notes = await log.marks.notes(actions[0].seq, head.seq)
    undoes = await compute(lambda: _count_undone(head.seq, actions[0], jumps, notes, moments))
    return outcome.but(adoption=outcome.adoption.but(undoes=undoes))


def _count_undone(
    head: int, action: PlayedAction, jumps: list[Jump], notes: list[int], read: list[Moment]
) -> int:
    """How many records besides its own a rewind to before `action` would undo.

    Notes outlast it, and so do the orders and changes of seat among the records already `read`.
    """
    kept = {*notes, *(moment.seq for moment in read if moment.outlasts_rewinds)}
    kept.update(moment.seq for moment in action.moments)
    return sum(
        seq not in kept
        for stretch in line_to(head, jumps)
        for seq in range(max(stretch.start, action.seq), stretch.stop)
    )


async def _moments_from(
    log: Log, head: LoggedRecord, seq: int, compute: Compute
) -> tuple[list[Moment], bool]:
    """A record's line from its action to the end of its chapter, and whether that was too long."""
    logged = await log.logged_at(check_record(seq, head))
    if logged.moment.begins_a_chapter:
        raise invalid("", f"Record {seq} begins a chapter, and is not an action or a ruling.")
    if not (logged.moment.begins_an_action or logged.moment.answers_a_question):
        raise invalid("", f"Record {seq} is not an action or a ruling.")
    first = await _beginning(log, logged)
    jumps = await log.marks.jumps(first.seq, head.seq)
    moments: list[Moment] = []
    for stretch in await compute(lambda: line_through(seq, head.seq, jumps)):
        await asyncio.sleep(0)
        async for each in log.walk(max(stretch.start, first.seq), stretch[-1]):
            if each.moment.begins_a_chapter:
                return moments, False
            moments.append(each.moment)
            if len(moments) > WHAT_IF_RECORDS:
                return moments, True
    return moments, False


async def _beginning(log: Log, logged: LoggedRecord) -> LoggedRecord:
    """The record that began the action which `logged` is part of, or the last one before it."""
    while not logged.moment.begins_an_action:
        before, jump = logged.moment.before, jump_of(logged.moment.body)
        if before is None:
            raise invalid("", "Nobody has acted yet.")
        # `changed` steps over notes and orders, but stops at a rewind or a fork.
        logged = await log.logged_at(jump[1] if jump else before.activity.changed)
        await asyncio.sleep(0)  # There may be a long run of rewinds.
    return logged
