"""Forgeries with a correctly recomputed chain are caught at the right record."""

import msgpack
import pytest

from fraylog_eventlog.records import Record
from fraylog_server.engine.log.dice import Faces, Secret, practice_key
from fraylog_server.engine.log.records import Request, digest
from fraylog_server.engine.rolls import Die, Modifier, Rolled
from fraylog_server.history.verifying import verify_records
from fraylog_server.kit.fights import give, play_smart
from tests.support.fights import open_fight, records_of
from tests.support.scenes import failed_tackle


@pytest.fixture(scope="module", params=["brawl", "ambush"])
def fight(request):
    return play_smart(open_fight(request.param, seed=5, links=1024))


def found(bodies):
    return [(each.seq, each.kind) for each in verify_records(records_of(bodies)).report.problems]


def first_roll(fight, wanted=lambda rolled: True):
    return next(
        (body.seq, index)
        for body in fight.bodies[1:]
        for index, event in enumerate(body.events)
        if isinstance(event, Rolled) and wanted(event)
    )


def with_event(fight, seq, index, event):
    bodies = fight.bodies
    events = list(bodies[seq].events)
    events[index] = event
    bodies[seq] = bodies[seq].but(events=tuple(events))
    return bodies


def test_an_honest_log_passes(fight):
    verdict = verify_records(records_of(fight.bodies))
    assert (verdict.report.problems, verdict.report.unchecked) == ([], [])
    assert verdict.report.state == digest(fight.table.fight)


@pytest.mark.parametrize("version", [None, "some other rules"])
def test_a_changed_face_is_caught_whatever_rules_it_claims(fight, version):
    seq, index = first_roll(fight)
    rolled = fight.bodies[seq].events[index]
    faces = (rolled.faces[0] % 6 + 1, *rolled.faces[1:])
    bodies = with_event(fight, seq, index, rolled.roll.outcome(faces))
    body = bodies[seq]
    dice = (Die(6, faces[0]), *body.dice[1:])
    bodies[seq] = body.but(dice=dice, rules_version=version or body.rules_version)
    assert found(bodies)[0] == (seq, "dice")


def test_an_added_modifier_is_caught_even_when_the_sum_is_mended(fight):
    seq, index = first_roll(fight, lambda rolled: rolled.needs is not None)
    rolled = fight.bodies[seq].events[index]
    roll = rolled.roll.but(modifiers=(*rolled.roll.modifiers, Modifier("attack.roll", 1)))
    assert found(with_event(fight, seq, index, roll.outcome(rolled.faces)))[0] == (seq, "ruling")


def test_changed_damage_is_caught():
    fight = play_smart(open_fight("brawl", seed=5))
    seq, index = next(
        (body.seq, index)
        for body in fight.bodies
        for index, event in enumerate(body.events)
        if getattr(event, "hits", 0)
    )
    event = fight.bodies[seq].events[index]
    assert found(with_event(fight, seq, index, event.but(hits=event.hits + 1)))[0] == (
        seq,
        "ruling",
    )


def test_a_total_that_does_not_add_up_is_caught_under_any_rules(fight):
    seq, index = first_roll(fight)
    rolled = fight.bodies[seq].events[index]
    bodies = with_event(fight, seq, index, rolled.but(total=rolled.total + 1))
    bodies[seq] = bodies[seq].but(rules_version="some other rules")
    assert found(bodies)[0] == (seq, "ruling")


def test_a_skipped_link_is_caught(fight):
    """The host passes over a link whose dice it does not like, and plays on honestly."""
    seq, _ = first_roll(fight)
    before = fight.steps[seq - 1].table
    skipped = before.but(chain=before.chain.but(left=before.chain.left - 1))
    step = fight.referee.submit(skipped, fight.bodies[seq].command, 0, fight.fight_at)
    assert step.body.dice[0].face == Faces(step.body.link).next(6)
    assert found([*fight.bodies[:seq], step.body]) == [(seq, "dice")]


def test_a_new_chain_out_of_turn_is_caught(fight):
    bodies = fight.bodies[:3]
    bodies[2] = bodies[2].but(anchor=Secret(practice_key(99)).anchor(1))
    assert found(bodies) == [(2, "dice")]


def test_a_dropped_record_is_caught(fight):
    bodies = fight.bodies
    del bodies[4]
    assert found(bodies)[0] == (4, "chain")


def test_a_dropped_roll_is_caught_even_when_the_rest_are_renumbered(fight):
    seq, _ = first_roll(fight)
    bodies = fight.bodies[:seq] + [body.but(seq=body.seq - 1) for body in fight.bodies[seq + 1 :]]
    assert found(bodies)[0][0] == seq


def test_a_command_from_the_wrong_seat_is_caught(fight):
    bodies = fight.bodies
    bodies[2] = bodies[2].but(command=bodies[2].command.but(seat="spectator"))
    assert found(bodies) == [(2, "ruling")]


@pytest.mark.parametrize("named", [1, 3, -1, 10**6])
def test_a_rewind_to_another_state_than_the_gm_asked_for_is_caught(named):
    fight = play_smart(open_fight("duel"))
    seq = give(fight, "gm", "rewind", to=1, why="Again").body.seq
    rewound = fight.bodies[seq].events[0].but(to=named, fight=fight.fight_at(3))
    assert found(with_event(fight, seq, 0, rewound)) == [(seq, "ruling")]


def test_a_kept_head_exposes_a_log_that_was_cut_short_or_rewritten(fight):
    records = records_of(fight.bodies)
    kept = records[10].hash
    assert verify_records(records, kept).report.problems == []
    rewritten = records_of([fight.bodies[0].but(time_ms=1), *fight.bodies[1:]])
    for log in (records[:10], rewritten):
        assert verify_records(log).report.problems == []
        assert [each.kind for each in verify_records(log, kept).report.problems] == ["head"]


def test_a_record_from_a_newer_release_is_named(fight):
    records = records_of(fight.bodies[:3])
    body = msgpack.unpackb(records[2].body)
    body["events"].append({"event": "spell-cast"})
    records[2] = Record(2, msgpack.packb(body), records[2].hash)
    (unchecked,) = verify_records(records).report.unchecked
    assert (unchecked.seq, unchecked.kind) == (2, "ruling")
    assert "newer Fraylog" in unchecked.text and "spell-cast" in unchecked.text


def test_rewinds_rulings_and_entered_dice_are_listed():
    fight, first = failed_tackle()
    give(fight, "gm", "modifier", figure="ada", value=2, why="High ground")
    fight.submit(Request("r", "gm", "rewind", {"to": first - 1, "why": "Once more"}))
    marks = verify_records(records_of(fight.bodies)).report.marks
    assert [each.kind for each in marks] == ["practice", "entered", "entered", "ruling", "rewind"]
    assert "High ground" in marks[3].text
