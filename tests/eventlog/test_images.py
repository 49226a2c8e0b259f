"""Images are stored, copied and deleted with their table."""

import asyncio
import random
from hashlib import sha256

import pytest

from fraylog_eventlog import schema
from fraylog_eventlog.copying import Copied, backup, copy_tables
from fraylog_eventlog.hidden import HiddenTables
from fraylog_eventlog.opening import open_store
from fraylog_eventlog.statements import PAGE_BYTES
from fraylog_eventlog.store import Conflict, NoSuchTable, TableRow, Unavailable
from tests.eventlog.logs import add_table, log, records_of, run_sql, whole_log


def files_of(*sizes):
    files = [random.Random(size).randbytes(size) for size in sizes]
    return {sha256(data).hexdigest(): data for data in files}


SMALL, LARGE = files_of(10, 20), files_of(2 * PAGE_BYTES + 1, PAGE_BYTES, 10)
either_size = pytest.mark.parametrize("images", [SMALL, LARGE], ids=["small", "large"])


async def add(store, images, table_id="t", token=b"h"):
    row = TableRow(table_id, "Fight", "tft", 1)
    await store.create_table(row, b"secret", log(2), {token: "red"}, None, images=images)


async def images_of(store, table_id="t"):
    sizes = await store.image_sizes(table_id)
    found = {
        name: b"".join([piece async for piece in store.image_pieces(table_id, name)])
        for name in sizes
    }
    assert sizes == {name: len(data) for name, data in found.items()}
    return found


async def until_rows(location, count):
    async with asyncio.timeout(60):
        while run_sql(location, "SELECT count(*) FROM fraylog_images") != [(count,)]:  # noqa: ASYNC110
            await asyncio.sleep(0.01)


@either_size
async def test_they_come_and_go_with_their_own_table(store, location, images):
    await add(store, images)
    await add(store, SMALL, "other", b"other")
    assert await images_of(store) == images
    assert [each async for each in store.image_pieces("t", "0" * 64)] == []

    await store.delete_table("t")

    assert await images_of(store) == {}
    assert [each async for each in store.image_pieces("t", next(iter(images)))] == []
    await until_rows(location, len(SMALL))
    assert await images_of(store, "other") == SMALL


@either_size
async def test_a_table_that_fails_at_its_last_step_leaves_none(store, location, images):
    await add(store, {}, "other")
    with pytest.raises(Conflict):
        await add(store, images)
    await until_rows(location, 0)


async def test_a_deletion_never_leaves_a_reader_with_half_of_one(store):
    await add(store, LARGE)
    pieces = store.image_pieces("t", next(iter(LARGE)))
    assert len(await anext(pieces)) == PAGE_BYTES
    await store.delete_table("t")
    with pytest.raises(NoSuchTable):
        await anext(pieces)


async def test_they_are_added_once_however_many_add_them_together(store, location):
    await add(store, SMALL)
    await asyncio.gather(*(store.add_images("t", LARGE) for _ in range(3)))
    assert await images_of(store) == SMALL | LARGE
    assert run_sql(location, "SELECT count(*) FROM fraylog_images") == [(6,)]
    with pytest.raises(NoSuchTable):
        await store.add_images("unknown", SMALL)


async def test_a_half_added_one_is_unseen_until_it_is_added_again(
    store, location, opened, tmp_path, monkeypatch
):
    await add(store, SMALL)
    write_page = HiddenTables.write_page

    async def write_and_fail(self, page):
        await write_page(self, page)
        raise Unavailable("cut off")

    with monkeypatch.context() as patch, pytest.raises(Unavailable):
        patch.setattr(HiddenTables, "write_page", write_and_fail)
        await store.add_images("t", LARGE)

    assert await images_of(store) == SMALL
    assert [each async for each in store.image_pieces("t", next(iter(LARGE)))] == []
    assert await backup(location, tmp_path / "saved.db") == Copied(1, 2, 0, [])
    assert await images_of(await opened(tmp_path / "saved.db")) == SMALL
    await store.add_images("t", dict(reversed(LARGE.items())))
    assert await images_of(store) == SMALL | LARGE


async def test_a_backup_restores_them_to_either_store(store, location, opened, tmp_path):
    source, saved = str(tmp_path / "source.db"), str(tmp_path / "saved.db")
    await add(await opened(source), LARGE)
    await store.close()

    assert await copy_tables(source, location) == Copied(1, 2, 0, [])
    assert await copy_tables(source, location) == Copied(0, 0, 1, [])
    assert await backup(location, saved) == Copied(1, 2, 0, [])

    assert await images_of(await opened(saved)) == LARGE


async def test_a_damaged_one_is_reported_and_its_fight_is_still_copied(store, location, tmp_path):
    await add(store, LARGE)
    run_sql(location, "DELETE FROM fraylog_images WHERE seq = 1")
    copied = await copy_tables(location, str(tmp_path / "copy.db"))
    assert copied == Copied(1, 2, 0, [f"table t has a damaged image, {next(iter(LARGE))}"])


async def test_a_database_from_before_images_is_backed_up_and_takes_them(
    location, opened, tmp_path
):
    older = await open_store(location)
    await add_table(older, "old")
    await older.close()
    version, is_file = schema.FIRST_WITH_IMAGES - 1, not location.startswith("postgresql:")
    for newer in ("images", "unfinished_images", "seat_data", "addresses"):
        run_sql(location, f"DROP TABLE fraylog_{newer}")
    setting = "PRAGMA user_version" if is_file else "UPDATE fraylog_schema SET version"
    run_sql(location, f"{setting} = {version}")

    assert await backup(location, tmp_path / "saved.db") == Copied(1, 1, 0, [])
    store = await opened(location)
    await add(store, SMALL)

    assert await images_of(store) == SMALL
    assert await whole_log(store, "old") == records_of(log(1))
