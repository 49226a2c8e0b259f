"""Where the server's time goes under the load."""

import re
import signal
import subprocess
from collections import Counter
from contextlib import contextmanager

from . import fraylog_side
from .report import show
from .tools import PY_SPY

_SAMPLES_PER_SECOND = 400
_SHOWN = 35
_ABOVE_THE_TASK = re.compile(r".*\(asyncio/(base_)?events\.py:\d+\);")


def profile(folder, size, protocol, file):
    """`file` gets collapsed stacks, which speedscope and flamegraph.pl read."""
    with fraylog_side.server(folder) as ours:
        tables = fraylog_side.open_tables(ours, size)
        row = fraylog_side.load(protocol, tables, [ours], during=_sampled(ours.process.pid, file))
    show("The load, while sampled", {protocol: row})
    own, within = Counter(), Counter()
    # Sampling a process that keeps running now and then garbles a line.
    for stack, count in re.findall(r"^(.*\)) (\d+)$", file.read_text(errors="replace"), re.M):
        functions = _ABOVE_THE_TASK.sub("", stack).split(";")
        own[functions[-1]] += int(count)
        within.update(dict.fromkeys(functions, int(count)))
    percent = 100 / own.total()
    for title, counts in (("own time", own), ("time with all that they call", within)):
        rows = {
            name: {"own_percent": own[name] * percent, "with_calls_percent": within[name] * percent}
            for name, _ in counts.most_common(_SHOWN)
        }
        show(f"Functions by {title}, in {own.total():,} samples that held Python's lock", rows)


@contextmanager
def _sampled(pid, file):
    options = ["--gil", "--nonblocking", "--function", "--format=raw"]
    options += [f"--rate={_SAMPLES_PER_SECOND}", f"--pid={pid}", f"--output={file}"]
    with subprocess.Popen([PY_SPY, "record", *options], stdout=subprocess.DEVNULL) as spy:
        try:
            yield
        finally:
            spy.send_signal(signal.SIGINT)
    assert spy.returncode == 0, "py-spy could not sample the server"
