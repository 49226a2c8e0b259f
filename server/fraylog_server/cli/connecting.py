"""From a command's arguments to a live table, an archive or a host."""

import os
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from .options import LOCAL_SERVER
from .output import Unusable

if TYPE_CHECKING:
    from fraylog_client import AsyncHost, AsyncTable

    from ..api.offline import OfflineFight

_JOIN_SECONDS = 0.5
_CALL_SECONDS = 120.0


def is_link(fight: str) -> bool:
    return "://" in fight or "token=" in fight


@asynccontextmanager
async def seated(
    link: str, server: str | None, ca_file: Path | None
) -> AsyncIterator["AsyncTable"]:
    """A wrong address fails at once, but a server that has answered is given time to come back."""
    from fraylog_client import AsyncTable

    async with AsyncTable(
        link, server=server, ca_file=ca_file, retry_seconds=_JOIN_SECONDS
    ) as table:
        table.retry_seconds = _CALL_SECONDS
        yield table


@asynccontextmanager
async def reading(
    fight: str, server: str | None, ca_file: Path | None
) -> AsyncIterator["AsyncTable | OfflineFight"]:
    if is_link(fight):
        async with seated(fight, server, ca_file) as table:
            yield table
    else:
        from ..api.offline import OfflineFight

        yield OfflineFight(read_archive(fight))


def hosting(server: str | None, tls: bool, ca_file: Path | None) -> "AsyncHost":
    from fraylog_client import AsyncHost

    from .serve import read_host_key

    if not (key := read_host_key()):
        raise Unusable("There is no host key: set FRAYLOG_HOST_KEY, or run `fraylog serve` first.")
    address = server or os.environ.get("FRAYLOG_SERVER") or LOCAL_SERVER
    return AsyncHost(address, key, tls=tls, ca_file=ca_file)


def scenario_file(scenario: str) -> bytes | None:
    """The file that a SCENARIO argument names, or None if it is a sample's name."""
    from ..scenarios.files import read_file

    path = Path(scenario)
    return read_file(path) if path.suffix or path.name != scenario or path.is_file() else None


def read_scenario(scenario: str) -> tuple[str | bytes, dict[str, bytes]]:
    """A SCENARIO argument as a server takes it, with the images that it names."""
    from ..scenarios.files import faults_in, parse
    from ..scenarios.image_files import files_in

    if (data := scenario_file(scenario)) is None:
        return scenario, {}
    with faults_in(scenario):
        return data, files_in(Path(scenario).parent, parse(data))


def read_archive(path: str) -> bytes:
    """Enough of a file for its reader to take it, or to refuse it as too large."""
    from fraylog_eventlog.archive import MAX_FILE_BYTES

    with Path(path).open("rb") as file:
        return file.read(MAX_FILE_BYTES + 1)
