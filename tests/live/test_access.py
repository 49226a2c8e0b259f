"""Who may make each call, and what no call may give away."""

import base64
import re
import sqlite3
from contextlib import closing
from queue import SimpleQueue

import grpc
import pytest

from fraylog.v1.table_service_pb2 import ExportFormat, PlayRequest
from fraylog.v1.table_service_pb2_grpc import TableServiceStub
from fraylog_client.links import Link
from fraylog_server.engine.log.dice import Secret
from tests.live.scenes import STANDOFF, answer
from tests.support.images import EVERY_FEATURE, FILES, hash_of
from tests.support.wire import (
    METHODS,
    Caller,
    Connect,
    Grpc,
    Refused,
    both_transports,
    host_of,
    open_seats,
    refused,
    seat_all,
    sit,
)

SEATS = {"gm", "red", "blue", "spectator"}
STRANGERS = {"nobody", "a guess", "revoked", "another table's gm"}
MAY_CALL = {
    **dict.fromkeys(["GetTable", "Preview", "GetOffers", "Suggest", "Watch", "GetState"], SEATS),
    **dict.fromkeys(["GetRules", "Explain", "WhatIf", "Verify", "Export"], SEATS),
    **dict.fromkeys(["GetOffersAgainst", "GetViewingLink", "GetImage"], SEATS),
    **dict.fromkeys(["ListChapters", "GetParty", "GetPlans"], SEATS),
    # Both are about red's figure.
    **dict.fromkeys(["SetPlan", "GetPlanOffers"], frozenset({"gm", "red"})),
    "NextFight": {"gm"},
    # Both give red's command.
    **dict.fromkeys(["Submit", "Play"], frozenset({"gm", "red"})),
    **dict.fromkeys(["Adopt", "Fork", "CreateInvite", "RevokeInvites"], frozenset({"gm"})),
    **dict.fromkeys(["CheckScenario", "OpenTable", "ImportTable"], frozenset({"host"})),
    **dict.fromkeys(["ReadFigures", "CheckImage", "ImportMap"], frozenset({"host"})),
    **dict.fromkeys(["ListTables", "RecoverTable", "DeleteTable"], frozenset({"host"})),
    **dict.fromkeys(["SetNotification", "RemoveNotification"], frozenset({"host"})),
    "ListNotifications": {"host"},
    "ListRuleSets": {*SEATS, *STRANGERS, "host"},
}
ONE_ROOM = b"""{
    "format": 0.3, "line_of_sight": [], "portals": [],
    "resolution": {
        "map_origin": {"x": 0, "y": 0}, "map_size": {"x": 4, "y": 4}, "pixels_per_grid": 8
    }
}"""
# A browser cannot stream its requests.
CALLS = [
    (name, transport)
    for name, method in METHODS.items()
    for transport in ((Grpc,) if method.client_streaming else (Grpc, Connect))
]


class Fight:
    """A table at which dice have been rolled and red is to act, and everyone who might call."""

    def __init__(self, server, transport):
        pictured = STANDOFF.replace("luck = 1", 'luck = 1\nportrait = "ada.jpg"', 1)
        links = server.open_table(pictured, images=FILES)
        self.own_address = server.web.replace("http", "json", 1)
        self.gm = gm = sit(server, links["gm"])
        gm.transport.features = EVERY_FEATURE
        answer(gm, "trip", target="bram")
        while gm.decision().interrupts:
            gm.submit(gm.decision().default_command)
        gm.give("rewind", to=0, why="Again.")
        new_red = gm.call("CreateInvite", seat="red", replace=True).invite.link
        tokens = {who: Link.parse(link).token for who, link in links.items()}
        self.secrets = tokens | {
            "red": Link.parse(new_red).token,
            "revoked": tokens["red"],
            "another table's gm": Link.parse(server.open_table(STANDOFF)["gm"]).token,
            "a guess": "x" * 32,
            "nobody": "",
            "host": server.host_key,
        }
        self.callers = {
            who: Caller(server, secret, gm.table_id, transport)
            for who, secret in self.secrets.items()
        }
        for caller in self.callers.values():
            caller.transport.features = EVERY_FEATURE

    def call(self, who, name):
        """Make a sound request, and give its replies."""
        caller, decision = self.callers[who], self.gm.decision()
        submit = {"command_id": f"{name} {decision.id}", "command": decision.default_command}
        if name == "Play":
            return play_once(caller, submit)
        if name == "Watch":
            messages = caller.stream(name, from_seq=0)
            return [next(messages) for _ in range(self.gm.latest().seq + 2)]
        known = submit | {
            "decision_id": decision.id,
            "target": "bram",
            "seq": 1,
            "why": "So be it.",
            "seat": "spectator",
            "rules": "tft",
            "text": "Orla\nST 11, DX 12, IQ 9, MA 10",
            "scenario": {"sample": "ambush"},
            "image": hash_of(FILES["ada.jpg"]),
            "data": FILES["ada.jpg"],
            "file": ONE_ROOM if name == "ImportMap" else None,
            "figure": "ada",
            "plan": {"figure": "ada"},
            "sample": "ambush",
            "keep": {},
            "url": self.own_address,
            "archive": self.gm.export() if name == "ImportTable" else None,
        }
        wanted = METHODS[name].input_type.fields_by_name
        replies = list(caller.stream(name, **{key: known[key] for key in known if key in wanted}))
        if name == "SetNotification":
            caller.call("RemoveNotification", seat=known["seat"])
        return replies


def play_once(caller, submit):
    watch = PlayRequest(watch=caller.request("Watch", from_seq=2**31))
    replies = caller.exchange(
        "Play", [watch, PlayRequest(submit=caller.request("Submit", **submit))]
    )
    table, reply = next(replies), next(replies)
    if reply.HasField("refused"):
        raise Refused("", "", reply.refused.refusal.SerializeToString())
    return [table, reply]


def test_every_call_says_who_may_make_it():
    assert MAY_CALL.keys() == METHODS.keys()


@pytest.mark.parametrize(("name", "transport"), CALLS)
def test_only_the_right_token_gets_in(server, name, transport):
    fight, host = Fight(server, transport), host_of(server)
    before = fight.gm.export(), len(host.call("ListTables").tables)
    at_a_table = METHODS[name].containing_service.name == "TableService"

    for who in sorted(fight.callers.keys() - MAY_CALL[name]):
        known = at_a_table and who in (*SEATS, "another table's gm")
        with refused("not-yours" if known else "unauthenticated"):
            fight.call(who, name)

    assert (fight.gm.export(), len(host.call("ListTables").tables)) == before
    assert fight.callers["spectator"].call("GetTable").table.seat == "spectator"
    for who in sorted(MAY_CALL[name], reverse=True):
        assert fight.call(who, name)


def spellings(secret):
    """Raw, in hex, escaped, and in base64 at each alignment."""
    yield from (secret, secret.hex().encode(), repr(secret)[2:-1].encode())
    for skipped in range(3):
        yield base64.b64encode(secret[skipped:])[:-4]


def test_no_reply_export_or_log_line_holds_a_token_or_the_dice_secret(start):
    """A player's view must not carry the seed, or anything else that is secret."""
    server = start(None, "--log-level", "debug")
    fight = Fight(server, Grpc)
    over_the_web = {
        who: Caller(server, each.secret, each.table_id, Connect)
        for who, each in fight.callers.items()
    }
    with closing(sqlite3.connect(server.db)) as db:
        keys = [key for (key,) in db.execute("SELECT secret FROM fraylog_tables")]
    # The first link of a chain gives all of the others.
    dice = [*keys, *(Secret(key).link(0, 0) for key in keys)]
    tokens = [secret.encode() for secret in fight.secrets.values() if secret]

    shown = [fight.gm.export(format=kind, seq=1) for kind in ExportFormat.values()]
    with refused("not-yours") as caught:
        fight.gm.call("GetTable", table_id=f"#token={fight.gm.secret}")
    shown.append(caught.value.message.encode())
    on_grpc = fight.callers
    for name, transport in sorted(CALLS, key=lambda call: call[0] == "DeleteTable")[:-1]:
        fight.callers = on_grpc if transport is Grpc else over_the_web
        for who in fight.callers:
            try:
                shown += [reply.SerializeToString() for reply in fight.call(who, name)]
            except Refused as refusal:
                shown.append(refusal.message.encode())
    stored = b"".join(path.read_bytes() for path in server.folder.glob("fraylog.db*"))
    server.stop()

    minted = [token for reply in shown for token in re.findall(rb"&token=([\w-]+)", reply)]
    log = server.log_file.read_bytes()
    assert minted and b"refused" in log and b"committed" in log
    for secrets, place in ((tokens + dice, b"".join(shown) + log), (tokens + minted, stored + log)):
        assert [each for secret in secrets for each in spellings(secret) if each in place] == []


@both_transports
@pytest.mark.parametrize("how", ["revoked", "replaced", "deleted"])
def test_an_open_stream_ends_with_its_token(server, transport, how):
    seats = open_seats(server, transport=transport)
    gm, red = seats["gm"], seats["red"]
    updates, others = red.watch(from_seq=1), seats["blue"].watch(from_seq=1)

    if how == "revoked":
        gm.call("RevokeInvites", seat="red")
    elif how == "replaced":
        link = gm.call("CreateInvite", seat="red", replace=True).invite.link
        assert sit(server, link).call("GetTable").table.seat == "red"
    else:
        host_of(server).call("DeleteTable", table_id=gm.table_id)

    with refused("unauthenticated"):
        next(updates)
    with refused("unauthenticated"):
        red.note()
    if how != "deleted":
        assert gm.note().hash == next(others).hash


def test_a_play_stream_ends_with_its_token(server):
    seats, sending = open_seats(server), SimpleQueue()
    sending.put(PlayRequest(watch=seats["red"].request("Watch", from_seq=1)))
    replies = seats["red"].exchange("Play", iter(sending.get, None))
    next(replies)

    seats["gm"].call("RevokeInvites", seat="red")

    with refused("unauthenticated"):
        next(replies)
    sending.put(None)


def test_a_revocation_holds_even_if_its_caller_leaves_before_it_is_stored(own_server):
    seats = open_seats(own_server)
    gm, red = seats["gm"], seats["red"]
    updates = red.watch(from_seq=1)
    revoke = TableServiceStub(gm.transport.channel).RevokeInvites

    # While this holds the write lock, the server's write must wait.
    with closing(sqlite3.connect(own_server.db)) as db, pytest.raises(grpc.RpcError):
        db.execute("BEGIN IMMEDIATE")
        try:
            metadata = [("authorization", f"Bearer {gm.secret}")]
            revoke(gm.request("RevokeInvites", seat="red"), metadata=metadata, timeout=1)
        finally:
            red.latest()

    with refused("unauthenticated"):
        next(updates)
    with refused("unauthenticated"):
        red.latest()


def test_a_fork_shares_no_token_with_its_parent(server):
    parent = open_seats(server)["gm"]
    invites = parent.call("Fork").opened.invites
    fork = seat_all(server, {invite.seat: invite.link for invite in invites})["gm"]

    for caller, table in ((parent, fork), (fork, parent)):
        with refused("not-yours"):
            caller.call("GetTable", table_id=table.table_id)


def test_the_host_can_always_get_a_gm_back_in(server):
    gm = open_seats(server)["gm"]
    with refused("illegal"):
        gm.call("RevokeInvites", seat="gm")
    gm.call("CreateInvite", seat="gm", replace=True)

    link = host_of(server).call("RecoverTable", table_id=gm.table_id).invite.link

    assert sit(server, link).call("GetTable").table.seat == "gm"
