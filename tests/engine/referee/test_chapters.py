"""A run of fights on one log, under each rule set."""

import random

import pytest

from fraylog_server.engine.fight import Ended
from fraylog_server.engine.log.records import encode
from fraylog_server.engine.log.table_events import ChapterBegan
from fraylog_server.engine.referee.automatic import automatic_request, suggest
from fraylog_server.engine.referee.clock import deadline_ms
from fraylog_server.engine.refusal import Refusal
from fraylog_server.engine.review.audit import audit
from fraylog_server.kit.fights import (
    act,
    actions_of,
    answer,
    decisions,
    give,
    next_fight,
    play_smart,
    story,
)
from fraylog_server.scenarios.export import case_file
from fraylog_server.scenarios.runner import run_case
from tests.support.fights import open_fight, random_scenario, scenario_of
from tests.support.random_play import RandomPlay

pytestmark = pytest.mark.parametrize("rules", ["tft", "llcf"])
STATS = {"tft": {"st": 12, "dx": 12}, "llcf": {}}


def scene(rules, *figures, **keys):
    """Each figure is its id, its side, its row in a corridor, and perhaps more keys."""
    listed = [
        {"id": who, "side": side, "at": [0, row], **STATS[rules], **dict(*more)}
        for who, side, row, *more in figures
    ]
    ground = {"width": 1, "height": 12, "start": [[0, 0]], **keys.pop("map", {})}
    return scenario_of({"rules": rules, "map": ground, "figure": listed, **keys})


def duel(rules, **keys):
    return scene(rules, ("ada", "red", 0), ("orc", "blue", 9, {"seat": "gm"}), **keys)


def behind_a_door(rules):
    return duel(rules, explore=True, map={"doors": [{"between": [[0, 7], [0, 8]]}]})


def problems(fight, bodies=None):
    report = audit(fight.rules, map(encode, bodies or fight.bodies))
    assert not report.unchecked
    return [(each.seq, each.kind) for each in report.problems]


def test_while_exploring_no_bot_moves_and_no_clock_runs(rules):
    fight = open_fight(behind_a_door(rules))
    give(fight, "gm", "assign", figure="orc", seat="bot")
    give(fight, "gm", "time-limit", seconds=5)
    act(fight, "ada", "move", path=((0, 1),))
    assert automatic_request(fight.rules, fight.table) is None
    assert deadline_ms(fight.rules, fight.table) is None
    give(fight, "red", "take-back")
    assert fight.table.fight.board.figures["ada"].at == (0, 0)

    give(fight, "gm", "begin-fight", why="An alarm")
    assert deadline_ms(fight.rules, fight.table) is not None


def test_advice_leads_an_explorer_through_the_door(rules):
    fight = open_fight(behind_a_door(rules))
    for _ in range(4):
        if (waiting := decisions(fight)[0]).is_optional:
            answer(fight, waiting, suggest(fight.rules, fight.table, waiting))
    assert "The fight begins." in story(fight)


def test_each_action_in_or_out_of_turns_can_be_exported_as_a_case(rules):
    fight = open_fight(behind_a_door(rules))
    act(fight, "ada", "move", path=((0, 1),))
    give(fight, "gm", "begin-fight", why="An alarm")
    play_smart(fight)
    assert fight.rules.is_exploring(fight.table.fight.board)
    for action in actions_of(fight):
        assert run_case(case_file(fight.rules, action).encode(), "case").failures == []


def test_no_decision_of_one_fight_is_open_in_the_next(rules):
    fight = open_fight(duel(rules, options={"initiative": "fixed"}))
    (first,) = decisions(fight)
    next_fight(fight, duel(rules, options={"initiative": "fixed"}))
    (second,) = decisions(fight)
    assert (second.source, second.id != first.id) == (first.source, True)


def test_a_rewind_crosses_chapters_both_ways_and_seats_follow(rules):
    fight = open_fight(duel(rules))
    give(fight, "gm", "order", figure="ada", topic="dodge", order="never")
    first = fight.table.fight
    newcomers = ("wolf", "pack", 5), ("cy", "red", 2, {"seat": "Cy"}), ("orc", "Red", 3)
    began = next_fight(fight, scene(rules, *newcomers, title="Two"), bots=("PACK",))
    seats = {who: fight.table.seat_of(who) for who in fight.table.fight.board.figures}
    assert seats == {"ada": "red", "wolf": "bot", "cy": "Cy", "orc": "red"}
    assert fight.table.seating.orders == {"ada": {"dodge": "never"}}

    give(fight, "gm", "rewind", to=1, why="Not yet")
    assert (fight.table.fight, fight.table.chapter.number) == (first, 1)
    assert fight.table.seat_of("orc") == "gm"
    give(fight, "gm", "rewind", to=began.body.seq, why="After all")
    assert (fight.table.fight, fight.table.chapter.title) == (began.table.fight, "Two")
    give(fight, "gm", "rewind", to=1, why="No")
    assert next_fight(fight, duel(rules)).table.chapter.number == 3
    assert problems(fight) == []


def test_the_party_comes_instead_of_a_samples_own_heroes(rules):
    dungeon = scenario_of({"tft": "crypt", "llcf": "vault"}[rules])
    hero = dungeon.board.everyone()[0]
    fight = open_fight(duel(rules))
    figures = next_fight(fight, dungeon, instead_of=hero.side.upper()).table.fight.board.figures
    assert figures["ada"].at == hero.at
    assert {*figures} == {"ada", *(f.id for f in dungeon.board.everyone() if f.side != hero.side)}
    assert problems(fight) == []


def test_a_question_can_wait_after_the_end(rules):
    fight = open_fight(duel(rules))
    give(fight, "gm", "remove-figure", figure="orc", why="It flees")
    give(fight, "gm", "seat", seat="red", hand_dice=True)
    give(fight, "gm", "damage", figure="ada", formula="1d2", why="A trap")
    while waiting := decisions(fight):
        answer(fight, waiting[0], waiting[0].default)
    endings = [e for body in fight.bodies for e in body.events if isinstance(e, Ended)]
    assert endings[0].winner == "red"
    assert len(endings) == len({each.winner for each in endings})
    assert fight.table.fight.ended
    assert any(body.dice for body in fight.bodies[3:])
    assert problems(fight) == []


def test_a_table_begins_to_hide_things_with_a_chapter(rules):
    fight = play_smart(open_fight(duel(rules)))
    began = next_fight(fight, duel(rules, hide=["sheets"]), keep=())
    assert fight.table.secrecy.revealed == began.body.seq - 1
    assert began.body.salt
    rolled = give(fight, "gm", "roll", formula="3d", secret=True, why="Luck")
    assert {die.source for die in rolled.body.dice} == {"secret"}
    give(fight, "gm", "rewind", to=2, why="Back")
    play_smart(fight)
    assert next_fight(fight, duel(rules), keep=()).table.fight.board.secrets.hide == ("secrets",)
    assert problems(fight) == []

    seq, bodies = began.body.seq, fight.bodies
    bodies[seq] = began.body.but(secret_anchor=None)
    assert (seq, "dice") in problems(fight, bodies)


def test_the_audit_finds_a_kept_figure_that_was_changed_on_the_way(rules):
    fight = open_fight(duel(rules))
    body = next_fight(fight, scene(rules, ("wolf", "pack", 5))).body
    began, *rest = body.events
    assert isinstance(began, ChapterBegan)
    forged = began.but(board=began.board.changing("ada", fatigue=1))
    assert problems(fight, [fight.bodies[0], body.but(events=(forged, *rest))]) == [(1, "ruling")]


@pytest.mark.parametrize(
    ("keys", "saying"),
    [
        ({"keep": ("adda",)}, 'nearest known name is "ada"'),
        ({"keep": ()}, "nobody comes along"),
        ({"bots": ("ghosts",)}, "ghosts"),
    ],
)
def test_a_mistake_is_refused_by_name(rules, keys, saying):
    with pytest.raises(Refusal, match=saying):
        next_fight(open_fight(duel(rules)), scene(rules), **keys)


def test_there_must_be_room_at_the_start(rules):
    with pytest.raises(Refusal, match=r"map, start 1: .* is a wall"):
        scene(rules, map={"walls": [[0, 0]]})
    with pytest.raises(Refusal, match="no room for Orc"):
        next_fight(
            open_fight(duel(rules)), scene(rules, map={"walls": [[0, 1]]}), keep=("ada", "orc")
        )


@pytest.mark.parametrize("seed", range(6))
def test_random_play_goes_on_through_random_chapters(rules, seed):
    rng = random.Random(seed)
    fight = open_fight(random_scenario(rules, rng, explore=bool(seed % 2)), seed)
    play_smart(fight, until=lambda fight: fight.table.seq > 30)
    scenario = random_scenario(rules, rng, explore=True)
    start = tuple([each.at for each in scenario.board.figures.values()])
    next_fight(fight, scenario.but(start=start))
    assert RandomPlay(fight, rng, intervene=True).to_the_end().fight.ended
