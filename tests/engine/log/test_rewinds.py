"""A rewind on a large board stores what changed."""

import json
import random
from hashlib import sha256

import pytest

from fraylog_server.engine.log import rewinds
from fraylog_server.engine.log.changes import Change
from fraylog_server.engine.log.evolve import fold
from fraylog_server.engine.log.records import codec, digest, encode, plain
from fraylog_server.engine.referee.automatic import suggest
from fraylog_server.history.verifying import verify_records
from fraylog_server.kit.fights import act, answer, decisions, give
from tests.support.fights import open_fight, random_scenario, records_of


def marsh(size):
    """A square map that is terrain from end to end."""
    figures = [
        {"id": "ada", "side": "red", "at": [0, 0]},
        {"id": "bram", "side": "blue", "at": [9, 9]},
    ]
    cells = [[x, y] for x in range(size) for y in range(size)]
    return {
        "rules": "llcf",
        "options": {"initiative": "fixed"},
        "map": {"width": size, "height": size, "difficult": cells},
        "figure": figures,
    }


def taken_back(size):
    fight = open_fight(marsh(size))
    act(fight, "ada", "move", path=((1, 1),))
    give(fight, "red", "take-back")
    return fight


def read_back(fight):
    table, decoder = None, codec(fight.rules)
    for seq, body in enumerate(fight.bodies):
        table = fold(table, decoder.body(seq, encode(body)))
        yield table


def test_its_size_does_not_grow_with_the_map_which_stays_shared():
    small, large = taken_back(60), taken_back(200)

    assert len(encode(large.bodies[-1])) == len(encode(small.bodies[-1])) < 400
    first, _, last = read_back(large)
    assert last.fight == first.fight
    assert last.fight.board.map is first.fight.board.map


@pytest.mark.parametrize("name", ["brawl", "rats", "tavern", "ruins"])
def test_a_sample_is_stored_whole_so_that_the_first_release_can_read_it(name):
    fight = open_fight(name)
    assert give(fight, "gm", "rewind", to=0, why="Again").body.events[0].fight


def test_the_digest_of_a_large_fight_is_that_of_its_json():
    fight = open_fight(marsh(60)).table.fight
    text = json.dumps(plain(fight), sort_keys=True, separators=(",", ":"))
    assert digest(fight) == sha256(text.encode()).hexdigest()


@pytest.mark.parametrize("rules", ["tft", "llcf"])
@pytest.mark.parametrize("seed", range(6))
def test_any_rewind_reads_back_as_the_very_fight(rules, seed, monkeypatch):
    rng = random.Random(seed)
    with monkeypatch.context() as patch:
        patch.setattr(rewinds, "WHOLE_FIGHT_SIZE", 0)
        fight, went_to = open_fight(random_scenario(rules, rng), seed), {}
        for _ in range(80):
            waiting, luck = decisions(fight), rng.random()
            if not waiting or luck < 0.15:
                went_to[fight.table.seq + 1] = to = rng.randint(0, fight.table.seq)
                give(fight, "gm", "rewind", to=to, why="Again")
            elif luck < 0.2:
                figure = rng.choice(sorted(fight.table.fight.board.figures))
                give(fight, "gm", "remove-figure", figure=figure, why="Gone")
            else:
                answer(fight, waiting[0], suggest(fight.rules, fight.table, waiting[0]))

    fights = [table.fight for table in read_back(fight)]
    assert went_to
    for seq, to in went_to.items():
        assert fight.bodies[seq].events[0].fight is None
        assert fights[seq] == fights[to]
        assert list(fights[seq].board.figures) == list(fights[to].board.figures)
    assert not verify_records(records_of(fight.bodies)).report.problems


@pytest.mark.parametrize(
    ("change", "kind"),
    [
        (Change(("figures", "bram", "at"), (5, 5)), "ruling"),
        (Change(("figures", "bram", "at"), "here"), "unreadable"),
        (Change(("figures", "nobody", "at"), (5, 5)), "unreadable"),
        (Change(("turn", "deeper"), 1), "unreadable"),
        (Change(()), "unreadable"),
    ],
)
def test_a_change_too_many_is_caught(change, kind):
    *earlier, last = taken_back(60).bodies
    (event,) = last.events
    forged = event.but(changes=event.changes.but(board=(*event.changes.board, change)))

    report = verify_records(records_of([*earlier, last.but(events=(forged,))])).report

    assert [(each.seq, each.kind) for each in report.problems] == [(2, kind)]
