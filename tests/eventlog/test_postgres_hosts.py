"""Poolers, read-only databases, and URLs with several hosts."""

import asyncio

import pytest

from fraylog_eventlog.copying import Copied, backup
from fraylog_eventlog.postgres import changes, database
from fraylog_eventlog.store import Change, StoreError
from tests.eventlog.logs import add_table, hearing, log, outcomes, run_sql
from tests.support.postgres import PASSWORD, new_cluster, pgbouncer, through


async def test_servers_work_together_through_pgbouncer_in_session_mode(opened, url):
    with pgbouncer(url, "session") as pooled:
        ours, theirs = await opened(pooled), await opened(pooled)
        hear, entries = hearing(ours), log(320)
        await add_table(theirs, "t", entries[:300])
        for entry in entries[300:]:
            await theirs.append("t", [entry], None)
            assert await hear() == Change("t", "records")
        assert await ours._query("SHOW lock_timeout") == [("2s",)]
        await asyncio.gather(ours.close(), theirs.close())


@pytest.mark.parametrize("mode", ["transaction", "statement"])
async def test_pgbouncer_in_another_mode_is_refused_by_name(opened, url, mode, monkeypatch):
    monkeypatch.setattr(database, "PATIENCE_SECONDS", 1)
    with pgbouncer(url, mode) as pooled:
        with pytest.raises(StoreError, match=r"\A.*PgBouncer.*pool_mode = session.*\Z"):
            await opened(pooled)
        assert run_sql(pooled, "SHOW statement_timeout") == [("0",)]
    assert run_sql(url, "SELECT to_regclass('fraylog_schema')") == [(None,)]


async def test_a_backup_needs_only_transaction_mode(opened, url, tmp_path):
    await add_table(await opened(url), "t", log(3000))
    with pgbouncer(url, "transaction") as pooled:
        for name in ("one.db", "two.db"):
            assert await backup(pooled, tmp_path / name) == Copied(1, 3000, 0, [])


async def test_a_read_only_database_or_user_is_refused(opened, url, postgres):
    await (await opened(url)).close()
    name = url.rpartition("/")[2]
    postgres.sql(f"CREATE ROLE reader_{name} LOGIN PASSWORD '{PASSWORD}' IN ROLE pg_read_all_data")
    with pytest.raises(StoreError, match="read-only for this PostgreSQL user"):
        await opened(url.replace("fraylog:", f"reader_{name}:"))
    postgres.sql(f"ALTER DATABASE {name} SET default_transaction_read_only = on")
    with pytest.raises(StoreError, match="database is read-only"):
        await opened(f"{url}?target_session_attrs=any")


async def test_a_standby_is_refused_but_can_be_backed_up_and_is_found_once_promoted(
    opened, tmp_path, monkeypatch
):
    monkeypatch.setattr(changes, "_HEARTBEAT_SECONDS", 0.05)
    with new_cluster() as primary, new_cluster() as standby:
        url = primary.start().new_database()
        both = through(url, standby.port, primary.port)
        store = await opened(both)
        await add_table(store)
        standby.follow(primary, synchronous=False)
        with pytest.raises(StoreError, match=r"\A.*read-only, as a standby is.*\Z"):
            await opened(through(url, standby.port))
        assert (await backup(through(url, standby.port), tmp_path / "backup.db")).tables == 1
        other, hear = await opened(both), hearing(store)

        # A planned switch: the old primary stays up, and its connections with it.
        primary.set("default_transaction_read_only", "on")
        standby.promote()
        assert await hear() is None
        async with asyncio.timeout(60):
            while await outcomes(other.append("t", log(2)[1:], None)) != ["ok"]:
                pass
        assert await hear() == Change("t", "records")
        assert run_sql(through(url, standby.port), "SELECT next_seq FROM fraylog_tables") == [(2,)]
        await asyncio.gather(store.close(), other.close())
