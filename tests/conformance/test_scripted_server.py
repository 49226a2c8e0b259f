"""What an SDK does when the server lies, is newer than it, or asks it to wait."""

import socket

import pytest

from fraylog.v1.command_pb2 import Refusal
from tests.conformance.logs import body, head, records, roll, with_dice
from tests.conformance.make_vectors import FIRST, FORK, HONEST, NOTE, OPEN, OTHER_DIE, REWRITTEN
from tests.conformance.scripted import ScriptedServer, updates

HISTORY = {"error": {"type": "history"}}
ANY_COMMAND = {"kind": "note"}


def watch(sdk, *logs, until=9, **more):
    with ScriptedServer(*map(updates, logs)) as server:
        return sdk.ask("watch", link=server.link, until=until, **more)


def failed(kind, seq):
    return {"error": {"type": "check", "kind": kind, "seq": seq}}


def test_a_lie_about_a_die_is_never_passed_on(sdk):
    lie = with_dice(OTHER_DIE, link=FIRST[2], links_left=2)
    assert watch(sdk, records(OPEN, NOTE, lie, NOTE)) == failed("dice", 2)
    assert sdk.seqs == [0, 1]


def test_the_dice_chain_is_followed_across_a_reconnection(sdk):
    log = records(OPEN, NOTE, roll(FIRST, 1))
    assert watch(sdk, log[:2], log) == failed("dice", 2)


def test_a_reconnection_is_no_excuse_for_new_dice(sdk):
    log = records(OPEN, NOTE, FORK)
    assert watch(sdk, log[:2], log) == failed("dice", 2)


@pytest.mark.parametrize(
    "later",
    [REWRITTEN, REWRITTEN[:3], HONEST[:2]],
    ids=["longer", "the same length", "shorter"],
)
def test_history_rewritten_while_the_connection_was_down(sdk, later):
    assert watch(sdk, HONEST[:3], later) == HISTORY
    assert sdk.seqs == [0, 1, 2]


@pytest.mark.parametrize("start", [0, 3, "latest"])
def test_a_remembered_head_is_held_against_the_log(sdk, start):
    remembered = head(HONEST[1])
    assert watch(sdk, REWRITTEN, start=start, remembered=remembered) == HISTORY
    assert watch(sdk, HONEST, start=start, remembered=remembered, until=3) == {"ok": None}
    assert sdk.seqs == ([0, 1, 2, 3] if start == 0 else [3])


def test_a_remembered_head_beyond_the_log(sdk):
    assert watch(sdk, HONEST[:2], remembered=head(HONEST[3])) == HISTORY


def test_a_remembered_head_must_be_chained_to_the_log_not_just_vouched_for(sdk):
    with ScriptedServer(updates(REWRITTEN)) as server:
        server.vouches_for = updates(HONEST)
        answer = sdk.ask("watch", link=server.link, start=3, until=3, remembered=head(HONEST[1]))
    assert answer == HISTORY


def test_a_receipt_is_held_against_the_log(sdk):
    with ScriptedServer(updates(REWRITTEN)) as server:
        server.vouches_for = updates(HONEST)
        assert sdk.ask("watch", link=server.link, command=ANY_COMMAND, until=3) == HISTORY


def test_records_must_lead_to_the_head_that_was_announced(sdk):
    assert watch(sdk, [*REWRITTEN, HONEST[3]]) == HISTORY


def test_the_first_record_must_be_the_one_asked_for(sdk):
    assert watch(sdk, HONEST[2:], start=1) == failed("chain", 2)


def test_a_stream_that_just_ends_is_resumed(sdk):
    assert watch(sdk, HONEST[:1], HONEST[:1], HONEST[:3], HONEST, until=3) == {"ok": None}
    assert sdk.seqs == [0, 1, 2, 3]
    assert [update["caught_up"] for update in sdk.updates] == [True, False, True, True]


def test_a_newer_event_shows_as_text_and_moves_the_cursor_on(sdk):
    log = updates(records(OPEN, body("cast", {"event": "hexed", "turns": 2}), NOTE))
    log[1].lines.add(kind="hexed", text="Ülf is hexed.")
    log[1].MergeFromString(b"\xf8\x7f\x01")  # Field 2047, which no release has.
    with ScriptedServer(log) as server:
        assert sdk.ask("watch", link=server.link, until=2) == {"ok": None}
    assert [update["lines"] for update in sdk.updates] == [[], ["Ülf is hexed."], []]


def test_leaving_the_loop_cancels_the_stream(sdk):
    with ScriptedServer(updates(HONEST)) as server:
        assert sdk.ask("watch", link=server.link, until=3) == {"ok": None}
        assert server.left.wait(10)


def test_typescript_replaces_a_silent_stream_since_fetch_has_no_pings(drivers):
    sdk = drivers("typescript")
    with ScriptedServer(updates(HONEST)) as server:
        sdk.send("watch", link=server.link, until=4, keepalive_ms=200)
        sdk.wait_for(3)
        server.logs[0] = updates(records(OPEN, roll(FIRST, 2), NOTE, roll(FIRST, 1), NOTE))
        assert sdk.answer() == {"ok": None}
    assert sdk.seqs == [0, 1, 2, 3, 4]


def test_try_again_is_retried_under_one_id(sdk):
    with ScriptedServer(updates(HONEST), refusals=[Refusal(reason="try-again")] * 2) as server:
        assert "ok" in sdk.ask("submit", link=server.link, command=ANY_COMMAND)
        assert "ok" in sdk.ask("submit", link=server.link, command=ANY_COMMAND)
    first, second, third, other = (request.command_id for request in server.submits)
    assert first == second == third != other


def test_a_newer_reason_is_still_a_refusal_and_is_not_retried(sdk):
    with ScriptedServer(
        updates(HONEST), refusals=[Refusal(reason="cursed", rule="x.y", message="No.")]
    ) as server:
        answer = sdk.ask("submit", link=server.link, command=ANY_COMMAND)
    assert answer == {"error": {"type": "refusal", "reason": "cursed", "rule": "x.y"}}


@pytest.mark.parametrize("op", ["submit", "watch"])
def test_patience_runs_out_when_nothing_listens(sdk, op):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        port = deaf.getsockname()[1]
        link = f"http://127.0.0.1:{port}/#table=t&token=s&grpc={port}"
        more = {"command": ANY_COMMAND} if op == "submit" else {}
        answer = sdk.ask(op, link=link, patience_ms=100, **more)
    assert answer == {"error": {"type": "connection"}}


def test_a_roll_thrown_away_is_shown_and_cannot_be_left_untold(sdk):
    failure = body("attack", {"event": "failed"}, link=FIRST[2], links_left=2)
    log = records(OPEN, failure, NOTE)
    assert watch(sdk, log, until=2) == {"ok": None}
    assert [update["seq"] for update in sdk.updates if update.get("failed")] == [1]

    untold = updates(log)
    untold[1].lines.add(kind="passed", text="Ada waits.")
    with ScriptedServer(untold) as server:
        assert sdk.ask("watch", link=server.link, until=2) == failed("story", 1)


def test_it_lists_its_features_and_refuses_a_table_that_needs_another(sdk):
    with ScriptedServer(updates(HONEST), needs=["archive-editions"]) as server:
        assert sdk.ask("watch", link=server.link, until=3) == {"ok": None}
        assert server.understood == (
            "archive-editions,archive-changes,archive-records-2,archive-images,maps,hidden,chapters"
        )
    with ScriptedServer(updates(HONEST), needs=["telepathy"]) as server:
        answer = sdk.ask("watch", link=server.link, until=3)
    assert answer == {"error": {"type": "refusal", "reason": "too-new", "rule": ""}}


def test_it_names_the_table_in_a_header_for_proxies(sdk):
    with ScriptedServer(updates(HONEST)) as server:
        assert sdk.ask("watch", link=server.link, command=ANY_COMMAND, until=3) == {"ok": None}
    assert server.routed_by == ["t", "t"]
