"""Comparing the lists of a page's views with today's, at a cost that follows what is stored."""

from collections.abc import Iterator

from fraylog.v1 import table_service_pb2 as pb

from .differences import Difference, differences
from .reading import BadViews, StoredViews
from .storing import LISTS

# Another release draws other tokens alike, and so stores more or fewer, but not many times more.
_ALLOWANCE = 8


class ViewComparison:
    """Each pair of lists, and each pair of parts, is compared once: where it first appears."""

    def __init__(self, shown: pb.Replay, todays: StoredViews) -> None:
        self.shown = StoredViews(shown, _ALLOWANCE * todays.parts_listed)
        self._todays = todays
        self._lists: set[tuple[int, int]] = set()
        self._parts: set[tuple[int, int]] = set()
        self._bytes_left = _ALLOWANCE * sum(map(len, (*self.shown.parts, *todays.parts)))

    def differences_at(self, seq: int) -> Iterator[Difference]:
        shown, todays = self.shown.views[seq].lists, self._todays.views[seq].lists
        if len(shown) != len(todays):
            kind = "newer" if len(shown) > len(todays) else "fact"
            yield Difference(kind, "view lists", [str(len(shown))], [str(len(todays))])
        for name, theirs, ours in zip(LISTS, shown, todays, strict=False):
            if (theirs, ours) not in self._lists:
                self._lists.add((theirs, ours))
                yield from self._in_list(name, theirs, ours)

    def _in_list(self, name: str, theirs: int, ours: int) -> Iterator[Difference]:
        shown, todays = self.shown.lists[theirs], self._todays.lists[ours]
        if len(shown) != len(todays):
            yield Difference("fact", f"how many {name}", [str(len(shown))], [str(len(todays))])
            return
        pairs = set(zip(shown, todays, strict=True)) - self._parts
        self._parts |= pairs
        for a, b in sorted(pairs):
            if self.shown.parts[a] != self._todays.parts[b]:
                self._bytes_left -= len(self.shown.parts[a]) + len(self._todays.parts[b])
                if self._bytes_left < 0:
                    raise BadViews("they change far more often than its fight does")
                yield from differences(self.shown.part(a), self._todays.part(b), "view")
