"""One table in memory: its single writer in this process, and the head that watchers follow."""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple, TypeAlias

import structlog

from fraylog_eventlog.records import Record
from fraylog_eventlog.store import Conflict, NoSuchTable, Store, Unavailable

from ..engine.log.records import Body, Request, codec
from ..engine.log.table_events import Failed
from ..engine.referee.automatic import has_automatic_request
from ..engine.referee.clock import deadline_ms
from ..engine.referee.decide import goes_back_to
from ..engine.referee.referee import Referee, Step
from ..engine.refusal import Reason, Refusal
from ..engine.ruleset import AnyRules
from ..engine.table import Table
from ..history.log import (
    HeadLost,
    Log,
    LoggedRecord,
    entry_for,
    next_logged,
    no_such_table,
    wants_snapshot,
)
from . import metrics
from .plans import Plans
from .room import check_room
from .seat_data import SeatData
from .summaries import packed_summary
from .tasks import Tasks
from .threads import WorkQueue

Plan: TypeAlias = Callable[[Table], Awaitable[Sequence[Step]]]
"""Works out the records to append to a table. It runs again if another process gets in first."""

_RECENT_RECORDS = 16
# A serialized update is several times the size of its record, and watchers seldom lag so far.
_RENDERINGS_KEPT = 1
_ATTEMPTS = 20
# Another process takes over a bot's turn only after this long, as when its server has died.
_TAKEOVER_MS = 1_000

_logger = structlog.get_logger()


class Receipt(NamedTuple):
    """The first record of a command."""

    record: Record
    repeated: bool = False


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def due_ms(rules: AnyRules, table: Table, *, automatic: bool) -> int | None:
    """When a table will next need attention that no command prompts."""
    return now_ms() + _TAKEOVER_MS if automatic else deadline_ms(rules, table)


class LiveTable:
    """`on_automatic` is called when a commit leaves a plan, an order or a bot with an answer.

    `on_gone` is called, with what callers are told, when the store no longer holds the head.
    """

    def __init__(
        self,
        store: Store,
        log: Log,
        referee: Referee,
        head: LoggedRecord,
        on_automatic: Callable[["LiveTable"], None],
        on_gone: Callable[["LiveTable", Refusal], None],
    ) -> None:
        self.log = log
        self.rules = log.rules
        self.referee = referee
        self.head = head
        self.used_at = time.monotonic()
        self.tasks = Tasks()
        # Two queues, so that no number of previews can hold up the table's own play.
        self.playing = WorkQueue()
        self.reading = WorkQueue()
        self.unsure = False
        """Whether the store may hold a record of ours that we never heard back about."""
        self.seat_data = SeatData(store, log.table_id)
        self.plans = Plans(self, store, self.seat_data)
        self._store = store
        self._on_automatic = on_automatic
        self._on_gone = on_gone
        self._recent = deque([head], _RECENT_RECORDS)
        self._lock = asyncio.Lock()
        self._watchers: set[Callable[[LoggedRecord], None]] = set()

    @property
    def busy(self) -> bool:
        return bool(self._watchers or self.tasks or self._lock.locked())

    @contextmanager
    def watched_by(self, watcher: Callable[[LoggedRecord], None]) -> Iterator[None]:
        """Tell `watcher` of each new record, and stay in memory meanwhile."""
        self._watchers.add(watcher)
        try:
            yield
        finally:
            self._watchers.discard(watcher)
            self.used_at = time.monotonic()

    def recent(self, seq: int) -> LoggedRecord | None:
        index = seq - self._recent[0].seq
        return self._recent[index] if 0 <= index < len(self._recent) else None

    def has_automatic_command(self, table: Table) -> bool:
        return has_automatic_request(self.rules, table) or self.plans.is_due(table)

    def step(self, table: Table, request: Request) -> Step:
        """For an answer to a decision, which needs no history."""
        return self.referee.submit(table, request, now_ms(), lambda _: table.fight)

    async def store_when_due(self) -> None:
        """For when that has changed with no new record."""
        table = self.head.table
        due = due_ms(self.rules, table, automatic=self.has_automatic_command(table))
        await self._store.set_due(self.log.table_id, table.seq + 1, due)

    async def submit(self, request: Request, further: Sequence[Request] = ()) -> Receipt:
        async def plan(table: Table) -> Sequence[Step]:
            to = goes_back_to(self.rules, table, request)
            past = table if to is None else (self.recent(to) or await self.log.logged_at(to)).table
            decide = partial(self.referee.submit, table, request, now_ms(), lambda _: past.fight)
            if further:
                return await self.playing.run(
                    lambda: self.referee.submit_further(decide(), further)
                )
            return [await self.playing.run_if_slow(decide)]

        receipt = await self.commit(plan, request)
        assert receipt
        return receipt

    async def commit(self, plan: Plan, request: Request | None = None) -> Receipt | None:
        """Store what `plan` gives, if anything, or return the first receipt for `request`.

        It goes on even if the caller is cancelled, so what is stored is always announced.
        """
        return await self.tasks.run_to_completion(self._commit(plan, request))

    async def refresh(self) -> None:
        """Take in what other processes have stored."""
        async with self._lock:
            await self._catch_up()

    async def _commit(self, plan: Plan, request: Request | None) -> Receipt | None:
        # A repeated command is either refused, since its decision is closed, or runs into the
        # store's unique command id. So looking for the id on those two paths finds every repeat.
        async with self._lock:
            if self.unsure:
                await self._catch_up()
            for _ in range(_ATTEMPTS):
                try:
                    steps = await plan(self.head.table)
                    return Receipt(await self._append(steps)) if steps else None
                except (Refusal, Conflict) as error:
                    conflict = isinstance(error, Conflict)
                    behind = (conflict or self._store.shared) and await self._catch_up()
                    if request and (receipt := await self._earlier(request)):
                        return receipt
                    if conflict and not behind:
                        raise _id_reused() from None
                    if not behind:
                        raise
            raise Refusal("", "The table is too busy just now.", Reason.TRY_AGAIN)

    async def _append(self, steps: Sequence[Step]) -> Record:
        logged_records = [self.head]
        for step in steps:
            logged_records.append(next_logged(logged_records[-1], step.body, step.table))
        del logged_records[0]
        check_room(self.head, logged_records)
        table, started = logged_records[-1].table, time.perf_counter()
        entries = [entry_for(logged.record, logged.moment.body) for logged in logged_records]
        automatic = self.has_automatic_command(table)
        try:
            await self._store.append(
                self.log.table_id,
                entries,
                due_ms(self.rules, table, automatic=automatic),
                after=self.head.record.hash,
                summary=packed_summary(self.rules, table),
            )
        except Unavailable:
            self.unsure = True
            raise
        except NoSuchTable:
            raise no_such_table() from None
        metrics.COMMIT_SECONDS.observe(time.perf_counter() - started)
        metrics.RECORDS.inc(len(logged_records))
        for logged in logged_records:
            self._publish(logged)
            if wants_snapshot(logged):
                self.tasks.spawn(self.log.save_snapshot(logged))
        if automatic:
            self._on_automatic(self)
        self._report(steps)
        return logged_records[0].record

    def _report(self, steps: Sequence[Step]) -> None:
        for step in steps:
            command = step.body.command
            facts = {"table": self.log.table_id, "seq": step.body.seq, "command_id": command.id}
            _logger.debug("committed", seat=command.seat, kind=command.kind, **facts)
            if step.fault:
                metrics.FAULTS.inc()
                _logger.error("a rule failed after drawing dice", exc_info=step.fault, **facts)
                raise ActionFailed

    def _publish(self, logged: LoggedRecord) -> None:
        # This append settles any earlier write of unknown outcome, which had the same number.
        self.head, self.unsure = logged, False
        self._recent.append(logged)
        if older := self.recent(logged.seq - _RENDERINGS_KEPT):
            older.renderings.clear()
        for watcher in self._watchers:
            watcher(logged)

    async def _catch_up(self) -> bool:
        before = self.head
        try:
            async for logged in self.log.logged_after(before):
                self._publish(logged)
        except HeadLost:
            exists = await self._store.read(self.log.table_id, 0, 1)
            refusal = _history_changed() if exists else no_such_table()
            self._on_gone(self, refusal)
            raise refusal from None
        return self.head is not before

    async def _earlier(self, request: Request) -> Receipt | None:
        record = await self._store.find_command(self.log.table_id, request.seat, request.id)
        if record is None:
            return None
        body: Body = codec(self.rules).body(record.seq, record.body)
        if body.command.but(origin=request.origin) != request:
            raise _id_reused()
        if body.events == (Failed(),):
            raise ActionFailed
        return Receipt(record, repeated=True)


class ActionFailed(Exception):
    """A record says that the action failed through a bug in the rules."""


def _history_changed() -> Refusal:
    """A client that tries again finds out for itself, by the hashes, just what has changed."""
    message = "This table's history has changed: the server's store lost its latest records."
    return Refusal("table.history", message, Reason.TRY_AGAIN)


def _id_reused() -> Refusal:
    return Refusal("", "That command id was used for a different command.", Reason.ID_REUSED)
