"""Typed or piped lines, read without holding up the event loop."""

import asyncio
import threading
from concurrent.futures import Future
from contextlib import suppress

_LONGEST_LINE_BYTES = 65_536


class Keyboard:
    def __init__(self, descriptor: int) -> None:
        # Unbuffered, since a thread that waits on a buffered file would upset Python's exit.
        # For a Windows console, `open` gives UTF-8 where `FileIO` gives the old code page.
        self._source = open(descriptor, "rb", buffering=0, closefd=False)  # noqa: SIM115
        self.is_terminal = self._source.isatty()
        self._next: asyncio.Future[str | None] | None = None

    def peek(self) -> asyncio.Future[str | None]:
        """The next line, or None at the end of the input. It stays next until `advance`."""
        if self._next is None:
            line: Future[str | None] = Future()
            threading.Thread(target=self._read, args=(line,), daemon=True).start()
            self._next = asyncio.wrap_future(line)
        return self._next

    def advance(self) -> None:
        self._next = None

    def _read(self, line: Future[str | None]) -> None:
        data = b""
        # A terminal that hangs up is the end of the input.
        with suppress(OSError, ValueError):
            data = self._source.readline(_LONGEST_LINE_BYTES)
        line.set_result(data.decode("utf-8-sig", "replace").strip() if data else None)
