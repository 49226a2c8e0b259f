"""Play goes on while servers are killed, connections are cut and commands are repeated.

FRAYLOG_KILLS and FRAYLOG_SEED set the size and the seed. `pytest -s` shows the figures.
"""

import asyncio
import os
import random
from functools import partial
from itertools import cycle

import pytest

from fraylog_client import AsyncHost
from fraylog_client.connection import retry
from fraylog_client.host import seat_links
from tests.live.cutter import Cutter
from tests.live.players import Ledger, pin_notes, play, until
from tests.support.wire import PATIENCE_SECONDS

KILLS = int(os.environ.get("FRAYLOG_KILLS", "2"))
SEED = int(os.environ.get("FRAYLOG_SEED", "1"))
TABLES_AT_ONCE = 3


@pytest.mark.timeout(300 + 30 * KILLS)
async def test_every_acknowledged_command_is_stored_exactly_once(start, db):
    rng = random.Random(SEED)
    servers = [start(db) for _ in range(2 if db.startswith("postgresql") else 1)]
    ledger, opened = Ledger(random.Random(SEED)), []
    fights = cycle([("duel", ()), ("ambush", ("blue",)), ("brawl", ("blue",)), ("ambush", ())])

    async def keep_fighting(address):
        while True:
            sample, bots = next(fights)
            links = await open_table(servers[0], sample, rng.randrange(2**32), ("gm", *bots))
            opened.append(links["gm"])
            players = [side for side in ("red", "blue") if side not in bots]
            fight = asyncio.gather(*[play(ledger, links[side], address, 0.02) for side in players])
            await asyncio.gather(fight, pin_notes(ledger, links["gm"], address, fight.done, 0.05))

    async with Cutter(servers, random.Random(SEED)) as cutter, asyncio.TaskGroup() as group:
        tables = [group.create_task(keep_fighting(cutter.address)) for _ in range(TABLES_AT_ONCE)]
        for _ in range(KILLS):
            # A kill counts only in the thick of play.
            await ledger.progress(rng.randint(10, 50))
            await asyncio.sleep(rng.uniform(0, 0.02))
            await asyncio.to_thread(rng.choice(servers).restart)
        await until(lambda: cutter.cuts and ledger.counts["repeats"])
        await ledger.progress(10)
        await ledger.stop(tables)

    for link in opened:
        ledger.check(servers[-1], link)
    print(f"\n{KILLS} kills, {cutter.cuts} cuts, {len(opened)} fights, {dict(ledger.counts)}")
    assert [entry for server in servers for entry in server.logged("error")] == []


async def open_table(server, sample, seed, bots):
    async with AsyncHost(server.grpc, server.host_key) as host:
        opening = partial(host.open_table, sample, seed=seed, bot_seats=bots)
        return seat_links(await retry(opening, PATIENCE_SECONDS))
