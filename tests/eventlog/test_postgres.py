import asyncio
import os
import signal
import traceback

import pytest

from fraylog_eventlog.postgres import changes, database
from fraylog_eventlog.store import Change, Conflict, Grant, StoreError, Unavailable
from tests.eventlog.logs import (
    add_table,
    hearing,
    log,
    outcomes,
    records_of,
    run_sql,
    until_healthy,
    whole_log,
)
from tests.support.postgres import PASSWORD


async def test_servers_start_together_and_the_database_orders_their_writes(opened, url):
    stores = await asyncio.gather(*(opened(url) for _ in range(5)))
    assert all(store.shared for store in stores)
    await add_table(stores[0])
    for entry in log(15)[1:]:
        results = await outcomes(
            *(
                store.append("t", [entry._replace(seat=f"seat {n}")], None)
                for n, store in enumerate(stores)
            )
        )
        assert sorted(results) == ["Conflict"] * 4 + ["ok"]
    assert await whole_log(stores[-1]) == records_of(log(15))


async def test_a_server_hears_the_others_changes_and_not_its_own(opened, url):
    ours, theirs = await opened(url), await opened(url)
    entries, red = log(3), Grant("t \0é", "red")
    await add_table(ours, red.table_id)
    hear = hearing(ours)
    await ours.append(red.table_id, entries[1:2], None)
    await ours.revoke_tokens(red)
    with pytest.raises(Conflict):
        await theirs.append(red.table_id, entries[1:2], None)
    await theirs.revoke_tokens(red)
    await theirs.append(red.table_id, entries[2:], None)
    await theirs.add_token(red, b"h", replace=True)
    await theirs.delete_table(red.table_id)
    for kind in ["access", "records", "access", "access"]:
        assert await hear() == Change(red.table_id, kind)


async def test_no_change_is_lost_around_a_heartbeat(opened, url, monkeypatch):
    monkeypatch.setattr(changes, "_HEARTBEAT_SECONDS", 0.001)
    ours, theirs = await opened(url), await opened(url)
    hear = hearing(ours)
    await add_table(theirs)
    for entry in log(100)[1:]:
        await theirs.append("t", [entry], None)
        assert await hear() == Change("t", "records")


async def test_an_outage_refuses_calls_and_then_play_resumes(opened, url, postgres):
    ours, theirs = await opened(url), await opened(url)
    hear, entries = hearing(ours), log(3)
    await add_table(ours)
    await ours.append("t", entries[1:2], None)
    postgres.stop("immediate")
    calls = [ours.ping(), ours.append("t", entries[2:], None), whole_log(theirs), opened(url)]
    assert set(await outcomes(*calls)) == {"Unavailable"}
    postgres.start()
    assert await hear() is None
    await until_healthy(ours)
    await until_healthy(theirs)
    await theirs.append("t", entries[2:], None)
    assert await hear() == Change("t", "records")
    assert await whole_log(ours) == records_of(entries)


async def test_a_restart_between_calls_fails_none_of_them(opened, url, postgres):
    store = await opened(url)
    await asyncio.gather(*(add_table(store, f"t{n}") for n in range(40)))
    postgres.restart()
    assert set(await outcomes(*(store.secret(f"t{n}") for n in range(40)))) == {"ok"}


async def test_a_database_that_goes_silent_is_given_up_on(opened, url, monkeypatch):
    monkeypatch.setattr(changes, "_HEARTBEAT_SECONDS", 0.1)
    store = await opened(url)
    hear = hearing(store)
    await add_table(store)
    backends = run_sql(
        url,
        "SELECT pid FROM pg_stat_activity"
        " WHERE datname = current_database() AND application_name = 'fraylog'",
    )
    monkeypatch.setattr(database, "PATIENCE_SECONDS", 0.5)
    try:
        for (pid,) in backends:
            os.kill(pid, signal.SIGSTOP)
        with pytest.raises(Unavailable):
            await store.append("t", log(2)[1:], None)
        assert await hear() is None
    finally:
        for (pid,) in backends:
            os.kill(pid, signal.SIGCONT)
    await until_healthy(store)


async def test_commits_are_synchronous_whatever_the_databases_default(opened, url):
    run_sql(url, f"ALTER DATABASE {url.rpartition('/')[2]} SET synchronous_commit = off")
    store = await opened(url.replace("postgresql:", " Postgres:"))
    assert await store._query("SHOW synchronous_commit") == [("on",)]


@pytest.mark.parametrize(
    "password", ["hunter2", "hunter2%zz", "a@hunter2", "a/hunter2", "hunter2 x"]
)
async def test_no_message_holds_the_password(opened, postgres, password):
    for slashes in ("//", "/"):
        with pytest.raises(StoreError, match=r"\A.+\Z") as caught:
            await opened(
                f"postgresql:{slashes}fraylog:{password}@127.0.0.1:{postgres.port}/postgres"
            )
        shown = "".join(traceback.format_exception(caught.value))
        assert "hunter2" not in shown


async def test_a_password_where_the_port_belongs_is_not_quoted(opened):
    with pytest.raises(StoreError, match="URL is not valid"):
        await opened("postgresql://127.0.0.1:hunter2/postgres")


async def test_a_missing_database_is_named(opened, url):
    with pytest.raises(StoreError, match='_typo" does not exist') as caught:
        await opened(f"{url}_typo")
    assert PASSWORD not in str(caught.value)
