"""Noticing that the store has lost a table's records, and putting that on the record."""

import secrets
from collections import OrderedDict
from collections.abc import Sequence

import structlog

from fraylog_eventlog.records import Record
from fraylog_eventlog.store import Store

from ..engine.log.table_events import HistoryLost
from ..engine.referee.referee import Step, fork_request
from ..engine.table import Table
from . import metrics
from .table import LiveTable, now_ms

_MOST_KEPT = 100_000

_logger = structlog.get_logger()


class SeenHeads:
    """The last head that this server saw of each table that it has let go."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._heads: OrderedDict[str, tuple[int, bytes]] = OrderedDict()

    def keep(self, table_id: str, head: Record) -> None:
        self._heads[table_id] = (head.seq, head.hash)
        if len(self._heads) > _MOST_KEPT:
            self._heads.popitem(last=False)

    async def record_any_loss(self, live: LiveTable) -> None:
        """For a table just loaded. If it lacks the head seen earlier, this anchors new dice."""
        table_id = live.log.table_id
        if table_id not in self._heads:
            return
        seq, head = self._heads[table_id]
        if [record.hash for record in await self._store.read(table_id, seq, 1)] != [head]:
            _logger.error(
                "the store has lost records",
                table=table_id,
                last_seen=seq,
                last_stored=live.head.seq,
                cause="a failover to a replica that was behind, or a restore",
            )
            lost = HistoryLost(seq, head, secrets.token_bytes(16))

            async def plan(table: Table) -> Sequence[Step]:
                return [live.referee.fork(table, lost, now_ms())]

            # Servers that lost the same head give the same command id, so only one is stored.
            await live.commit(plan, fork_request(lost))
            metrics.HISTORY_LOST.inc()
        self._heads.pop(table_id, None)
