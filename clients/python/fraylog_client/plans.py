"""The calls by which a seat leaves plans for its figures."""

from fraylog.v1 import table_service_pb2 as api
from fraylog.v1.command_pb2 import Plan

from .commands import new_id
from .following import Follower


class PlanCalls(Follower):
    async def set_plan(self, plan: Plan, *, plan_id: str | None = None) -> Plan:
        """Leave a figure a plan, in place of any before. One with no commands takes that back.

        No part is carried out twice, however often it has to be sent.
        """
        request = api.SetPlanRequest(table_id=self._id, plan=plan, plan_id=plan_id or new_id())
        return (await self._call(self._stub.SetPlan, request)).plan

    async def get_plans(self) -> list[Plan]:
        """What is left of this seat's plans. They change only by `set_plan`, or with a record."""
        request = api.GetPlansRequest(table_id=self._id)
        return list((await self._call(self._stub.GetPlans, request)).plans)

    async def get_plan_offers(self, figure: str, target: str = "") -> api.GetPlanOffersResponse:
        """Ready-made plans for a figure, and parts for others. `target` keeps to one enemy."""
        request = api.GetPlanOffersRequest(table_id=self._id, figure=figure, target=target)
        return await self._call(self._stub.GetPlanOffers, request)
