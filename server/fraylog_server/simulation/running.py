"""Playing many fights on several cores. Each depends on its number alone, so order is no matter."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import closing
from dataclasses import dataclass, field

from ..engine.refusal import Reason, Refusal
from ..scenarios.files import faults_in
from .fights import FightRunner, Result, Setup
from .influence import Influence

_MOST_BATCHES = 1_000
_MOST_WORKERS_ON_WINDOWS = 61
_runners: list[FightRunner] = []
"""A worker's own, one for each setup."""


@dataclass
class Tally:
    """`results` are in the order of the fights' numbers."""

    results: list[Result] = field(default_factory=list)
    influence: Influence = field(default_factory=Influence)


def simulate(
    setups: Sequence[Setup], fights: int, workers: int, advance: Callable[[int], None]
) -> list[Tally]:
    """Fights 1 to `fights` of each setup. `advance` hears how many more have been played."""
    runners, tallies = [FightRunner(setup) for setup in setups], [Tally() for _ in setups]
    numbers, size = range(1, fights + 1), fights // _MOST_BATCHES + 1
    batches = [numbers[start : start + size] for start in range(0, fights, size)]
    workers = min(workers, len(batches))
    if sys.platform == "win32":
        workers = min(workers, _MOST_WORKERS_ON_WINDOWS)
    if workers > 1:
        played = _in_workers(setups, batches, workers)
    else:
        played = (_play(runners, batch) for batch in batches)
    with closing(played):
        for parts in played:
            for tally, part in zip(tallies, parts, strict=True):
                tally.results += part.results
                tally.influence.add(part.influence)
                advance(len(part.results))
    return tallies


def _play(runners: Sequence[FightRunner], numbers: range) -> list[Tally]:
    tallies = [Tally() for _ in runners]
    for runner, tally in zip(runners, tallies, strict=True):
        for number in numbers:
            with faults_in(f"fight {number}"):
                last = tally.influence.watch(runner.scenario.rules, runner.fight(number))
            tally.results.append(runner.result(last))
    return tallies


def _in_workers(
    setups: Sequence[Setup], batches: Sequence[range], workers: int
) -> Generator[list[Tally]]:
    others = set(multiprocessing.active_children())
    context = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(workers, context, _start_worker, (setups,)) as pool:
        try:
            # Ctrl-C reaches every process. Workers started while it is ignored ignore it too.
            handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
            try:
                jobs = [pool.submit(_play_in_worker, batch) for batch in batches]
            finally:
                signal.signal(signal.SIGINT, handler)
            for job in jobs:
                yield job.result()
        except BrokenExecutor:
            message = "A worker was killed. If memory ran out, use fewer workers."
            raise Refusal("", message, Reason.FAILED) from None
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            raise


def _start_worker(setups: Sequence[Setup]) -> None:
    # On Windows a worker does not inherit this.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_die_with_parent, daemon=True).start()
    _runners.extend(map(FightRunner, setups))


def _die_with_parent() -> None:
    """A worker whose parent was killed would otherwise wait for work forever."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)


def _play_in_worker(numbers: range) -> list[Tally]:
    return _play(_runners, numbers)
