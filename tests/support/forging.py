"""Changing a log or a replay page as a forger would, with none of the server's types."""

import base64
import re

import msgpack

from fraylog.v1.table_service_pb2 import Replay
from fraylog_eventlog import archive
from fraylog_eventlog.records import GENESIS, Record, chain_hash

_HELD = re.compile(rb'(?<=<script id="replay" type="text/plain">)[^<]+')


def unpacked(data):
    """An archive's bodies, as plain data."""
    return [msgpack.unpackb(record.body) for record in archive.unpack(data)]


def rehashed(bodies):
    records, previous = [], GENESIS
    for seq, data in enumerate(map(msgpack.packb, bodies)):
        previous = chain_hash(previous, data)
        records.append(Record(seq, data, previous))
    return records


def leaves(data, path=""):
    """Each plain value inside, as its path, what holds it, and its key there."""
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        if isinstance(value, dict | list):
            yield from leaves(value, f"{path}{key}.")
        else:
            yield f"{path}{key}", data, key


def forged_page(page, forge):
    """A replay page after `forge` has changed its `Replay`."""
    replay = Replay.FromString(base64.b64decode(_HELD.search(page)[0]))
    forge(replay)
    return _HELD.sub(base64.b64encode(replay.SerializeToString()), page)


def lines_of(replay):
    return [line for record in replay.records for line in record.update.lines]


def _reword(replay, old, new):
    line = next(line for line in lines_of(replay) if re.search(old, line.text))
    line.text = re.sub(old, new, line.text, count=1)


def _first_check(replay):
    return next(line.roll for line in lines_of(replay) if line.roll.modifiers and line.roll.needs)


def _drop_line(replay, wanted):
    lines = next(r.update.lines for r in replay.records if any(map(wanted, r.update.lines)))
    lines.remove(next(filter(wanted, lines)))


def a_miss_as_a_hit(replay):
    _reword(replay, "misses", "hits")


def more_hits(replay):
    _reword(replay, r"takes \d+ hit", "takes 25 hit")


def no_harm(replay):
    _drop_line(replay, lambda line: re.search(r"takes \d+ hit", line.text))


def an_added_line(replay):
    replay.records[1].update.lines.add(kind="moved", text="Ada throws sand in his eyes.")


def a_moved_figure(replay):
    replay.records[3].update.view.tokens[0].cells[0].x += 1


def more_health(replay):
    replay.records[-1].update.view.tokens[0].health += 1


def another_sheet(replay):
    replay.records[3].update.view.tokens[0].stats[0].value = "25"


def a_condition(replay):
    replay.records[3].update.view.tokens[0].tags.append("cheating")


def no_practice_table(replay):
    replay.table.practice = False


def another_reason(replay):
    _reword(replay, r'rules: ".*"', 'rules: "As I please"')


def a_second_reason(replay):
    _reword(replay, "rules:", 'rules: "As I please", not')


def another_note(replay):
    _reword(replay, r'(objects to record \d+): ".*"', r'\1: "Well played"')


def another_number_needed(replay):
    _first_check(replay).needs += 1


def another_modifier(replay):
    _first_check(replay).modifiers[0].value += 1


def another_total(replay):
    _first_check(replay).total += 1


def another_total_in_words(replay):
    _reword(replay, r"rolls \d+ to hit", "rolls 99 to hit")


def another_outcome(replay):
    roll = _first_check(replay)
    roll.success = not roll.success


def a_missing_roll(replay):
    del replay.records[0].update.lines[1:]


def a_hidden_ruling(replay):
    next(each.update for each in replay.records if each.update.ruling).ruling = False


# For a duel in `tft` with a miss, a hit, an objection and a ruling. A client catches the first
# group with no rules.
FORGERIES_THAT_CLIENTS_CATCH = (
    *(another_reason, a_second_reason, another_note, another_number_needed, another_modifier),
    *(another_total, another_total_in_words, another_outcome, a_missing_roll, a_hidden_ruling),
)
PAGE_FORGERIES = (
    *FORGERIES_THAT_CLIENTS_CATCH,
    *(a_miss_as_a_hit, more_hits, no_harm, an_added_line, a_moved_figure, more_health),
    *(another_sheet, a_condition, no_practice_table),
)
