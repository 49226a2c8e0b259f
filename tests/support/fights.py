"""Fights played in memory, for tests of the engine and the rule sets."""

import importlib
import itertools
from unittest.mock import patch

from fraylog_eventlog.archive import pack
from fraylog_eventlog.records import GENESIS, Record, chain_hash
from fraylog_server.engine.log.dice import Secret, practice_key
from fraylog_server.engine.log.narration import narrate
from fraylog_server.engine.log.records import Request, encode
from fraylog_server.engine.log.timeline import Moment, jump_of, line_to
from fraylog_server.engine.referee.automatic import suggest
from fraylog_server.engine.referee.decisions import open_decisions
from fraylog_server.engine.referee.memory import MemoryTable
from fraylog_server.engine.review.adoption import adopt, adoption_rewind
from fraylog_server.engine.review.repeat import played_actions
from fraylog_server.engine.table import FIRST_EDITION
from fraylog_server.engine.values import Command
from fraylog_server.scenarios.scenario import load_scenario, read_scenario, sample

_ids = itertools.count()


def scenario_of(source):
    """A sample's name, a TOML text, or a parsed document."""
    if isinstance(source, dict):
        return read_scenario(source)
    return load_scenario(source.encode(), "test") if "\n" in source else sample(source).load()


def random_scenario(rules_name, rng):
    module = importlib.import_module(f"tests.rules.{rules_name}.random_scenarios")
    return read_scenario({"rules": rules_name, **module.random_scenario(rng)})


def open_fight(source, seed=1, links=64, table_id="test"):
    scenario = source if hasattr(source, "seating") else scenario_of(source)
    return MemoryTable(
        scenario.rules,
        Secret(practice_key(seed), links),
        scenario.identity(table_id, practice=True),
        scenario.seating(),
        scenario.board,
    )


def first_edition():
    """Within this, a fight opens as the first release opened them."""
    return patch(
        "fraylog_server.engine.referee.referee.latest_edition", lambda rules: FIRST_EDITION
    )


def decisions(fight):
    return open_decisions(fight.rules, fight.table)


def answer(fight, decision, command, origin="person"):
    """Answer as the seat that owns the decision."""
    seat = fight.table.seat_of(decision.owner)
    seat = "gm" if seat == "bot" else seat
    request = Request(f"c{next(_ids)}", seat, command.kind, command.args, decision.id, origin)
    return fight.submit(request)


def give(fight, seat, kind, /, **args):
    """Give a command that answers no decision."""
    return fight.submit(Request(f"c{next(_ids)}", seat, kind, args))


def play_smart(fight, until=lambda fight: False):
    while (waiting := decisions(fight)) and not until(fight):
        answer(fight, waiting[0], suggest(fight.rules, fight.table, waiting[0]), "bot")
    return fight


def moments_of(fight):
    befores = [None, *(step.table for step in fight.steps)]
    return [Moment(s.body, b, s.table) for b, s in zip(befores, fight.steps, strict=False)]


def story(fight):
    """Each line of the whole fight."""
    return [
        line.text
        for moment in moments_of(fight)
        for line in narrate(fight.rules, moment.before, moment.after, moment.body)
    ]


def actions_of(fight):
    """The actions and rulings that no rewind has undone."""
    moments, jumps = moments_of(fight), list(filter(None, map(jump_of, fight.bodies)))
    line = [moments[seq] for stretch in line_to(fight.table.seq, jumps) for seq in stretch]
    return list(played_actions(itertools.dropwhile(lambda m: not m.begins_an_action, line)))


def adopt_at(fight, seq, *changes):
    """Adopt a what-if of the action that began in record `seq`. Gives the new steps."""
    (action,) = [each for each in actions_of(fight) if each.seq == seq]
    rewind = adoption_rewind(f"c{next(_ids)}", action, "On second thought")
    steps = adopt(fight.referee, fight.table, rewind, action, changes, 0)
    fight.steps += steps
    return steps


def act(fight, who, kind, /, **args):
    """Give defaults until `who` has a decision that this answers, and answer it."""
    action = fight.rules.action_index.get(kind)
    while True:
        waiting = decisions(fight)
        for decision in waiting:
            asked = fight.table.fight.question
            if decision.owner == who and (asked or decision.source.kind in action.decisions):
                return answer(fight, decision, Command(kind, args))
        answer(fight, waiting[0], waiting[0].default)


def records_of(bodies):
    """Bodies as stored records, on a correctly computed chain."""
    records, previous = [], GENESIS
    for seq, data in enumerate(map(encode, bodies)):
        previous = chain_hash(previous, data)
        records.append(Record(seq, data, previous))
    return records


def archive_of(fight):
    return pack(records_of(fight.bodies))
