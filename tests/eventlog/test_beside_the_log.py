"""Seat data, addresses and due times, on every store."""

import asyncio

import pytest

from fraylog_eventlog.copying import backup, copy_tables
from fraylog_eventlog.store import Address, Change, NoSuchTable
from tests.eventlog.logs import add_table, hearing, log, run_sql

RED = Address("t", "red", "json://secret@127.0.0.1", 1, 0, b"progress")


async def test_seat_data_is_saved_replaced_and_deleted(store):
    await add_table(store)
    for seat, data in [("red", b"old"), ("red", b"1"), ("blue\0", b"")]:
        await store.save_seat_data("t", seat, "plan", data)
    for data in (b"2", None):
        await store.save_seat_data("t", "red", "plan", data, replacing=b"old")
        await store.save_seat_data("t", "red", "absent", data, replacing=b"1")
    assert await store.seat_data("t") == {("red", "plan"): b"1", ("blue\0", "plan"): b""}

    await store.save_seat_data("t", "red", "plan", b"2", replacing=b"1")
    await store.save_seat_data("t", "blue\0", "plan", None, replacing=b"")
    assert await store.seat_data("t") == {("red", "plan"): b"2"}
    await store.save_seat_data("t", "red", "plan", None)
    assert await store.seat_data("t") == {}


async def test_other_servers_hear_only_of_announced_seat_data(opened, new_schema):
    url = new_schema()
    ours, theirs = await opened(url), await opened(url)
    hear = hearing(ours)
    await add_table(theirs, "quiet")
    await add_table(theirs)
    await theirs.save_seat_data("quiet", "red", "left", b"1")
    await theirs.save_seat_data("t", "red", "plan", b"1", announce=True)
    assert await hear() == Change("t", "seat-data")


async def test_a_due_time_is_set_only_for_the_log_as_it_stands(store):
    await add_table(store, entries=log(2))
    await store.set_due("t", 1, 5)
    await store.set_due("unknown", 2, 5)
    assert await store.due_tables(9) == []
    await store.set_due("t", 2, 5)
    assert await store.due_tables(9) == ["t"]
    await store.set_due("t", 2, None)
    assert await store.due_tables(9) == []


async def test_an_address_falls_behind_and_only_one_claim_on_it_succeeds(store):
    await add_table(store)
    await store.set_address(RED._replace(url="replaced", told=0))
    await store.set_address(RED)
    assert await store.addresses_behind(5) == []
    await store.append("t", log(2)[1:], None)
    assert await store.addresses_behind(5) == [(RED, 2)]

    claims = [RED._replace(wait_until_ms=9, progress=bytes([n])) for n in range(4)]
    won = await asyncio.gather(*(store.replace_address(RED, claim) for claim in claims))

    assert won.count(True) == 1
    assert await store.addresses_behind(8) == []
    assert await store.addresses_behind(9) == [(claims[won.index(True)], 2)]
    assert [await store.remove_address("t", "red") for _ in range(2)] == [True, False]
    assert "secret" not in repr(RED)


async def test_they_are_copied_with_their_table_and_go_with_it(store, location, opened, tmp_path):
    await add_table(store, entries=log(400))
    await store.save_seat_data("t", "red", "plan", b"1")
    await store.set_address(RED)
    await backup(location, tmp_path / "saved.db")

    await store.delete_table("t")

    for name in ("seat_data", "addresses"):
        assert run_sql(location, f"SELECT * FROM fraylog_{name}") == []
    for data, replacing in [(b"1", None), (None, None), (b"2", b"1")]:
        with pytest.raises(NoSuchTable):
            await store.save_seat_data("t", "red", "plan", data, replacing=replacing)
    with pytest.raises(NoSuchTable):
        await store.set_address(RED)

    await store.close()
    await copy_tables(str(tmp_path / "saved.db"), location)
    restored = await opened(location)
    assert await restored.seat_data("t") == {("red", "plan"): b"1"}
    assert await restored.addresses("t") == [RED]
