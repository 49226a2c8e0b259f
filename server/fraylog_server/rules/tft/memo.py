"""Indexes that are built once for each version of a frozen value."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

from .board import Board

T = TypeVar("T")


def per(part: Callable[[Board], object]) -> Callable[[Callable[[Board], T]], Callable[[Board], T]]:
    """Keep a function's last result for as long as that part of the board is the same object."""

    def decorate(build: Callable[[Board], T]) -> Callable[[Board], T]:
        last: tuple[object, T] | None = None

        @wraps(build)
        def remembered(board: Board) -> T:
            nonlocal last
            known, key = last, part(board)
            if known is None or known[0] is not key:
                known = last = (key, build(board))
            return known[1]

        return remembered

    return decorate
