"""The simulator's speed, as a game master meets it: the whole command, on every core."""

import json
import subprocess
import time

from tests.support.servers import FRAYLOG

from .report import show


def duels(folder, size):
    command = [FRAYLOG, "simulate", "duel", "--fights", str(size.duels), "--seed", "1", "--json"]
    started = time.perf_counter()
    report = json.loads(subprocess.check_output(command))
    minutes = (time.perf_counter() - started) / 60
    rows = {"duel": {"duels_per_minute": report["fights"] / minutes}}
    return show(f"fraylog simulate, {size.duels:,} fights", rows)["duel"]
