"""Two servers on one PostgreSQL database."""

import asyncio
import random

import psycopg
import pytest

from fraylog_client.commands import command
from tests.live.players import Ledger, join, pin_notes, play
from tests.live.scenes import MELEE, STANDOFF, flight
from tests.support.servers import Server
from tests.support.wire import both_transports, host_of, refused, seat_all, sit


@pytest.fixture(scope="module")
def pair(postgres, tmp_path_factory):
    folder, db = tmp_path_factory.mktemp("pair"), postgres.new_database()
    with Server(folder, db) as one, Server(folder, db) as other:
        yield one, other


async def test_killing_either_or_the_database_loses_and_doubles_nothing(pair, postgres):
    one, other = pair
    links = one.open_table(MELEE, seed=1, bots=["gm"], time_limit_seconds=1)
    gm, ledger = sit(one, links["gm"]), Ledger(random.Random(1))
    async with join(links["gm"], one.grpc) as table:
        for figure in ("ann", "bo"):
            await ledger.submit(table, command("assign", figure=figure, seat="bot"))

    async def await_a_timeout(server):
        updates = sit(server, links["spectator"]).watch()
        await asyncio.to_thread(next, (each for each in updates if each.origin == "timeout"))

    async with asyncio.TaskGroup() as group:
        red = group.create_task(play(ledger, links["red"], one.grpc, 0.02))
        clients = [red, group.create_task(play(ledger, links["blue"], other.grpc, 0.02))]
        for seat, server in (("gm", one), ("spectator", other)):
            notes = pin_notes(ledger, links[seat], server.grpc, red.done, 0.1)
            clients.append(group.create_task(notes))
        for victim, survivor in ((one, other), (other, one)):
            await ledger.progress(10)
            victim.kill()
            # Its side has gone silent, so the survivor's clock and bot must carry the fight on.
            await await_a_timeout(survivor)
            await asyncio.to_thread(victim.start)
        await ledger.progress(10)
        await asyncio.to_thread(postgres.restart, "immediate")
        await ledger.progress(20)
        assert not red.done()
        await ledger.stop(clients)

    commands = ledger.check(other, links["gm"])
    assert {each.get("origin") for each in commands} >= {None, "bot", "timeout"}
    last = len(commands) - 1
    assert gm.call("GetState", seq=last) == sit(other, links["gm"]).call("GetState", seq=last)
    faults = {entry["event"] for server in pair for entry in server.logged("error")}
    assert faults <= {"the store is unavailable"}


def test_each_sees_at_once_what_the_other_has_stored(pair):
    links = pair[0].open_table(STANDOFF)
    here, there = (seat_all(server, links) for server in pair)
    updates, move = there["spectator"].watch(from_seq=1), flight(here["red"])

    receipt = here["red"].submit(move, "mine")

    assert there["blue"].decision().interrupts
    assert next(updates).hash == receipt.hash
    again = there["red"].submit(move, "mine")
    assert (again.hash, again.repeated) == (receipt.hash, True)


@both_transports
def test_revoking_or_deleting_at_one_ends_streams_at_the_other(pair, transport):
    links = pair[0].open_table("duel")
    gm, there = sit(pair[0], links["gm"]), seat_all(pair[1], links, transport)
    red, blue = there["red"].watch(from_seq=1), there["blue"].watch(from_seq=1)

    gm.call("RevokeInvites", seat="red")
    with refused("unauthenticated"):
        there["red"].note()
    with refused("unauthenticated"):
        next(red)
    assert gm.note().hash == next(blue).hash

    host_of(pair[0]).call("DeleteTable", table_id=gm.table_id)
    with refused("unauthenticated"):
        next(blue)


def test_what_happened_while_a_server_was_not_listening_still_reaches_it(pair):
    links = pair[0].open_table("duel")
    gm, there = sit(pair[0], links["gm"]), seat_all(pair[1], links)
    red, blue = there["red"].watch(from_seq=1), there["blue"].watch(from_seq=1)

    with psycopg.connect(pair[0].db) as db:
        dropped = db.execute(
            "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity"
            " WHERE datname = current_database() AND (query LIKE 'LISTEN%' OR query = 'SELECT 1')"
        )
        assert dropped.rowcount
    gm.call("RevokeInvites", seat="red")
    receipt = gm.note()

    assert next(blue).hash == receipt.hash
    with refused("unauthenticated"):
        list(red)
