"""Running other programs with no shell, and passing on their signals and exit statuses."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parents[1]
_STATUS_OF_SIGNAL_0 = 128

_running: set["subprocess.Popen[str]"] = set()
_stop_signals: list[int] = []


class Failure(Exception):
    """Its text is a sentence for whoever gave the command."""

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message)
        self.status = status


class Killed(Failure):
    """A program was ended by a signal, at any point in its work."""


class _Stopped(Exception):
    pass


def end_if_stopped() -> None:
    """A signal takes effect only here, so it cannot leave a program started but not yet noted."""
    if _stop_signals:
        raise _Stopped


def say(line: str) -> None:
    """Standard output is left to the program that is being run."""
    # One write, so that lines from two threads stay apart.
    sys.stderr.write(f"{line}\n")


def run(
    *command: str | Path,
    cwd: Path = ROOT,
    env: Mapping[str, str] | None = None,
    capture: bool = False,
) -> str:
    """Run a program, which must succeed. With `capture`, give its output instead of showing it."""
    # On Windows only `which` finds a program such as npm.cmd.
    found = shutil.which(command[0]) or command[0]
    output = subprocess.PIPE if capture else sys.stderr
    process = subprocess.Popen(
        [found, *command[1:]], cwd=cwd, env=env, stdout=output, encoding="utf-8"
    )
    _running.add(process)
    if _stop_signals:
        process.terminate()
    printed, _ = process.communicate()
    _running.discard(process)
    end_if_stopped()
    name = " ".join([Path(command[0]).stem, *map(str, command[1:4])])
    if (status := process.returncode) < 0:
        raise Killed(f"`{name}` was ended by signal {-status}.", _STATUS_OF_SIGNAL_0 - status)
    if status:
        raise Failure(f"{printed or ''}`{name}` failed with status {status}.", status)
    return printed or ""


def become(*command: str | Path) -> NoReturn:
    """Hand the terminal, the signals and the exit status over to a program."""
    end_if_stopped()
    if sys.platform == "win32":
        # Windows cannot replace a process. Its console gives Ctrl-C to both, so this one waits.
        for each in (signal.SIGINT, signal.SIGBREAK):
            signal.signal(each, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


@contextmanager
def clear_failures() -> Iterator[None]:
    """End a script with one line and a status, and leave none of its programs running."""

    def stop(number: int, _: object) -> None:
        _stop_signals.append(number)
        for process in list(_running):
            process.terminate()

    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, stop)
    try:
        yield
        end_if_stopped()
    except _Stopped:
        say("Stopped.")
        sys.exit(_STATUS_OF_SIGNAL_0 + _stop_signals[0])
    except Failure as failure:
        say(str(failure))
        sys.exit(failure.status)
    except OSError as error:
        sys.exit(f"{error.filename or 'Fraylog'}: {error.strerror or error}.")
