"""What each part of a SQL store needs from its database."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property

from .hidden import VISIBLE, HiddenTables
from .statements import Row, Statement
from .store import Change, Store

NO_SUCH_TABLE = "there is no such table"
TABLE = f"fraylog_tables WHERE table_id = ? AND {VISIBLE}"
OF_TABLE = f"table_id = ? AND EXISTS (SELECT 1 FROM {TABLE})"


def text(value: str | bytes) -> str:
    """PostgreSQL keeps text as UTF-8 bytes, because its own text type cannot hold a NUL."""
    return value if isinstance(value, str) else value.decode()


def lock_table(table_id: str) -> Statement:
    """Makes the rest of a transaction take turns with the table's other writers."""
    return Statement(
        f"UPDATE fraylog_tables SET next_seq = next_seq WHERE table_id = ? AND {VISIBLE}",
        [table_id],
        needs_table=True,
    )


class SqlBase(Store, ABC):
    @abstractmethod
    async def _query(self, sql: str, params: Sequence[object] = ()) -> list[Row]: ...

    @abstractmethod
    async def _write(self, statements: Sequence[Statement], change: Change | None = None) -> None:
        """Commit all or nothing, and then tell other processes of `change`."""

    @cached_property
    def _hidden(self) -> HiddenTables:
        return HiddenTables(self._query, self._write)

    async def _exists(self, table_id: str) -> bool:
        return bool(await self._query(f"SELECT 1 FROM {TABLE}", [table_id]))
