"""Pins the checked-out commit as a release: `python -m tests.releases.pin tests/releases/NUMBER`.

A folder that is there is never written again.
"""

import io
import json
import sqlite3
import subprocess
import sys
import tarfile
import tempfile
from contextlib import closing
from hashlib import sha256
from pathlib import Path

from fraylog_server.engine.log.records import digest
from fraylog_server.engine.rulebook import TABLE_BOOK
from fraylog_server.rules import BUILT_IN, rule_set
from tests.releases import corpus
from tests.releases.shapes import stored_shapes
from tests.support.fights import archive_of
from tests.support.postgres import Postgres
from tests.support.servers import Server
from tests.support.wire import open_seats

# By sample: whether its seats roll real dice, so that the question it waits on may be for faces.
STORED_TABLES = {"brawl": False, "ambush": False, "tavern": True}
# Enough records for a snapshot to be stored.
NOTES = 100


def digest_of_states(fights):
    """One digest of the fight after every record."""
    return sha256("".join(map(digest, fights)).encode()).hexdigest()


def rule_ids():
    books = {name: rule_set(name).book for name in BUILT_IN} | {"table": TABLE_BOOK}
    return [f"{name} {rule.id}" for name, book in books.items() for rule in book.rules()]


def write_corpus(path):
    expected = {}
    with tarfile.open(path, "w:xz") as bundle:
        for name, fight in corpus.fights():
            data, entry = archive_of(fight), tarfile.TarInfo(f"{name}.fray")
            entry.size = len(data)
            bundle.addfile(entry, io.BytesIO(data))
            states = [step.table.fight for step in fight.steps]
            expected[name] = {"state": digest(states[-1]), "states": digest_of_states(states)}
    return expected


def play_to_questions(server):
    tables = {}
    for sample, by_hand in STORED_TABLES.items():
        seats = open_seats(server, sample, seed=11)
        gm = seats["gm"]
        gm.play(12)
        gm.notes(NOTES)
        for seat in seats.keys() - {"spectator"} if by_hand else ():
            gm.give("seat", seat=seat, hand_dice=True)
        while not gm.decision().interrupts:
            gm.play(1)
        now = gm.call("GetState")
        tables[gm.table_id] = {
            "tokens": {seat: caller.secret for seat, caller in seats.items()},
            "head": now.update.hash.hex(),
            "state": now.state,
            "decision": gm.decision().id,
        }
    return tables


def write_sqlite(path, scratch):
    with Server(scratch / "sqlite") as server:
        tables = play_to_questions(server)
    with closing(sqlite3.connect(server.db)) as live, closing(sqlite3.connect(path)) as copy:
        live.backup(copy)
    return tables


def write_postgres(path, scratch):
    cluster = Postgres(scratch).start()
    try:
        url = cluster.new_database()
        with Server(scratch / "server", url) as server:
            tables = play_to_questions(server)
        path.write_bytes(cluster.dump(url))
    finally:
        cluster.stop()
    return tables


def pin(folder):
    folder.mkdir()
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, check=True)
    with tempfile.TemporaryDirectory() as scratch:
        expected = {
            "logs": write_corpus(folder / "logs.tar.xz"),
            "sqlite": write_sqlite(folder / "fights.sqlite", Path(scratch)),
            "postgres": write_postgres(folder / "fights.sql", Path(scratch)),
            "shapes": stored_shapes(),
            "rules": rule_ids(),
        }
    (folder / "expected.json").write_text(json.dumps(expected, indent=1, sort_keys=True) + "\n")


if __name__ == "__main__":
    pin(Path(sys.argv[1]))
