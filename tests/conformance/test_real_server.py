"""What an SDK does against the real server, over a connection that keeps breaking."""

import sqlite3
from contextlib import closing
from itertools import cycle

import msgpack
import pytest

import fraylog_client
from fraylog.v1.view_pb2 import ROLE_VIEWER
from fraylog_eventlog import archive
from tests.conformance import logs
from tests.conformance.driver import LANGUAGES
from tests.conformance.proxy import Proxy
from tests.conformance.scripted import ScriptedServer, updates

EVERYONE = ("red", "blue", "gm")


def note(text="Look"):
    return {"kind": "note", "args": {"on": {"integer": 0}, "text": {"text": text}}}


def rewind(to):
    return {"kind": "rewind", "args": {"to": {"integer": to}, "why": {"text": "Again"}}}


def stored(link):
    with fraylog_client.Table(link) as table:
        return archive.unpack(table.export())


def heads(records):
    return [{"seq": record.seq, "hash": record.hash.hex()} for record in records]


@pytest.fixture
def fought(server, drivers):
    """The links of a duel that the server's bots have fought to its end."""
    links = server.open_table("duel", seed=1, bots=EVERYONE)
    assert drivers("python").ask("watch", link=links["spectator"]) == {"ok": None}
    return links


def test_a_cut_after_each_record_leaves_no_gap_or_repeat_across_a_rewind(sdk, fought, drivers):
    python = drivers("python")
    rewound = python.ask("submit", link=fought["gm"], command=rewind(len(stored(fought["gm"])) - 4))
    python.ask("watch", link=fought["gm"], start="latest")
    log = heads(stored(fought["gm"]))
    assert rewound["ok"]["seq"] < log[-1]["seq"]

    # The table and one record get through, and every other time a part of the next record.
    with Proxy(fought["spectator"], cycle([2, 2.5])) as proxy:
        assert sdk.ask("watch", link=proxy.link) == {"ok": None}
    assert [logs.head(update) for update in sdk.updates] == log
    assert proxy.cuts >= len(log) - 1


def test_a_cut_between_a_commit_and_its_reply_counts_the_command_once(sdk, server):
    link = server.open_table("duel", seed=1)["red"]
    with Proxy(link, [0.5, 0.5], after=b"Only once") as proxy:
        receipt = sdk.ask("submit", link=proxy.link, command=note("Only once"))
    assert proxy.cuts == 2
    assert receipt == {"ok": {**heads(stored(link))[-1], "seq": 1, "repeated": True}}


def test_a_bot_finishes_a_fight_over_a_connection_that_keeps_breaking(sdk, server):
    links = server.open_table("duel", seed=1, bots=("blue", "gm"))
    with Proxy(links["red"], cycle([5, 7.5])) as proxy:
        answer = sdk.ask("bot", link=proxy.link)
    assert answer == {"ok": heads(stored(links["gm"]))[-1]}
    assert proxy.cuts > 0


def test_a_watch_from_the_latest_record_goes_on_live(sdk, server):
    link = server.open_table("duel")["red"]
    with fraylog_client.Table(link) as table:
        table.submit(fraylog_client.command("note", on=0, text="One"))
        sdk.send("watch", link=link, start="latest", until=2)
        sdk.wait_for(1)
        table.submit(fraylog_client.command("note", on=0, text="Twö"))
    assert sdk.answer() == {"ok": None}
    assert sdk.seqs == [1, 2]
    assert "Twö" in sdk.updates[-1]["lines"][0]


def test_refusals_carry_their_reason_and_rule(sdk, server):
    link = server.open_table("duel")["red"]

    def refusal(command, link=link, **more):
        error = sdk.ask("submit", link=link, command=command, **more)["error"]
        assert error["type"] == "refusal"
        return error["reason"], error["rule"]

    assert refusal({"kind": "take-back"}) == ("illegal", "table.take-back")
    assert refusal(rewind(0)) == ("not-yours", "table.seat")
    assert refusal({"kind": "note"})[0] == "invalid"
    assert refusal({"kind": "stay", "decisionId": "gone"})[0] == "stale"
    assert refusal(note(), link.replace("token=", "token=x"))[0] == "unauthenticated"
    assert "ok" in sdk.ask("submit", link=link, command=note(), id="mine")
    assert refusal(note("Other"), id="mine")[0] == "id-reused"


@pytest.mark.parametrize(
    "slip", ["%0D%0A", "%E2%80%A6", "%25", pytest.param("x" * 20_000, id="long")]
)
def test_a_mistyped_table_id_is_refused_and_breaks_no_header(sdk, server, slip):
    link = server.open_table("duel")["red"].replace("table=", f"table={slip}")
    error = sdk.ask("submit", link=link, command=note(), patience_ms=1)["error"]
    assert error == {"type": "invite"} or error.get("reason") == "not-yours"


def test_a_revoked_link_ends_its_watch(sdk, server):
    links = server.open_table("duel")
    sdk.send("watch", link=links["red"])
    sdk.wait_for(0)
    with fraylog_client.Table(links["gm"]) as table:
        table.revoke_invites("red")
    assert sdk.answer()["error"]["reason"] == "unauthenticated"


def test_one_false_die_in_a_real_fight_is_caught_though_every_hash_is_right(sdk, fought):
    bodies = [msgpack.unpackb(each.body, strict_map_key=False) for each in stored(fought["gm"])]
    liar = [body for body in bodies if "dice" in body][-1]
    die = liar["dice"][0]
    die["face"] = die["face"] % die["sides"] + 1
    next(event for event in liar["events"] if event["event"] == "rolled")["faces"][0] = die["face"]
    with ScriptedServer(updates(logs.records(*bodies))) as server:
        answer = sdk.ask("watch", link=server.link, until=len(bodies) - 1)
    assert answer == {"error": {"type": "check", "kind": "dice", "seq": liar["seq"]}}


def test_watchers_ride_out_a_kill_but_notice_a_restored_backup(own_server, drivers, tmp_path):
    link = own_server.open_table("duel")["red"]
    watchers = [drivers(language) for language in LANGUAGES]

    def everyone_sees_a_note(seq):
        with fraylog_client.Table(link) as table:
            table.submit(fraylog_client.command("note", on=0, text="Look"))
        for watcher in watchers:
            watcher.wait_for(seq)

    for watcher in watchers:
        watcher.send("watch", link=link)
    everyone_sees_a_note(1)
    own_server.kill()
    copy_database(own_server.db, tmp_path / "backup.db")
    own_server.start()
    everyone_sees_a_note(2)
    own_server.kill()
    copy_database(tmp_path / "backup.db", own_server.db)
    own_server.start()
    for watcher in watchers:
        assert watcher.answer() == {"error": {"type": "history"}}
        assert watcher.seqs == [0, 1, 2]


def copy_database(source, target):
    with closing(sqlite3.connect(source)) as old, closing(sqlite3.connect(target)) as new:
        old.backup(new)


@pytest.mark.parametrize("sample", ["brawl", "ambush"])
def test_go_fights_typescript_while_python_watches(sample, server, drivers):
    links = server.open_table(sample, seed=1, bots=["gm"])
    go, typescript, python = map(drivers, ("go", "typescript", "python"))
    go.send("bot", link=links["red"])
    typescript.send("bot", link=links["blue"])
    python.send("watch", link=links["spectator"])
    assert python.answer() == {"ok": None}
    log = heads(stored(links["gm"]))
    assert [logs.head(update) for update in python.updates] == log
    assert go.answer() == typescript.answer() == {"ok": log[-1]}


@pytest.mark.parametrize("language", ["typescript", "go"])
def test_every_call_of_the_api(language, drivers, server, fought):
    """The Python SDK's calls are tested in tests/client."""
    log = stored(fought["gm"])
    seq = next(each.seq for each in log[1:] if b"rolled" in each.body)
    with fraylog_client.Table(fought["gm"]) as table:
        state, title = table.get_state().state, table.info.title
    with fraylog_client.Host(server.grpc, server.host_key) as host:
        rule_sets = host.list_rule_sets()
    addresses = {"web": server.web, "grpc": server.grpc, "key": server.host_key}
    scenario = rule_sets[0].samples[0].text
    crowded = server.open_table("ambush", seed=1)["red"]
    with fraylog_client.Table(crowded) as table:
        decisions = table.get_state().update.view.decisions
    first, second = ([offer.label for offer in each.offers] for each in decisions)
    with fraylog_client.Table(crowded) as table:
        against = [each.offer.label for each in table.offers_against(decisions[0].id, "bram")]
    report = drivers(language).ask(
        "tour", link=fought["gm"], seq=seq, scenario=scenario, crowded=crowded, **addresses
    )
    assert report["ok"] == {
        "rule_sets": [each.name for each in rule_sets],
        "title": title,
        "state": state,
        "verified": state,
        "imported": "fork",
        "listed": title,
        "notes": 1,
        "differs": False,
        "adopted_at": len(log),
        "practice": True,
        "revoked": "unauthenticated",
        "notified": ["gm", "JSON", True],
        "deleted": True,
        "viewer": ROLE_VIEWER,
        "against": against,
        "further": 1,
        "offers": [{"omitted": False, "labels": first}, {"omitted": True, "labels": second}],
    }


def test_a_go_bot_sees_every_offer_unless_it_asks_for_them_on_demand(drivers, server):
    answer = drivers("go").ask("omitted", link=server.open_table("ambush", seed=1)["red"])
    assert answer == {"ok": {"usual": [False, False], "on_demand": [False, True]}}


def test_go_can_use_the_two_way_stream(drivers, server):
    assert drivers("go").ask("play", link=server.open_table("duel")["red"]) == {"ok": 1}
