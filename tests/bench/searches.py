"""Previews and bots' moves in the heaviest scenarios, from a command to the bytes of its reply."""

import time
from statistics import median

from tests.support.heavy import SCENARIOS
from tests.support.heavy_jobs import jobs

from .report import rounded, show


def searches(folder, size):
    """Each round takes every job in turn, so a slow spell of the machine falls on all alike."""
    work = [(name, *each) for name, make in SCENARIOS.items() for each in jobs(make())]
    rounds = [[_milliseconds(job) for *_, job in work] for _ in range(2 * size.rounds - 1)]
    rows = {name: {} for name in SCENARIOS}
    for (name, kind, _), times in zip(work, zip(*rounds, strict=True), strict=True):
        rows[name][f"{kind}_ms"] = max(median(times), rows[name].get(f"{kind}_ms", 0))
    show("The slowest preview, list of offers and bot's move in each heavy scenario", rows)
    return {
        "dragon_preview_ms": rounded(rows["dragon"]["preview_ms"]),
        "slowest_preview_ms": rounded(max(row["preview_ms"] for row in rows.values())),
        "slowest_bot_move_ms": rounded(max(row["bot_move_ms"] for row in rows.values())),
    }


def _milliseconds(job):
    started = time.perf_counter()
    job()
    return 1000 * (time.perf_counter() - started)
