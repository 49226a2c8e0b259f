"""Joining in the fiftieth chapter against the first, and how many visits a fight by post takes."""

import time
from functools import partial

from fraylog_client.features import FEATURES
from tests.support import by_post
from tests.support.wire import open_seats

from . import fraylog_side
from .report import rounded, show
from .rounds import interleaved

CHAPTERS, COMMANDS_IN_EACH, SEEDS = 50, 20, range(1, 4)


def chapters(folder, size):
    with fraylog_side.server(folder) as server:
        players = {f"chapter {n}": _player_in_chapter(server, n) for n in (1, CHAPTERS)}
        rows = interleaved(size.samples, {name: partial(_join, p) for name, p in players.items()})
        visits = {
            f"{rules}, {'with' if planning else 'without'} plans": _visits(server, rules, planning)
            for rules in ("tft", "llcf")
            for planning in (False, True)
        }
    first, last = (row["join_ms"] for row in rows.values())
    return {
        "fiftieth_vs_first": rounded(last / first),
        "chapters": show(f"Joining, and reading the chapter (medians of {size.samples})", rows),
        "visits": show(f"Visits in {by_post.TURNS} turns by post", visits),
    }


def _player_in_chapter(server, number):
    seats = open_seats(server, "brawl", seed=1)
    for seat in seats.values():
        seat.transport.features = ",".join(FEATURES)
    gm = seats["gm"]
    for chapter in range(1, number + 1):
        if chapter > 1:
            gm.call("NextFight", command_id=f"next-{chapter}", sample="brawl", keep={})
        gm.play(COMMANDS_IN_EACH)
    return seats["red"]


def _join(player):
    """As the page does: the latest record, and then each one of its chapter."""
    started, latest = time.perf_counter(), player.latest()
    updates = player.watch(from_seq=latest.view.chapter.first_seq, skip_old_views=True)
    next(each for each in updates if each.seq == latest.seq)
    return {"join_ms": 1000 * (time.perf_counter() - started)}


def _visits(server, rules, planning):
    fights = [by_post.visits(server, rules, seed, planning=planning)[0] for seed in SEEDS]
    counts = [count for each in fights for count in each.values()]
    return {"mean": sum(counts) / len(counts), "most": max(counts)}
