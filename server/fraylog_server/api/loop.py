"""The server's event loop."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVarTuple

Ts = TypeVarTuple("Ts")
_GRPC_READER = "PollerCompletionQueue._handle_events"
_MOST_SIGNALS = 1 << 16


class Loop(asyncio.SelectorEventLoop):
    """grpc.aio writes a byte to a socket for each event. Its reader handles all waiting events but
    takes only one byte, so each event costs a whole turn of the loop. This takes the rest."""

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
