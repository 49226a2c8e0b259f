"""The table that a caller's token leads to, once the caller has been checked and charged."""

from functools import partial

from ..engine.refusal import Reason, Refusal, invalid, over_limit
from ..engine.values import GM
from ..history.computing import Compute
from ..history.log import LoggedRecord
from ..live import limits
from ..live.registry import TableRegistry
from ..live.table import LiveTable
from ..live.viewers import check_still_seated, is_viewer, seat_seen_from
from .calls import Caller
from .features import check_features, table_features
from .reader import Reader

# What each kind of call counts for against a seat's rate of reads.
LOOK, SEEK, WHAT_IF, WHOLE_LOG = 1, 5, 100, 500


class Seats:
    def __init__(self, registry: TableRegistry) -> None:
        self._registry = registry

    def compute(self, caller: Caller, live: LiveTable) -> Compute:
        """Works on a thread, and counts the work against the caller's rate of reads."""
        rate = self._registry.rate(live, caller.grant.seat, "reads")
        return partial(live.reading.run, bill=limits.WorkBill(rate))

    def reader(self, caller: Caller, live: LiveTable) -> Reader:
        return Reader(live.log, live.head, self.compute(caller, live), seat_seen_from(caller.grant))

    async def reading(self, caller: Caller, table_id: str, cost: int) -> LiveTable:
        live = await self.caught_up(caller, table_id, cost)
        check_caller(caller, live, live.head)
        return live

    async def caught_up(self, caller: Caller, table_id: str, cost: int) -> LiveTable:
        _check_table(caller, table_id)
        live = await self._registry.table(table_id)
        self._registry.rate(live, caller.grant.seat, "reads").spend(cost)
        if self._registry.store.shared or live.unsure:
            # A caller must see what it has just written through another server.
            await live.refresh()
        return live

    async def writing(
        self, caller: Caller, table_id: str, command_id: str, commands: int = 1
    ) -> LiveTable:
        _check_table(caller, table_id)
        if is_viewer(caller.grant):
            raise Refusal("table.seat", "This link only reads.", Reason.NOT_YOURS)
        if not command_id:
            raise invalid("command_id", "it is empty.")
        if len(command_id) > limits.COMMAND_ID_CHARACTERS:
            raise over_limit("characters in a command id", limits.COMMAND_ID_CHARACTERS)
        live = await self._registry.table(table_id)
        self._registry.rate(live, caller.grant.seat, "commands").spend(commands)
        check_caller(caller, live, live.head)
        return live


def check_caller(caller: Caller, live: LiveTable, logged: LoggedRecord) -> None:
    """Refuse a caller who may not be sent that record, or could not follow it."""
    check_still_seated(live.head.table, caller.grant)
    check_features(caller.features, table_features(live.rules, logged.table))


def check_gm(caller: Caller, table_id: str) -> None:
    _check_table(caller, table_id)
    if caller.grant.seat != GM:
        raise Refusal("table.seat", "Only the GM can do that.", Reason.NOT_YOURS)


def _check_table(caller: Caller, table_id: str) -> None:
    if table_id != caller.grant.table_id:
        raise Refusal("table.seat", "This token is for another table.", Reason.NOT_YOURS)
