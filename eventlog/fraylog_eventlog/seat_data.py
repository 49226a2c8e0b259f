"""Small values that seats keep beside a log."""

from collections.abc import Mapping

from .sql_base import NO_SUCH_TABLE, OF_TABLE, TABLE, SqlBase, text
from .statements import Query, Statement, insert
from .store import Change, NoSuchTable

_INTO = "fraylog_seat_data (table_id, seat, name, data)"
_WHICH = "table_id = ? AND seat = ? AND name = ?"
_SAVE = f"""
INSERT INTO {_INTO} SELECT table_id, ?, ?, ? FROM {TABLE}
ON CONFLICT (table_id, seat, name) DO UPDATE SET data = excluded.data
"""


async def read_seat_data(query: Query, table_id: str) -> dict[tuple[str, str], bytes]:
    rows = await query(
        f"SELECT seat, name, data FROM fraylog_seat_data WHERE {OF_TABLE}", (table_id, table_id)
    )
    return {(text(seat), text(key)): data for seat, key, data in rows}


def insert_seat_data(table_id: str, values: Mapping[tuple[str, str], bytes]) -> list[Statement]:
    return insert(_INTO, [(table_id, *which, data) for which, data in values.items()])


class SqlSeatData(SqlBase):
    async def seat_data(self, table_id: str) -> dict[tuple[str, str], bytes]:
        return await read_seat_data(self._query, table_id)

    async def save_seat_data(
        self,
        table_id: str,
        seat: str,
        key: str,
        data: bytes | None,
        *,
        replacing: bytes | None = None,
        announce: bool = False,
    ) -> None:
        where, which = _WHICH, list[object]((table_id, seat, key))
        if replacing is not None:
            where, which = f"{where} AND data = ?", [*which, replacing]
        if data is None:
            save = Statement(f"DELETE FROM fraylog_seat_data WHERE {where}", which)
        elif replacing is None:
            save = Statement(_SAVE, (seat, key, data, table_id), needs_table=True)
        else:
            save = Statement(f"UPDATE fraylog_seat_data SET data = ? WHERE {where}", [data, *which])
        if not save.needs_table and not await self._exists(table_id):
            raise NoSuchTable(NO_SUCH_TABLE)
        await self._write([save], Change(table_id, "seat-data") if announce else None)
