"""A release's logs fold and audit the same for good. A ruling that changes needs an edition."""

from collections import Counter
from itertools import accumulate

import pytest

from fraylog_eventlog.archive import unpack
from fraylog_server.engine.log.evolve import fold
from fraylog_server.engine.log.narration import narrate
from fraylog_server.engine.log.records import codec
from fraylog_server.engine.rolls import Rolled
from fraylog_server.history.log import rules_of
from fraylog_server.history.verifying import verify_archive
from tests.releases.pin import digest_of_states
from tests.releases.pinned import RELEASES
from tests.releases.shapes import RENAMED, stored_shapes

BATCHES = 4
# No record can cite these: they are cited only by refusals, or only describe the dice.
NEVER_RECORDED = {
    *("figure.size", "grapple.arm", "hth.engagement", "map.hexes", "move.blocked", "move.engaged"),
    *("check.advantage", "check.roll", "table.decision", "table.hand-dice", "table.seat"),
}


def replayed(archive):
    """Its rule set, its bodies, and the table before the first and after each."""
    records = unpack(archive)
    rules = rules_of(records[0])
    bodies = [codec(rules).body(record.seq, record.body) for record in records]
    return rules, bodies, list(accumulate([None, *bodies], fold))


@pytest.mark.parametrize("batch", range(BATCHES))
def test_each_log_folds_to_its_digests_and_audits_with_no_difference(release, batch):
    for name in sorted(release.expected["logs"])[batch::BATCHES]:
        archive, expected = release.archives[name], release.expected["logs"][name]
        _, _, tables = replayed(archive)
        assert digest_of_states(each.fight for each in tables[1:]) == expected["states"], name
        report = verify_archive(archive).report
        assert (report.problems, report.unchecked) == ([], []), name
        assert report.state == expected["state"], name


def test_the_newest_corpus_cites_every_rule_and_holds_every_kind_of_record():
    release, cited, seen = RELEASES[-1], set(), Counter()
    for archive in release.archives.values():
        rules, bodies, tables = replayed(archive)
        for before, after, body in zip(tables, tables[1:], bodies, strict=False):
            ids = {line.rule for line in narrate(rules, before, after, body)}
            for event in body.events:
                ids.add(getattr(event, "rule", ""))
                if isinstance(event, Rolled):
                    ids.update(modifier.rule for modifier in event.roll.modifiers)
            cited |= {f"{rules.name} {rule}" for rule in ids} | {f"table {rule}" for rule in ids}
            kinds = [body.command.kind, body.command.origin, *(die.source for die in body.dice)]
            seen.update((rules.name, kind) for kind in kinds)
    uncited = {each.split()[1] for each in release.expected["rules"] if each not in cited}
    assert uncited == NEVER_RECORDED
    wanted = ("rewind", "take-back", "fork", "modifier", "entered", "reused", "bot", "timeout")
    assert [(r, kind) for r in ("tft", "llcf") for kind in wanted if not seen[r, kind]] == []


def test_kinds_and_fields_are_only_added_and_new_fields_have_defaults(release):
    today = stored_shapes()
    for then, pinned in release.expected["shapes"].items():
        name = RENAMED.get(then, then)
        assert set(pinned["fields"]) <= set(today[name]["fields"]), name
        assert set(today[name]["required"]) <= set(pinned["required"]), name
