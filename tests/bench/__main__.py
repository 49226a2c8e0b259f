"""Measure Fraylog beside its peers. The last line printed is every figure, as one JSON object."""

import argparse
import json
import os
import signal
import sys
import tempfile
import time
from pathlib import Path
from pkgutil import resolve_name

from .sizes import FULL, QUICK
from .tools import prepare

# Named rather than imported, since they need what `prepare` installs.
PARTS = {
    "throughput": "live:throughput",
    "pace": "live:human_pace",
    "memory": "live:memory",
    "postgres": "live:postgres",
    "figures": "crowds:twelve_and_120",
    "fog": "fog:fog",
    "replay": "replaying:replay",
    "audit": "replaying:audit",
    "late": "ageing:late_and_early",
    "chapters": "chapters:chapters",
    "duels": "duels:duels",
    "searches": "searches:searches",
    "large": "large_requests:growth",
    "bystander": "bystander:bystander",
}


def read_arguments():
    parser = argparse.ArgumentParser("python -m tests.bench", description=__doc__)
    parser.add_argument("--only", action="append", choices=PARTS, help="run this part; repeatable")
    parser.add_argument("--quick", action="store_true", help="a small run, to see that it works")
    parser.add_argument(
        "--profile",
        type=Path,
        metavar="FILE",
        help="instead, sample the server under the load with py-spy, and keep its stacks in FILE",
    )
    parser.add_argument(
        "--over", choices=("play", "submit"), default="play", help="the load to profile"
    )
    return parser.parse_args()


def run(function, *arguments):
    with tempfile.TemporaryDirectory(prefix="fraylog-bench-") as folder:
        return resolve_name(f"{__package__}.{function}")(Path(folder), *arguments)


def main():
    arguments, started = read_arguments(), time.monotonic()
    size = QUICK if arguments.quick else FULL
    os.environ.setdefault("GRPC_VERBOSITY", "ERROR")
    sys.stdout.reconfigure(line_buffering=True)
    # Unwinding is what stops the servers.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    prepare()
    if arguments.profile:
        return run("profiling:profile", size, arguments.over, arguments.profile)
    from .report import hardware, show_targets

    figures = {"hardware": hardware(), "quick": arguments.quick}
    print(figures["hardware"])
    for part in arguments.only or PARTS:
        figures |= run(PARTS[part], size)
    show_targets(figures)
    figures["seconds"] = round(time.monotonic() - started)
    return print(f"\n{json.dumps(figures)}")


if __name__ == "__main__":
    try:
        main()
    except KeyboardInterrupt:
        sys.exit(130)
