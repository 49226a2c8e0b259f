"""Indexes that are built once for each version of a frozen value."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from .board import Board

T = TypeVar("T")
_MOST_KEPT = 256


def per(part: Callable[[Board], object]) -> Callable[[Callable[[Board], T]], Callable[[Board], T]]:
    """Keep a function's result for as long as that part of the board is the same object."""

    def decorate(build: Callable[[Board], T]) -> Callable[[Board], T]:
        # Holding the part keeps its id from being given to another.
        kept: dict[int, tuple[object, T]] = {}

        @wraps(build)
        def remembered(board: Board) -> T:
            key = part(board)
            known = kept.get(id(key))
            if known is None:
                if len(kept) >= _MOST_KEPT:
                    kept.clear()
                known = kept[id(key)] = (key, build(board))
            return known[1]

        return remembered

    return decorate
