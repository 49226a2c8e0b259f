"""A table's plans, which are kept beside its log, and carrying them out."""

import asyncio
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import msgspec
import structlog

from fraylog_eventlog.store import Store

from ..engine.log.records import Request, encode
from ..engine.offers import Prompt
from ..engine.referee import plans
from ..engine.referee.decisions import open_decisions
from ..engine.referee.plans import Plan
from ..engine.referee.referee import Step
from ..engine.refusal import Refusal
from ..engine.table import Table
from ..engine.values import GM, Frozen, Id
from . import metrics
from .seat_data import SeatData

if TYPE_CHECKING:
    from .table import LiveTable

_PREFIX = "plan/"
_logger = structlog.get_logger()


class StoredPlan(Frozen):
    """It was left just `after` that record. Its commands' ids are made from its `id`."""

    id: str
    after: int
    plan: Plan

    def at(self, table: Table) -> Plan:
        """What still holds of it."""
        has_lapsed = self.after < table.restarted_at
        return Plan() if has_lapsed else self.plan.in_turn(table.fight.board.turn)


class _Due(NamedTuple):
    seat: str
    decision_id: str
    prompt: Prompt
    stored: StoredPlan
    data: bytes


class Plans:
    def __init__(self, live: "LiveTable", store: Store, data: SeatData) -> None:
        self._live = live
        self._store = store
        self._data = data
        self._lock = asyncio.Lock()

    async def of_seat(self, seat: str) -> dict[Id, Plan]:
        """It waits for a plan that is being carried out, so as to agree with the latest record."""
        async with self._lock:
            table, stored = self._live.head.table, self._stored_for(seat)
        held = {who: each.at(table) for who, each in stored.items() if _may_plan(table, seat, who)}
        return {who: plan for who, plan in held.items() if plan.move or plan.action or plan.failure}

    async def leave(self, seat: str, who: Id, new: StoredPlan) -> None:
        async with self._lock:
            stored = self._stored_for(seat)
            if who not in stored or stored[who].id != new.id:
                await self._data.save(seat, _PREFIX + who, encode(new))

    def is_due(self, table: Table) -> bool:
        return bool(self._data.values and (self._orphans(table) or self._due(table)))

    def _orphans(self, table: Table) -> list[tuple[str, str, bytes]]:
        """Each plan whose figure has gone, with its seat and key. Its id may go to a new figure."""
        values = self._data.values.items()
        planned = [(*at, data) for at, data in values if at[1].startswith(_PREFIX)]
        here = set(self._live.rules.draw(table.fight.board).figures) if planned else ()
        return [
            (seat, key, data)
            for seat, key, data in planned
            if key.removeprefix(_PREFIX) not in here
            # Another server may have taken it for a figure that this one has yet to hear of.
            if (stored := _decoded(data)) and stored.after <= table.seq
        ]

    async def carry_out_one(self) -> None:
        """Give one planned command, or else drop what cannot be given."""
        outcome: tuple[_Due, Plan] | None = None

        async def steps(table: Table) -> list[Step]:
            nonlocal outcome
            if not (due := self._due(table)):
                outcome = None
                return []
            rest, given = await self._answer(table, due)
            outcome = (due, rest)
            return given

        async with self._lock:
            for seat, key, old in self._orphans(self._live.head.table):
                await self._data.save(seat, key, None, old)
            receipt = await self._live.commit(steps)
            if outcome:
                due, rest = outcome
                data = encode(due.stored.but(plan=rest))
                await self._data.save(due.seat, _PREFIX + due.prompt.owner, data, due.data)
            if not receipt:
                await self._live.store_when_due()

    async def _answer(self, table: Table, due: _Due) -> tuple[Plan, list[Step]]:
        live, plan = self._live, due.stored.at(table)
        part = plans.parts_for(live.rules, plan, due.prompt)[0]
        command_id = f"{_PREFIX}{due.stored.id}/{part}"
        # Another server may have given it, or this one just before it was stopped.
        if await self._store.find_command(live.log.table_id, due.seat, command_id):
            return plan.after(part, table.fight.board.turn), []
        try:
            return await live.playing.run(partial(self._decide, table, due, command_id))
        except Refusal as refusal:
            why = refusal.message
        except Exception:
            metrics.FAULTS.inc()
            _logger.exception("a plan failed", table=live.log.table_id)
            why = "It failed through a fault in the server."
        return plans.failed(live.rules, table, due.prompt, plan, why), []

    def _decide(self, table: Table, due: _Due, command_id: str) -> tuple[Plan, list[Step]]:
        step = plans.next_step(self._live.rules, table, due.prompt, due.stored.at(table))
        if not (command := step.command):
            return step.rest, []
        request = Request(command_id, due.seat, command.kind, command.args, due.decision_id, "plan")
        return step.rest, [self._live.step(table, request)]

    def _due(self, table: Table) -> _Due | None:
        rules = self._live.rules
        for decision in open_decisions(rules, table):
            if not isinstance(prompt := decision.source, Prompt):
                continue
            for seat in (table.seat_of(prompt.owner), GM):
                data = self._data.values.get((seat, _PREFIX + prompt.owner), b"")
                if (stored := _decoded(data)) and plans.parts_for(rules, stored.at(table), prompt):
                    return _Due(seat, decision.id, prompt, stored, data)
        return None

    def _stored_for(self, seat: str) -> dict[Id, StoredPlan]:
        return {
            key.removeprefix(_PREFIX): stored
            for (owner, key), data in self._data.values.items()
            if owner == seat and key.startswith(_PREFIX) and (stored := _decoded(data))
        }


def _may_plan(table: Table, seat: str, who: Id) -> bool:
    return who in table.fight.board.figures and seat in (GM, table.seat_of(who))


def _decoded(data: bytes) -> StoredPlan | None:
    """One that a newer release has left is passed over, and its seat is asked."""
    with suppress(msgspec.DecodeError):
        return msgspec.msgpack.decode(data, type=StoredPlan) if data else None
    return None
