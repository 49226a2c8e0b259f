"""The event loop of the server, and of any command that may open PostgreSQL."""

import asyncio
import select
import selectors
import socket
import sys
from collections.abc import Callable, Collection
from contextlib import suppress
from typing import Any, TypeVarTuple

Ts = TypeVarTuple("Ts")
_GRPC_READER = "PollerCompletionQueue._handle_events"
_MOST_SIGNALS = 1 << 16
SOCKETS_IN_A_SELECT = 512
_ONE_BATCH_WAIT_SECONDS = 0.25
_MANY_BATCHES_WAIT_SECONDS = 0.01


class BatchedSelector(selectors.SelectSelector):
    """For Windows, whose `select` takes only 512 sockets and is not interrupted by Ctrl-C.

    Its other loop is no way out: psycopg refuses that one, and it closes a listening socket for
    good when one accept fails, as when a client hangs up too soon.
    """

    def _select(
        self, readers: Collection[int], writers: Collection[int], _: object, timeout: float | None
    ) -> tuple[list[int], list[int], list[int]]:
        # The lowest numbers tend to be the loop's own, and the store's: those are waited on.
        reading, writing, size = sorted(readers), sorted(writers), SOCKETS_IN_A_SELECT
        starts = range(0, max(len(reading), len(writing)), size)
        longest = _ONE_BATCH_WAIT_SECONDS if len(starts) == 1 else _MANY_BATCHES_WAIT_SECONDS
        wait = longest if timeout is None else min(timeout, longest)
        readable: list[int] = []
        writable: list[int] = []
        for start in reversed(starts):
            batch = slice(start, start + size)
            seconds = 0 if start or readable or writable else wait
            ready = select.select(reading[batch], writing[batch], writing[batch], seconds)
            readable += ready[0]
            # Windows reports a failed connect as an exception, not as writable.
            writable += ready[1] + ready[2]
        return readable, writable, []


class Loop(asyncio.SelectorEventLoop):
    """grpc.aio writes a byte to a socket for each event. Its reader handles all waiting events but
    takes only one byte, so each event costs a whole turn of the loop. This takes the rest."""

    def __init__(self) -> None:
        super().__init__(BatchedSelector() if sys.platform == "win32" else None)

    def add_reader(self, fd: Any, callback: Callable[[*Ts], Any], *args: *Ts) -> None:
        reader = getattr(callback, "func", callback)
        if getattr(reader, "__qualname__", "") == _GRPC_READER:
            super().add_reader(fd, lambda: _skip_signals(fd, callback, *args))
        else:
            super().add_reader(fd, callback, *args)


def _skip_signals(signals: socket.socket, reader: Callable[[*Ts], Any], *args: *Ts) -> None:
    with suppress(BlockingIOError):
        signals.recv(len(signals.recv(_MOST_SIGNALS, socket.MSG_PEEK)) - 1)
    reader(*args)
