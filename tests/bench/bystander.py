"""What a quiet table feels while another does the heaviest things that it may."""

import multiprocessing
import time
from contextlib import contextmanager
from statistics import quantiles

import psutil

from fraylog.v1 import table_service_pb2 as pb
from fraylog_client import Host, Table, command
from tests.live.scenes import MELEE
from tests.support import heavy
from tests.support.wire import sit

from . import fraylog_side
from .melee import melee
from .report import rounded, show

_PAUSE_SECONDS = 0.005


def bystander(folder, size):
    """Each load has a new server, and a client in a process of its own that repeats it."""
    rows = {}
    for name, prepare in LOADS.items():
        with fraylog_side.server(folder / name) as server:
            link, quiet = prepare(server, size), _gm(server, MELEE, bots=["gm"])
            process = psutil.Process(server.process.pid)
            before = process.memory_info().rss
            with _repeating(name, link, server) as times:
                waits, peak = _play(quiet, process, size.bystander_seconds, times)
            cuts = quantiles(waits, n=100)
            rows[name] = {
                "p50_ms": cuts[49],
                "p99_ms": cuts[98],
                "worst_ms": max(waits),
                "heavy_job_ms": 1000 * times[1] / times[0],
                "growth_mb": max(0, peak - before) / 2**20,
            }
    title = "Another table's Suggest and Submit, while one repeats a heavy job"
    worst = max(row["p99_ms"] for row in rows.values())
    return {"bystander_p99_ms": rounded(worst), "bystander": show(title, rows)}


def _gm(server, scenario, **options):
    return server.open_table(scenario, seed=1, **options)["gm"]


def _play(link, process, seconds, times):
    """Each call's time, for that long and until the heavy job has been done at least once."""
    waits, peak, until = [], 0, time.monotonic() + seconds
    with Table(link) as table:
        while time.monotonic() < until or not times[0]:
            decision = _next_decision(table)
            started = time.perf_counter()
            advice = table.suggest(decision.id)
            advised = time.perf_counter()
            table.submit(advice)
            waits += [1000 * (advised - started), 1000 * (time.perf_counter() - advised)]
            peak = max(peak, process.memory_info().rss)
            time.sleep(_PAUSE_SECONDS)
    return waits, peak


def _next_decision(table):
    while not (waiting := table.get_state().update.view.decisions):
        table.submit(command("rewind", to=0, why="Again"))
    return waiting[0]


@contextmanager
def _repeating(name, link, server):
    """Gives the number of times that the job has been done, and the seconds that they took."""
    context = multiprocessing.get_context("spawn")
    times, ready = context.Array("d", 2), context.Event()
    arguments = (name, link, (server.grpc, server.host_key), times, ready)
    client = context.Process(target=_repeat, args=arguments)
    client.start()
    try:
        assert ready.wait(120)
        yield times
        assert client.is_alive()
    finally:
        client.kill()
        client.join()


def _repeat(name, link, host, times, ready):
    with Table(link) as table, Host(*host) as host:
        job = JOBS[name](table, host)
        ready.set()
        while True:
            started = time.perf_counter()
            job()
            times[:] = [times[0] + 1, times[1] + time.perf_counter() - started]


def _idle(table, host):
    return lambda: time.sleep(0.1)


def _previewing(table, host):
    offers = table.get_state().update.view.decisions[0].offers
    move = next(offer.command for offer in offers if offer.command.kind == "move")
    return lambda: table.preview(move)


def _bots_playing(table, host):
    """Its time is that of one bot's move. A rewind keeps the fight from ending in a draw."""
    for seat in ("red", "blue"):
        table.submit(command("seat", seat=seat, bot=True))
    updates = table.updates()

    def move():
        if next(updates).view.HasField("result"):
            table.submit(command("rewind", to=0, why="Again"))

    return move


def _taking_back(table, host):
    def take_back_and_explain():
        seq = table.submit(_next_decision(table).default_command).seq
        table.submit(command("take-back"))
        table.explain(seq)

    return take_back_and_explain


def _exporting(table, host):
    return lambda: table.export(pb.EXPORT_FORMAT_HTML)


def _importing(table, host):
    archive = table.export()
    return lambda: host.delete_table(host.import_table(archive).table_id)


def _played(figures, records):
    def prepare(server, size):
        link = _gm(server, melee(figures))
        with Table(link) as table:
            for _ in range(records(size)):
                table.submit(_next_decision(table).default_command)
        return link

    return prepare


def _opened(scenario):
    return lambda server, size: _gm(server, scenario())


def _noted(server, size):
    link = _gm(server, MELEE)
    sit(server, link).notes(size.audited * 2, "x" * 200)
    return link


_ROWS = {
    "nothing": (_opened(heavy.dragon), _idle),
    "dragon_preview": (_opened(heavy.dragon), _previewing),
    "huge_dragon_preview": (_opened(heavy.huge_dragon), _previewing),
    "fast_runner_preview": (_opened(heavy.rough_ground), _previewing),
    "walled_giants": (_opened(heavy.walled_giants), _bots_playing),
    "crowd_of_bots": (_opened(heavy.huge_crowd), _bots_playing),
    "take_back_and_explain": (_opened(heavy.rough_ground), _taking_back),
    "page_export": (_played(250, lambda size: size.page_records), _exporting),
    "import_and_delete": (_noted, _importing),
}
LOADS = {name: prepare for name, (prepare, _) in _ROWS.items()}
JOBS = {name: job for name, (_, job) in _ROWS.items()}
