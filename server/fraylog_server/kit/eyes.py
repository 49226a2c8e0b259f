"""What figures and sides see on a map of cells, by line of sight and by light."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, Generic, TypeVar

from ..engine.secrets import hides
from ..engine.values import Cell, Id
from .boards import AnyBoard
from .cell_sets import CellSet
from .maps import GridMap

T = TypeVar("T")


def once(board: AnyBoard, key: Hashable, work_out: Callable[[], T]) -> T:
    """What `work_out` gives, which is kept with the board."""
    if key not in board.sightings:
        board.sightings[key] = work_out()
    found: T = board.sightings[key]
    return found


def map_of(board: Any) -> GridMap:
    grid: GridMap = board.map
    return grid


class Eyes(Generic[AnyBoard]):
    """Give `is_conscious`, and `cells_of` and `light_of` where the defaults will not do."""

    def is_conscious(self, figure: Any) -> bool:
        raise NotImplementedError

    def cells_of(self, figure: Any) -> Sequence[Cell]:
        return (figure.at,)

    def light_of(self, board: AnyBoard, figure: Any) -> int:
        """How many cells its light reaches, or 0 if it carries none."""
        return int(figure.light)

    def lit(self, board: AnyBoard) -> CellSet:
        """The dark cells that some figure's light falls on."""
        return once(board, "lit", lambda: self._lit(board, board.everyone()))

    def is_unlit(self, board: AnyBoard, cell: Cell) -> bool:
        return cell in map_of(board).dark_set and cell not in self.lit(board)

    def unlit(self, board: AnyBoard) -> tuple[Cell, ...]:
        """The dark cells to draw as dark."""
        grid = map_of(board)
        return tuple(grid.dark_cells - lit) if grid.dark and (lit := self.lit(board)) else grid.dark

    def seen_by(self, board: AnyBoard, figure: Any) -> CellSet:
        """The cells that one figure sees."""
        return self._seen_by_any(board, [figure])

    def seen_by_side(self, board: AnyBoard, side: str) -> CellSet:
        def work_out() -> CellSet:
            return self._seen_by_any(board, [f for f in board.figures.values() if f.side == side])

        return once(board, ("cells", side), work_out)

    def _seen_by_any(self, board: AnyBoard, figures: Iterable[Any]) -> CellSet:
        grid, watchers = map_of(board), filter(self.is_conscious, figures)
        places = [cell for each in watchers for cell in self.cells_of(each)]
        in_line = CellSet(grid.layout).union(map(grid.field_of_view, places))
        if not (grid.dark and (unlit := (in_line & grid.dark_cells) - self.lit(board))):
            return in_line
        views = [(at, grid.field_of_view(at)) for at in places]
        close = [cell for at, view in views for cell in (at, *grid.neighbors(at)) if cell in view]
        return in_line - (unlit - CellSet.of(grid.layout, close))

    def known_to(self, board: AnyBoard, side: str) -> frozenset[Id]:
        """The figures that a side knows of, its own included."""

        def work_out() -> frozenset[Id]:
            figures = board.everyone()
            known = [each for each in figures if each.side == side or not each.hidden]
            if hides(board, "figures"):
                seen = self.seen_by_side(board, side)
                known = [f for f in known if f.side == side or self.is_among(f, seen)]
            return frozenset([each.id for each in known])

        return once(board, ("figures", side), work_out)

    def is_among(self, figure: Any, cells: CellSet) -> bool:
        return any(map(cells.__contains__, self.cells_of(figure)))

    def _lit(self, board: AnyBoard, figures: Iterable[Any]) -> CellSet:
        grid, lit = map_of(board), []
        for figure in figures if grid.dark else ():
            if reach := self.light_of(board, figure):
                in_line = grid.field_of_view(figure.at) & grid.dark_cells
                lit += [cell for cell in in_line if grid.distance(figure.at, cell) <= reach]
        return CellSet.of(grid.layout, lit)
