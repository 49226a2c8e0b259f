"""The `fraylog` command. To start quickly, each command imports its heavy parts itself."""

import gc
import io
import os
import sys
from collections.abc import Sequence

import typer

from .output import UNUSABLE, complain, known_fault

_ALLOCATIONS_BETWEEN_COLLECTIONS = 20_000
"""Fraylog makes few cycles. Looking for them at Python's usual rate takes a fifth of the time to
start, and a tenth of a busy server's."""


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command and give its exit status."""
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    from .app import app

    # gRPC's core would print its own account of a fault beside ours.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows would write a file or a pipe in its old code page, which no Fraylog file is in.
        is_chosen = sys.stdout.isatty() or os.environ.get("PYTHONIOENCODING")
        sys.stdout.reconfigure(encoding=None if is_chosen else "utf-8", errors="replace")
    arguments = sys.argv[1:] if arguments is None else arguments
    try:
        return app(arguments or ["--help"], prog_name="fraylog", standalone_mode=False) or 0
    except typer.TyperException as error:
        complain(error.format_message())
        return UNUSABLE
    except Exception as error:
        if (fault := known_fault(error)) is None:
            raise
        message, status = fault
        complain(message)
        return status
