"""A long log is stored and deleted a page at a time, so that other tables write between the pages.

Meanwhile its table is hidden: `next_seq` is negative, it has no tokens and is never due. A hidden
table with a `claim` is being stored, by a writer that changes the claim with each page. One with
none is being deleted, and any process may carry that on.
"""

import asyncio
import os
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress

from .statements import WRITTEN_PAGE_ROWS, Page, Query, Statement, insert, page_end
from .store import Conflict, NoSuchTable, StoreError, TableRow, Unavailable

VISIBLE = "next_seq >= 0"
RELEASE_ALL = "UPDATE fraylog_tables SET claim = NULL WHERE claim IS NOT NULL"
ABANDONED_SECONDS = 10.0
"""A claim that stays the same for this long has lost its writer."""

# Every commit waits for the same disk, which must be left time to write out what a step gave it.
_STORED_BYTES_A_SECOND = 12 * 2**20
_CLEANING_REST_SECONDS = 0.03

_HIDDEN = "next_seq < 0"
_RELEASE = "UPDATE fraylog_tables SET claim = NULL WHERE table_id = ? AND claim = ?"
_BESIDE = ("fraylog_tokens", "fraylog_seat_data", "fraylog_addresses")
_CONTENTS = {"fraylog_records": "body", "fraylog_snapshots": "data", "fraylog_images": "data"}


def hide(table_id: str) -> list[Statement]:
    """Statements that delete a short table, and hide a long one for `HiddenTables` to delete."""
    return [
        Statement(
            "UPDATE fraylog_tables SET next_seq = -1, due_ms = NULL, summary = NULL"
            f" WHERE table_id = ? AND {VISIBLE}",
            [table_id],
            needs_table=True,
        ),
        *(Statement(f"DELETE FROM {name} WHERE table_id = ?", [table_id]) for name in _BESIDE),
        *_delete_a_page(table_id),
    ]


class HiddenTables:
    def __init__(
        self, query: Query, write: Callable[[Sequence[Statement]], Awaitable[None]]
    ) -> None:
        self._query = query
        self._write = write
        self._wake = asyncio.Event()
        self._turn = asyncio.Lock()

    async def store(
        self,
        row: TableRow,
        secret: bytes,
        pages: Iterable[Page],
        reveal: Sequence[Statement],
    ) -> None:
        """Store a table in hiding. `reveal` is the last step, and must set its `next_seq`."""
        table_id, claim = row.table_id, _new_claim()
        columns = "table_id, title, rules, opened_ms, secret, next_seq, claim"
        await self._write(insert(f"fraylog_tables ({columns})", [(*row, secret, -1, claim)]))
        try:
            for page in pages:
                renewed = _new_claim()
                statements = [_pass_claim(table_id, claim, renewed), *page.statements]
                await self.write_page(page._replace(statements=statements))
                claim = renewed
            await self._write([_pass_claim(table_id, claim, None), *reveal])
        except NoSuchTable:
            raise Unavailable("the table took too long to store") from None
        except Conflict:
            await self._write([Statement(_RELEASE, [table_id, claim])])
            await self.settle(table_id)
            raise

    async def settle(self, table_id: str, rest_seconds: float = 0) -> None:
        """Return once no table is hidden under this id: it has appeared, or it is gone."""
        while rows := await self._query(
            f"SELECT claim FROM fraylog_tables WHERE table_id = ? AND {_HIDDEN}", [table_id]
        ):
            if claim := rows[0][0]:
                await asyncio.sleep(ABANDONED_SECONDS)
                await self._write([Statement(_RELEASE, [table_id, claim])])
                continue
            # Another process may have finished the job, and stored a new table with this id.
            still_unclaimed = Statement(
                "UPDATE fraylog_tables SET claim = NULL"
                f" WHERE table_id = ? AND {_HIDDEN} AND claim IS NULL",
                [table_id],
                needs_table=True,
            )
            with suppress(NoSuchTable):
                await self._step([still_unclaimed, *_delete_a_page(table_id)])
            await asyncio.sleep(rest_seconds)

    async def write_page(self, page: Page) -> None:
        """Write one step of a long job, and leave other tables their turn."""
        await self._step(page.statements)
        await asyncio.sleep(page.size_bytes / _STORED_BYTES_A_SECOND)

    async def _step(self, statements: Sequence[Statement]) -> None:
        async with self._turn:
            await self._write([statement._replace(slow=True) for statement in statements])

    def clean_soon(self) -> None:
        self._wake.set()

    async def clean_forever(self) -> None:
        """Finish deletions, and remove what a killed process had half stored."""
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(ABANDONED_SECONDS):
                    await self._wake.wait()
            self._wake.clear()
            # The health check reports a store that fails.
            with suppress(StoreError):
                for (table_id,) in await self._query(
                    f"SELECT table_id FROM fraylog_tables WHERE {_HIDDEN}"
                    " ORDER BY claim IS NOT NULL",
                    (),
                ):
                    await self.settle(table_id, _CLEANING_REST_SECONDS)


def _new_claim() -> bytes:
    return os.urandom(16)


def _pass_claim(table_id: str, claim: bytes, renewed: bytes | None) -> Statement:
    return Statement(
        "UPDATE fraylog_tables SET claim = ? WHERE table_id = ? AND claim = ?",
        (renewed, table_id, claim),
        needs_table=True,
    )


def _delete_a_page(table_id: str) -> list[Statement]:
    """Delete a page of each of its contents, and the table itself if that empties it."""
    statements, empty = [], ""
    for name, column in _CONTENTS.items():
        rows = f"{name} WHERE table_id = ?"
        delete = f"DELETE FROM {rows} AND seq <= {page_end(rows, column)}"
        statements.append(Statement(delete, (table_id, table_id, WRITTEN_PAGE_ROWS)))
        empty += f" AND (SELECT min(seq) FROM {rows}) IS NULL"
    last = Statement(
        f"DELETE FROM fraylog_tables WHERE table_id = ?{empty}", [table_id] * (1 + len(_CONTENTS))
    )
    return [*statements, last]
