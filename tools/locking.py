"""A lock between processes, which the system frees if its holder dies."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tools.processes import end_if_stopped, say

_PAUSE_SECONDS = 0.1


@contextmanager
def locked(path: Path, waiting_line: str) -> Iterator[None]:
    with path.open("a") as file:
        if not _take(file.fileno()):
            say(waiting_line)
            while not _take(file.fileno()):
                end_if_stopped()
                time.sleep(_PAUSE_SECONDS)
        yield


def _take(descriptor: int) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
