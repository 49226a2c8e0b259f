"""Every table that this server has in memory: loading, sweeping and letting go."""

import asyncio
import secrets
import time
from collections.abc import Coroutine
from typing import Any

import structlog

from fraylog_eventlog.store import Change, NoSuchTable, Store, StoreError, Unavailable

from ..engine.log.dice import Secret
from ..engine.referee.referee import Referee
from ..engine.refusal import Reason, Refusal
from ..history.log import Log, no_such_table, rules_of
from . import limits, metrics
from .access import AccessControl
from .automatic import AutomaticCommands
from .health import Health
from .limits import Limits, RateLimit
from .long_jobs import LongJobs
from .lost_history import SeenHeads
from .table import LiveTable, now_ms
from .tasks import Tasks
from .threads import share_the_interpreter

_SWEEP_SECONDS = 0.25
# A server that has a table in memory gets this long to time it out, before the others load it too.
_GRACE_MS = 500

_logger = structlog.get_logger()


class _LoadedTable:
    def __init__(self, live: LiveTable, health: Health) -> None:
        self.live = live
        self.automatic = AutomaticCommands(live, health.serving_seconds)
        self.rates: dict[tuple[str, str], RateLimit] = {}


class TableRegistry:
    def __init__(self, store: Store, host_key: str, set_limits: Limits) -> None:
        self.store = store
        self.limits = set_limits
        self.access = AccessControl(store, host_key, set_limits.streams)
        self.long_jobs = LongJobs()
        self._health = Health(store)
        self._seen = SeenHeads(store)
        self._to_reload: set[str] = set()
        self._loaded: dict[str, _LoadedTable] = {}
        self._loading: dict[str, asyncio.Task[LiveTable]] = {}
        self._unloadable: set[str] = set()
        self._tasks = Tasks()
        self._missed_changes = False
        self._closing = False
        share_the_interpreter()
        store.listen(self._on_change)
        self._in_background(self._health.check_forever())
        self._in_background(self._sweep_forever())

    @property
    def healthy(self) -> bool:
        return self._health.store_up and not self._closing

    async def table(self, table_id: str) -> LiveTable:
        if self._closing:
            raise _stopping()
        if loaded := self._loaded.get(table_id):
            loaded.live.used_at = time.monotonic()
            return loaded.live
        if table_id not in self._loading:
            self._loading[table_id] = self._tasks.spawn(self._load(table_id))
        return await asyncio.shield(self._loading[table_id])

    def rate(self, live: LiveTable, seat: str, what: str) -> RateLimit:
        """A seat's rate of "commands" or of "reads"."""
        loaded = self._loaded.get(live.log.table_id)
        rates = loaded.rates if loaded else {}
        if (seat, what) not in rates:
            scale = 1 if what == "commands" else limits.READS_FOR_A_COMMAND
            rates[seat, what] = RateLimit(self.limits.commands_per_second * scale, what)
        return rates[seat, what]

    async def give_due_commands(self, table_id: str) -> None:
        """Give the automatic commands that are due. If that cannot be done now, a sweep will."""
        try:
            self._wake(await self.table(table_id))
        except Exception as error:
            reason = error.reason if isinstance(error, Refusal) else None
            if isinstance(error, Unavailable) or reason is Reason.TRY_AGAIN:
                return
            if reason is not Reason.NOT_FOUND:
                self._unloadable.add(table_id)
                _logger.error("a table cannot be loaded", table=table_id, cause=str(error))
        self._to_reload.discard(table_id)

    async def carry_out_plans(self, live: LiveTable) -> None:
        """Those that are due now. It goes on even if the caller is cancelled."""

        async def carry_out() -> None:
            try:
                while live.plans.is_due(live.head.table):
                    await live.plans.carry_out_one()
            finally:
                self._wake(live)

        await live.tasks.run_to_completion(carry_out())

    async def delete(self, table_id: str) -> None:
        async def delete() -> None:
            await self.store.delete_table(table_id)
            self._unload(table_id)
            _logger.info("table deleted", table=table_id)

        await self.access.remove_tokens(table_id, delete())

    def stop_taking_calls(self) -> None:
        self._closing = True
        self.access.end_streams(_stopping())
        for loaded in self._loaded.values():
            loaded.automatic.stopped = True

    async def close(self) -> None:
        """Finish the commits under way."""
        self.stop_taking_calls()
        await self._tasks.cancel()
        await self.long_jobs.close()
        await self.access.tasks.finish()
        for table_id, loaded in list(self._loaded.items()):
            await loaded.live.tasks.finish()
            self._unload(table_id)

    async def _load(self, table_id: str) -> LiveTable:
        try:
            secret = Secret(await self.store.secret(table_id))
            if not (first := await self.store.read(table_id, 0, 1)):
                raise no_such_table()
            log = Log(rules_of(first[0]), self.store, table_id)
            referee, head = (
                Referee(log.rules, secret, noise=secrets.token_bytes(16)),
                await log.head(),
            )
            live = LiveTable(self.store, log, referee, head, self._wake, self._on_gone)
            await live.seat_data.reload()
            await self._seen.record_any_loss(live)
        except NoSuchTable:
            raise no_such_table() from None
        finally:
            del self._loading[table_id]
        if self._closing:
            raise _stopping()
        self._loaded[table_id] = _LoadedTable(live, self._health)
        self._unloadable.discard(table_id)
        metrics.TABLES_LOADED.inc()
        if live.has_automatic_command(live.head.table):
            self._wake(live)
        if self.store.shared:
            # Another server's change during the load was ignored, so look for one now.
            self._on_change(Change(table_id, "seat-data"))
        return live

    def _unload(self, table_id: str) -> None:
        if loaded := self._loaded.pop(table_id, None):
            loaded.automatic.stopped = True
            self._seen.keep(table_id, loaded.live.head.record)
            metrics.TABLES_LOADED.dec()

    def _on_gone(self, live: LiveTable, why: Refusal) -> None:
        """The copy in memory is no good any more. Each call from now on loads the table afresh."""
        table_id = live.log.table_id
        if (loaded := self._loaded.get(table_id)) and loaded.live is live:
            self._unload(table_id)
            self.access.end_streams(why, table_id)
            self._to_reload.add(table_id)
            if why.reason is Reason.NOT_FOUND:
                cause = "deleted through another server, or lost in a failover"
                _logger.warning("a table is gone from the store", table=table_id, cause=cause)

    def _wake(self, live: LiveTable) -> None:
        if loaded := self._loaded.get(live.log.table_id):
            loaded.automatic.wake()

    def _in_background(self, work: Coroutine[Any, Any, None]) -> None:
        self._tasks.spawn(work).add_done_callback(_log_fault)

    def _on_change(self, change: Change | None) -> None:
        if self._closing:
            return
        if change is None:
            self._missed_changes = True
        elif change.kind == "access":
            self._in_background(self._recheck(change.table_id))
        elif loaded := self._loaded.get(change.table_id):
            self._in_background(self._refresh(loaded.live, seat_data=change.kind == "seat-data"))

    async def _recheck(self, table_id: str) -> None:
        """The table may have been deleted, and even restored since."""
        await self.access.recheck(table_id)
        if loaded := self._loaded.get(table_id):
            await self._refresh(loaded.live)

    async def _refresh(self, live: LiveTable, *, seat_data: bool = True) -> None:
        try:
            await live.refresh()
            if seat_data:
                await live.seat_data.reload()
                # It may have been left just as this server opened the decision that it answers.
                if live.plans.is_due(live.head.table):
                    self._wake(live)
        except Unavailable:
            self._missed_changes = True
        except Refusal as refusal:
            # As when a newer server has written what this one cannot read.
            self._on_gone(live, refusal)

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
        due = await self.store.due_tables(now_ms() - (_GRACE_MS if self.store.shared else 0))
        missed, self._missed_changes = self._missed_changes, False
        if missed or self.access.in_doubt:
            self.access.in_doubt = False
            self._in_background(self.access.recheck(None))
        # One at a time, so that many tables do not take every connection to the store.
        for live in [
            loaded.live for loaded in self._loaded.values() if missed or loaded.live.unsure
        ]:
            await self._refresh(live)
        # A loss of history is put on the record at once, before another server rolls old dice.
        for table_id in {*due, *self._to_reload} - self._unloadable:
            await self.give_due_commands(table_id)
        for loaded in self._loaded.values():
            loaded.automatic.wake_if_time_is_up()

    def _let_idle_tables_go(self) -> None:
        cutoff = time.monotonic() - self.limits.idle_seconds
        idle = {
            table_id
            for table_id, loaded in self._loaded.items()
            if loaded.live.used_at < cutoff and not loaded.live.busy
        }
        for table_id in idle:
            self._unload(table_id)
        if idle:
            self.access.forget(idle)


def _log_fault(task: "asyncio.Task[None]") -> None:
    if not task.cancelled() and (error := task.exception()):
        metrics.FAULTS.inc()
        _logger.error("a background task failed", exc_info=error)


def _stopping() -> Refusal:
    return Refusal("", "The server is stopping.", Reason.TRY_AGAIN)
