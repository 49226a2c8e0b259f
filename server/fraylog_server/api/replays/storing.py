"""Writing views into a replay, so that each costs only what is new in it."""

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from hashlib import sha256
from itertools import islice

from fraylog.v1 import table_service_pb2 as pb
from fraylog.v1.view_pb2 import Seat, View

from ..wire import joining

_REPEATED = ("tokens", "links", "items", "decisions", "seats", "orders")
LISTS = (*_REPEATED, "map")
"""The fields of a view that are stored as parts, in the order that a `StoredView` has them. A view
with no map has no list for one. Its chapter, if it has one, comes first in that list."""


@dataclass(slots=True)
class _List:
    place: int | None = None
    parts: Sequence[int] = ()


@dataclass(slots=True)
class _Field:
    """`longer` is its list before it last shrank by half, as decisions do while one figure acts."""

    serialized: Sequence[bytes] | None = None
    latest: _List = field(default_factory=_List)
    longer: _List = field(default_factory=_List)


class ViewStore:
    def __init__(self, replay: pb.Replay) -> None:
        self._replay = replay
        self._parts: dict[bytes, int] = {}
        self._lists: dict[bytes, int] = {}
        self._fields = [_Field() for _ in LISTS]

    def add(self, rest: View, lists: Sequence[Sequence[bytes]]) -> None:
        """`lists` has the serialized parts of each of `LISTS`."""
        fields = self._fields[: len(lists)]
        for each, serialized in zip(fields, lists, strict=True):
            if serialized != each.serialized:
                self._change(each, serialized)
        self._replay.views.add(rest=rest, lists=[each.latest.place or 0 for each in fields])

    def add_whole(self, view: View) -> None:
        rest = View()
        rest.CopyFrom(view)
        for name in _REPEATED:
            del getattr(rest, name)[:]
        self.add(rest, [_parts_in(view, name) for name in _REPEATED])

    def _change(self, changed: _Field, serialized: Sequence[bytes]) -> None:
        for part in serialized:
            if part not in self._parts:
                self._parts[part] = len(self._parts)
                self._replay.parts.append(part)
        parts = list(map(self._parts.__getitem__, serialized))
        key = sha256(array("I", parts)).digest()
        if key not in self._lists:
            self._lists[key] = len(self._lists)
            shared = set(parts).intersection
            base = max(changed.latest, changed.longer, key=lambda each: len(shared(each.parts)))
            self._replay.lists.add(base=base.place, runs=_runs(base.parts, parts))
        if 2 * len(parts) < len(changed.latest.parts):
            changed.longer = changed.latest
        changed.serialized, changed.latest = serialized, _List(self._lists[key], parts)


def _parts_in(view: View, name: str) -> list[bytes]:
    """One repeated field as parts. Each figure of a seat is one, as it may move to another."""
    entries = _seat_parts(view.seats) if name == "seats" else getattr(view, name)
    wrap = joining.field(View.DESCRIPTOR.fields_by_name[name].number)
    return [wrap(each.SerializeToString(deterministic=True)) for each in entries]


def _seat_parts(seats: Sequence[Seat]) -> Iterator[Seat]:
    for seat in seats:
        yield Seat(
            name=seat.name, role=seat.role, bot=seat.bot, hand_dice=seat.hand_dice, label=seat.label
        )
        yield from (Seat(figures=[each]) for each in seat.figures)


def _runs(base: Sequence[int], parts: Sequence[int]) -> list[pb.PartRun]:
    # A list may repeat a part, as when two daggers lie together. Its first place is kept.
    places = dict(zip(reversed(base), range(len(base) - 1, -1, -1), strict=True))
    runs: list[pb.PartRun] = []
    done = 0
    while done < len(parts):
        start, count = places.get(parts[done], len(base)), 0
        for old, new in zip(base[start:], islice(parts, done, None), strict=False):
            if old != new:
                break
            count += 1
        if count or not runs:
            runs.append(pb.PartRun(start=start if count else 0, count=count))
        if not count:
            runs[-1].parts.append(parts[done])
        done += count or 1
    return runs
