"""The calls of TableService on plans."""

import secrets
from functools import partial

from fraylog.v1 import command_pb2
from fraylog.v1 import table_service_pb2 as pb

from ..engine.log.audiences import judged_as, observed_board
from ..engine.names import match_name
from ..engine.referee import plans
from ..engine.referee.plan_offers import plan_offers, plan_target, plan_text
from ..engine.referee.plans import Plan
from ..engine.referee.table_forms import check_control, check_role
from ..engine.refusal import over_limit
from ..engine.ruleset import AnyRules
from ..engine.table import Table
from ..engine.values import Board, Id
from ..live.plans import StoredPlan
from ..live.registry import TableRegistry
from ..live.viewers import seat_seen_from
from .calls import Caller
from .seats import LOOK, SEEK, Seats
from .wire import commands

PLAN_ID_CHARACTERS = 40


class PlanCalls:
    _seats: Seats
    _registry: TableRegistry

    async def set_plan(self, caller: Caller, request: pb.SetPlanRequest) -> pb.SetPlanResponse:
        if len(request.plan_id) > PLAN_ID_CHARACTERS:
            raise over_limit("characters in a plan's id", PLAN_ID_CHARACTERS)
        plan_id, seat = request.plan_id or secrets.token_hex(16), caller.grant.seat
        live = await self._seats.writing(caller, request.table_id, plan_id)
        if self._registry.store.shared:
            await live.refresh()
            await live.seat_data.reload()
        table = live.head.table
        understand = partial(_understood, live.rules, table, seat, request.plan)
        plan, message = await self._seats.compute(caller, live)(understand)
        await live.plans.leave(seat, message.figure, StoredPlan(plan_id, table.seq, plan))
        await self._registry.carry_out_plans(live)
        return pb.SetPlanResponse(plan=message)

    async def get_plans(self, caller: Caller, request: pb.GetPlansRequest) -> pb.GetPlansResponse:
        live = await self._seats.reading(caller, request.table_id, LOOK)
        if self._registry.store.shared:
            await live.seat_data.reload()
        held = await live.plans.of_seat(seat_seen_from(caller.grant))
        rules, table = live.rules, live.head.table

        def respond() -> pb.GetPlansResponse:
            boards = {who: plans.known_board(rules, table, who) for who in held}
            return pb.GetPlansResponse(plans=[_plan(rules, boards[w], w, held[w]) for w in held])

        return await self._seats.compute(caller, live)(respond) if held else pb.GetPlansResponse()

    async def get_plan_offers(
        self, caller: Caller, request: pb.GetPlanOffersRequest
    ) -> pb.GetPlanOffersResponse:
        live = await self._seats.reading(caller, request.table_id, SEEK)
        seat = seat_seen_from(caller.grant)
        respond = partial(_offers, live.rules, live.head.table, seat, request)
        return await self._seats.compute(caller, live)(respond)


def _own_figure(rules: AnyRules, table: Table, seat: str, typed: str) -> Id:
    """No hint or refusal may name a figure that the seat does not know of."""
    check_role(table, seat, ("gm", "player"))
    board, audience = table.fight.board, judged_as(table, seat)
    known = observed_board(rules, board, audience) if audience else board
    check_control(table, seat, who := match_name(typed, known.figures, "figure", "figure"))
    return who


def _understood(
    rules: AnyRules, table: Table, seat: str, given: command_pb2.Plan
) -> tuple[Plan, command_pb2.Plan]:
    who = _own_figure(rules, table, seat, given.figure)
    if not (given.move or given.action):
        return Plan(), command_pb2.Plan(figure=who)
    plans.check_can_plan(rules, table)
    board, most = plans.known_board(rules, table, who), plans.MOST_CHOICES + 1
    parts = [list(map(commands.read_command, each[:most])) for each in (given.move, given.action)]
    plan = plans.read_plan(rules, board, *parts)
    return plan, _plan(rules, board, who, plan)


def _offers(
    rules: AnyRules, table: Table, seat: str, request: pb.GetPlanOffersRequest
) -> pb.GetPlanOffersResponse:
    who = _own_figure(rules, table, seat, request.figure)
    plans.check_can_plan(rules, table)
    board = plans.known_board(rules, table, who)
    offered = plan_offers(rules, board, who, request.target)
    return pb.GetPlanOffersResponse(
        plans=[_plan(rules, board, who, each) for each in offered.plans],
        moves=commands.offers(offered.moves, plans.forms_of(rules, "move")),
        actions=commands.offers(offered.actions, plans.forms_of(rules, "action")),
    )


def _plan(rules: AnyRules, board: Board, who: Id, plan: Plan) -> command_pb2.Plan:
    moves, actions = plans.forms_of(rules, "move"), plans.forms_of(rules, "action")
    return command_pb2.Plan(
        figure=who,
        move=[commands.command(each, "", moves) for each in plan.move],
        action=[commands.command(each, "", actions) for each in plan.action],
        text=plan_text(rules, board, plan),
        target=plan_target(board, plan),
        failure=plan.failure,
    )
