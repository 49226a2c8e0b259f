"""Every table that this server has in memory: loading, sweeping and letting go."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from typing import Any, TypeVar

import structlog

from fraylog_eventlog.store import Change, NoSuchTable, Store, StoreError, Unavailable

from ..engine.log.dice import Secret
from ..engine.referee.referee import Referee
from ..engine.refusal import Reason, Refusal
from ..history.log import Log, no_such_table, rules_of
from . import limits, metrics
from .access import Door
from .automatic import Autopilot
from .health import Health
from .limits import Limits, RateLimit
from .table import LiveTable, now_ms
from .tasks import Tasks

T = TypeVar("T")

_SWEEP_SECONDS = 0.25

_logger = structlog.get_logger()


class _Room:
    def __init__(self, live: LiveTable, health: Health) -> None:
        self.live = live
        self.autopilot = Autopilot(live, health.serving_since_ms)
        self.rates: dict[tuple[str, str], RateLimit] = {}


class Hall:
    def __init__(self, store: Store, host_key: str, set_limits: Limits) -> None:
        self.store = store
        self.limits = set_limits
        self.door = Door(store, host_key, set_limits.streams)
        self._health = Health(store)
        self._long_jobs = asyncio.Semaphore(limits.LONG_JOBS_AT_ONCE)
        self._rooms: dict[str, _Room] = {}
        self._loading: dict[str, asyncio.Task[LiveTable]] = {}
        self._unloadable: set[str] = set()
        self._tasks = Tasks()
        self._missed_changes = False
        self._closing = False
        store.listen(self._hear)
        self._chore(self._health.check_forever())
        self._chore(self._sweep_forever())

    @property
    def healthy(self) -> bool:
        return self._health.store_up and not self._closing

    async def table(self, table_id: str) -> LiveTable:
        if self._closing:
            raise _stopping()
        if room := self._rooms.get(table_id):
            room.live.used_at = time.monotonic()
            return room.live
        if table_id not in self._loading:
            self._loading[table_id] = self._tasks.spawn(self._load(table_id))
        return await asyncio.shield(self._loading[table_id])

    def spend(self, live: LiveTable, seat: str, what: str, cost: int = 1) -> None:
        """Count "commands" or "reads" against a seat's rate."""
        room = self._rooms.get(live.log.table_id)
        if room is None:
            return
        if (seat, what) not in room.rates:
            scale = 1 if what == "commands" else limits.READS_FOR_A_COMMAND
            room.rates[seat, what] = RateLimit(self.limits.commands_per_second * scale, what)
        room.rates[seat, what].spend(cost)

    async def long_job(self, work: Callable[[], Coroutine[Any, Any, T]]) -> T:
        """Take a turn at work on a whole log. A thread cannot be cancelled, so nor can a turn."""
        await self._long_jobs.acquire()
        task = self._tasks.spawn(work())
        task.add_done_callback(lambda _: self._long_jobs.release())
        return await asyncio.shield(task)

    async def attend(self, table_id: str) -> None:
        """Give the automatic commands that are due. If that cannot be done now, a sweep will."""
        try:
            self._wake(await self.table(table_id))
        except Unavailable:
            pass
        except Exception as error:
            if isinstance(error, Refusal) and error.reason in (Reason.TRY_AGAIN, Reason.NOT_FOUND):
                return
            self._unloadable.add(table_id)
            _logger.error("a table cannot be loaded", table=table_id, cause=str(error))

    async def delete(self, table_id: str) -> None:
        async def delete() -> None:
            await self.store.delete_table(table_id)
            self._unload(table_id)
            _logger.info("table deleted", table=table_id)

        await self.door.shut_out(table_id, delete())

    def stop_taking_calls(self) -> None:
        self._closing = True
        self.door.end_streams(_stopping())
        for room in self._rooms.values():
            room.autopilot.stopped = True

    async def close(self) -> None:
        """Finish the commits under way."""
        self.stop_taking_calls()
        await self._tasks.cancel()
        await self.door.tasks.finish()
        for table_id, room in list(self._rooms.items()):
            await room.live.tasks.finish()
            self._unload(table_id)

    async def _load(self, table_id: str) -> LiveTable:
        try:
            secret = Secret(await self.store.secret(table_id))
            if not (first := await self.store.read(table_id, 0, 1)):
                raise no_such_table()
            log = Log(rules_of(first[0]), self.store, table_id)
            live = LiveTable(
                self.store, log, Referee(log.rules, secret), await log.head(), self._wake
            )
        except NoSuchTable:
            raise no_such_table() from None
        finally:
            del self._loading[table_id]
        if self._closing:
            raise _stopping()
        self._rooms[table_id] = _Room(live, self._health)
        self._unloadable.discard(table_id)
        metrics.TABLES_LOADED.inc()
        if self.store.shared:
            # A notice that came during the load found no table to wake.
            self._hear(Change(table_id, "records"))
        return live

    def _unload(self, table_id: str) -> None:
        if room := self._rooms.pop(table_id, None):
            room.autopilot.stopped = True
            metrics.TABLES_LOADED.dec()

    def _wake(self, live: LiveTable) -> None:
        if room := self._rooms.get(live.log.table_id):
            room.autopilot.wake()

    def _chore(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.spawn(work).add_done_callback(_log_fault)

    def _hear(self, change: Change | None) -> None:
        if self._closing:
            return
        if change is None:
            self._missed_changes = True
        elif change.kind == "access":
            self._chore(self.door.recheck(change.table_id))
        elif room := self._rooms.get(change.table_id):
            self._chore(self._refresh(room.live))

    async def _refresh(self, live: LiveTable) -> None:
        try:
            await live.refresh()
        except Unavailable:
            self._missed_changes = True
        except Refusal as refusal:
            # A newer server has written what this one cannot read: each call must now say so.
            self._unload(live.log.table_id)
            self.door.end_streams(refusal, live.log.table_id)

    async def _sweep_forever(self) -> None:
        while True:
            await asyncio.sleep(_SWEEP_SECONDS)
            self._let_idle_tables_go()
            try:
                await self._sweep()
            except StoreError:
                continue  # The health check reports it.
            except Exception:
                metrics.FAULTS.inc()
                _logger.exception("a sweep failed")

    async def _sweep(self) -> None:
        due = await self.store.due_tables(now_ms())
        missed, self._missed_changes = self._missed_changes, False
        if missed or self.door.in_doubt:
            self.door.in_doubt = False
            self._chore(self.door.recheck(None))
        # One at a time, so that many tables do not take every connection to the store.
        for live in [room.live for room in self._rooms.values() if missed or room.live.unsure]:
            await self._refresh(live)
        for table_id in due:
            if table_id not in self._unloadable:
                await self.attend(table_id)

    def _let_idle_tables_go(self) -> None:
        cutoff = time.monotonic() - self.limits.idle_seconds
        idle = {
            table_id
            for table_id, room in self._rooms.items()
            if room.live.used_at < cutoff and not room.live.busy
        }
        for table_id in idle:
            self._unload(table_id)
        if idle:
            self.door.forget(idle)


def _log_fault(task: "asyncio.Task[None]") -> None:
    if not task.cancelled() and (error := task.exception()):
        metrics.FAULTS.inc()
        _logger.error("a background task failed", exc_info=error)


def _stopping() -> Refusal:
    return Refusal("", "The server is stopping.", Reason.TRY_AGAIN)
