"""What every store promises. One contract suite holds them all to it."""

from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from typing import Literal, NamedTuple, Protocol, TypeAlias

from .records import Record


class StoreError(Exception):
    """The message is one line for the host, and holds no password."""


class Unavailable(StoreError):
    """The store is full or out of reach. A write that raises this may or may not have happened."""


class Conflict(StoreError):
    """A record with that number, or with that seat and command id, is already stored."""


class NoSuchTable(StoreError):
    pass


class Entry(NamedTuple):
    """A record to append. A `marked` one can be found without reading the whole log."""

    record: Record
    seat: str
    command_id: str
    marked: bool = False


class TableRow(NamedTuple):
    """What is kept beside a log."""

    table_id: str
    title: str
    rules: str
    opened_ms: int


class Grant(NamedTuple):
    """What a token is good for."""

    table_id: str
    seat: str


class Address(NamedTuple):
    """Where news is sent for one seat, or with an empty `seat` for the whole table."""

    table_id: str
    seat: str
    url: str
    """A secret: it usually holds a password or a token."""
    told: int
    """How many of the log's records have been dealt with."""
    wait_until_ms: int
    """Until then it is left alone: a process is sending to it, or it has just failed."""
    progress: bytes
    """Whatever else the sender keeps."""

    def __repr__(self) -> str:
        return f"Address(table_id={self.table_id!r}, seat={self.seat!r}, told={self.told})"


ChangeKind: TypeAlias = Literal["records", "access", "seat-data"]


class Change(NamedTuple):
    """A wake-up from another process. "access" means tokens were revoked or the table deleted."""

    table_id: str
    kind: ChangeKind


Listener: TypeAlias = Callable[[Change | None], None]
"""Called on the event loop. None means that any change may have been missed."""


class Store(Protocol):
    """Every method may raise `Unavailable`. A write that returns is durable."""

    shared: bool
    """Whether other processes may write to it too."""

    async def create_table(
        self,
        row: TableRow,
        secret: bytes,
        entries: Sequence[Entry],
        seats_by_token_hash: dict[bytes, str],
        due_ms: int | None,
        *,
        summary: bytes | None = None,
        images: Mapping[str, bytes] | None = None,
        seat_data: Mapping[tuple[str, str], bytes] | None = None,
        addresses: Sequence[Address] = (),
    ) -> None:
        """Store a table with its first records and what is kept beside them, all or nothing.

        `images` are files by their SHA-256, in hex. They go when the table does.
        """

    async def append(
        self,
        table_id: str,
        entries: Sequence[Entry],
        due_ms: int | None,
        *,
        after: bytes | None = None,
        summary: bytes | None = None,
    ) -> None:
        """Append consecutive records that follow the head, and set when the table is next due.

        With `after`, the head must have that hash: once a store has lost records, another
        process may have written different ones with the same numbers. `summary` replaces the
        table's. All or nothing. Raises `Conflict` or `NoSuchTable`.
        """

    async def read(self, table_id: str, start: int, limit: int) -> list[Record]:
        """Up to `limit` records from number `start` on; none for an unknown table."""

    async def read_marked(
        self, table_id: str, after: int, limit: int | None = None
    ) -> list[Record]:
        """Up to `limit` marked records with numbers above `after`, in order."""

    async def find_command(self, table_id: str, seat: str, command_id: str) -> Record | None: ...

    async def add_images(self, table_id: str, images: Mapping[str, bytes]) -> None:
        """Add the files that a table lacks. Each is all or nothing. Raises `NoSuchTable`."""

    async def image_sizes(self, table_id: str) -> dict[str, int]:
        """The bytes in each of a table's images; none for an unknown table."""

    def image_pieces(self, table_id: str, image: str) -> AsyncIterator[bytes]:
        """An image's file, in order; nothing for an unknown table or image.

        Raises `NoSuchTable` if the table is deleted part of the way through.
        """

    async def secret(self, table_id: str) -> bytes:
        """Raises `NoSuchTable`."""

    async def add_token(self, grant: Grant, token_hash: bytes, *, replace: bool) -> None:
        """With `replace`, the seat's other tokens go in the same step. Raises `NoSuchTable`."""

    async def revoke_tokens(self, grant: Grant) -> None: ...

    async def count_tokens(self, grant: Grant) -> int: ...

    async def find_token(self, token_hash: bytes) -> Grant | None: ...

    async def seat_data(self, table_id: str) -> dict[tuple[str, str], bytes]:
        """Small values kept beside a log, by seat and key; none for an unknown table."""

    async def save_seat_data(
        self,
        table_id: str,
        seat: str,
        key: str,
        data: bytes | None,
        *,
        replacing: bytes | None = None,
        announce: bool = False,
    ) -> None:
        """None deletes the value. Raises `NoSuchTable`.

        With `replacing`, it does nothing unless the stored value is exactly that. With `announce`,
        other processes hear of a "seat-data" change.
        """

    async def addresses(self, table_id: str) -> list[Address]:
        """In order of seat; none for an unknown table."""

    async def set_address(self, address: Address) -> None:
        """It takes the place of any that its seat has. Raises `NoSuchTable`."""

    async def replace_address(self, old: Address, new: Address) -> bool:
        """Whether exactly `old` was stored, and so is replaced. Of two that try, one succeeds."""

    async def remove_address(self, table_id: str, seat: str) -> bool:
        """Whether there was one."""

    async def addresses_behind(self, now_ms: int) -> list[tuple[Address, int]]:
        """Those that are not waiting and not up to date, each with its table's count of records."""

    async def save_snapshot(self, table_id: str, seq: int, data: bytes) -> None:
        """Snapshots are a cache: saving one again replaces it, and an unknown table is ignored."""

    async def load_snapshot(self, table_id: str, at_most: int | None) -> tuple[int, bytes] | None:
        """The latest snapshot, with its record's number, that is no later than `at_most`."""

    async def save_summary(self, table_id: str, records: int, summary: bytes) -> None:
        """Does nothing unless the table exists, and still has exactly that many records."""

    async def summaries(self) -> dict[str, bytes]:
        """The known summaries, by table id.

        A summary is a small value that describes a log as it stands. It is a cache, like a
        snapshot: None means that it is not known, and backups leave it out.
        """

    async def set_due(self, table_id: str, records: int, due_ms: int | None) -> None:
        """Does nothing unless the table exists, and still has exactly that many records."""

    async def due_tables(self, now_ms: int) -> list[str]:
        """The tables whose `due_ms` has come."""

    async def list_tables(self) -> list[tuple[TableRow, int]]:
        """Each table with its number of records, newest first."""

    async def count_tables(self) -> int: ...

    async def delete_table(self, table_id: str) -> None:
        """The table is gone at once, and a long log's space soon after. Raises `NoSuchTable`."""

    def listen(self, listener: Listener) -> None:
        """Hear of other processes' changes from now on."""

    async def ping(self) -> None:
        """Raises `Unavailable` unless the store can be reached and its last write did not fail."""

    async def close(self) -> None:
        """Finish the writes under way, and let go."""
