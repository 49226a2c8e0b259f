"""Writes a new folder of frozen fights: `python -m tests.logs.freeze tests/logs/NAME`.

Run it once for each new format or schema version. A folder that is there is never written again.
"""

import asyncio
import json
import random
import sys
import tempfile
from pathlib import Path

import msgspec

from fraylog_eventlog.copying import backup
from fraylog_eventlog.opening import open_store
from fraylog_eventlog.store import TableRow
from fraylog_server.cases.scenario import samples
from fraylog_server.engine.dice import practice_key
from fraylog_server.engine.records import codec, digest
from fraylog_server.rules import RULE_SETS, rule_set
from fraylog_server.tables.access import token_hash
from fraylog_server.tables.log import entry_for
from tests.support.fights import archive_of, open_fight, play_smart, records_of
from tests.support.random_play import RandomPlay

SEED = 11
IN_THE_DATABASE = ("brawl", "ambush")
DIGEST_EVERY = 20


def stored_shapes():
    """The fields of every Struct that a record can hold, by rule set and by tag or class."""
    shapes = {}
    for name in RULE_SETS:
        _, components = msgspec.json.schema_components([codec(rule_set(name)).body_type])
        for title, schema in components.items():
            fields = schema["properties"]
            tag = fields.get("event", {}).get("enum", [None])[0]
            shapes[f"{name} {tag or title.partition('_')[0]}"] = {
                "fields": sorted(fields),
                "required": sorted(schema["required"]),
            }
    return shapes


def facts(fight):
    steps = [*fight.steps[::DIGEST_EVERY], fight.steps[-1]]
    return {
        "head": records_of(fight.bodies)[-1].hash.hex(),
        "states": {step.table.seq: digest(step.table.fight) for step in steps},
    }


def waits_on_a_question(fight):
    return fight.table.seq > 30 and fight.table.fight.paused


async def write_database(path, fights):
    """Each seat's token is "TABLE-SEAT"."""
    with tempfile.TemporaryDirectory() as folder:
        store = await open_store(f"{folder}/live.db")
        for name, fight in fights.items():
            table = fight.table
            entries = list(map(entry_for, records_of(fight.bodies), fight.bodies))
            tokens = {token_hash(f"{name}-{seat}"): seat for seat in table.seating.seats}
            row = TableRow(name, table.identity.title, table.identity.rules, 0)
            await store.create_table(row, practice_key(SEED), entries, tokens, None)
        await store.close()
        await backup(f"{folder}/live.db", path)


def freeze(folder):
    folder.mkdir()
    archives = {}
    for name in samples():
        fight = open_fight(name, SEED)
        RandomPlay(fight, random.Random(SEED), meddle=True).to_the_end()
        (folder / f"{name}.fray").write_bytes(archive_of(fight))
        archives[name] = facts(fight)
    paused = {
        name: play_smart(open_fight(name, SEED, 1024, table_id=name), waits_on_a_question)
        for name in IN_THE_DATABASE
    }
    assert all(map(waits_on_a_question, paused.values()))
    asyncio.run(write_database(folder / "fights.sqlite", paused))
    tables = {name: facts(fight) for name, fight in paused.items()}
    expected = {"archives": archives, "tables": tables, "shapes": stored_shapes()}
    (folder / "expected.json").write_text(json.dumps(expected, indent=1, sort_keys=True) + "\n")


if __name__ == "__main__":
    freeze(Path(sys.argv[1]))
