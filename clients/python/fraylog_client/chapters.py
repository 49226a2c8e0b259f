"""The calls that make a run of fights at one table."""

from collections.abc import Iterable, Mapping

from fraylog.v1 import table_service_pb2 as api
from fraylog.v1.view_pb2 import ImageFile

from .commands import new_id
from .following import Follower


class ChapterCalls(Follower):
    async def next_fight(
        self,
        scenario: str | bytes,
        *,
        file_name: str = "",
        images: Mapping[str, bytes] | None = None,
        keep: Iterable[str] | None = None,
        bot_sides: Iterable[str] = (),
        instead_of: str = "",
        command_id: str | None = None,
    ) -> api.NextFightResponse:
        """GM only. Bring in a sample, by name, or a TOML file's bytes as the next chapter.

        The figures to `keep` are by default the party, and may come `instead_of` one of its sides.
        It takes effect once, as `submit` does.
        """
        request = api.NextFightRequest(
            table_id=self._id,
            command_id=command_id or new_id(),
            file_name=file_name,
            images=[ImageFile(name=name, data=data) for name, data in (images or {}).items()],
            keep=_figure_list(keep),
            bot_sides=bot_sides,
            instead_of=instead_of,
        )
        if isinstance(scenario, str):
            request.sample = scenario
        else:
            request.file = scenario
        reply = await self._call(self._stub.NextFight, request)
        self._history.saw(reply.receipt.seq, reply.receipt.hash)
        return reply

    async def list_chapters(self) -> list[api.ChapterSpan]:
        """The whole log, as runs of records that each belong to one chapter."""
        request = api.ListChaptersRequest(table_id=self._id)
        return list((await self._call(self._stub.ListChapters, request)).spans)

    async def get_party(
        self, figures: Iterable[str] | None = None, seq: int | None = None
    ) -> api.GetPartyResponse:
        """The party, or those `figures`, as a scenario: now, or just after record `seq`."""
        request = api.GetPartyRequest(table_id=self._id, figures=_figure_list(figures), seq=seq)
        return await self._call(self._stub.GetParty, request)


def _figure_list(ids: Iterable[str] | None) -> api.FigureList | None:
    return None if ids is None else api.FigureList(ids=ids)
