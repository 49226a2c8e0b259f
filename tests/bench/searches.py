"""Previews and bots' moves in the heaviest scenarios, from a command to the bytes of its reply."""

import time
from statistics import median

from tests.support.heavy import SCENARIOS
from tests.support.heavy_jobs import jobs

from .report import rounded, show


def searches(folder, size):
    rows = {}
    for name, scenario in SCENARIOS.items():
        slowest = {}
        for kind, job in jobs(scenario()):
            took = median(_milliseconds(job) for _ in range(size.rounds))
            slowest[f"{kind}_ms"] = max(took, slowest.get(f"{kind}_ms", 0))
        rows[name] = slowest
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
