"""The next fight at a table, asked for by its own call or as a command."""

from collections.abc import Sequence
from functools import partial

from fraylog.v1 import table_service_pb2 as pb

from ..engine import limits
from ..engine.log.editions import edition_args, latest_edition
from ..engine.log.records import Request
from ..engine.log.table_events import ChapterBegan
from ..engine.names import fold_name
from ..engine.referee.chapters import NextFight
from ..engine.refusal import over_limit
from ..engine.values import GM, Value
from ..live.chapters import next_fight
from ..live.registry import TableRegistry
from ..live.table import LiveTable, Receipt
from ..scenarios.scenario import Source, load_with_images, typed_source
from .calls import Caller
from .scenario_source import source_with_images
from .seats import Seats, check_gm
from .wire import commands, views

_KIND = fold_name(NextFight.kind)


def is_next_fight(request: pb.SubmitRequest) -> bool:
    command = request.command
    is_alone = not (command.decision_id or request.further)
    return is_alone and fold_name(command.kind[: limits.NAME_CHARACTERS]) == _KIND


class NextFightCalls:
    _seats: Seats
    _registry: TableRegistry

    async def next_fight(
        self, caller: Caller, request: pb.NextFightRequest
    ) -> pb.NextFightResponse:
        check_gm(caller, request.table_id)
        live = await self._seats.writing(caller, request.table_id, request.command_id)
        args: dict[str, Value] = {"bots": _names(request.bot_sides)} if request.bot_sides else {}
        if request.instead_of:
            (args["instead_of"],) = _names([request.instead_of])
        if request.HasField("keep"):
            args["keep"] = _names(request.keep.ids)
        source = await self._seats.compute(caller, live)(partial(source_with_images, request))
        record, repeated = await self._bring_in(caller, live, request.command_id, source, args)
        moment = (live.recent(record.seq) or await live.log.logged_at(record.seq)).moment
        began, before = moment.body.events[0], moment.before
        assert isinstance(began, ChapterBegan) and before
        return pb.NextFightResponse(
            receipt=_receipt(request.command_id, Receipt(record, repeated)),
            chapter=views.chapter(began.chapter),
            kept=began.kept,
            new_seats=[
                each for each in moment.after.seating.seats if each not in before.seating.seats
            ],
        )

    async def _submit_next_fight(
        self, caller: Caller, request: pb.SubmitRequest
    ) -> pb.SubmitResponse:
        check_gm(caller, request.table_id)
        live = await self._seats.writing(caller, request.table_id, request.command_id)
        # A scenario is longer than any other argument may be.
        given = request.command.args
        key = next((each for each in given if fold_name(each) == "scenario"), "")
        typed = given.pop(key).text if key else ""
        args = commands.read_command(request.command).args
        source = await self._seats.compute(caller, live)(partial(typed_source, typed))
        receipt = await self._bring_in(caller, live, request.command_id, source, args)
        return _receipt(request.command_id, receipt)

    async def _bring_in(
        self,
        caller: Caller,
        live: LiveTable,
        command_id: str,
        source: Source,
        args: dict[str, Value],
    ) -> Receipt:
        load = partial(load_with_images, *source, live.rules)
        loaded = await self._seats.compute(caller, live)(load)
        own = {"scenario": loaded.scenario.title, **edition_args(latest_edition(live.rules))}
        request = Request(command_id, GM, NextFight.kind, args | own)
        return await next_fight(self._registry, live, request, loaded)


def _receipt(command_id: str, receipt: Receipt) -> pb.SubmitResponse:
    record, repeated = receipt
    return pb.SubmitResponse(
        command_id=command_id, seq=record.seq, hash=record.hash, repeated=repeated
    )


def _names(given: Sequence[str]) -> tuple[str, ...]:
    if len(given) > limits.FIGURES:
        raise over_limit("figures or sides in a list", limits.FIGURES)
    if any(len(each) > limits.TEXT_CHARACTERS for each in given):
        raise over_limit("characters", limits.TEXT_CHARACTERS)
    return tuple(given)
