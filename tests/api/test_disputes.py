"""Explain, what-if and export, as an archive answers them. A live table shares that code."""

import json
import random

import pytest

from fraylog.v1 import table_service_pb2 as pb
from fraylog_server.api.offline import OfflineFight
from fraylog_server.api.wire import commands
from fraylog_server.engine.refusal import Refusal
from fraylog_server.engine.values import Command
from fraylog_server.history.verifying import verify_records
from fraylog_server.kit.fights import act, adopt_at, decisions, give, play_smart
from fraylog_server.scenarios.runner import run_case
from tests.support.fights import archive_of, open_fight, records_of
from tests.support.random_play import RandomPlay
from tests.support.scenes import FACE_TO_FACE, failed_tackle, provoked

FROM_THE_SIDE = Command("face", {"figure": "bram", "facing": "se"})


def offline(fight):
    return OfflineFight(archive_of(fight))


def what_if(fight, seq, *changes):
    return offline(fight).what_if(seq, [commands.command(change) for change in changes])


def rolls(lines):
    return [
        (line.roll.figure, line.roll.total, line.roll.needs) for line in lines if line.roll.faces
    ]


def postures(view):
    return {token.id: token.posture for token in view.tokens}


async def test_an_explanation_has_the_board_dice_modifiers_rules_odds_and_notes():
    fight, first = failed_tackle()
    give(fight, "red", "note", on=first + 2, text="It came from the side!", objection=True)
    explained = await offline(fight).explain(first + 2)
    (roll,) = [line.roll for line in explained.update.lines if line.roll.faces]
    assert (list(roll.faces), roll.base, roll.needs) == ([4, 4, 3], 12, 14)
    assert [(each.rule, each.value) for each in roll.modifiers] == [("tackle.direction", 2)]
    assert {rule.id: rule.text for rule in explained.rules}["tackle.direction"]
    assert round(explained.chance.value, 3) == 0.273
    assert explained.began_at == first
    assert postures(explained.before)["ada"] == "standing"
    assert postures(explained.update.view)["ada"] == "prone"
    assert [note.text for note in explained.notes] == [
        f'red objects to record {first + 2}: "It came from the side!"'
    ]
    assert not explained.abandoned
    give(fight, "gm", "rewind", to=first - 1, why="Again")
    assert (await offline(fight).explain(first + 2)).abandoned


async def test_a_what_if_shows_both_outcomes_on_the_same_dice():
    fight, first = failed_tackle()
    outcome = await what_if(fight, first + 1, FROM_THE_SIDE)
    (step,) = outcome.steps
    assert rolls(step.was) == [("ada", 10, 12), ("bram", 11, 14)]
    assert rolls(step.would) == [("ada", 10, 12), ("bram", 11, 8)]
    assert step.differs
    assert postures(outcome.was) == {"ada": "prone", "bram": "standing"}
    assert postures(outcome.would) == {"ada": "prone", "bram": "prone"}


@pytest.mark.parametrize(
    ("change", "needs"),
    [
        (Command("modifier", {"figure": "bram", "value": -3}), 11),
        (Command("drop-modifier", {"figure": "bram", "rule": "tackle.direction"}), 12),
        (Command("edit-figure", {"figure": "bram", "dx": 9}), 11),
        (Command("edit-figure", {"figure": "ada", "ready": ("dagger",)}), 15),
        (Command("option", {"name": "contest", "value": "margin"}), 14),
    ],
)
async def test_each_kind_of_change_reaches_the_roll(change, needs):
    fight, first = failed_tackle()
    outcome = await what_if(fight, first, change)
    assert rolls(outcome.steps[0].would)[1] == ("bram", 11, needs)
    assert outcome.changes


@pytest.mark.parametrize("name", ["brawl", "ambush"])
async def test_with_no_change_a_what_if_repeats_the_fight(name):
    fight = play_smart(open_fight(name, seed=2), until=lambda fight: fight.table.seq > 120)
    outcome = await what_if(fight, 1)
    assert len(outcome.steps) > 10
    assert not outcome.HasField("stopped")
    assert not any(step.differs for step in outcome.steps)


async def test_a_what_if_stops_at_the_first_command_that_is_no_longer_legal():
    fight, first = failed_tackle()
    seq = act(fight, "bram", "attack", target="ada").body.seq
    outcome = await what_if(fight, first, FROM_THE_SIDE)
    assert [step.seq for step in outcome.steps] == [first]
    assert (outcome.stopped_at, outcome.stopped.rule) == (seq, "tackle.success")


async def test_dice_that_were_never_rolled_are_marked_as_invented():
    fight, first = failed_tackle()
    act(fight, "bram", "disengage", to=(0, 1))
    crawl = (await what_if(fight, first, FROM_THE_SIDE)).steps[1]
    assert rolls(crawl.was) == []
    assert [source for line in crawl.would for source in line.roll.sources] == ["invented"] * 4


async def test_a_what_if_needs_an_action():
    fight, _ = failed_tackle()
    for seq, message in ((1, "not an action"), (99, "no record 99")):
        with pytest.raises(Refusal, match=message):
            await what_if(fight, seq)


def test_adopting_rewinds_rules_and_plays_again_on_dice_marked_as_reused():
    fight, first = failed_tackle()
    steps = adopt_at(fight, first, FROM_THE_SIDE)
    assert [step.body.command.kind for step in steps[:3]] == ["rewind", "face", "tackle"]
    dice = [(die.face, die.source, die.of[0]) for step in steps for die in step.body.dice]
    assert dice == [(f, "reused", first + 1) for f in (3, 3, 4)] + [
        (f, "reused", first + 2) for f in (4, 4, 3)
    ]
    assert fight.rules.report(fight.table.fight.board, "bram")["posture"] == "prone"
    assert verify_records(records_of(fight.bodies)).report.problems == []


def test_a_reused_die_that_differs_from_its_source_is_caught():
    fight = open_fight(FACE_TO_FACE)
    first = act(fight, "ada", "tackle", target="bram").body.seq
    body = adopt_at(fight, first, FROM_THE_SIDE)[-1].body
    forged = body.but(dice=(body.dice[0].but(of=(0, 0)), *body.dice[1:]))
    problems = verify_records(records_of([*fight.bodies[:-1], forged])).report.problems
    assert {(each.seq, each.kind) for each in problems} == {(body.seq, "dice")}


def test_adopting_leaves_a_new_question_to_its_owner():
    fight = provoked()
    act(fight, "bram", "decline")
    first = act(fight, "cato", "move", path=((1, 2), (1, 3))).body.seq
    adopt_at(fight, first, Command("place", {"figure": "bram", "at": (1, 0)}))
    assert [decision.owner for decision in decisions(fight)] == ["bram"]


async def test_the_latest_action_is_found_past_notes_and_rewinds():
    fight, first = failed_tackle()
    act(fight, "bram", "pass")
    give(fight, "gm", "rewind", to=first + 2, why="Again")
    give(fight, "red", "note", on=0, text="Hm")
    assert f"record {first}".encode() in await offline(fight).export(pb.EXPORT_FORMAT_CASE)
    with pytest.raises(Refusal, match="Nobody has acted"):
        await offline(open_fight("duel")).export(pb.EXPORT_FORMAT_CASE)


async def test_text_exports_show_abandoned_lines_and_keep_users_text_as_text():
    fight, first = failed_tackle()
    give(fight, "gm", "rewind", to=first - 1, why="<b>[x](http://e.example)</b>\n# \x1b[2J")
    transcript = (await offline(fight).export(pb.EXPORT_FORMAT_MARKDOWN)).decode()
    assert f"- **{first + 2}** ~~Bram rolls 11, needs 14" in transcript
    assert r"\<b\>\[x\](http\://e.example)\</b\> \#  \[2J" in transcript
    rows = (await offline(fight).export(pb.EXPORT_FORMAT_JSONL)).splitlines()
    rows = [json.loads(row) for row in rows]
    assert [row["hash"] for row in rows] == [each.hash.hex() for each in records_of(fight.bodies)]
    assert [row["seq"] for row in rows if row["abandoned"]] == [first, first + 1, first + 2]


@pytest.mark.parametrize("name", ["brawl", "ambush"])
async def test_every_record_of_a_wild_fight_is_explained_and_every_action_is_a_case(name):
    fight = open_fight(name)
    RandomPlay(fight, random.Random(3), intervene=True).to_the_end()
    archive, reproduced = offline(fight), 0
    for seq in range(min(110, len(fight.steps))):
        assert (await archive.explain(seq)).began_at <= seq
        try:
            case = await archive.export(pb.EXPORT_FORMAT_CASE, seq)
        except Refusal as refusal:
            assert "not an action" in refusal.message or "to its end" in refusal.message
            continue
        assert run_case(case, f"record {seq}").failures == []
        reproduced += 1
    assert reproduced > 40
