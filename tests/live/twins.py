"""Two tables that differ only in what the players may not know, and all that a seat can ask them.

The map is a hall, a second room behind a door, and a vault that is walled off.
"""

import re
from collections.abc import Mapping, MutableSequence
from contextlib import closing

import tomli_w
from google.protobuf.message import Message

from fraylog.v1.table_service_pb2 import ExportFormat, PlayRequest
from fraylog_client.commands import command
from fraylog_server.kit import hexes, squares
from tests.support.wire import LONG, Refused, open_seats

WIDTH, HEIGHT, SECOND_ROOM, VAULT = 13, 7, 4, 10
SIDES = ("undead", "lurkers")
_FIGHTERS = {
    "tft": {"facing": "se", "st": 12, "dx": 12, "ready": ["broadsword"], "carried": ["dagger"]},
    "llcf": {"ready": ["sword"], "carried": ["dagger"]},
}
_ARCHERS = {
    "tft": {"facing": "se", "st": 12, "dx": 11, "ready": ["longbow"], "light": 2},
    "llcf": {"ready": ["shortbow"], "light": 2},
}
# Hashes, times and tokens differ between any two tables.
_UNLIKE = {"hash", "previous_hash", "head_hash", "head", "digest", "time_ms", "table_id"}


def cell(rules, column, row):
    return (column, row - column // 2) if rules == "tft" else (column, row)


def wall_before(rules, column):
    """The edges between that column and the one before it."""
    left, right = ({cell(rules, x, y) for y in range(HEIGHT)} for x in (column - 1, column))
    if rules == "llcf":
        return list(zip(sorted(left), sorted(right), strict=True))
    return [(a, b) for a in sorted(left) for b in hexes.neighbors(a) if b in right]


def steps_from(rules, at):
    return hexes.neighbors(at) if rules == "tft" else squares.neighbors(at)[:4]


def scenario(rules, hide, twin):
    """`twin` is 0 or 1."""

    def figure(name, side, column, row, keys=_FIGHTERS, **more):
        return {"id": name, "side": side, "at": cell(rules, column, row), **keys[rules], **more}

    inner, vault = wall_before(rules, SECOND_ROOM), wall_before(rules, VAULT)
    doors = [{"between": each, "open": n % 2 == 0} for n, each in enumerate(inner[2:-2])]
    lurking = {"seat": "gm", "notes": f"It wants {('gold', 'blood')[twin]}."}
    in_vault = lurking | {"hidden": "figures" not in hide, "carried": [("idol", "relic")[twin]]}
    ground = {
        "width": WIDTH,
        "height": HEIGHT,
        "barriers": inner[:2] + inner[-2:] + vault,
        "doors": doors + [{"between": vault[3], "secret": True}] * twin,
        "dark": [cell(rules, 7, row) for row in range(3)],
        "walls": [cell(rules, 12, 6 * twin)] if "map" in hide else [],
    }
    document = {
        "title": "Twins",
        "rules": rules,
        "hide": hide,
        "map": ground,
        "items": {("idol", "relic")[twin]: {}},
        "figure": [
            figure("ada", "red", 2, 3),
            figure("bea", "red", 1, 4, _ARCHERS),
            figure("orc", "blue", 5, 3),
            figure("imp", "blue", 6, 1, _ARCHERS),
            figure(("ghoul", "wraith")[twin], SIDES[twin], 11, 2 + twin, **in_vault),
            figure(("spy", "thief")[twin], SIDES[twin], 9, 6 * twin, hidden=True, **lurking),
        ],
    }
    return tomli_w.dumps(document)


def differences(one, other, path=""):
    if one == other:
        return
    if isinstance(one, Message) and isinstance(other, Message):
        one, other = ({field.name: value for field, value in e.ListFields()} for e in (one, other))
        for key in (one.keys() & other.keys()) & _UNLIKE:
            del one[key], other[key]
    if isinstance(one, Mapping) and isinstance(other, Mapping):
        for key in {*one, *other}:
            yield from differences(one.get(key), other.get(key), f"{path}.{key}")
    elif all(isinstance(e, MutableSequence) for e in (one, other)) and len(one) == len(other):
        for index, pair in enumerate(zip(one, other, strict=True)):
            yield from differences(*pair, f"{path}[{index}]")
    else:
        yield f"{path}: {str(one)[:300]} or {str(other)[:300]}"


class Questioner:
    """Makes calls as one seat, and keeps each reply or refusal. It previews the `tries` too."""

    def __init__(self, caller, tries=()):
        self.caller, self.tries = caller, tries
        self.heard = []

    def ask(self, name, read=list, **fields):
        try:
            with closing(self.caller.stream(name, **fields)) as replies:
                found = reply = read(replies)
        except Refused as refusal:
            assert refusal.reason != "failed", (name, fields)
            found, reply = [], (refusal.reason, refusal.rule, refusal.message)
        self.heard.append((name, fields, reply))
        return found

    def ask_everything(self, since, guessed_ids, guessed_names):
        """None of this changes the table."""
        (state,) = self.ask("GetState")
        last = state.update.seq
        for name in ("GetTable", "GetRules", "Verify", "Fork", "RevokeInvites", "CreateInvite"):
            self.ask(name)
        for name in ("NextFight", "ListChapters", "GetParty", "GetPlans"):
            self.ask(name)
        self.ask("GetPlanOffers", figure="ada")
        self.ask("GetViewingLink", lambda replies: [each.invite.role for each in replies])
        self.ask("GetImage", image="0" * 64)
        self.ask("Adopt", command_id="adopt", seq=last, why="Why not")
        self.ask("GetState", seq=0, as_side=SIDES[0])
        self.ask("Watch", _first(last + 2 - since), from_seq=since)
        self.ask("Watch", _first(2), as_side=SIDES[0])
        self._play(last)
        for seq in range(since, last + 1)[:: -1 if LONG else -3]:
            self.ask("Explain", seq=seq)
        self.ask("WhatIf", seq=last)
        self.ask("Preview", at_seq=since, command=command("place"))
        for kind in ExportFormat.values():
            self.ask("Export", _without_hashes, format=kind)
        own = [each for each in state.update.view.decisions if each.id]
        for decision_id in [each.id for each in own] + guessed_ids:
            self.ask("GetOffers", decision_id=decision_id)
            self.ask("Suggest", decision_id=decision_id)
            self.ask("Submit", command_id="no", command=command("no such thing", decision_id))
        for decision in own[:1]:
            self._about(decision, guessed_names)
        for name in guessed_names:
            self.ask("Submit", command_id="no", command=command("order", figure=name, topic="?"))
            self.ask("Preview", command=command("order", figure=name))
            self.ask("GetParty", figures={"ids": [name]})
            self.ask("GetPlanOffers", figure="ada", target=name)
            self.ask("SetPlan", plan={"figure": name})
            faulty = [command("attack", target=name), command("no such thing")]
            self.ask("SetPlan", plan={"figure": "ada", "action": faulty})

    def _about(self, decision, names):
        for name in names:
            self.ask("GetOffersAgainst", decision_id=decision.id, target=name)
            self.ask("Preview", command=command("attack", decision.id, target=name))
            self.ask("Preview", command=command("ready", decision.id, item=name))
        for offer in decision.offers:
            self.ask("Preview", command=offer.command)
        for kind, args in self.tries:
            self.ask("Preview", command=command(kind, decision.id, **args))

    def _play(self, last):
        watch = PlayRequest(watch=self.caller.request("Watch", from_seq=last))
        with closing(self.caller.exchange("Play", [watch])) as replies:
            self.heard.append(("Play", {}, _first(2)(replies)))


class TwinTables:
    """`guesses` are names that a seat might try, and `tries` kinds of action with arguments."""

    guesses, tries = (), ()

    def __init__(self, server, scenarios, seed):
        self.tables = [open_seats(server, each, seed=seed) for each in scenarios]
        for seat in [each for table in self.tables for each in table.values()]:
            seat.transport.features = "maps,hidden,chapters,archive-records-2"
        self.gms = [table["gm"] for table in self.tables]
        self.asked_up_to, self.calls = 0, set()

    def heard_by(self, seat):
        """All that the seat can learn at each table."""
        guessed_ids = [each.id for gm in self.gms for each in gm.latest().view.decisions]
        heard = []
        for table in self.tables:
            questioner = Questioner(table[seat], self.tries)
            questioner.ask_everything(self.asked_up_to, guessed_ids, self.guesses)
            heard.append(questioner.heard)
        self.calls |= {name for name, *_ in heard[0]}
        return heard

    def check(self, *seats):
        for seat in seats:
            for (name, fields, one), (*_, other) in zip(*self.heard_by(seat), strict=True):
                leaks = "\n".join(differences(one, other))
                assert not leaks, f"{name} {fields} tells {seat}:\n{leaks}"
        self.asked_up_to = self.gms[0].latest().seq


def _first(count):
    return lambda replies: [next(replies) for _ in range(count)]


def _without_hashes(pieces):
    return [re.sub(rb"Head `\w+`", b"", b"".join(each.data for each in pieces))]
