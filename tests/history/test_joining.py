"""Joining costs the same in the fiftieth fight as in the first, counted in records."""

import random
import secrets
from collections import Counter
from contextlib import aclosing, asynccontextmanager

from fraylog.v1 import table_service_pb2 as pb
from fraylog_client.commands import command
from fraylog_eventlog.opening import open_store
from fraylog_eventlog.store import Grant
from fraylog_server.api.calls import Caller
from fraylog_server.api.links import Links
from fraylog_server.api.table_service import TableService
from fraylog_server.engine.log.timeline import jump_of
from fraylog_server.history import log
from fraylog_server.history.chapters import spans_of
from fraylog_server.kit.fights import answer, decisions, give, next_fight
from fraylog_server.live.access import token_hash
from fraylog_server.live.limits import Limits
from fraylog_server.live.opening import open_table
from fraylog_server.live.registry import TableRegistry
from tests.support.evenings import FEATURES
from tests.support.fights import open_fight, records_of, scenario_of

ROOM = """
rules = "llcf"
hide = ["figures", "map"]
options = { initiative = "fixed" }
map = { width = 6, height = 6 }
figure = [
  { id = "ada", side = "red", at = [0, 0], speed = 0 },
  { id = "orc-NUMBER", side = "orcs", seat = "gm", at = [5, 5], speed = 0 },
]
"""


class Evening:
    """A table on a server's own service and store, without the sockets."""

    def __init__(self, database, room=ROOM, commands=4):
        self.database, self.room, self.commands = str(database), room, commands
        self.fights = self.began = 0

    @asynccontextmanager
    async def cold_server(self):
        self.store = await open_store(self.database)
        self.registry = TableRegistry(self.store, "", Limits(commands_per_second=10**6))
        self.service = TableService(self.registry, Links())
        try:
            yield
        finally:
            await self.registry.close()
            await self.store.close()

    def call(self, seat, method, request, **fields):
        grant, features = Grant(self.id, seat), frozenset(FEATURES.split(","))
        caller = Caller(grant, token_hash(self.tokens[seat]), features)
        return getattr(self.service, method)(caller, request(table_id=self.id, **fields))

    async def write(self, method, request, **fields):
        return await self.call("gm", method, request, command_id=secrets.token_hex(8), **fields)

    async def play_up_to(self, fights):
        """Each fight has some actions, a note and a rewind."""
        async with self.cold_server():
            while self.fights < fights:
                await self._begin(self.room.replace("NUMBER", str(self.fights)))
                self.fights += 1
                for _ in range(self.commands):
                    view = (await self.call("gm", "get_state", pb.GetStateRequest)).update.view
                    await self._submit(view.decisions[0].default_command)
                await self._submit(command("note", on=self.began + 1, text="Noted."))
                self.head = await self._submit(command("rewind", to=self.began + 2, why="Again."))

    async def _submit(self, given):
        return (await self.write("submit", pb.SubmitRequest, command=given)).seq

    async def _begin(self, text):
        if self.fights:
            reply = await self.write("next_fight", pb.NextFightRequest, file=text.encode())
            self.began = reply.receipt.seq
        else:
            table, self.tokens = await open_table(self.registry, scenario_of(text), 1, (), 0)
            self.id = table.identity.table_id

    async def watch(self):
        stream = self.call("red", "watch", pb.WatchRequest, from_seq=self.began)
        async with aclosing(stream):
            async for message in stream:
                if pb.WatchResponse.FromString(message).update.seq == self.head:
                    return

    def joining(self):
        seq = self.began + 1
        return {
            "load": lambda: self.registry.table(self.id),
            "GetTable": lambda: self.call("red", "get_table", pb.GetTableRequest),
            "Watch": self.watch,
            "GetState": lambda: self.call("red", "get_state", pb.GetStateRequest, seq=seq),
            "Explain": lambda: self.call("red", "explain", pb.ExplainRequest, seq=seq),
            "ListChapters": lambda: self.call("red", "list_chapters", pb.ListChaptersRequest),
        }


async def work_of_joining(evening, monkeypatch):
    """How many records each step reads and folds, on a server that has just started."""
    work, step, fold = Counter(), "", log.fold

    def counting(read):
        async def counted(*arguments):
            found = await read(*arguments)
            work[step, "read"] += len(found)
            return found

        return counted

    def counted_fold(*arguments):
        work[step, "folded"] += 1
        return fold(*arguments)

    async with evening.cold_server():
        with monkeypatch.context() as patch:
            patch.setattr(log, "fold", counted_fold)
            for name in ("read", "read_marked"):
                patch.setattr(evening.store, name, counting(getattr(evening.store, name)))
            steps = evening.joining()
            for step in steps:
                await steps[step]()
            step = "again"
            await steps["ListChapters"]()
    return work


async def test_a_late_chapter_reads_and_folds_no_more_than_the_first(tmp_path, monkeypatch):
    evening = Evening(tmp_path / "evening.db")
    await evening.play_up_to(1)
    first = await work_of_joining(evening, monkeypatch)
    await evening.play_up_to(50)
    late = await work_of_joining(evening, monkeypatch)

    for step in ("load", "GetTable", "Watch", "GetState", "Explain"):
        assert 0 < late[step, "folded"] <= first[step, "folded"], step
        # A snapshot is checked against its record, and the first chapter has none.
        assert 0 < late[step, "read"] <= first[step, "read"] + 2, step
    assert late["ListChapters", "folded"] == late["again", "read"] == 0
    assert late["ListChapters", "read"] <= 3 * 50 + 64


async def test_the_index_of_marks_is_right_in_whatever_order_it_is_asked():
    fight, rng = open_fight(ROOM), random.Random(1)
    for seq in range(1, 300):
        kind = rng.choice(["note", "note", "rewind", "chapter", "act"])
        if kind == "chapter":
            next_fight(fight, scenario_of(ROOM))
        elif kind == "note":
            give(fight, "gm", "note", on=rng.randrange(seq), text="Noted.")
        elif kind == "rewind" and seq > 1:
            give(fight, "gm", "rewind", to=rng.randrange(seq - 1), why="Again.")
        else:
            answer(fight, decisions(fight)[0], decisions(fight)[0].default)
    stored, head = await log.log_in_memory(records_of(fight.bodies))
    jumps = list(filter(None, map(jump_of, fight.bodies)))
    for after in (280, 279, 290, 200, 150, 151, 3):
        last = rng.randint(after, head.seq)
        assert await stored.marks.jumps(after, last) == [j for j in jumps if after < j[0] <= last]
        pinned = [b.seq for b in fight.bodies[: last + 1] if b.command.args.get("on") == after]
        assert await stored.marks.notes_on(after, last) == pinned
    spans = await spans_of(stored, head)
    by_record = [span.chapter for span in spans for _ in range(span.first, span.last + 1)]
    assert by_record == [step.table.chapter for step in fight.steps]
