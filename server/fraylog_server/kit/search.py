"""One best-first search, for whatever a rule set counts as a place, a cost and a better way."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from heapq import heappop, heappush
from itertools import count
from typing import Any, Generic, NamedTuple, TypeVar

P = TypeVar("P", bound=Hashable)
S = TypeVar("S")


class Way(NamedTuple, Generic[P, S]):
    """One way to a place. Ways of lower `rank` are tried first, and `state` is the caller's own."""

    place: P
    cost: int
    rank: tuple[Any, ...]
    state: S


def best_first(
    start: Way[P, S], onward: Callable[[Way[P, S], Mapping[P, int]], Iterable[Way[P, S]]]
) -> Iterator[Way[P, S]]:
    """The best way to each place, and after it only those that are cheaper, best first.

    `onward` gives the ways one step on from a way. It is told the least cost of each place reached
    so far, so that it can skip them. The search goes only as far as it is read.
    """
    cheapest: dict[P, int] = {}
    arrival = count()
    queue = [(start.rank, next(arrival), start)]
    while queue:
        way = heappop(queue)[-1]
        if way.place in cheapest and cheapest[way.place] <= way.cost:
            continue
        cheapest[way.place] = way.cost
        yield way
        for further in onward(way, cheapest):
            heappush(queue, (further.rank, next(arrival), further))
