"""Where to begin the story for someone who comes to a table, however long its log is."""

from typing import NamedTuple

from fraylog.v1.record_pb2 import TableInfo
from fraylog.v1.view_pb2 import ROLE_SPECTATOR, Chapter

from .screen import Screen

RECENT_RECORDS = 10
LONGEST_RECAP_RECORDS = 200


def is_one_person(table: TableInfo) -> bool:
    """All spectators share a seat, so what it last read says nothing about any of them."""
    return table.role != ROLE_SPECTATOR


def first_unread(table: TableInfo) -> int | None:
    return table.left_at_seq + 1 if table.HasField("left_at_seq") and is_one_person(table) else None


class Recap(NamedTuple):
    """The story starts at `first_seq`. `unread` is the first record that the seat has missed."""

    first_seq: int
    unread: int | None = None

    @classmethod
    def of(cls, table: TableInfo, chapter: Chapter) -> "Recap":
        unread = first_unread(table)
        if unread is None or unread > table.head_seq:
            return cls(max(table.head_seq - RECENT_RECORDS, chapter.first_seq))
        return cls(max(unread, table.head_seq + 1 - LONGEST_RECAP_RECORDS), unread)

    def announce(self, screen: Screen, seq: int) -> None:
        """Call it before showing each record."""
        if self.unread is None or seq != max(self.unread, self.first_seq):
            return
        screen.heading("Since you left")
        if self.unread < seq:
            whole = f"fraylog watch LINK --from {self.unread}"
            screen.hang("", (f"Only from record {seq} on. For all of it, run: {whole}", "yellow"))
