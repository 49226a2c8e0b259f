"""HostService, apart from its transports."""

import asyncio
import json
from functools import partial

from msgspec.structs import asdict

from fraylog.v1 import host_service_pb2 as pb
from fraylog.v1.view_pb2 import ImageFile
from fraylog_eventlog.store import Grant

from ..engine.fight import FightOf
from ..engine.referee.sandbox import Sandbox
from ..engine.values import GM
from ..live.images import checked_images
from ..live.opening import import_table, open_table
from ..live.registry import TableRegistry
from ..live.summaries import summarized_tables
from ..rules import rule_set
from ..scenarios.files import faults_in
from ..scenarios.scenario import Illustrated, load_scenario, load_with_images
from .images import check_image
from .links import Links
from .map_import import import_map
from .notifications.calls import NotificationCalls
from .offline import archive_of
from .page import is_page
from .scenario_source import scenario_source, source_with_images
from .wire import catalog, views
from .wire.maps import ground

# Decoding a page holds Python's lock throughout, and one with images may be very large.
_PAGE_BYTES_FOR_A_THREAD = 2**21


class HostService(NotificationCalls):
    def __init__(self, registry: TableRegistry, links: Links) -> None:
        self._registry = registry
        self._links = links

    async def list_rule_sets(self, _: None, __: pb.ListRuleSetsRequest) -> pb.ListRuleSetsResponse:
        return catalog.rule_sets()

    async def check_scenario(
        self, _: None, request: pb.CheckScenarioRequest
    ) -> pb.CheckScenarioResponse:
        return await asyncio.to_thread(_drawn, request.scenario)

    async def read_figures(self, _: None, request: pb.ReadFiguresRequest) -> pb.ReadFiguresResponse:
        return await asyncio.to_thread(_figures, request)

    async def check_image(self, _: None, request: pb.CheckImageRequest) -> pb.CheckImageResponse:
        return await check_image(self._registry, request)

    async def import_map(self, _: None, request: pb.ImportMapRequest) -> pb.ImportMapResponse:
        return await import_map(self._registry, request)

    async def open_table(self, _: None, request: pb.OpenTableRequest) -> pb.OpenTableResponse:
        loaded = await asyncio.to_thread(_illustrated, request.scenario)
        await checked_images(self._registry.long_jobs, loaded.files)
        opened = await open_table(
            self._registry,
            loaded.scenario,
            request.seed if request.HasField("seed") else None,
            request.bot_seats,
            request.time_limit_seconds,
            loaded.images,
        )
        return pb.OpenTableResponse(opened=self._links.opened(opened))

    async def import_table(self, _: None, request: pb.ImportTableRequest) -> pb.ImportTableResponse:
        at = request.at_seq if request.HasField("at_seq") else None
        opened = await import_table(self._registry, await self._archive_of(request.archive), at)
        return pb.ImportTableResponse(opened=self._links.opened(opened))

    async def list_tables(self, _: None, __: pb.ListTablesRequest) -> pb.ListTablesResponse:
        reply = pb.ListTablesResponse()
        async for row, records, summary in summarized_tables(self._registry.store):
            reply.tables.add(records=records, **row._asdict(), **asdict(summary))
        return reply

    async def recover_table(
        self, _: None, request: pb.RecoverTableRequest
    ) -> pb.RecoverTableResponse:
        table = (await self._registry.table(request.table_id)).head.table
        token = await self._registry.access.invite(Grant(request.table_id, GM), replace=False)
        return pb.RecoverTableResponse(invite=self._links.invite(table, GM, token))

    async def delete_table(self, _: None, request: pb.DeleteTableRequest) -> pb.DeleteTableResponse:
        await self._registry.delete(request.table_id)
        return pb.DeleteTableResponse()

    async def _archive_of(self, file: bytes) -> bytes:
        if len(file) > _PAGE_BYTES_FOR_A_THREAD and await asyncio.to_thread(is_page, file):
            return await self._registry.long_jobs.in_a_process("", partial(archive_of, file))
        return await asyncio.to_thread(archive_of, file)


def _drawn(message: pb.Scenario) -> pb.CheckScenarioResponse:
    data, name, files = scenario_source(message)
    scenario = load_scenario(data, name)
    rules = scenario.rules
    table = Sandbox(rules, FightOf(scenario.board)).table.but(seating=scenario.seating())
    return pb.CheckScenarioResponse(
        title=scenario.title,
        map=ground(rules.draw_map(scenario.board)),
        view=views.view(rules, table, with_decisions=False),
        images=[ImageFile(name=name, data=data) for name, data in files.items()],
    )


def _figures(request: pb.ReadFiguresRequest) -> pb.ReadFiguresResponse:
    found = rule_set(request.rules, "rules").read_figures(request.text)
    return pb.ReadFiguresResponse(figures_json=map(json.dumps, found.figures), notes=found.notes)


def _illustrated(message: pb.Scenario) -> Illustrated:
    source = source_with_images(message)
    loaded = load_with_images(*source)
    with faults_in(source.name):
        loaded.scenario.check_can_open()
    return loaded
