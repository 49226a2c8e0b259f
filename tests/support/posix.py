"""Signals and system calls, which some tests need and not every system or shell gives them."""

import os
import signal

import pytest

from tests.support.tools import is_ci

_MODULES = {"fcntl", "grp", "pty", "pwd", "resource", "termios", "tty"}
_NAMES = {
    os: {"geteuid", "getuid", "killpg", "mkfifo", "openpty", "setsid", "statvfs"},
    signal: {"SIGCONT", "SIGHUP", "SIGKILL", "SIGSTOP", "SIGXFSZ"},
}


def let_children_hear_ctrl_c():
    """A shell starts a background job with SIGINT ignored, and an ignored signal is inherited.

    A handled one is not: each program that a test starts gets the default.
    """
    if signal.getsignal(signal.SIGINT) is signal.SIG_IGN:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def reason_to_skip(error):
    """A line if `error`, or its cause, says that this system lacks a part of POSIX."""
    for each in (error, error.__cause__):
        lacks_module = isinstance(each, ModuleNotFoundError) and each.name in _MODULES
        lacks_name = isinstance(each, AttributeError) and any(
            each.obj is module and each.name in names for module, names in _NAMES.items()
        )
        if (lacks_module or lacks_name) and not is_ci():
            return f"it needs {each.name}, which this system lacks"
    return None


class SkippingModule(pytest.Module):
    def collect(self):
        try:
            return super().collect()
        except Exception as error:
            if reason := reason_to_skip(error):
                pytest.skip(f"{self.path.name}: {reason}", allow_module_level=True)
            raise
