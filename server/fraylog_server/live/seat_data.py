"""The small values that each seat keeps beside a table's log, as this server last read them."""

import asyncio
from contextlib import suppress

from fraylog_eventlog.store import NoSuchTable, Store, StoreError

from ..history.log import no_such_table

_LEFT_AT = "left-at"


class SeatData:
    def __init__(self, store: Store, table_id: str) -> None:
        self.values: dict[tuple[str, str], bytes] = {}
        """By seat and key."""
        self._store = store
        self._table_id = table_id
        self._lock = asyncio.Lock()

    async def reload(self) -> None:
        # One at a time, so that an earlier read never replaces a later one.
        async with self._lock:
            self.values = await self._store.seat_data(self._table_id)

    async def save(
        self, seat: str, key: str, data: bytes | None, replacing: bytes | None = None
    ) -> None:
        """With `replacing`, only if no other server has changed the value from that."""
        try:
            await self._store.save_seat_data(
                self._table_id, seat, key, data, replacing=replacing, announce=True
            )
        except NoSuchTable:
            raise no_such_table() from None
        await self.reload()

    def left_at(self, seat: str) -> int | None:
        """The last record that a person in that seat was sent before leaving."""
        data = self.values.get((seat, _LEFT_AT))
        return int(data) if data else None

    async def note_leaving(self, seat: str, seq: int) -> None:
        """If this is lost, they are only told again of what they have seen."""
        earlier = self.left_at(seat)
        if earlier is None or seq > earlier:
            with suppress(StoreError):
                data = str(seq).encode()
                await self._store.save_seat_data(
                    self._table_id, seat, _LEFT_AT, data, announce=True
                )
                await self.reload()
