"""A table or a host works with `with`, without it, and after `close`."""

import asyncio
import inspect
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import fraylog_client as sdk
from fraylog.v1.command_pb2 import Decision, Plan
from fraylog_client import AsyncHost, AsyncTable, Host, Table, command

NOTE = command("note", on=0, text="Hi")


def public(kind):
    return {name for name in dir(kind) if not name.startswith("_")} - {"close"}


def table_uses(server):
    """A GM's link, and for each member of a table its arguments, or None for a property."""
    links = server.open_table("duel", seed=1, bots=("red", "blue", "gm"))
    # Once the fight is over nothing moves, so each use has the same outcome every time.
    with Table(links["spectator"]) as spectator:
        assert list(spectator.decisions()) == []
    return links["gm"], {
        "info": None,
        "head": None,
        "failed_records": None,
        "unchecked_records": None,
        "opened": (),
        "get_image": ("00" * 32,),
        "get_table": (),
        "get_state": (),
        "get_rules": (),
        "updates": (),
        "decisions": (),
        "preview": (NOTE,),
        "offers": (Decision(id="no-such-decision", offers_omitted=True),),
        "offers_against": ("no-such-decision", "bram"),
        "viewing_link": (),
        "suggest": ("no-such-decision",),
        "explain": (1,),
        "what_if": (1, []),
        "verify": (),
        "export": (),
        "fork": (),
        "create_invite": ("red",),
        "revoke_invites": ("blue",),
        "submit": (NOTE,),
        "adopt": (10**6, [], "No such record"),
        "next_fight": ("no-such-sample",),
        "list_chapters": (),
        "get_party": (["ada"],),
        "set_plan": (Plan(figure="ada"),),
        "get_plans": (),
        "get_plan_offers": ("ada",),
    }


def host_uses(server):
    link = server.open_table("duel")["gm"]
    with Table(link) as table:
        return {
            "list_rule_sets": (),
            "list_broken_rule_sets": (),
            "check_scenario": ("duel",),
            "read_figures": ("llcf", "Orla"),
            "check_image": (b"No image",),
            "import_map": ("llcf", b"No map"),
            "open_table": ("duel",),
            "import_table": (table.export(),),
            "list_tables": (),
            "recover_table": (table.info.table_id,),
            "delete_table": ("no-such-table",),
            "set_notification": ("no-such-table", ""),
            "remove_notification": ("no-such-table",),
            "list_notifications": (table.info.table_id,),
        }


def use(client, name, arguments):
    """The type of what a member gives or, if the server refuses it, of the refusal."""

    async def first(items):
        return await anext(items, None)

    try:
        found = getattr(client, name)
        found = found if arguments is None else found(*arguments)
        if inspect.isasyncgen(found):
            found = first(found)
        if inspect.iscoroutine(found):
            found = asyncio.run(found)
        return type(next(found, None) if inspect.isgenerator(found) else found)
    except sdk.Refused as refusal:
        return type(refusal)


def check_every_use(uses, blocking, asynchronous):
    assert set(uses) == public(type(blocking())) == public(type(asynchronous()))
    for name, arguments in uses.items():
        with blocking() as entered:
            expected = use(entered, name, arguments)
        assert use(blocking(), name, arguments) is expected, name
        assert use(entered, name, arguments) is expected, name
        if arguments is not None:
            client = asynchronous()
            assert use(client, name, arguments) is expected, name
            assert use(client, name, arguments) is expected, f"{name}, on another loop"
            asyncio.run(client.close())
            assert use(client, name, arguments) is expected, f"{name}, after close"


def test_every_member_of_a_table_works_as_its_first_use_and_after_close(server):
    link, uses = table_uses(server)
    check_every_use(uses, lambda: Table(link), lambda: AsyncTable(link))


def test_every_member_of_a_host_works_as_its_first_use_and_after_close(server):
    address = (server.grpc, server.host_key)
    check_every_use(host_uses(server), lambda: Host(*address), lambda: AsyncHost(*address))


@pytest.mark.parametrize("name", ["info", "head"])
async def test_what_cannot_be_awaited_says_to_join_first(server, name):
    table = AsyncTable(server.open_table("duel")["red"])
    with pytest.raises(sdk.FraylogError, match="await `get_table"):
        getattr(table, name)
    await table.verify()
    assert getattr(table, name)
    await table.close()


def test_a_seen_head_is_checked_before_a_first_command_is_sent(server):
    link = server.open_table("duel")["red"]
    assert Table(link).submit(NOTE).seq == 1
    table = Table(link, seen=sdk.Head(0, bytes(32)))
    for _ in range(2):
        with pytest.raises(sdk.HistoryChanged):
            table.submit(NOTE)
    assert Table(link).head.seq == 1


def test_what_was_learnt_can_be_read_after_close_with_no_server(own_server):
    Table(link := own_server.open_table("duel")["red"]).close()
    with Table(link, retry_seconds=0) as table:
        pass
    own_server.kill()
    table.close()
    assert (table.head.seq, table.info.seat) == (0, "red")
    with pytest.raises(sdk.Unreachable):
        table.get_table()


def test_close_ends_a_loop_in_another_thread(server):
    table = Table(server.open_table("duel")["red"])
    updates = table.updates(play=True)
    assert next(updates).seq == 0
    with ThreadPoolExecutor() as pool:
        rest = pool.submit(list, updates)
        table.close()
        assert rest.result(30) == []
    assert table.submit(NOTE).seq == 1


@pytest.mark.parametrize("pause_seconds", [0, 0.2], ids=["in a call", "between tries"])
async def test_close_ends_a_call_that_is_under_way(own_server, pause_seconds):
    table = AsyncTable(own_server.open_table("duel")["red"], retry_seconds=600)
    own_server.kill()
    call = asyncio.create_task(table.verify())
    await asyncio.sleep(pause_seconds)
    await table.close()
    with pytest.raises(sdk.Unreachable, match="was closed"):
        await call


LEFT_OPEN = """
import asyncio, sys
from fraylog_client import AsyncHost, AsyncTable, Host, Table
link, address = sys.argv[1:]
table, host, awaited = Table(link), Host(address), AsyncTable(link)
updates = table.updates(play=True)
host.list_rule_sets()
asyncio.run(awaited.get_table())
asyncio.run(AsyncHost(address).list_rule_sets())
print(next(updates).seq, Table(link).get_table().seat)
"""


def test_a_program_that_closes_nothing_exits_cleanly(server):
    link = server.open_table("duel")["red"]
    program = [sys.executable, "-W", "error", "-c", LEFT_OPEN, link, server.grpc]
    done = subprocess.run(program, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout, done.stderr) == (0, "0 red\n", "")
