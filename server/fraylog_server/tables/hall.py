"""Every table that this server has in memory: loading, sweeping and letting go."""

import asyncio
import time
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

import structlog

from fraylog_eventlog.store import Change, NoSuchTable, Store, Unavailable

from ..engine.dice import Secret
from ..engine.referee import Referee
from ..engine.refusal import Reason, Refusal
from . import limits, metrics
from .access import Door
from .autopilot import Autopilot
from .limits import Limits, RateLimit
from .live import LiveTable, now_ms
from .log import Log, no_such_table, rules_of

_SWEEP_SECONDS = 0.25
# A seat looks at many previews for each command.
_READS_FOR_A_COMMAND = 10

_logger = structlog.get_logger()


class _Room:
    def __init__(self, live: LiveTable) -> None:
        self.live = live
        self.autopilot = Autopilot(live)
        self.rates: dict[tuple[str, str], RateLimit] = {}


class Hall:
    """`healthy` says whether the store answered the last sweep."""

    def __init__(self, store: Store, host_key: str, set_limits: Limits) -> None:
        self.store = store
        self.limits = set_limits
        self.door = Door(store, host_key, set_limits.streams)
        self.long_jobs = asyncio.Semaphore(limits.LONG_JOBS_AT_ONCE)
        self.healthy = True
        self._rooms: dict[str, _Room] = {}
        self._loading: dict[str, asyncio.Task[LiveTable]] = {}
        self._unloadable: set[str] = set()
        self._chores: set[asyncio.Task[Any]] = set()
        self._missed_changes = False
        self._serving_since_ms = now_ms()
        self._closing = False
        store.listen(self._hear)
        self._chore(self._sweep_forever())

    async def table(self, table_id: str) -> LiveTable:
        if self._closing:
            raise _stopping()
        if room := self._rooms.get(table_id):
            room.live.used_at = time.monotonic()
            return room.live
        if table_id not in self._loading:
            self._loading[table_id] = self._chore(self._load(table_id))
        return await asyncio.shield(self._loading[table_id])

    def spend(self, live: LiveTable, seat: str, what: str, cost: int = 1) -> None:
        """Count "commands" or "reads" against a seat's rate."""
        room = self._rooms.get(live.log.table_id)
        if room is None:
            return
        if (seat, what) not in room.rates:
            scale = 1 if what == "commands" else _READS_FOR_A_COMMAND
            room.rates[seat, what] = RateLimit(self.limits.commands_per_second * scale, what)
        room.rates[seat, what].spend(cost)

    def wake(self, live: LiveTable) -> None:
        if room := self._rooms.get(live.log.table_id):
            room.autopilot.wake()

    async def delete(self, table_id: str) -> None:
        try:
            await self.store.delete_table(table_id)
        except NoSuchTable:
            raise no_such_table() from None
        self._unload(table_id)
        await self.door.recheck(table_id)
        _logger.info("table deleted", table=table_id)

    def stop_taking_calls(self) -> None:
        self._closing = True
        self.door.end_streams(_stopping())
        for room in self._rooms.values():
            room.autopilot.stopped = True

    async def close(self) -> None:
        """Finish the commits under way."""
        self.stop_taking_calls()
        for chore in self._chores:
            chore.cancel()
        await asyncio.gather(*self._chores, return_exceptions=True)
        for table_id, room in list(self._rooms.items()):
            await room.live.finish()
            self._unload(table_id)

    async def _load(self, table_id: str) -> LiveTable:
        try:
            secret = Secret(await self.store.secret(table_id))
            (first,) = await self.store.read(table_id, 0, 1)
            log = Log(rules_of(first), self.store, table_id)
            live = LiveTable(
                self.store, log, Referee(log.rules, secret), await log.head(), self.wake
            )
        except NoSuchTable:
            raise no_such_table() from None
        finally:
            del self._loading[table_id]
        self._rooms[table_id] = _Room(live)
        metrics.TABLES_LOADED.inc()
        if self.store.shared:
            # A notice that came during the load found no table to wake.
            self._hear(Change(table_id, "records"))
        return live

    def _unload(self, table_id: str) -> None:
        if room := self._rooms.pop(table_id, None):
            room.autopilot.stopped = True
            metrics.TABLES_LOADED.dec()

    def _chore(self, work: Coroutine[Any, Any, Any]) -> asyncio.Task[Any]:
        task = asyncio.create_task(work)
        self._chores.add(task)
        task.add_done_callback(self._chore_done)
        return task

    def _chore_done(self, task: asyncio.Task[Any]) -> None:
        self._chores.discard(task)
        error = None if task.cancelled() else task.exception()
        if isinstance(error, Unavailable):
            self._missed_changes = True
        elif error and not isinstance(error, Refusal):
            _logger.error("a background task failed", exc_info=error)

    def _hear(self, change: Change | None) -> None:
        if change is None:
            self._missed_changes = True
        elif change.kind == "access":
            self._chore(self.door.recheck(change.table_id))
        elif room := self._rooms.get(change.table_id):
            self._chore(self._refresh(room.live))

    async def _refresh(self, live: LiveTable) -> None:
        try:
            await live.refresh()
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
                await self.store.ping()
            except Unavailable as error:
                if self.healthy:
                    _logger.error("the store is unavailable", cause=str(error))
                self.healthy = False
                self._serving_since_ms = now_ms()
            except Exception:
                _logger.exception("a sweep failed")
            else:
                if not self.healthy:
                    _logger.info("the store is back")
                self.healthy = True

    async def _sweep(self) -> None:
        due = await self.store.due_tables(now_ms())
        missed, self._missed_changes = self._missed_changes, False
        if missed:
            self._chore(self.door.recheck(None))
        for room in self._rooms.values():
            if missed or room.live.unsure:
                self._chore(self._refresh(room.live))
        for table_id in due:
            if table_id not in self._unloadable:
                await self._attend(table_id)

    async def _attend(self, table_id: str) -> None:
        try:
            live = await self.table(table_id)
            if self.store.shared:
                await live.refresh()
        except Refusal as refusal:
            if refusal.reason in (Reason.TOO_NEW, Reason.DAMAGED):
                self._unloadable.add(table_id)
                _logger.error("a table cannot be loaded", table=table_id, cause=refusal.message)
            return
        with suppress(KeyError):
            self._rooms[table_id].autopilot.wake(self._serving_since_ms)

    def _let_idle_tables_go(self) -> None:
        cutoff = time.monotonic() - self.limits.idle_seconds
        for table_id, room in list(self._rooms.items()):
            if room.live.used_at < cutoff and not room.live.busy:
                self._unload(table_id)
                self.door.forget(table_id)


def _stopping() -> Refusal:
    return Refusal("", "The server is stopping.", Reason.TRY_AGAIN)
