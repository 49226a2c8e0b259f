"""The calls of TableService that look at a run of fights: its chapters, and its party."""

from fraylog.v1 import table_service_pb2 as pb

from .calls import Caller
from .seats import SEEK, WHAT_IF, Seats


class ChapterCalls:
    _seats: Seats

    async def list_chapters(
        self, caller: Caller, request: pb.ListChaptersRequest
    ) -> pb.ListChaptersResponse:
        live = await self._seats.reading(caller, request.table_id, SEEK)
        return await self._seats.reader(caller, live).list_chapters()

    async def get_party(self, caller: Caller, request: pb.GetPartyRequest) -> pb.GetPartyResponse:
        live = await self._seats.reading(caller, request.table_id, WHAT_IF)
        return await self._seats.reader(caller, live).get_party(
            request.figures.ids if request.HasField("figures") else None,
            request.seq if request.HasField("seq") else None,
        )
