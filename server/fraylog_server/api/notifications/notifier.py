"""Finds the addresses that are behind, and tells each once, whichever servers share the store.

It works from the store alone. So no commit does anything for it, and a restart loses nothing.
"""

import asyncio
import os
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

import structlog

from fraylog_eventlog.store import Address, Store, StoreError, Unavailable

from ...engine.refusal import Reason, Refusal
from ...engine.table import SPECTATOR
from ...history.log import Log, rules_of
from ...live import metrics
from ...live.table import now_ms
from ...live.tasks import Tasks
from ...live.threads import WorkQueue
from ..links import Links
from .gathering import Gathering
from .news import News, read_news
from .progress import progress_of, with_progress
from .sending import can_send, start_sending

SEND_SECONDS = 30
_CLAIM_MS = 2 * SEND_SECONDS * 1000
_LOOK_SECONDS = 0.25
_FIRST_RETRY_MS = 1000
_LONGEST_RETRY_MS = 15 * 60 * 1000
_UNREADABLE_REST_SECONDS = 60
_STOPPING_SECONDS = 2
# Addresses that are failing have places of their own, and so never keep a sound one waiting.
_PLACES_FOR_SOUND, _PLACES_FOR_FAILING = 128, 32
_GREETING = "News from this table will come here."

_logger = structlog.get_logger()


@asynccontextmanager
async def notifying(store: Store, links: Links, quiet_seconds: float) -> AsyncIterator[None]:
    """A server without Apprise claims nothing, and so leaves every message to the others."""
    if not can_send():
        yield
        return
    notifier = Notifier(store, links)
    looking = asyncio.create_task(notifier.look_forever(Gathering(quiet_seconds)))
    try:
        yield
    finally:
        looking.cancel()
        await asyncio.wait([looking])
        await notifier.stop()


class Notifier:
    def __init__(self, store: Store, links: Links) -> None:
        self._store = store
        self._links = links
        self._tasks = Tasks()
        self._work = WorkQueue()
        self._reading = asyncio.Lock()
        self._places = asyncio.Semaphore(_PLACES_FOR_SOUND)
        self._places_for_failing = asyncio.Semaphore(_PLACES_FOR_FAILING)
        self._in_hand: set[tuple[str, str, str]] = set()
        self._claims: set[Address] = set()

    async def look_forever(self, gathering: Gathering) -> None:
        while True:
            await asyncio.sleep(_LOOK_SECONDS)
            # The health check reports a store that fails.
            with suppress(StoreError):
                behind = await self._store.addresses_behind(now_ms())
                for address in gathering.due(behind, time.monotonic()):
                    if address[:3] not in self._in_hand:
                        self._in_hand.add(address[:3])
                        self._tasks.spawn(self._handle(address))

    async def stop(self) -> None:
        """Give the messages under way a moment, and leave any others free to be sent again."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_STOPPING_SECONDS if self._claims else 0):
                await self._tasks.finish()
        unfinished = list(self._claims)
        await self._tasks.cancel()
        with suppress(StoreError):
            for claimed in unfinished:
                await self._store.replace_address(claimed, claimed._replace(wait_until_ms=0))

    async def _handle(self, address: Address) -> None:
        try:
            async with self._places_for_failing if progress_of(address).failures else self._places:
                await self._tell(address)
        except Unavailable:
            pass
        except Exception as error:
            # Nothing was claimed, so a server that can read this table will send its news.
            if not isinstance(error, Refusal):
                metrics.FAULTS.inc()
                _logger.exception("news cannot be made", table=address.table_id)
            elif error.reason is not Reason.NOT_FOUND:
                _logger.warning("news cannot be made", table=address.table_id, cause=str(error))
            await asyncio.sleep(_UNREADABLE_REST_SECONDS)
        finally:
            self._in_hand.discard(address[:3])

    async def _tell(self, address: Address) -> None:
        # One at a time, so that play keeps nearly all of the event loop and of the connections.
        async with self._reading:
            found = await self._read(address)
        if not found:
            return
        news, records = found
        progress = progress_of(address)
        told = with_progress(address, awaited=news.awaited)._replace(told=records, wait_until_ms=0)
        if not progress.sent_ms and not news.story:
            news = news._replace(story=[_GREETING])
        if news.story or set(news.awaited) - set(progress.awaited):
            await self._send(address, news, told)
        else:
            await self._store.replace_address(address, told)

    async def _read(self, address: Address) -> tuple[News, int] | None:
        """The news, and how many records it covers."""
        table_id = address.table_id
        # Another server may have dealt with it while it waited here.
        if address not in await self._store.addresses(table_id):
            return None
        if not (first := await self._store.read(table_id, 0, 1)):
            return None
        log = Log(rules_of(first[0]), self._store, table_id)
        head = await log.head()
        if address.seat in head.table.seating.removed:
            await self._store.remove_address(table_id, address.seat)
            return None
        first_seq = max(address.told, progress_of(address).first_seq)
        news = await read_news(log, head, address.seat or SPECTATOR, first_seq, self._work)
        return news, head.seq + 1

    async def _send(self, address: Address, news: News, told: Address) -> None:
        claimed = with_progress(address, claim=os.urandom(8))
        claimed = claimed._replace(wait_until_ms=now_ms() + _CLAIM_MS)
        self._claims.add(claimed)
        try:
            if not await self._store.replace_address(address, claimed):
                return
            link = self._links.to_table(address.table_id, address.seat)
            sending = start_sending(address.url, news, link)
            done, _ = await asyncio.wait([sending], timeout=SEND_SECONDS)
            cause = sending.result() if done else "The service took too long to answer."
            metrics.NOTIFICATIONS.labels("failed" if cause else "sent").inc()
            await self._settle(claimed, _failed(address, cause) if cause else _sent(told))
        finally:
            self._claims.discard(claimed)
        # A thread cannot be stopped, so its address gets no second one meanwhile.
        await sending

    async def _settle(self, claimed: Address, outcome: Address) -> None:
        """Unless this is stored before the claim runs out, the message is sent again."""
        while now_ms() < claimed.wait_until_ms:
            with suppress(Unavailable):
                await self._store.replace_address(claimed, outcome)
                return
            await asyncio.sleep(_LOOK_SECONDS)


def _sent(address: Address) -> Address:
    if progress_of(address).failures:
        _logger.info("an address works again", table=address.table_id, seat=address.seat)
    return with_progress(address, sent_ms=now_ms(), failures=0, failing_since_ms=0, cause="")


def _failed(address: Address, cause: str) -> Address:
    progress, now = progress_of(address), now_ms()
    if not progress.failures:
        facts = {"table": address.table_id, "seat": address.seat, "cause": cause}
        _logger.warning("an address is failing", **facts)
    pause_ms = min(_FIRST_RETRY_MS << progress.failures, _LONGEST_RETRY_MS)
    return with_progress(
        address._replace(wait_until_ms=now + pause_ms),
        failures=progress.failures + 1,
        failing_since_ms=progress.failing_since_ms or now,
        cause=cause,
    )
