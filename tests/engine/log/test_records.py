"""Telling a record from a newer release from a damaged one."""

import msgpack
import pytest

from fraylog_server.engine.log.records import codec, encode
from fraylog_server.engine.refusal import Reason, Refusal
from tests.support.fights import open_fight


@pytest.mark.parametrize(
    ("change", "reason", "named"),
    [
        (lambda body: body["events"].append({"event": "glowed"}), Reason.TOO_NEW, '"glowed"'),
        (lambda body: body["command"].update(mood="grim"), Reason.TOO_NEW, '"mood"'),
        (lambda body: body["events"][0].update(aura=1), Reason.TOO_NEW, '"aura"'),
        (lambda body: body["command"].update(origin="unknown field"), Reason.DAMAGED, "origin"),
        (lambda body: body["events"].append({"event": 7}), Reason.DAMAGED, "event"),
        (lambda body: body.pop("command"), Reason.DAMAGED, "command"),
    ],
)
def test_only_an_unknown_event_or_field_is_too_new(change, reason, named):
    fight = open_fight("duel")
    body = msgpack.unpackb(encode(fight.bodies[0]))
    change(body)
    with pytest.raises(Refusal, match=named) as refused:
        codec(fight.rules).body(0, msgpack.packb(body))
    assert refused.value.reason is reason
