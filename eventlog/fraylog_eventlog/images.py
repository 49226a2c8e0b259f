"""A table's images, each stored and read a piece at a time.

A file that is being added is listed as unfinished until its last piece is in. Its name is its
hash, so whoever adds the same file, at the same time or after a crash, carries on the same work.
"""

import asyncio
from collections.abc import AsyncIterator, Iterator, Mapping

from .sql_base import NO_SUCH_TABLE, OF_TABLE, SqlBase, lock_table, text
from .statements import PAGE_BYTES, Page, Statement
from .store import NoSuchTable

FINISHED = "image NOT IN (SELECT image FROM fraylog_unfinished_images WHERE table_id = ?)"

_PIECES_STORED = "(SELECT count(*) FROM fraylog_images WHERE table_id = ? AND image = ?)"
_BEGIN = f"""
INSERT INTO fraylog_unfinished_images (table_id, image) SELECT ?, ? WHERE {_PIECES_STORED} = 0
"""
_ADD_PIECE = f"""
INSERT INTO fraylog_images (table_id, seq, image, data)
SELECT ?, (SELECT coalesce(max(seq), -1) + 1 FROM fraylog_images WHERE table_id = ?), ?, ?
WHERE {_PIECES_STORED} = ?
"""
_FINISH = f"""
DELETE FROM fraylog_unfinished_images WHERE table_id = ? AND image = ? AND {_PIECES_STORED} = ?
"""


class SqlImages(SqlBase):
    async def add_images(self, table_id: str, images: Mapping[str, bytes]) -> None:
        held = await self.image_sizes(table_id)
        if not held and not await self._exists(table_id):
            raise NoSuchTable(NO_SUCH_TABLE)
        for image, data in images.items():
            if image not in held:
                for page in _pages(table_id, image, data):
                    await self._hidden.write_page(page)

    async def image_sizes(self, table_id: str) -> dict[str, int]:
        rows = await self._query(
            "SELECT image, sum(length(data)) FROM fraylog_images"
            f" WHERE {OF_TABLE} AND {FINISHED} GROUP BY image",
            [table_id] * 3,
        )
        return {text(image): int(size) for image, size in rows}

    async def image_pieces(self, table_id: str, image: str) -> AsyncIterator[bytes]:
        after = -1
        while rows := await self._query(
            f"SELECT seq, data FROM fraylog_images WHERE {OF_TABLE} AND {FINISHED}"
            " AND image = ? AND seq > ? ORDER BY seq LIMIT 1",
            (table_id, table_id, table_id, image, after),
        ):
            after, piece = rows[0]
            yield piece
            await asyncio.sleep(0)
        if after >= 0 and not await self._exists(table_id):
            raise NoSuchTable(NO_SUCH_TABLE)


def _pages(table_id: str, image: str, data: bytes) -> Iterator[Page]:
    starts, which = range(0, len(data), PAGE_BYTES), (table_id, image)
    for number, start in enumerate(starts):
        piece = data[start : start + PAGE_BYTES]
        statements = [lock_table(table_id)]
        if number == 0:
            statements.append(Statement(_BEGIN, (*which, *which)))
        statements.append(Statement(_ADD_PIECE, (table_id, *which, piece, *which, number)))
        if number == len(starts) - 1:
            statements.append(Statement(_FINISH, (*which, *which, len(starts))))
        yield Page(statements, len(piece))
