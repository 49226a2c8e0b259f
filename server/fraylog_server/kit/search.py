"""One best-first search, for whatever a rule set counts as a place, a cost and a better way."""

from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from heapq import heappop, heappush
from typing import Any, Generic, TypeVar

from ..engine.values import Frozen

P = TypeVar("P", bound=Hashable)
S = TypeVar("S")


class Way(Frozen, Generic[P, S]):
    """One way to a place. Ways of lower `rank` are tried first, and `state` is the caller's own."""

    place: P
    cost: int
    rank: tuple[Any, ...]
    state: S


class Budget:
    """The work that a search may still do. It is counted, not timed, so results never vary.

    `best_first` takes one from `left` for each way. Take more for anything that costs more.
    """

    def __init__(self, work: int) -> None:
        self.left = work

    @property
    def spent(self) -> bool:
        return self.left <= 0


def best_first(
    start: Way[P, S],
    onward: Callable[[Way[P, S], Mapping[P, int]], Iterable[Way[P, S]]],
    budget: Budget | None = None,
) -> Iterator[Way[P, S]]:
    """The best way to each place, and after it only those that are cheaper, best first.

    `onward` gives the ways one step on from a way. It is told the least cost of each place reached
    so far, so that it can skip them. The search goes only as far as it is read, and its `budget`.
    """
    cheapest: dict[P, int] = {}
    # Many ways share a rank, so only the ranks are kept in order.
    ranks, queues = [start.rank], {start.rank: deque([start])}
    while ranks:
        queue = queues[ranks[0]]
        way = queue.popleft()
        if not queue:
            del queues[heappop(ranks)]
        if way.place in cheapest and cheapest[way.place] <= way.cost:
            continue
        cheapest[way.place] = way.cost
        yield way
        if budget:
            budget.left -= 1
            if budget.left <= 0:
                return
        for further in onward(way, cheapest):
            if waiting := queues.get(further.rank):
                waiting.append(further)
            else:
                queues[further.rank] = deque([further])
                heappush(ranks, further.rank)
