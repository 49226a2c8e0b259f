import asyncio

import pytest

from fraylog_eventlog.copying import Copied, backup, copy_tables
from fraylog_eventlog.store import Grant, StoreError
from tests.eventlog.logs import add_table, log, records_of, run_sql, whole_log


@pytest.fixture
def out(tmp_path):
    (tmp_path / "backups").mkdir()
    return tmp_path / "backups" / "friday.db"


async def test_a_backup_restores_everything_to_either_store(
    store, location, opened, out, new_schema, tmp_path
):
    entries = log(1201)
    row = await add_table(store, "t\0", entries[:-1], {b"h": "red"}, due_ms=7, opened_ms=2)
    other = await add_table(store, "u")
    assert await backup(location, out) == Copied(2, 1201, 0, [])
    assert out.stat().st_mode & 0o777 == 0o600
    saved = out.read_bytes()
    for target in [str(tmp_path / "restored.db"), new_schema()]:
        assert await copy_tables(str(out), target) == Copied(2, 1201, 0, [])
        assert await copy_tables(str(out), target) == Copied(0, 0, 2, [])
        restored = await opened(target)
        assert await restored.list_tables() == [(row, 1200), (other, 1)]
        assert await restored.secret("t\0") == b"secret"
        assert await restored.find_token(b"h") == Grant("t\0", "red")
        assert await restored.due_tables(7) == ["t\0"]
        assert await restored.find_command("t\0", "gm", "c9") == entries[9].record
        await restored.append("t\0", entries[-1:], None)
        assert await whole_log(restored, "t\0") == records_of(entries)
        assert await restored.read_marked("t\0", -1) == records_of(entries[::5])
    assert list(out.parent.iterdir()) == [out]
    assert out.read_bytes() == saved


async def test_a_backup_during_play_is_of_one_moment(store, location, opened, out):
    names, entries = [f"t{n}" for n in range(8)], log(2000)
    for name in names:
        await add_table(store, name)
    backing_up = asyncio.create_task(backup(location, out))
    for entry in entries[1:]:
        if backing_up.done():
            break
        for name in names:
            await store.append(name, [entry], None)
    assert (await backing_up).problems == []
    lengths = [length for _, length in await (await opened(out)).list_tables()]
    assert lengths == sorted(lengths, reverse=True)
    assert lengths[0] - lengths[-1] <= 1


async def test_a_table_that_differs_is_left_alone(store, location, opened, out):
    target = await opened(out)
    for name, length in [("ahead", 3), ("behind", 1), ("same", 2)]:
        await add_table(store, name, log(2), {name.encode(): "red"})
        await add_table(target, name, log(length))
    await add_table(store, "new")
    await target.close()
    assert await copy_tables(location, str(out)) == Copied(
        1,
        1,
        1,
        [f"table {n} differs in the target, which was left as it is" for n in ("ahead", "behind")],
    )
    target = await opened(out)
    assert [length for _, length in await target.list_tables()] == [3, 1, 1, 2]
    assert await target.find_token(b"same") is None


@pytest.mark.parametrize(
    ("damage", "seq"),
    [
        ("UPDATE fraylog_records SET body = 'forged'", 2),
        ("DELETE FROM fraylog_records", 2),
        ("DELETE FROM fraylog_records", 4),
    ],
)
async def test_a_damaged_table_is_backed_up_but_not_moved(store, location, out, damage, seq):
    await add_table(store, "bad", log(5))
    await add_table(store, "good")
    run_sql(location, f"{damage} WHERE seq = {seq}")
    fault = f"table bad is damaged at record {seq}, and was"
    kept = await backup(location, out)
    assert (kept.tables, kept.problems) == (2, [f"{fault} copied as it is"])
    for n, source in enumerate([location, str(out)]):
        moved = await copy_tables(source, f"{out}.{n}")
        assert moved == Copied(1, 1, 0, [f"{fault} not copied"])


async def test_a_backup_overwrites_nothing(opened, path, out):
    await opened(path)
    out.write_text("last week's")
    with pytest.raises(StoreError, match="already exists"):
        await backup(str(path), out)
    assert out.read_text() == "last week's"
    with pytest.raises(StoreError, match="No such file"):
        await backup(str(path), out.parent / "missing" / "x.db")


async def test_a_source_with_no_database_is_refused_and_nothing_is_made(location, path, out):
    for call in (backup(location, out), copy_tables(location, str(out))):
        with pytest.raises(StoreError, match=r"no database|not a Fraylog database"):
            await call
    assert not path.exists()
    assert list(out.parent.iterdir()) == []


async def test_a_restore_into_a_running_sqlite_server_is_refused(opened, path, out):
    await opened(path)
    await backup(str(path), out)
    with pytest.raises(StoreError, match="another Fraylog server"):
        await copy_tables(str(out), str(path))
