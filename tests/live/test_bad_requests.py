"""Whatever is sent, the answer is a result or a clear refusal, and a refusal writes nothing."""

import random
from collections import Counter
from contextlib import closing, suppress
from functools import partial
from http.client import HTTPConnection

import pytest
from google.protobuf.descriptor import FieldDescriptor

from fraylog.v1.command_pb2 import BLANK_TYPE_TEXT, Cell, Command, Value, ValueList
from fraylog.v1.table_service_pb2 import PlayRequest
from tests.support.images import EVERY_FEATURE
from tests.support.wire import (
    LONG,
    METHODS,
    Connect,
    Grpc,
    Refused,
    both_transports,
    host_of,
    open_seats,
    path_of,
    refused,
)

ROUNDS = 20 if LONG else 1
CLEAR = {
    "illegal",
    "invalid",
    "stale",
    "waiting",
    "not-yours",
    "over-limit",
    "not-found",
    "damaged",
}
TEXTS = ["", " ", "\0", "\x1b[2J", "gm", "bot", "a/b/c/d", "%s{0}", "ǅ", "\N{DAGGER KNIFE}" * 2000]
NUMBERS = [0, 1, 2, 3, 7, -1, 100, 100_001, 2**31 - 1, -(2**31)]


@pytest.fixture(autouse=True)
def nothing_is_logged(server):
    before = server.logged("warning", "error")
    yield
    assert server.logged("warning", "error") == before


def odd_value(rng, words):
    def cell():
        return Cell(x=rng.choice(NUMBERS), y=rng.choice(NUMBERS))

    def several():
        return ValueList(values=[odd_value(rng, words) for _ in range(rng.randrange(4))])

    makers = [
        lambda: Value(),
        lambda: Value(flag=rng.random() < 0.5),
        lambda: Value(integer=rng.choice(NUMBERS)),
        lambda: Value(text=rng.choice(TEXTS)),
        lambda: Value(text=rng.choice(words)),
        lambda: Value(figure=rng.choice(words)),
        lambda: Value(cell=cell()),
        lambda: Value(list=ValueList(values=[Value(cell=cell())] * rng.randrange(3))),
        lambda: Value(list=several()),
    ]
    return rng.choice(makers)()


def nearly_right(rng, gm, table, view):
    """An offer that is filled in as Preview allows, and then perhaps spoilt in one place."""
    answers = [offer for decision in view.decisions for offer in decision.offers]
    offer = rng.choice(rng.choice([answers or table.offers, table.offers, table.rulings]))
    words = [token.id for token in view.tokens] + [token.side for token in view.tokens] + ["sword"]
    given = Command()
    given.CopyFrom(offer.command)
    with suppress(Refused):
        while (blank := gm.call("Preview", command=given).blank).name:
            usual = Value(text="So.") if blank.type == BLANK_TYPE_TEXT else odd_value(rng, words)
            usual = blank.suggested if blank.HasField("suggested") else usual
            choice = rng.choice(blank.options).value if blank.options else usual
            given.args[blank.name].CopyFrom(choice)
    names = sorted({*given.args, *(blank.name for blank in offer.blanks)}) or ["extra"]
    match rng.randrange(8):
        case 0:
            given.kind = rng.choice([*TEXTS, rng.choice(table.rulings).command.kind])
        case 1:
            given.decision_id = rng.choice([*TEXTS, *(each.id for each in view.decisions)])
        case 2:
            given.args.pop(rng.choice(names), None)
        case 3:
            given.args[rng.choice(TEXTS)].CopyFrom(odd_value(rng, words))
        case 4 | 5 | 6:
            given.args[rng.choice(names)].CopyFrom(odd_value(rng, words))
    return given


def outcome(attempt):
    try:
        attempt()
    except Refused as refusal:
        assert refusal.reason in CLEAR and refusal.message, refusal
        return refusal.reason
    return "accepted"


@pytest.mark.parametrize("seed", range(ROUNDS))
@pytest.mark.parametrize(("sample", "transport"), [("brawl", Grpc), ("ambush", Connect)])
def test_commands_that_are_nearly_right(server, sample, transport, seed):
    rng, seats = random.Random(seed), open_seats(server, sample, transport, seed=seed)
    for seat in seats.values():
        seat.transport.features = EVERY_FEATURE
    gm, outcomes = seats["gm"], Counter()
    table = gm.call("GetTable").table

    for _ in range(250 if LONG else 150):
        before = gm.latest()
        if before.view.HasField("result"):
            gm.give("rewind", to=0, why="Again.")
            continue
        given = nearly_right(rng, gm, table, before.view)
        # These would have the server write records of its own in between.
        if given.kind in ("time-limit", "seat", "assign", "order"):
            outcome(partial(gm.call, "Preview", command=given))
            continue
        seat = rng.choice([gm, gm, gm, *seats.values()])
        result = outcome(partial(seat.submit, given))
        outcomes[result] += 1
        assert gm.latest().seq == before.seq + (result == "accepted"), given

    assert outcomes.keys() >= {"accepted", "invalid", "illegal", "not-yours"}
    assert list(gm.call("Verify").problems) == []


def odd_fields(rng, descriptor, depth=0):
    fields = [field for field in descriptor.fields if depth < 4 and rng.random() < 0.7]
    return {field.name: odd_field(rng, field, depth) for field in fields}


def odd_field(rng, field, depth):
    if field.message_type and field.message_type.GetOptions().map_entry:
        return {rng.choice(TEXTS): odd_value(rng, TEXTS)}
    match field.type:
        case FieldDescriptor.TYPE_MESSAGE:
            value = odd_fields(rng, field.message_type, depth + 1)
        case FieldDescriptor.TYPE_STRING:
            value = rng.choice([*TEXTS, "duel", "red"])
        case FieldDescriptor.TYPE_BYTES:
            value = rng.randbytes(rng.choice([0, 1, 32]))
        case FieldDescriptor.TYPE_BOOL:
            value = rng.random() < 0.5
        case _:
            value = rng.choice([number for number in NUMBERS if number >= 0])
    return [value] * rng.randrange(3) if field.is_repeated else value


@both_transports
@pytest.mark.parametrize("name", [name for name in METHODS if name != "Play"])
def test_any_values_in_any_request(server, name, transport):
    rng, method = random.Random(name), METHODS[name]
    caller = gm = open_seats(server, transport=transport, seed=1)["gm"]
    gm.play(3)
    if method.containing_service.name == "HostService":
        caller = host_of(server, transport)

    for _ in range(15):
        fields, before = odd_fields(rng, method.input_type), gm.latest()
        if caller is gm:
            fields.pop("table_id", None)
            fields.pop("replace", None)
        if outcome(partial(next, caller.stream(name, **fields))) != "accepted":
            assert gm.latest() == before


@both_transports
def test_bytes_that_are_no_message(server, transport):
    gm = open_seats(server, transport=transport)["gm"]
    for name in ("Submit", "Watch"):
        with pytest.raises(Refused) as caught:
            next(gm.transport.exchange(name, gm.secret, [b"\xff\xff\xff"]))
        assert caught.value.code == "INVALID_ARGUMENT"


def test_a_play_stream_out_of_order(server):
    gm = open_seats(server)["gm"]
    watch = PlayRequest(watch=gm.request("Watch", from_seq=1))

    for requests in ([], [PlayRequest(submit={})]):
        with refused("invalid"):
            next(gm.exchange("Play", requests))
    replies = gm.exchange("Play", [watch, watch])
    assert [next(replies), next(replies)][1].refused.refusal.reason == "invalid"


@pytest.mark.parametrize(
    ("method", "path", "kind", "body"),
    [
        ("GET", "/missing", "", b""),
        ("POST", "/", "", b""),
        ("GET", path_of("Submit"), "", b""),
        ("POST", path_of("Play"), "application/connect+proto", b""),
        ("POST", path_of("ListRuleSets"), "text/plain", b"hello"),
        ("POST", path_of("ListRuleSets"), "application/json", b"{"),
        ("POST", path_of("ListRuleSets"), "application/grpc", bytes(5)),
    ],
)
def test_a_stray_web_request_is_the_callers_fault(server, method, path, kind, body):
    with closing(HTTPConnection(server.web.removeprefix("http://"))) as connection:
        connection.request(method, path, body, {"content-type": kind})
        assert 400 <= connection.getresponse().status < 500
