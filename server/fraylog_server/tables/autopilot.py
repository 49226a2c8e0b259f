"""Gives a table's automatic commands: standing orders, bots and timeouts."""

from collections.abc import Sequence

import structlog

from fraylog_eventlog.store import Unavailable

from ..engine.automatic import automatic_request, deadline_ms, request_for
from ..engine.decisions import open_decisions
from ..engine.records import Request
from ..engine.referee import Step
from ..engine.table import Table
from .live import LiveTable, now_ms

_logger = structlog.get_logger()


class Autopilot:
    """After a fault it tries the default answer once, and then waits for someone else to act."""

    def __init__(self, live: LiveTable) -> None:
        self._live = live
        self._running = False
        self._woken = False
        self._stuck_at: int | None = None
        self._time_out_from_ms: int | None = None
        self.stopped = False

    def wake(self, serving_since_ms: int | None = None) -> None:
        """With `serving_since_ms`, also time out decisions that have had their limit since then."""
        self._woken = True
        self._time_out_from_ms = serving_since_ms
        if not self._running and self._stuck_at != self._live.head.seq:
            self._running = True
            self._live.spawn(self._run())

    async def _run(self) -> None:
        live, faults = self._live, 0
        try:
            while self._woken and not self.stopped:
                self._woken = False
                try:
                    await live.commit(self._defaults if faults else self._answers)
                    faults = 0
                except Unavailable:
                    return  # The table stays due, so a sweep will come back to it.
                except Exception:
                    _logger.exception("an automatic command failed", table=live.log.table_id)
                    faults += 1
                    self._woken = faults == 1
                    self._stuck_at = None if self._woken else live.head.seq
        finally:
            self._running = False

    async def _answers(self, table: Table) -> Sequence[Step]:
        if request := automatic_request(self._live.rules, table):
            return [self._step(table, request)]
        return self._timeouts(table) if self._time_is_up(table) else []

    async def _defaults(self, table: Table) -> Sequence[Step]:
        request = automatic_request(self._live.rules, table, think=False)
        return [self._step(table, request)] if request else []

    def _time_is_up(self, table: Table) -> bool:
        deadline, since = deadline_ms(table), self._time_out_from_ms
        if deadline is None or since is None:
            return False
        # Nobody could answer while the server or its store was down, so that time does not count.
        return now_ms() >= max(deadline, since + table.seating.time_limit_seconds * 1000)

    def _timeouts(self, table: Table) -> list[Step]:
        rules, steps = self._live.rules, []
        overdue = {decision.id for decision in open_decisions(rules, table)}
        while late := [each for each in open_decisions(rules, table) if each.id in overdue]:
            steps.append(self._step(table, request_for(late[0], late[0].default, "timeout")))
            table = steps[-1].table
        return steps

    def _step(self, table: Table, request: Request) -> Step:
        return self._live.referee.submit(table, request, now_ms(), lambda _: table.fight)
