"""Play goes on when PostgreSQL's primary is replaced, or is cut off from the server."""

import asyncio
import random
from contextlib import ExitStack, aclosing, asynccontextmanager

import pytest

from fraylog_client import HistoryChanged
from fraylog_client.commands import command
from tests.eventlog.logs import run_sql
from tests.live.cutter import Partition
from tests.live.players import Ledger, join, pin_notes, play
from tests.live.scenes import MELEE
from tests.live.test_outages import DOWN, UP, health
from tests.support.postgres import new_cluster, through
from tests.support.servers import Server
from tests.support.wire import eventually, refused, sit

ROLL = command("check", figure="ada", why="To see the dice")
UNAVAILABLE, LOST = "the store is unavailable", "the store has lost records"


@pytest.fixture
def site(tmp_path):
    """A primary, a standby that is yet to follow it, and two servers that know of both."""
    with ExitStack() as stack:
        primary, standby = (stack.enter_context(new_cluster()) for _ in range(2))
        url = through(primary.start().new_database(), primary.port, standby.port)
        yield primary, standby, [stack.enter_context(Server(tmp_path, url)) for _ in range(2)]


@asynccontextmanager
async def load(links, servers):
    """Both sides fight, and two more seats pin notes, until the block ends."""
    ledger, (one, other) = Ledger(random.Random(1)), (servers[0].grpc, servers[-1].grpc)
    async with asyncio.TaskGroup() as group:
        red = group.create_task(play(ledger, links["red"], one, 0.01))
        clients = [red, group.create_task(play(ledger, links["blue"], other, 0.01))]
        for seat, address in (("gm", one), ("spectator", other)):
            notes = pin_notes(ledger, links[seat], address, red.done, 0.03)
            clients.append(group.create_task(notes))
        await ledger.progress(20)
        yield ledger
        await ledger.progress(20)
        assert not red.done()
        await ledger.stop(clients)


async def fail_over(primary, standby):
    await asyncio.to_thread(primary.stop, "immediate")
    await asyncio.to_thread(standby.promote)


def errors(servers):
    return {entry["event"] for server in servers for entry in server.logged("error")}


def dice_links(bodies):
    return {body["link"] for body in bodies if "link" in body}


async def test_with_a_synchronous_standby_a_failover_loses_nothing(site):
    primary, standby, servers = site
    standby.follow(primary, synchronous=True)
    links = servers[0].open_table(MELEE, seed=1, bots=["gm"])

    async with load(links, servers) as ledger:
        await fail_over(primary, standby)

    commands = ledger.check(servers[1], links["gm"])
    assert "fork" not in {each["kind"] for each in commands}
    assert errors(servers) <= {UNAVAILABLE}


async def test_a_partition_doubles_nothing_and_play_resumes(postgres, tmp_path):
    url = postgres.new_database()
    async with Partition(postgres.port) as network:
        server = await asyncio.to_thread(Server(tmp_path, through(url, network.port)).start)
        try:
            links = await asyncio.to_thread(server.open_table, MELEE, seed=1, bots=["gm"])
            async with load(links, [server]) as ledger:
                network.dropping = True
                await asyncio.to_thread(eventually, lambda: health(server) == DOWN)
                network.dropping = False
            await asyncio.to_thread(eventually, lambda: health(server) == UP)
            await asyncio.to_thread(ledger.check, server, links["gm"])
            sessions = run_sql(
                url,
                "SELECT 1 FROM pg_stat_activity"
                " WHERE datname = current_database() AND application_name = 'fraylog'",
            )
            assert len(sessions) <= 9
            assert errors([server]) == {UNAVAILABLE}
        finally:
            await asyncio.to_thread(server.stop)


async def test_with_a_lagging_standby_everyone_is_told_and_the_dice_are_new(site):
    primary, standby, servers = site
    one, other = servers
    standby.follow(primary, synchronous=False)
    links, quiet = one.open_table(MELEE, seed=1, bots=["gm"]), one.open_table(MELEE)
    gm, quiet_gm = sit(one, links["gm"]), sit(other, quiet["gm"])
    kept, quiet_head = gm.submit(ROLL), quiet_gm.note()
    standby.fall_behind(primary)
    too_late = sit(one, one.open_table(MELEE)["gm"])
    too_late.note()

    async def follow(table):
        async with aclosing(table.updates()) as updates:
            async for _ in updates:
                pass

    async with join(links["spectator"], other.grpc) as early:
        following = asyncio.create_task(follow(early))
        gm.submit(ROLL)
        async with load(links, servers):
            pass
        seen, head = dice_links(gm.bodies()), gm.latest().seq
        watchers = [sit(server, links["red"]).watch(from_seq=head + 1) for server in servers]

        await fail_over(primary, standby)

        with pytest.raises(HistoryChanged):
            await asyncio.wait_for(following, 60)
    for watcher in watchers:
        with refused("try-again"):
            list(watcher)
    eventually(lambda: [health(server) for server in servers] == [UP, UP])

    async with load(links, servers):
        pass
    async with join(links["gm"], other.grpc) as late:
        await late.submit(ROLL)
        assert (await late.verify()).ok
    gm.transport.features = "archive-changes"
    bodies = gm.bodies()
    fork = next(body["seq"] for body in bodies if body["command"]["kind"] == "fork")
    assert gm.call("GetState", seq=fork - 1).update.hash == kept.hash
    assert [line.kind for line in gm.call("GetState", seq=fork).update.lines] == ["history-lost"]
    since = dice_links(bodies[fork:])
    assert since and not since & seen
    assert quiet_gm.latest().hash == quiet_head.hash
    with refused("unauthenticated"):
        too_late.note()
    assert {LOST} <= errors(servers) <= {UNAVAILABLE, LOST}
