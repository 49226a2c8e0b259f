"""Limits on what one server takes on. Each is far above real use."""

import time
from dataclasses import dataclass

from ..engine.refusal import Reason, Refusal

COMMAND_ID_CHARACTERS = 80
LINKS_FOR_A_SEAT = 100
STREAMS_FOR_A_SEAT = 500
EXPORTS_FOR_A_SEAT = 8
RECORDS_TO_COPY = 200_000
LONG_JOBS_AT_ONCE = 4
LOG_BYTES_FOR_A_THREAD = 131_072
# A seat looks at many previews for each command.
READS_FOR_A_COMMAND = 10
BURST_SECONDS = 10
# Beyond its first milliseconds, a read counts for more the longer that it takes.
UNCOUNTED_MILLISECONDS = 10
READS_FOR_A_MILLISECOND = 4


@dataclass(frozen=True)
class Limits:
    """The ones that a host can set."""

    tables: int = 100_000
    streams: int = 20_000
    commands_per_second: int = 200
    idle_seconds: float = 300


class RateLimit:
    """A token bucket that holds ten seconds' worth."""

    def __init__(self, per_second: int, what: str) -> None:
        self._per_second = per_second
        self._what = what
        self._tokens = float(per_second * BURST_SECONDS)
        self._at = time.monotonic()

    def spend(self, cost: int = 1) -> None:
        now, most = time.monotonic(), self._per_second * BURST_SECONDS
        self._tokens = min(most, self._tokens + (now - self._at) * self._per_second)
        self._at = now
        cost = min(cost, most)
        if self._tokens < cost:
            message = f"Too fast: a seat's limit on {self._what} a second is {self._per_second:,}."
            raise Refusal("", message, Reason.TRY_AGAIN)
        self._tokens -= cost

    def charge_for_work(self, seconds: float) -> None:
        """Work is paid for afterwards, so the bucket may go into debt by as much as it holds."""
        cost = max(0, 1000 * seconds - UNCOUNTED_MILLISECONDS) * READS_FOR_A_MILLISECOND
        self._tokens = max(self._tokens - cost, -self._per_second * BURST_SECONDS)


class WorkBill:
    """The work of one call, which may come in several jobs."""

    def __init__(self, rate: RateLimit) -> None:
        self.charge = rate.charge_for_work
        self._rate = rate
        self._begun = False

    def begin_job(self) -> None:
        """A seat in debt is refused the first job. Refusing a later one would waste the rest."""
        if not self._begun:
            self._rate.spend(0)
        self._begun = True
