"""Who may come in: the host key, seat tokens, and the streams that each token has open."""

import asyncio
import hmac
import secrets
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256

from fraylog_eventlog.store import Grant, Store

from ..engine.refusal import Reason, Refusal, over_limit
from . import limits, metrics


def new_token() -> str:
    return secrets.token_urlsafe(24)


def token_hash(token: str) -> bytes:
    """Tokens are long and random, so a quick hash keeps them safe."""
    return sha256(token.encode(errors="replace")).digest()


def _unknown_token() -> Refusal:
    message = "This link does not work: it is mistyped or replaced, or its table is gone."
    return Refusal("", message, Reason.UNAUTHENTICATED)


class Stream:
    """An open watch. `wake` is set by each commit, and when `ended` is."""

    def __init__(self, token_hash: bytes) -> None:
        self.token_hash = token_hash
        self.wake = asyncio.Event()
        self.ended: Refusal | None = None

    def end(self, why: Refusal) -> None:
        self.ended = why
        self.wake.set()

    def check(self) -> None:
        if self.ended:
            raise Refusal("", self.ended.message, self.ended.reason)


class Door:
    def __init__(self, store: Store, host_key: str, most_streams: int) -> None:
        self._store = store
        self._host_key_hash = token_hash(host_key)
        self._most_streams = most_streams
        self._known: dict[bytes, Grant] = {}
        self._changes = 0
        self._streams: dict[Grant, set[Stream]] = defaultdict(set)
        self._open = 0

    def check_host(self, key: str) -> None:
        if not hmac.compare_digest(token_hash(key), self._host_key_hash):
            message = "That takes this server's host key (FRAYLOG_HOST_KEY)."
            raise Refusal("", message, Reason.UNAUTHENTICATED)

    async def grant(self, hashed: bytes) -> Grant:
        if known := self._known.get(hashed):
            return known
        changes = self._changes
        grant = await self._store.find_token(hashed)
        if grant is None:
            raise _unknown_token()
        # A revocation during the look-up, or by another process, must not be outlived by a copy.
        if changes == self._changes and not self._store.shared:
            self._known[hashed] = grant
        return grant

    async def invite(self, grant: Grant, *, replace: bool) -> str:
        if not replace and await self._store.count_tokens(grant) >= limits.LINKS_FOR_A_SEAT:
            raise over_limit("links for one seat (replace them)", limits.LINKS_FOR_A_SEAT)
        token = new_token()
        try:
            await self._store.add_token(grant, token_hash(token), replace=replace)
        finally:
            if replace:
                await self.recheck(grant.table_id)
        return token

    async def revoke(self, grant: Grant) -> None:
        try:
            await self._store.revoke_tokens(grant)
        finally:
            await self.recheck(grant.table_id)

    async def recheck(self, table_id: str | None) -> None:
        """End the streams, at one table or at all, whose tokens are no longer good."""
        self.forget(table_id)
        by_token = defaultdict(list)
        for stream in self._streams_at(table_id):
            by_token[stream.token_hash].append(stream)
        for hashed, held in by_token.items():
            for stream in () if await self._store.find_token(hashed) else held:
                stream.end(_unknown_token())

    def forget(self, table_id: str | None) -> None:
        self._changes += 1
        known = self._known.items()
        self._known = {h: grant for h, grant in known if table_id not in (None, grant.table_id)}

    @contextmanager
    def stream(self, grant: Grant, hashed: bytes) -> Iterator[Stream]:
        if self._open >= self._most_streams:
            raise over_limit("open streams on this server", self._most_streams)
        if len(self._streams.get(grant, ())) >= limits.STREAMS_FOR_A_SEAT:
            raise over_limit("open streams for one seat", limits.STREAMS_FOR_A_SEAT)
        stream = Stream(hashed)
        self._streams[grant].add(stream)
        self._open += 1
        try:
            with metrics.STREAMS_OPEN.track_inprogress():
                yield stream
        finally:
            self._open -= 1
            self._streams[grant].remove(stream)
            if not self._streams[grant]:
                del self._streams[grant]

    def end_streams(self, why: Refusal, table_id: str | None = None) -> None:
        for stream in self._streams_at(table_id):
            stream.end(why)

    def _streams_at(self, table_id: str | None) -> Iterator[Stream]:
        for grant, streams in self._streams.items():
            if table_id in (None, grant.table_id):
                yield from streams
