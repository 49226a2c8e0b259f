"""How code that reads a log hands over its arithmetic, which a server keeps off its event loop."""

from collections.abc import Callable
from typing import Protocol, TypeVar

T = TypeVar("T")


class Compute(Protocol):
    async def __call__(self, work: Callable[[], T], /) -> T: ...


async def at_once(work: Callable[[], T]) -> T:
    """The `Compute` of a program that serves nobody else."""
    return work()
