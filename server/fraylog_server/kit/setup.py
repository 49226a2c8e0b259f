"""The parts of reading a scenario that every rule set has."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ..engine import limits
from ..engine.names import fold_name
from ..engine.reading import Name, inside, read
from ..engine.refusal import Refusal, invalid, over_limit
from ..engine.values import GM, Cell, Frozen, Id
from .boards import AnyBoard, BaseBoard, F


class BaseFigureKeys(Frozen):
    """What every `[[figure]]` table has. Further keys need defaults."""

    id: Name
    side: Name
    at: Cell
    name: Name | None = None

    def identity(self, board: BaseBoard[Any]) -> dict[str, Any]:
        """The fields of a `BaseFigure`. A side keeps the spelling that it first had."""
        sides = (figure.side for figure in board.everyone())
        side = next((each for each in sides if fold_name(each) == fold_name(self.side)), self.side)
        name = self.name or self.id[0].upper() + self.id[1:]
        return {"id": self.id, "name": name, "side": side, "at": self.at}


def entries(keys: Mapping[str, object], key: str, limit: int) -> Iterator[tuple[str, object]]:
    """Each table of a list such as `[[figure]]`, with its place for messages: "figure 2"."""
    tables = read(tuple[Any, ...], keys.get(key, ()), place=key)
    if len(tables) > limit:
        raise over_limit(f"[[{key}]] tables", limit)
    return ((f"{key} {number}", table) for number, table in enumerate(tables, 1))


def with_figures(
    board: AnyBoard,
    keys: Mapping[str, object],
    read_figure: Callable[[AnyBoard, object, str], F],
    figure_fault: Callable[[AnyBoard, F], Refusal | None],
) -> AnyBoard:
    """The board with each of a scenario's figures read, checked and added."""
    for place, table in entries(keys, "figure", limits.FIGURES):
        figure = read_figure(board, table, place)
        if is_taken(board, figure.id):
            raise invalid(inside(place, "id"), f'"{figure.id}" is taken.')
        refuse_at(place, figure_fault(board, figure))
        board = board.adding(figure)
    if len({figure.side for figure in board.everyone()}) < 2:
        raise invalid("figure", "a fight needs figures on at least two sides.")
    return board


def is_taken(board: BaseBoard[Any], figure: Id) -> bool:
    return fold_name(figure) in map(fold_name, (GM, *board.roster))


def refuse_at(place: str, fault: Refusal | None) -> None:
    """Raise what would be refused in play as a fault of the file, at that place."""
    if fault:
        raise invalid(place, fault.message)
