"""Whether this server can take commands, and since when."""

import asyncio
import time

import structlog

from fraylog_eventlog.store import Store, StoreError

from . import metrics
from .table import now_ms

_BEAT_SECONDS = 0.25
# A longer gap between beats means that the server was not running, as when a laptop sleeps.
_LONGEST_GAP_MS = 2_000

_logger = structlog.get_logger()


class Health:
    def __init__(self, store: Store) -> None:
        self.store_up = True
        self._store = store
        self._since, self._beat_ms = time.monotonic(), now_ms()

    def serving_seconds(self) -> float:
        """How long the present unbroken spell of service has lasted; 0, if there is none."""
        unbroken = self.store_up and now_ms() - self._beat_ms < _LONGEST_GAP_MS
        return time.monotonic() - self._since if unbroken else 0

    async def check_forever(self) -> None:
        while True:
            metrics.STORE_UP.set(self.store_up)
            await asyncio.sleep(_BEAT_SECONDS)
            try:
                await self._store.ping()
            except StoreError as error:
                if self.store_up:
                    _logger.error("the store is unavailable", cause=str(error))
                self.store_up = False
            else:
                if not self.store_up:
                    _logger.info("the store is back")
                self._since, self._beat_ms = time.monotonic() - self.serving_seconds(), now_ms()
                self.store_up = True
