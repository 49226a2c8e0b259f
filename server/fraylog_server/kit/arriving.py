"""Putting the figures of one scenario on the board of the next."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, Generic, TypeVar

import msgspec

from ..engine import limits
from ..engine.names import fold_name
from ..engine.refusal import Refusal, over_limit
from ..engine.values import Cell, Frozen, Id
from .boards import AnyBoard as B
from .eyes import map_of
from .maps import GridMap
from .setup import numbered
from .sight import GridSight

C = TypeVar("C", bound=Frozen)
NEXT = "table.next"
_CELLS_TRIED = 4 * limits.FIGURES


class Arriving(Generic[B]):
    sight: GridSight[B]
    figure_fault: Callable[[B, Any], Refusal | None]

    def travelled(self, figure: Any) -> Any:
        """A figure as it sets out, once `afresh` has cleared its turn: on its feet, and unheld."""
        return figure

    def placings(self, board: B, figure: Any, like: Any) -> Iterable[Any]:
        """The ways in which it might stand in its cell. It takes the place of `like`, if any."""
        return (figure,)

    def with_data(self, board: B, old: B, figures: Sequence[Any]) -> B:
        """The board with whatever of the old one's own gear those figures need."""
        return board

    def arrived(
        self, old: B, new: B, kept: Sequence[Id], start: Sequence[Cell], instead_of: str = ""
    ) -> B:
        rested = old.afresh(exploring=False)
        arrivals = [self.travelled(_as_it_leaves(rested.figures[who])) for who in kept]
        ids = {fold_name(who): who for who in kept}
        places = {ids[key]: each for each in new.everyone() if (key := fold_name(each.id)) in ids}
        replaced = [each.id for each in places.values()]
        left_out = [e.id for e in new.everyone() if e.side == instead_of and e.id not in replaced]
        start = [*start, *[new.figures[who].at for who in left_out]]
        order = [who for who in kept if who not in places]
        order += [ids.get(fold_name(who), who) for who in new.roster if who not in left_out]
        if len(order) > limits.FIGURES:
            raise over_limit("figures", limits.FIGURES)
        board = self._with_room_for(new, arrivals, replaced + left_out)
        board = self.with_data(board, old, arrivals)
        # Those with a place of their own go first, so that nobody else is put there.
        for figure in sorted(arrivals, key=lambda each: each.id not in places):
            like = places.get(figure.id)
            friends = [each.at for each in board.everyone() if each.side == figure.side]
            near = [like.at] if like else start or friends
            board = board.adding(self._placed(board, figure, like, near))
        figures = {who: board.figures[who] for who in order}
        return board.but(figures=figures, roster=tuple(order)).afresh(exploring=False)

    def _with_room_for(self, board: B, arrivals: Sequence[Any], replaced: Sequence[Id]) -> B:
        """Without the figures that they replace. Their names, and spellings of sides, hold."""
        staying = [each for each in board.everyone() if each.id not in replaced]
        sides = {fold_name(each.side): each.side for each in arrivals}
        theirs = {fold_name(each.name) for each in arrivals}
        taken, figures = theirs | {fold_name(each.name) for each in staying}, {}
        for each in staying:
            name = numbered(each.name, taken) if fold_name(each.name) in theirs else each.name
            taken.add(fold_name(name))
            figures[each.id] = each.but(name=name, side=sides.get(fold_name(each.side), each.side))
        board = board.but(figures=figures, roster=tuple(figures))
        return self.sight.without(board, replaced, lambda cell: True)

    def _placed(self, board: B, figure: Any, like: Any, near: Sequence[Cell]) -> Any:
        if not near:
            message = (
                f"The scenario has no place for {figure.name}: give its map some start cells, or "
                "name one of its sides for the party to come instead of."
            )
            raise Refusal(NEXT, message)
        cells_of, first_fault = self.sight.cells_of, None
        taken = {cell for each in board.everyone() for cell in cells_of(each)}
        for cell in islice(_outward(map_of(board), near), _CELLS_TRIED):
            own_place = like if like and cell == like.at else None
            for placed in self.placings(board, figure.but(at=cell), own_place):
                fault = self.figure_fault(board, placed)
                if not fault and (own_place or taken.isdisjoint(cells_of(placed))):
                    return placed
                first_fault = first_fault or fault
        why = f" {first_fault.message}" if first_fault else ""
        raise Refusal(NEXT, f"There is no room for {figure.name} where it would start.{why}")


def _as_it_leaves(figure: Any) -> Any:
    """Only the effects that last until they are ended come along."""
    if effects := getattr(figure, "effects", ()):
        figure = figure.but(effects=tuple([each for each in effects if each.last_turn is None]))
    return figure.but(hidden=False)


def _outward(grid: GridMap, first: Sequence[Cell]) -> Iterator[Cell]:
    """Those cells in order, and then the nearest that can be walked to from them."""
    seen, waiting = set(first), deque(dict.fromkeys(first))
    while waiting:
        yield (cell := waiting.popleft())
        more = [to for to in grid.beside(cell) if to not in seen and grid.can_step(cell, to)]
        seen.update(more)
        waiting += more


def with_entries_for(catalog: C, old: C, figures: Sequence[Any]) -> C:
    """A catalog, whose fields are tables by name, with the old entries that those figures name.

    Where both have an entry of some name, the new scenario's holds.
    """
    tables, names = msgspec.structs.asdict(catalog), set(_texts(msgspec.to_builtins(figures)))
    while missing := [
        (key, name, entry)
        for key, table in tables.items()
        for name, entry in getattr(old, key).items()
        if name in names and name not in table
    ]:
        for key, name, entry in missing:
            tables[key] = tables[key] | {name: entry}
            names.update(_texts(msgspec.to_builtins(entry)))
    return catalog.but(**tables)


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping | Sequence):
        for each in value.values() if isinstance(value, Mapping) else value:
            yield from _texts(each)
