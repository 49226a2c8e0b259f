"""Where a table's news is sent, and how far each address has been told.

An append does nothing for them: an address is behind when its count differs from its table's.
"""

from collections.abc import Sequence

from .hidden import VISIBLE
from .sql_base import OF_TABLE, TABLE, SqlBase, text
from .statements import Query, Row, Statement, insert
from .store import Address, NoSuchTable

_COLUMNS = ", ".join(Address._fields)
_INTO = f"fraylog_addresses ({_COLUMNS})"
_WHICH = "table_id = ? AND seat = ?"
_SET = f"""
INSERT INTO {_INTO} SELECT table_id, ?, ?, ?, ?, ? FROM {TABLE}
ON CONFLICT (table_id, seat) DO UPDATE
SET url = excluded.url, told = excluded.told, wait_until_ms = excluded.wait_until_ms,
    progress = excluded.progress
"""
_REPLACE = f"""
UPDATE fraylog_addresses SET url = ?, told = ?, wait_until_ms = ?, progress = ?
WHERE {_WHICH} AND url = ? AND told = ? AND wait_until_ms = ? AND progress = ?
"""
_BEHIND = f"""
SELECT {_COLUMNS}, next_seq FROM fraylog_addresses JOIN fraylog_tables USING (table_id)
WHERE {VISIBLE} AND told <> next_seq AND wait_until_ms <= ? ORDER BY wait_until_ms
"""


async def read_addresses(query: Query, table_id: str) -> list[Address]:
    rows = await query(
        f"SELECT {_COLUMNS} FROM fraylog_addresses WHERE {OF_TABLE} ORDER BY seat",
        (table_id, table_id),
    )
    return [_address(row) for row in rows]


def insert_addresses(addresses: Sequence[Address]) -> list[Statement]:
    return insert(_INTO, addresses)


class SqlAddresses(SqlBase):
    async def addresses(self, table_id: str) -> list[Address]:
        return await read_addresses(self._query, table_id)

    async def set_address(self, address: Address) -> None:
        await self._write([Statement(_SET, (*address[1:], address.table_id), needs_table=True)])

    async def replace_address(self, old: Address, new: Address) -> bool:
        return await self._changes_a_row(_REPLACE, (*new[2:], *old))

    async def remove_address(self, table_id: str, seat: str) -> bool:
        delete = f"DELETE FROM fraylog_addresses WHERE {_WHICH}"
        return await self._changes_a_row(delete, (table_id, seat))

    async def addresses_behind(self, now_ms: int) -> list[tuple[Address, int]]:
        return [(_address(row[:-1]), row[-1]) for row in await self._query(_BEHIND, [now_ms])]

    async def _changes_a_row(self, sql: str, params: Sequence[object]) -> bool:
        try:
            await self._write([Statement(sql, params, needs_table=True)])
        except NoSuchTable:
            return False
        return True


def _address(row: Row) -> Address:
    table_id, seat, url, told, wait_until_ms, progress = row
    return Address(text(table_id), text(seat), text(url), told, wait_until_ms, progress)
