"""TableService, apart from its transports."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from weakref import WeakKeyDictionary

from fraylog.v1 import table_service_pb2 as pb
from fraylog.v1.record_pb2 import TableInfo
from fraylog.v1.view_pb2 import ROLE_VIEWER
from fraylog_eventlog.store import Grant

from ..engine.limits import FIGURES
from ..engine.log.records import Origin, Request
from ..engine.names import match_name
from ..engine.referee.referee import Step
from ..engine.referee.table_forms import seat_names
from ..engine.refusal import Reason, Refusal, invalid, over_limit
from ..engine.review import adoption
from ..engine.review.adoption import part_id
from ..engine.table import SPECTATOR, Table
from ..engine.values import GM
from ..history import disputes
from ..history.log import LoggedRecord
from ..live.opening import fork_table
from ..live.presence import note_presence, note_presence_soon
from ..live.registry import TableRegistry
from ..live.table import LiveTable, now_ms
from ..live.viewers import is_viewer, seat_seen_from, viewer_grant, viewer_token
from ..live.watching import Watcher
from . import whole_logs
from .calls import Caller
from .chapter_calls import ChapterCalls
from .decision_calls import DecisionCalls
from .features import ARCHIVE_RECORDS, check_features
from .images import image_pieces
from .links import Links
from .next_fight import NextFightCalls, is_next_fight
from .plan_calls import PlanCalls
from .reader import Reader
from .seats import LOOK, SEEK, WHAT_IF, WHOLE_LOG, Seats, check_caller, check_gm
from .updates import Updates, Writer
from .wire import commands
from .wire.views import ViewWriter


class TableService(DecisionCalls, PlanCalls, NextFightCalls, ChapterCalls):
    def __init__(self, registry: TableRegistry, links: Links) -> None:
        super().__init__(Seats(registry))
        self._registry = registry
        self._links = links
        self._view_writers: WeakKeyDictionary[LiveTable, ViewWriter] = WeakKeyDictionary()

    async def get_table(self, caller: Caller, request: pb.GetTableRequest) -> pb.GetTableResponse:
        live = await self._seats.reading(caller, request.table_id, SEEK)
        await note_presence(live, caller.grant.seat, old_client=caller.is_first_release)
        return pb.GetTableResponse(table=await self._table_info(caller, live))

    async def get_rules(self, caller: Caller, request: pb.GetRulesRequest) -> pb.GetRulesResponse:
        reader = await self._reader(caller, request.table_id, SEEK)
        return await reader.get_rules(request.seq if request.HasField("seq") else None)

    async def submit(self, caller: Caller, request: pb.SubmitRequest) -> pb.SubmitResponse:
        if is_next_fight(request):
            return await self._submit_next_fight(caller, request)
        table_id, command_id, seat = request.table_id, request.command_id, caller.grant.seat
        live = await self._seats.writing(caller, table_id, command_id, 1 + len(request.further))
        first, *further = _requests(seat, request)
        record, repeated = await live.submit(first, further)
        return pb.SubmitResponse(
            command_id=command_id,
            seq=record.seq,
            hash=record.hash,
            repeated=repeated,
            further_stored=await self._parts_stored(table_id, seat, command_id) if further else 0,
        )

    async def watch(
        self, caller: Caller, request: pb.WatchRequest, writer: Writer | None = None
    ) -> AsyncGenerator[bytes]:
        """Serialized WatchResponses, less those that went straight from a commit to `writer`."""
        with self._registry.access.stream(caller.grant, caller.token_hash) as stream:
            # The token may have been revoked between its check and the stream's opening.
            await self._registry.access.grant(caller.token_hash)
            live = await self._seats.reading(caller, request.table_id, LOOK)
            await note_presence(live, caller.grant.seat, old_client=caller.is_first_release)
            first = request.from_seq if request.HasField("from_seq") else live.head.seq
            view_writer = self._view_writers.setdefault(live, ViewWriter(live.rules))
            updates = Updates(live, view_writer, request, caller, writer)
            watcher = Watcher(live, stream, first, updates.send_now)

            def on_record(logged: LoggedRecord) -> None:
                watcher.on_record(logged)
                note_presence_soon(live, caller.grant.seat, old_client=caller.is_first_release)

            with live.watched_by(on_record):
                info = await self._table_info(caller, live)
                yield pb.WatchResponse(table=info).SerializeToString()
                del info
                try:
                    async with aclosing(watcher.follow(request.heartbeat_seconds)) as records_due:
                        async for logged in records_due:
                            yield await updates.message(logged) if logged else b""
                except Refusal:
                    # A stream counts against the limits for as long as its reader stalls.
                    if writer:
                        await writer.drained()
                    raise
                finally:
                    if request.remember and not is_viewer(caller.grant) and watcher.last_sent >= 0:
                        seat = caller.grant.seat
                        live.tasks.spawn(live.seat_data.note_leaving(seat, watcher.last_sent))

    play = watch
    """The gRPC transport joins this to `submit`."""

    async def get_state(self, caller: Caller, request: pb.GetStateRequest) -> pb.GetStateResponse:
        reader = await self._reader(caller, request.table_id, SEEK)
        return await reader.get_state(
            request.seq if request.HasField("seq") else None, request.as_side
        )

    async def explain(self, caller: Caller, request: pb.ExplainRequest) -> pb.ExplainResponse:
        reader = await self._reader(caller, request.table_id, SEEK)
        return pb.ExplainResponse(explanation=await reader.explain(request.seq, request.as_side))

    async def what_if(self, caller: Caller, request: pb.WhatIfRequest) -> pb.WhatIfResponse:
        reader = await self._reader(caller, request.table_id, WHAT_IF)
        return await reader.what_if(request.seq, request.changes)

    async def adopt(self, caller: Caller, request: pb.AdoptRequest) -> pb.AdoptResponse:
        check_gm(caller, request.table_id)
        live = await self._seats.writing(caller, request.table_id, request.command_id)
        if self._registry.store.shared:
            await live.refresh()
        changes = [commands.read_command(change) for change in request.changes]
        action = await disputes.action_at(live.log, live.head, request.seq, live.reading.run)
        rewind = adoption.adoption_rewind(request.command_id, action, request.why)

        async def plan(table: Table) -> Sequence[Step]:
            return await live.playing.run(
                lambda: adoption.adopt(live.referee, table, rewind, action, changes, now_ms())
            )

        receipt = await live.commit(plan, rewind)
        assert receipt
        first, parts = receipt.record.seq, await self._parts_stored(request.table_id, GM, rewind.id)
        return pb.AdoptResponse(first_seq=first, last_seq=first + parts)

    async def verify(self, caller: Caller, request: pb.VerifyRequest) -> pb.VerifyResponse:
        live = await self._seats.reading(caller, request.table_id, WHOLE_LOG)
        return await whole_logs.verify(
            self._registry.long_jobs, live, caller.grant.seat, request.head
        )

    async def export(
        self, caller: Caller, request: pb.ExportRequest, _: Writer | None = None
    ) -> AsyncGenerator[bytes]:
        with self._registry.access.stream(caller.grant, caller.token_hash, "exports") as stream:
            async with aclosing(whole_logs.in_pieces(await self._file(caller, request))) as pieces:
                async for piece in pieces:
                    stream.check()
                    yield pb.ExportResponse(data=piece).SerializeToString()

    async def get_image(
        self, caller: Caller, request: pb.GetImageRequest, _: Writer | None = None
    ) -> AsyncGenerator[bytes]:
        reader = await self._reader(caller, request.table_id, SEEK)
        await reader.check_image(request.image, request.seq if request.HasField("seq") else None)
        async for piece in image_pieces(self._registry, request.table_id, request.image):
            yield pb.GetImageResponse(data=piece).SerializeToString()

    async def fork(self, caller: Caller, request: pb.ForkRequest) -> pb.ForkResponse:
        check_gm(caller, request.table_id)
        live = await self._seats.reading(caller, request.table_id, WHOLE_LOG)
        at = request.at_seq if request.HasField("at_seq") else None
        opened = await fork_table(self._registry, live.log, live.head, at, live.reading.run)
        return pb.ForkResponse(opened=self._links.opened(opened))

    async def create_invite(
        self, caller: Caller, request: pb.CreateInviteRequest
    ) -> pb.CreateInviteResponse:
        table, grant = await self._seat_to_manage(caller, request.table_id, request.seat)
        if not request.replace:
            await self._registry.access.check_room_for_a_link(grant)
        token = await self._registry.access.invite(grant, replace=request.replace)
        return pb.CreateInviteResponse(invite=self._links.invite(table, grant.seat, token))

    async def revoke_invites(
        self, caller: Caller, request: pb.RevokeInvitesRequest
    ) -> pb.RevokeInvitesResponse:
        _, grant = await self._seat_to_manage(caller, request.table_id, request.seat)
        if grant.seat == GM:
            raise Refusal("table.seat", "The GM's link can be replaced, but not just revoked.")
        await self._registry.access.revoke(grant)
        return pb.RevokeInvitesResponse()

    async def get_viewing_link(
        self, caller: Caller, request: pb.GetViewingLinkRequest
    ) -> pb.GetViewingLinkResponse:
        table = (await self._seats.reading(caller, request.table_id, WHAT_IF)).head.table
        if is_viewer(caller.grant):
            raise Refusal("table.seat", "Hand on the link that you have.", Reason.NOT_YOURS)
        if not table.seating.sharing and caller.grant.seat != GM:
            raise Refusal("table.seat", "The GM has forbidden viewing links.", Reason.NOT_YOURS)
        grant = viewer_grant(table)
        token = viewer_token(grant, caller.token_hash)
        await self._registry.access.ensure_token(grant, token)
        invite = self._links.invite(table, SPECTATOR, token)
        invite.role = ROLE_VIEWER
        return pb.GetViewingLinkResponse(invite=invite)

    async def _file(self, caller: Caller, request: pb.ExportRequest) -> AsyncGenerator[bytes]:
        seat = seat_seen_from(caller.grant)
        try:
            live = await self._seats.caught_up(caller, request.table_id, WHOLE_LOG)
        except Refusal as refusal:
            # A log that this release cannot load can still be carried away whole.
            unloadable = refusal.reason in (Reason.TOO_NEW, Reason.DAMAGED)
            whole = request.format <= pb.EXPORT_FORMAT_FRAY and not request.HasField("chapter")
            if not (unloadable and whole):
                raise
            if refusal.reason is Reason.TOO_NEW:
                check_features(caller.features, [ARCHIVE_RECORDS])
            return whole_logs.stored_archive(
                self._registry, request.table_id, seat, caller.features
            )
        check_caller(caller, live, live.head)
        return whole_logs.export(self._registry.long_jobs, live, seat, request, caller.features)

    async def _seat_to_manage(
        self, caller: Caller, table_id: str, seat: str
    ) -> tuple[Table, Grant]:
        check_gm(caller, table_id)
        table = (await self._seats.reading(caller, table_id, WHAT_IF)).head.table
        called = match_name(seat, seat_names(table.seating), "seat")
        return table, Grant(table_id, table.seating.by_label(called))

    async def _reader(self, caller: Caller, table_id: str, cost: int) -> Reader:
        return self._seats.reader(caller, await self._seats.reading(caller, table_id, cost))

    async def _table_info(self, caller: Caller, live: LiveTable) -> TableInfo:
        info = await self._seats.reader(caller, live).table_info(seat_seen_from(caller.grant))
        if is_viewer(caller.grant):
            info.role = ROLE_VIEWER
            del info.offers[:]
        elif (left_at := live.seat_data.left_at(caller.grant.seat)) is not None:
            info.left_at_seq = min(left_at, info.head_seq)
        return info

    async def _parts_stored(self, table_id: str, seat: str, command_id: str) -> int:
        """How many further records were stored with a command's first."""
        find, parts = self._registry.store.find_command, 0
        while await find(table_id, seat, part_id(command_id, parts + 1)):
            parts += 1
        return parts


def _requests(seat: str, submit: pb.SubmitRequest) -> list[Request]:
    if len(submit.further) >= FIGURES:
        raise over_limit("commands given together", FIGURES)
    origin: Origin = "bot" if submit.bot else "person"
    requests = []
    for number, message in enumerate([submit.command, *submit.further]):
        if submit.further and not message.decision_id:
            raise invalid("further", "only answers to decisions can be given together.")
        command, decision = commands.read_command(message), message.decision_id
        name = part_id(submit.command_id, number) if number else submit.command_id
        requests.append(
            Request(name, seat, command.kind, command.args, decision, origin, number > 0)
        )
    return requests
