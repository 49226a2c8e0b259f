"""Opening and managing a server's tables, for asyncio."""

from collections.abc import Awaitable, Callable, Iterable, Mapping
from functools import partial
from typing import TYPE_CHECKING, TypeAlias, TypeVar

from fraylog.v1 import host_service_pb2 as api
from fraylog.v1.host_service_pb2_grpc import HostServiceStub
from fraylog.v1.table_service_pb2 import Invite, OpenedTable
from fraylog.v1.view_pb2 import ImageFile

from .client import Client
from .connection import Connection, FilePath

if TYPE_CHECKING:
    from fraylog.v1.host_service_pb2_grpc import HostServiceAsyncStub  # noqa: F401

T = TypeVar("T")
ScenarioSource: TypeAlias = str | bytes
"""A sample's name, or a TOML file's bytes. A `file_name` names the file in any refusal."""


class AsyncHost(Client["HostServiceAsyncStub"]):
    """A server at HOST:PORT, and its host key. It connects on its first call.

    `ca_file` holds the certificates to trust, and turns TLS on. Nothing here is retried, since a
    repeat could open a second table.
    """

    def __init__(
        self, server: str, key: str = "", *, tls: bool = False, ca_file: FilePath | None = None
    ) -> None:
        super().__init__(partial(Connection, server, key.strip(), tls, ca_file), HostServiceStub)

    async def list_rule_sets(self) -> list[api.RuleSet]:
        """The rule books, samples and ready-made figures. It needs no key."""
        reply = await self._call(self._stub.ListRuleSets, api.ListRuleSetsRequest())
        return list(reply.rule_sets)

    async def list_broken_rule_sets(self) -> list[str]:
        """A sentence for each rule set that is installed on the server but cannot be used."""
        reply = await self._call(self._stub.ListRuleSets, api.ListRuleSetsRequest())
        return list(reply.broken)

    async def check_scenario(
        self, scenario: ScenarioSource, *, file_name: str = ""
    ) -> api.CheckScenarioResponse:
        """Read a scenario and draw it, without opening a table."""
        request = api.CheckScenarioRequest(scenario=_scenario(scenario, file_name))
        return await self._call(self._stub.CheckScenario, request)

    async def read_figures(self, rules: str, text: str) -> api.ReadFiguresResponse:
        """Read stat blocks, as a GM would paste them, into a scenario's figures."""
        request = api.ReadFiguresRequest(rules=rules, text=text)
        return await self._call(self._stub.ReadFigures, request)

    async def check_image(self, data: bytes, *, file_name: str = "") -> api.CheckImageResponse:
        """The type and size of a file that can be a picture or a portrait. Any other is refused."""
        request = api.CheckImageRequest(data=data, file_name=file_name)
        return await self._call(self._stub.CheckImage, request)

    async def import_map(
        self, rules: str, file: bytes, *, file_name: str = ""
    ) -> api.ImportMapResponse:
        """Read a Universal VTT file into a scenario's map, on the grid of that rule set."""
        request = api.ImportMapRequest(rules=rules, file=file, file_name=file_name)
        return await self._call(self._stub.ImportMap, request)

    async def open_table(
        self,
        scenario: ScenarioSource,
        *,
        file_name: str = "",
        seed: int | None = None,
        bot_seats: Iterable[str] = (),
        time_limit_seconds: int = 0,
        images: Mapping[str, bytes] | None = None,
    ) -> OpenedTable:
        """Open a table. A `seed` makes it a practice table, whose dice can be foreseen.

        `images` are the files of the picture and the portraits, by the scenario's names for them.
        """
        request = api.OpenTableRequest(
            scenario=_scenario(scenario, file_name),
            seed=seed,
            bot_seats=bot_seats,
            time_limit_seconds=time_limit_seconds,
        )
        files = [ImageFile(name=name, data=data) for name, data in (images or {}).items()]
        request.scenario.images.extend(files)
        reply = await self._call(self._stub.OpenTable, request)
        return reply.opened

    async def import_table(self, archive: bytes, at_seq: int | None = None) -> OpenedTable:
        """Open a table from the bytes of a `.fray` file or a replay page, up to record `at_seq`."""
        request = api.ImportTableRequest(archive=archive, at_seq=at_seq)
        reply = await self._call(self._stub.ImportTable, request)
        return reply.opened

    async def list_tables(self) -> list[api.TableSummary]:
        """The stored tables, newest first."""
        reply = await self._call(self._stub.ListTables, api.ListTablesRequest())
        return list(reply.tables)

    async def recover_table(self, table_id: str) -> Invite:
        """Make another GM's link for a table."""
        request = api.RecoverTableRequest(table_id=table_id)
        reply = await self._call(self._stub.RecoverTable, request)
        return reply.invite

    async def delete_table(self, table_id: str) -> None:
        """Delete a table and its log for good."""
        request = api.DeleteTableRequest(table_id=table_id)
        await self._call(self._stub.DeleteTable, request)

    async def set_notification(
        self, table_id: str, url: str, *, seat: str = ""
    ) -> api.NotificationStatus:
        """Send a table's news to an Apprise address, in place of any earlier one.

        The messages hold what `seat` may know, or with none what a spectator may.
        """
        request = api.SetNotificationRequest(table_id=table_id, seat=seat, url=url)
        reply = await self._call(self._stub.SetNotification, request)
        return reply.notification

    async def remove_notification(self, table_id: str, *, seat: str = "") -> bool:
        """Remove a seat's address, or the table's own. False if there was none."""
        request = api.RemoveNotificationRequest(table_id=table_id, seat=seat)
        reply = await self._call(self._stub.RemoveNotification, request)
        return reply.removed

    async def list_notifications(self, table_id: str) -> api.ListNotificationsResponse:
        """How each of a table's addresses is doing. It never gives the addresses."""
        request = api.ListNotificationsRequest(table_id=table_id)
        return await self._call(self._stub.ListNotifications, request)

    async def _call(self, method: Callable[..., Awaitable[T]], request: object) -> T:
        with self._calling() as connection:
            return await connection.call(method, request)


def seat_links(opened: OpenedTable) -> dict[str, str]:
    """A new table's invite links, by seat."""
    return {invite.seat: invite.link for invite in opened.invites}


def _scenario(source: ScenarioSource, file_name: str) -> api.Scenario:
    if isinstance(source, str):
        return api.Scenario(sample=source)
    return api.Scenario(file=source, file_name=file_name)
