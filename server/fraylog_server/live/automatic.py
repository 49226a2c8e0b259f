"""Gives a table's automatic commands: plans, standing orders, bots and timeouts."""

import time
from collections.abc import Callable, Sequence

import structlog

from fraylog_eventlog.store import Unavailable

from ..engine.referee.automatic import automatic_request, request_for
from ..engine.referee.clock import clock_start_ms, deadline_ms
from ..engine.referee.decisions import open_decisions
from ..engine.referee.referee import Step
from ..engine.refusal import Reason, Refusal
from ..engine.table import Table
from . import metrics
from .table import ActionFailed, LiveTable, now_ms

# A limit of days must still run out on a server that is restarted every night.
_MOST_GRACE_SECONDS = 3_600
_NO_FAULT_OF_THE_RULES = (Reason.TRY_AGAIN, Reason.NOT_FOUND, Reason.TOO_NEW)

_logger = structlog.get_logger()


class AutomaticCommands:
    """After a fault it tries the default answer once, and then waits for someone else to act."""

    def __init__(self, live: LiveTable, serving_seconds: Callable[[], float]) -> None:
        self.stopped = False
        self._live = live
        self._serving_seconds = serving_seconds
        self._first_seen: dict[int, float] = {}
        self._running = False
        self._woken = False
        self._after_fault = False
        self._stuck_at: int | None = None

    def wake(self) -> None:
        self._woken = True
        if not self._running and self._stuck_at != self._live.head.seq:
            self._running = True
            self._live.tasks.spawn(self._run())

    def wake_if_time_is_up(self) -> None:
        if self._overdue_start_ms(self._live.head.table) is not None:
            self.wake()

    async def _run(self) -> None:
        try:
            while self._woken and not self.stopped:
                self._woken = False
                try:
                    if self._live.plans.is_due(self._live.head.table):
                        await self._live.plans.carry_out_one()
                        self._woken = True
                    else:
                        await self._live.commit(self._answers)
                    self._after_fault = False
                except Unavailable:
                    return  # The table stays due, so a sweep will come back to it.
                except Exception as error:
                    if isinstance(error, Refusal) and error.reason in _NO_FAULT_OF_THE_RULES:
                        return
                    self._note(error)
        finally:
            self._running = False

    def _note(self, fault: Exception) -> None:
        if not isinstance(fault, ActionFailed):
            metrics.FAULTS.inc()
            table_id = self._live.log.table_id
            _logger.error("an automatic command failed", exc_info=fault, table=table_id)
        self._stuck_at = self._live.head.seq if self._after_fault else None
        self._woken = self._after_fault = not self._after_fault

    async def _answers(self, table: Table) -> Sequence[Step]:
        if self._live.plans.is_due(table):
            self._woken = True
            return []
        late_ms = self._overdue_start_ms(table)

        def answers() -> Sequence[Step]:
            if request := automatic_request(self._live.rules, table, think=not self._after_fault):
                return [self._live.step(table, request)]
            return [] if late_ms is None else self._timeouts(table, late_ms)

        return await self._live.playing.run(answers)

    def _overdue_start_ms(self, table: Table) -> int | None:
        """When the clock started that has run out, if one has."""
        deadline, seconds = deadline_ms(self._live.rules, table), table.seating.time_limit_seconds
        if deadline is None:
            return None
        start_ms = deadline - 1000 * seconds
        # The wait seen here counts too, since the time of day may have been set back.
        overdue = self._seconds_seen_waiting(table, start_ms) >= seconds or now_ms() >= deadline
        # Nobody could answer while the server or its store was down, so they get some time again.
        grace_seconds = min(seconds, _MOST_GRACE_SECONDS)
        return start_ms if overdue and self._serving_seconds() >= grace_seconds else None

    def _seconds_seen_waiting(self, table: Table, start_ms: int) -> float:
        now = time.monotonic()
        waits = (start_ms, table.activity.undo_waiting_since_ms)
        self._first_seen = {wait: self._first_seen.get(wait, now) for wait in waits}
        return now - self._first_seen[start_ms]

    def _timeouts(self, table: Table, start_ms: int) -> list[Step]:
        rules, steps = self._live.rules, []
        waiting = open_decisions(rules, table)
        overdue = {each.id for each in waiting if clock_start_ms(table, each.owner) == start_ms}
        while late := [each for each in open_decisions(rules, table) if each.id in overdue]:
            steps.append(self._live.step(table, request_for(late[0], late[0].default, "timeout")))
            table = steps[-1].table
            overdue.remove(late[0].id)
        return steps
