"""The parts of reading a scenario that every rule set has."""

from collections.abc import Callable, Collection, Iterator, Mapping
from itertools import chain, count
from typing import Annotated, Any

from msgspec import Meta

from ..engine import limits
from ..engine.names import fold_name
from ..engine.reading import Name, inside, read
from ..engine.refusal import Refusal, invalid, over_limit
from ..engine.values import GM, Cell, Frozen, Id
from .boards import AnyBoard, BaseBoard, F

MOST_LIGHT = 30


class _SeenFigureKeys(Frozen, kw_only=True):
    hidden: bool = False
    light: Annotated[int, Meta(ge=0, le=MOST_LIGHT)] = 0
    portrait: str = ""


class BaseFigureKeys(_SeenFigureKeys):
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
        seen = {key: getattr(self, key) for key in _SeenFigureKeys.__struct_fields__}
        return {"id": self.id, "name": name, "side": side, "at": self.at, **seen}


def entries(keys: Mapping[str, object], key: str, limit: int) -> Iterator[tuple[str, object]]:
    """Each table of a list such as `[[figure]]`, with its place for messages."""
    tables = read(tuple[Any, ...], keys.get(key, ()), place=key)
    if len(tables) > limit:
        raise over_limit(f"[[{key}]] tables", limit)
    return ((entry_place(key, number, table), table) for number, table in enumerate(tables, 1))


def entry_place(key: str, number: int, table: object) -> str:
    """Where a table of a list is, with its name or id if it has one: "figure 2 (Bram)"."""
    typed = table.items() if isinstance(table, dict) else ()
    texts = {fold_name(k): value.strip() for k, value in typed if isinstance(value, str)}
    own_id = texts.get("id", "")
    name = (texts.get("name") or own_id[:1].upper() + own_id[1:])[: limits.NAME_CHARACTERS]
    return f"{key} {number} ({name})" if name else f"{key} {number}"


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
    return _with_distinct_names(board)


def _with_distinct_names(board: AnyBoard) -> AnyBoard:
    """A second "Orc" becomes "Orc 2", since the story could not tell them apart."""
    taken = {fold_name(figure.name) for figure in board.everyone()}
    if len(taken) == len(board.figures):
        return board
    seen, figures = set(), {}
    for figure in board.everyone():
        name = numbered(figure.name, taken) if fold_name(figure.name) in seen else figure.name
        seen.add(fold_name(name))
        taken.add(fold_name(name))
        figures[figure.id] = figure.but(name=name)
    return board.but(figures=figures)


def numbered(name: str, taken: Collection[str], gap: str = " ") -> str:
    """The name, or else the first of "Orc 2", "Orc 3"... that is not among those folded names."""
    ends = (f"{gap}{number}" for number in count(2))
    others = (name[: limits.NAME_CHARACTERS - len(end)] + end for end in ends)
    return next(each for each in chain([name], others) if fold_name(each) not in taken)


def is_taken(board: BaseBoard[Any], figure: Id) -> bool:
    return fold_name(figure) in map(fold_name, (GM, *board.roster))


def refuse_at(place: str, fault: Refusal | None) -> None:
    """Raise what would be refused in play as a fault of the file, at that place."""
    if fault:
        raise invalid(place, fault.message)


def unused_name(
    board: BaseBoard[Any], name: str, stem_characters: int = limits.NAME_CHARACTERS // 2
) -> str:
    """The name, or its stem with the first number that makes an id which is not taken."""
    tries = (name if n == 1 else f"{name[:stem_characters]} {n}" for n in count(1))
    return next(each for each in tries if not is_taken(board, each))


def id_for(name: str) -> Id:
    return fold_name(name).replace(" ", "-")
