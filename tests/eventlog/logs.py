"""Small chained logs for the stores' tests."""

import asyncio
import sqlite3
from contextlib import closing

import psycopg

from fraylog_eventlog.records import GENESIS, Record, chain_hash
from fraylog_eventlog.store import Entry, TableRow


def chain(bodies):
    records, previous = [], GENESIS
    for seq, body in enumerate(bodies):
        previous = chain_hash(previous, body)
        records.append(Record(seq, body, previous))
    return records


def log(length, size=20):
    """Every fifth entry is marked."""
    records = chain(f"record {seq}".encode().ljust(size, b"\0") for seq in range(length))
    return [Entry(record, "gm", f"c{record.seq}", record.seq % 5 == 0) for record in records]


def records_of(entries):
    return [entry.record for entry in entries]


async def add_table(store, table_id="t", entries=None, tokens=None, due_ms=None, opened_ms=1):
    row = TableRow(table_id, f"Fight {table_id}", "tft", opened_ms)
    await store.create_table(row, b"secret", entries or log(1), tokens or {}, due_ms)
    return row


async def whole_log(store, table_id="t"):
    return await store.read(table_id, 0, 10**6)


async def outcomes(*calls):
    """The name of the error that each call raised, or "ok"."""
    results = await asyncio.gather(*calls, return_exceptions=True)
    return [type(result).__name__ if isinstance(result, Exception) else "ok" for result in results]


def hearing(store):
    heard = asyncio.Queue()
    store.listen(heard.put_nowait)
    return lambda: asyncio.wait_for(heard.get(), 20)


async def until_healthy(store):
    async with asyncio.timeout(60):
        while await outcomes(store.ping()) != ["ok"]:  # noqa: ASYNC110
            await asyncio.sleep(0.01)


def run_sql(location, sql):
    """Reach past the store, as an administrator would."""
    if location.startswith("postgresql:"):
        connection = psycopg.connect(location, autocommit=True)
    else:
        connection = sqlite3.connect(location, isolation_level=None)
    with closing(connection):
        cursor = connection.execute(sql)
        return cursor.fetchall() if cursor.description else None
