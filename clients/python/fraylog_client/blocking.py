"""The same table and host for code that does not use asyncio."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Awaitable, Callable, Generator
from functools import cache, wraps
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from fraylog.v1.command_pb2 import Decision
from fraylog.v1.record_pb2 import TableInfo, Update

from .checking import Head
from .connection import RETRY_SECONDS, FilePath
from .host import AsyncHost
from .table import AsyncTable

A = TypeVar("A")
P = ParamSpec("P")
T = TypeVar("T")


@cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="fraylog", daemon=True).start()
    return loop


def _wait(awaitable: Awaitable[T]) -> T:
    async def run() -> T:
        return await awaitable

    future = asyncio.run_coroutine_threadsafe(run(), _loop())
    try:
        return future.result()
    finally:
        future.cancel()


class _Blocking:
    """Runs an asynchronous client on the background thread that all of them share."""

    _client: Any

    def __enter__(self) -> Self:
        _wait(self._client.__aenter__())
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Drop the connection, and end whatever is using it. A later call connects again."""
        _wait(self._client.close())


def _blocking(
    method: Callable[Concatenate[A, P], Awaitable[T]],
) -> Callable[Concatenate[_Blocking, P], T]:
    @wraps(method)
    def call(self: _Blocking, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return _wait(method(self._client, *args, **kwargs))

    return call


def _iterating(
    method: Callable[Concatenate[A, P], AsyncGenerator[T, None]],
) -> Callable[Concatenate[_Blocking, P], Generator[T, None, None]]:
    @wraps(method)
    def iterate(self: _Blocking, /, *args: P.args, **kwargs: P.kwargs) -> Generator[T, None, None]:
        # When this generator is dropped, so is `items`, which asyncio then closes on its own loop.
        items = method(self._client, *args, **kwargs)
        while (item := _wait(_next(items))) is not None:
            yield item

    return iterate


async def _next(items: AsyncGenerator[T, None]) -> T | None:
    return await anext(items, None)


async def _read(value: Callable[[], T]) -> T:
    """For what a stream may be changing on the loop's thread."""
    return value()


class Table(_Blocking):
    """`AsyncTable` with blocking methods. It joins on `with`, or on its first use."""

    _client: AsyncTable

    def __init__(
        self,
        link: str,
        *,
        server: str | None = None,
        ca_file: FilePath | None = None,
        seen: Head | None = None,
        retry_seconds: float = RETRY_SECONDS,
    ) -> None:
        self._client = AsyncTable(
            link, server=server, ca_file=ca_file, seen=seen, retry_seconds=retry_seconds
        )

    get_table = _blocking(AsyncTable.get_table)
    submit = _blocking(AsyncTable.submit)
    preview = _blocking(AsyncTable.preview)
    offers = _blocking(AsyncTable.offers)
    offers_against = _blocking(AsyncTable.offers_against)
    viewing_link = _blocking(AsyncTable.viewing_link)
    suggest = _blocking(AsyncTable.suggest)
    updates = _iterating(AsyncTable.updates)
    get_state = _blocking(AsyncTable.get_state)
    opened = _blocking(AsyncTable.opened)
    get_image = _blocking(AsyncTable.get_image)
    get_rules = _blocking(AsyncTable.get_rules)
    explain = _blocking(AsyncTable.explain)
    what_if = _blocking(AsyncTable.what_if)
    adopt = _blocking(AsyncTable.adopt)
    verify = _blocking(AsyncTable.verify)
    export = _blocking(AsyncTable.export)
    fork = _blocking(AsyncTable.fork)
    create_invite = _blocking(AsyncTable.create_invite)
    revoke_invites = _blocking(AsyncTable.revoke_invites)
    next_fight = _blocking(AsyncTable.next_fight)
    list_chapters = _blocking(AsyncTable.list_chapters)
    get_party = _blocking(AsyncTable.get_party)
    set_plan = _blocking(AsyncTable.set_plan)
    get_plans = _blocking(AsyncTable.get_plans)
    get_plan_offers = _blocking(AsyncTable.get_plan_offers)

    def decisions(
        self,
        on_update: Callable[[Update], object] | None = None,
        *,
        offers_on_demand: bool = False,
        optional: bool = False,
        stay: bool = False,
    ) -> Generator[Decision, None, None]:
        """As `AsyncTable.decisions`. `on_update` runs in the caller's thread."""
        for item in _iterating(AsyncTable._updates_and_decisions)(
            self, offers_on_demand, optional, stay
        ):
            if isinstance(item, Decision):
                yield item
            elif on_update:
                on_update(item)

    @property
    def info(self) -> TableInfo:
        return self._joined().info

    @property
    def head(self) -> Head:
        return self._joined().head

    @property
    def failed_records(self) -> list[int]:
        return self._client.failed_records

    @property
    def unchecked_records(self) -> list[int]:
        return _wait(_read(lambda: self._client.unchecked_records))

    def _joined(self) -> AsyncTable:
        if not self._client._joined:
            self.get_table()
        return self._client


class Host(_Blocking):
    """`AsyncHost` with blocking methods. It connects on its first call."""

    def __init__(
        self, server: str, key: str = "", *, tls: bool = False, ca_file: FilePath | None = None
    ) -> None:
        self._client = AsyncHost(server, key, tls=tls, ca_file=ca_file)

    list_rule_sets = _blocking(AsyncHost.list_rule_sets)
    list_broken_rule_sets = _blocking(AsyncHost.list_broken_rule_sets)
    check_scenario = _blocking(AsyncHost.check_scenario)
    read_figures = _blocking(AsyncHost.read_figures)
    check_image = _blocking(AsyncHost.check_image)
    import_map = _blocking(AsyncHost.import_map)
    open_table = _blocking(AsyncHost.open_table)
    import_table = _blocking(AsyncHost.import_table)
    list_tables = _blocking(AsyncHost.list_tables)
    recover_table = _blocking(AsyncHost.recover_table)
    delete_table = _blocking(AsyncHost.delete_table)
    set_notification = _blocking(AsyncHost.set_notification)
    remove_notification = _blocking(AsyncHost.remove_notification)
    list_notifications = _blocking(AsyncHost.list_notifications)
