"""Which edits to the source keep a stored table's snapshots, and which discard them."""

import asyncio
import importlib
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import fraylog_server
from fraylog_eventlog.store import TableRow
from fraylog_server.engine.refusal import Reason, Refusal
from fraylog_server.history import log
from fraylog_server.kit.fights import give, open_fight, play_smart
from fraylog_server.kit.scenario import scenario_under
from fraylog_server.rules import rule_set
from tests.eventlog.logs import run_sql
from tests.releases.pinned import RELEASES
from tests.support import loading
from tests.support.fights import records_of
from tests.support.installing import EXAMPLE
from tests.support.loading import opened, records_folded

ALL, SINCE_THE_SNAPSHOT = log.SNAPSHOT_EVERY + 5, 5
LIBRARY = """
def limit(): return 71
def unused(): return 81
def call(name): return globals()[name]()
"""


async def store_a_fight(rules, database):
    """It is loaded once, which leaves its snapshot."""
    sample = next(iter(rules.samples.values()))
    fight = open_fight(scenario_under(rules, tomllib.loads(sample.decode())))
    play_smart(fight, lambda fight: len(fight.steps) > 10)
    while len(fight.steps) < ALL:
        give(fight, "gm", "note", on=0, text="A note")
    entries = list(map(log.entry_for, records_of(fight.bodies), fight.bodies))
    async with opened(database) as store:
        await store.create_table(TableRow("test", "", rules.name, 0), b"key", entries, {}, None)
    assert await records_folded(rules, database, "test") == ALL


def edit(file, old, new):
    text = file.read_text()
    assert old in text
    file.write_text(text.replace(old, new))


@pytest.fixture(scope="module")
def stored_fight(tmp_path_factory):
    database = tmp_path_factory.mktemp("upgrades") / "fights.db"
    asyncio.run(store_a_fight(rule_set("tft"), database))
    return database


@pytest.fixture
def source(tmp_path):
    package = Path(fraylog_server.__file__).parent
    ignore = shutil.ignore_patterns("static", "__pycache__")
    return shutil.copytree(package, tmp_path / package.name, ignore=ignore)


def folded_by(source, stored_fight):
    database = shutil.copy(stored_fight, source.parent)
    env = {**os.environ, "PYTHONPATH": str(source.parent), "PYTHONHASHSEED": "random"}
    command = [sys.executable, "-B", loading.__file__, "tft", database, "test"]
    count, file = subprocess.check_output(command, env=env, text=True).strip().split(" ", 1)
    assert Path(file).is_relative_to(source)
    return int(count)


def test_an_upgrade_that_folds_alike_keeps_snapshots(source, stored_fight):
    """It also has another path, other line ends and another hash seed."""
    tft = source / "rules" / "tft"
    for folder in ("bot", "show", "movement", "combat", "grappling", "gm", "setup"):
        for file in (tft / folder).glob("*.py"):
            file.write_text(file.read_text().replace("    return ", "    return None or "))
    for name in ("engine/offers.py", "engine/log/narration.py", "kit/hexes.py"):
        edit(source / name, "    return ", "    return None or ")
    edit(tft / "rulebook.toml", "Hex melee", "Melee")
    edit(tft / "samples" / "duel.toml", "title = ", "title =  ")
    edit(tft / "figure.py", "self.st + self.aid", "self.aid + self.st")
    edit(source / "engine/rolls.py", "def needs(self)", "def needs(self, /)")
    edit(source / "engine/log/evolve.py", "The table after", "A table, after")
    edit(tft / "events/turn.py", "-> Board:\n", '-> Board:\n        """Doc."""\n        # Why.\n')
    for file in source.rglob("*.py"):
        file.write_bytes(file.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", b"\r\n"))

    assert folded_by(source, stored_fight) == SINCE_THE_SNAPSHOT


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("engine/log/decision_ids.py", 'rsplit("/", 3)', 'rsplit("/", 2)'),
        ("engine/log/records.py", "Encoder()", 'Encoder(order="sorted")'),
        ("history/log.py", "_COUNT_BYTES = 8", "_COUNT_BYTES = 6"),
    ],
)
def test_an_upgrade_that_folds_or_stores_otherwise_does_not(source, stored_fight, name, old, new):
    edit(source / name, old, new)

    assert folded_by(source, stored_fight) == ALL


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Loads the example afresh, with some code added and then edited."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def forget():
        for name in ("plug_in", "library"):
            sys.modules.pop(name, None)
        importlib.invalidate_caches()

    def install(added="", old="", new=""):
        package = shutil.copytree(EXAMPLE / "fraylog_d20", tmp_path / "plug_in", dirs_exist_ok=True)
        code, library = package / "__init__.py", tmp_path / "library.py"
        code.write_text(code.read_text() + added)
        library.write_text(LIBRARY)
        if old:
            files = [code, library, package / "rulebook.toml"]
            edit(next(file for file in files if old in file.read_text()), old, new)
        forget()
        return importlib.import_module("plug_in").D20()

    yield install
    forget()


def uses(definitions, expression):
    """Code that adds an event, whose `apply` works out the expression."""
    return f"""
import dataclasses, enum, functools, operator, re, threading, library
{definitions}
class Extra(Event[Board], tag="extra"):
    def apply(self, board): return board.but(turn={expression})
D20.events += (Extra,)
"""


SUBCLASS = """
from fraylog_server.rules.llcf import RULES as LLCF
class Taller(LLCF.board_type, kw_only=True):
    def with_figure(self, figure): return super().with_figure(figure).but(turn=71)
class D20(type(LLCF)):
    board_type = Taller
    def quiet_turns(self, board): return 81
"""
COMPUTED = uses("Board.on_a = lambda self: 71", "getattr(board, 'on_' + board.actor)()")
KEPT = {
    "the bot": ("", "key=lambda each: each.hp", "key=lambda each: each.ac"),
    "a board's method that only rules use": ("", "each.side != figure.side", "each != figure"),
    "a constant that only rules use": ("", "SPEED_SQUARES = 6", "SPEED_SQUARES = 5"),
    "an event's docstring": ("", 'tag="changed"):', 'tag="changed"):\n    """Doc."""'),
    "the rule book": ("", 'title = "Flanking"', 'title = "Flanks"'),
    "the rest of a library": (uses("", "library.limit()"), "81", "82"),
    "a subclass's rules": (SUBCLASS, "81", "82"),
    "nothing, with a computed name": (COMPUTED, "", ""),
}
DISCARDED = {
    "apply": ("", '"can_react": True', '"can_react": False'),
    "a keyword": ("", "actor=self.figure, turn=self.turn", "turn=self.figure, actor=self.turn"),
    "a default": ("", "can_react: bool = True", "can_react: bool = False"),
    "a tag": (uses("", "1"), 'tag="extra"', 'tag="spare"'),
    "a default text": ("", 'rule: RuleId = "move.squares"', 'rule: RuleId = "turn.order"'),
    "a type": ("", "    ac: int\n", "    ac: int | str\n"),
    "a new field": (
        "",
        "    flanking: bool = True",
        "    flanking: bool = True\n    cover: int = 0",
    ),
    "the way of storing": (
        "",
        "class Options(Frozen)",
        "class Options(Frozen, omit_defaults=False)",
    ),
    "a subclass's override": (SUBCLASS, "71", "72"),
    "a computed name": (COMPUTED, "71", "72"),
    "a library": (uses("", "library.limit()"), "71", "72"),
    "a library's computed name": (uses("", "library.call(board.actor)"), "81", "82"),
    "a late import": (uses("def f():\n from library import limit as g\n g()", "f()"), "71", "72"),
    "a file": (uses("", "len(open('rulebook.toml').read())"), '"Flanking"', '"Flanks"'),
    "a table of functions": (uses("T = {1: lambda: 5, 2: lambda: 6}", "T[1]()"), "{1: l", "{3: l"),
}
# Each keeps the number 71 where only following an object finds it.
HOLDERS = {
    "a property": ("Figure.most = property(lambda self: 71)", "board.figures['a'].most"),
    "a pattern": ("Board.most = property(lambda self: 71)", "'{0.most}'.format(board)"),
    "a hook": ("Figure.__post_init__ = lambda self: 71", "1"),
    "a set": ("S = {'a', 'b', 71, Figure, Board}", "len(S)"),
    "a closure": ("f = (lambda n: lambda: n)(71)", "f()"),
    "an argument's default": ("def f(*, n=71): return n", "f()"),
    "a cache": ("@functools.cache\ndef f(): return 71", "f()"),
    "a partial": ("f = functools.wraps(max)(functools.partial(max, 71))", "f(0)"),
    "a dispatch": ("f = functools.singledispatch(abs)\nf.register(str, lambda s: 71)", "f('')"),
    "an enum": ("class N(enum.IntEnum): MOST = 71", "N.MOST"),
    "a dataclass": ("@dataclasses.dataclass\nclass N: n: int\nn = N(71)", "n.n"),
    "a regular expression": ("R = re.compile('71')", "R.match('')"),
}


async def folded_after(install, database, added, old, new):
    await store_a_fight(install(added), database)
    return await records_folded(install(added, old, new), database, "test")


@pytest.mark.parametrize("change", KEPT)
async def test_a_plug_in_keeps_its_snapshots_after_a_change_to(install, tmp_path, change):
    assert await folded_after(install, tmp_path / "db", *KEPT[change]) == SINCE_THE_SNAPSHOT


@pytest.mark.parametrize("change", DISCARDED)
async def test_a_plug_in_loses_them_after_a_change_to(install, tmp_path, change):
    assert await folded_after(install, tmp_path / "db", *DISCARDED[change]) == ALL


async def test_a_constant_is_found_wherever_it_is_held(install, tmp_path):
    def code(changed=""):
        """All the holders at once, each in an event of its own."""
        parts = []
        for number, (name, holder) in enumerate(HOLDERS.items()):
            part = uses(*holder).replace('"extra"', f'"extra-{number}"')
            part = re.sub(r"\b(f|n|N|most)\b", rf"\g<1>{number}", part)
            parts.append(part.replace("71", "72") if name == changed else part)
        return "".join(parts)

    stored = tmp_path / "db"
    await store_a_fight(install(code()), stored)

    for name in ("", *HOLDERS):
        database = shutil.copy(stored, tmp_path / f"db {name}")
        folded = await records_folded(install(code(name)), database, "test")
        assert folded == (ALL if name else SINCE_THE_SNAPSHOT), name


async def test_what_cannot_be_described_is_trusted_only_until_a_restart(install, tmp_path):
    database, added = tmp_path / "db", uses("LOCK = threading.Lock()", "LOCK.locked()")
    await store_a_fight(rules := install(added), database)

    assert await records_folded(rules, database, "test") == SINCE_THE_SNAPSHOT
    assert await records_folded(install(added), database, "test") == ALL


async def test_a_snapshot_does_not_let_an_older_release_play_a_later_edition(install, tmp_path):
    newer = install("", "\ncredit =", "\nedition = 2\ncredit =")
    await store_a_fight(newer, tmp_path / "db")
    older = install()
    assert log.fold_fingerprint(older) == log.fold_fingerprint(newer)

    with pytest.raises(Refusal, match="edition 2") as refused:
        await records_folded(older, tmp_path / "db", "test")
    assert refused.value.reason is Reason.TOO_NEW


async def test_the_first_releases_snapshots_are_passed_over_and_made_again(tmp_path):
    database = shutil.copy(RELEASES[0].folder / "fights.sqlite", tmp_path)
    tables = "SELECT DISTINCT table_id, rules FROM fraylog_snapshots JOIN fraylog_tables USING"
    found = run_sql(database, f"{tables} (table_id)")
    assert found

    for table_id, name in found:
        first, second = [await records_folded(rule_set(name), database, table_id) for _ in range(2)]
        assert second == (first - 1) % log.SNAPSHOT_EVERY + 1 < first
