"""When a message is due: once its table is quiet, or once it has waited long enough."""

from collections.abc import Sequence
from typing import NamedTuple

from fraylog_eventlog.store import Address

LONGEST_WAIT_IN_QUIETS = 10


class _Wait(NamedTuple):
    began: float
    records: int
    changed: float


class Gathering:
    def __init__(self, quiet_seconds: float) -> None:
        self._quiet_seconds = quiet_seconds
        self._waits: dict[Address, _Wait] = {}

    def due(self, behind: Sequence[tuple[Address, int]], now: float) -> list[Address]:
        """`behind` is every address that is behind now, with its table's count of records."""
        earlier, self._waits = self._waits, {}
        for address, records in behind:
            wait = earlier.get(address) or _Wait(now, records, now)
            is_same = wait.records == records
            self._waits[address] = wait if is_same else _Wait(wait.began, records, now)
        return [
            address
            for address, wait in self._waits.items()
            if now - wait.changed >= self._quiet_seconds
            or now - wait.began >= self._quiet_seconds * LONGEST_WAIT_IN_QUIETS
        ]
