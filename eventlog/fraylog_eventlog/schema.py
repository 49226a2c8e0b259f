"""The database's layout, as the steps that build it. Its version is the number of steps taken.

A released step never changes: add another. `{text}` and `{bytes}` stand for each database's types.
"""

from .store import StoreError

MIGRATIONS: list[tuple[str, ...]] = [
    (
        """CREATE TABLE fraylog_tables (
            table_id {text} NOT NULL PRIMARY KEY,
            title {text} NOT NULL,
            rules {text} NOT NULL,
            opened_ms BIGINT NOT NULL,
            secret {bytes} NOT NULL,
            due_ms BIGINT,
            next_seq BIGINT NOT NULL
        )""",
        "CREATE INDEX fraylog_due ON fraylog_tables (due_ms) WHERE due_ms IS NOT NULL",
        """CREATE TABLE fraylog_records (
            table_id {text} NOT NULL REFERENCES fraylog_tables ON DELETE CASCADE,
            seq BIGINT NOT NULL,
            seat {text} NOT NULL,
            command_id {text} NOT NULL,
            marked BOOLEAN NOT NULL,
            hash {bytes} NOT NULL,
            body {bytes} NOT NULL,
            PRIMARY KEY (table_id, seq),
            UNIQUE (table_id, seat, command_id)
        )""",
        "CREATE INDEX fraylog_marked ON fraylog_records (table_id, seq) WHERE marked",
        """CREATE TABLE fraylog_tokens (
            token_hash {bytes} NOT NULL PRIMARY KEY,
            table_id {text} NOT NULL REFERENCES fraylog_tables ON DELETE CASCADE,
            seat {text} NOT NULL
        )""",
        "CREATE INDEX fraylog_seats ON fraylog_tokens (table_id, seat)",
        """CREATE TABLE fraylog_snapshots (
            table_id {text} NOT NULL REFERENCES fraylog_tables ON DELETE CASCADE,
            seq BIGINT NOT NULL,
            data {bytes} NOT NULL,
            PRIMARY KEY (table_id, seq)
        )""",
        "CREATE TABLE fraylog_probe (filler {bytes} NOT NULL)",
    ),
    (
        "ALTER TABLE fraylog_tables ADD COLUMN summary {bytes}",
        "ALTER TABLE fraylog_tables ADD COLUMN claim {bytes}",
    ),
    (
        # A row is one piece of a file. `seq` runs on through all of a table's files.
        """CREATE TABLE fraylog_images (
            table_id {text} NOT NULL REFERENCES fraylog_tables ON DELETE CASCADE,
            seq BIGINT NOT NULL,
            image {text} NOT NULL,
            data {bytes} NOT NULL,
            PRIMARY KEY (table_id, seq)
        )""",
        "CREATE INDEX fraylog_pieces ON fraylog_images (table_id, image, seq)",
    ),
    (
        """CREATE TABLE fraylog_seat_data (
            table_id {text} NOT NULL REFERENCES fraylog_tables ON DELETE CASCADE,
            seat {text} NOT NULL,
            name {text} NOT NULL,
            data {bytes} NOT NULL,
            PRIMARY KEY (table_id, seat, name)
        )""",
        """CREATE TABLE fraylog_addresses (
            table_id {text} NOT NULL REFERENCES fraylog_tables ON DELETE CASCADE,
            seat {text} NOT NULL,
            url {text} NOT NULL,
            told BIGINT NOT NULL,
            wait_until_ms BIGINT NOT NULL,
            progress {bytes} NOT NULL,
            PRIMARY KEY (table_id, seat)
        )""",
        """CREATE TABLE fraylog_unfinished_images (
            table_id {text} NOT NULL REFERENCES fraylog_tables ON DELETE CASCADE,
            image {text} NOT NULL,
            PRIMARY KEY (table_id, image)
        )""",
    ),
]
FIRST_WITH_IMAGES = 3
FIRST_WITH_SEAT_DATA = 4
"""It also has addresses, and images that are added later."""


def latest() -> int:
    return len(MIGRATIONS)


def steps_from(version: int, *, text: str, binary: str) -> list[str]:
    """The statements that bring a database of that version up to date."""
    return [sql.format(text=text, bytes=binary) for step in MIGRATIONS[version:] for sql in step]


def refuse_newer(version: int, name: str) -> None:
    if version > latest():
        raise StoreError(
            f"{name} is from a newer release (schema {version}; this one knows {latest()}): "
            "upgrade Fraylog to open it"
        )


def require_readable(version: int, name: str) -> None:
    """A reader must not migrate, so it keeps to the columns that every version has."""
    refuse_newer(version, name)
    if version == 0:
        raise StoreError(f"{name} is not a Fraylog database")


def require_latest(version: int, name: str) -> None:
    """For a reader that needs the newest columns."""
    require_readable(version, name)
    if version < latest():
        raise StoreError(f"{name} is from an older release: serve it once to bring it up to date")
