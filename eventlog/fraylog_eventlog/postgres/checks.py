"""Refusing, at the start, a database that would fail only once play began."""

import secrets
from contextlib import aclosing

import psycopg

from ..store import StoreError
from . import database
from .database import Connection, execute, query


async def require_writable_sessions(info: str) -> None:
    """`info` asks for a writable host. Nothing is set on a session that a pooler might share."""
    async with await _connect(info) as listener, await _connect(info) as sender:
        # Between its transactions a pooled client has no session, and so can hear nothing.
        channel = f"fraylog_{secrets.token_hex(8)}"
        await execute(listener, f"LISTEN {channel}")
        await execute(sender, f"NOTIFY {channel}")
        notices = listener.notifies(timeout=database.PATIENCE_SECONDS, stop_after=1)
        async with aclosing(notices):
            heard = await anext(notices, None)
        if not heard:
            raise StoreError(
                "the PostgreSQL connection does not pass on notifications, as happens behind"
                " PgBouncer in transaction or statement mode: set pool_mode = session for this"
                " database, or connect to PostgreSQL directly"
            )
        if forbidden := await query(
            sender,
            "SELECT relname FROM pg_class, unnest(ARRAY['INSERT', 'UPDATE', 'DELETE']) AS action"
            " WHERE relname IN ('fraylog_tables', 'fraylog_records') AND pg_table_is_visible(oid)"
            " AND NOT has_table_privilege(oid, action)"
            " AND (relname, action) <> ('fraylog_records', 'UPDATE')",
        ):
            raise StoreError(
                f"{forbidden[0][0]} is read-only for this PostgreSQL user: connect as its owner"
            )


async def _connect(info: str) -> Connection:
    try:
        return await Connection.connect(info, **database.OPTIONS)
    except psycopg.OperationalError as error:
        if "session is read-only" not in str(error):
            raise
        raise StoreError(
            "the PostgreSQL database is read-only, as a standby is: give the primary's address,"
            " or list every host in the URL"
        ) from None
