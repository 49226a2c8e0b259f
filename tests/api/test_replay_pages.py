"""A replay page stores what changed: it shows the same, stays small, and is checked in full."""

import asyncio
import random
from collections import Counter
from functools import cache

import pytest

from fraylog.v1 import table_service_pb2 as pb
from fraylog.v1.command_pb2 import Value
from fraylog.v1.record_pb2 import Line, Update
from fraylog.v1.view_pb2 import View
from fraylog_server.api import page
from fraylog_server.api.offline import OfflineFight
from fraylog_server.api.replays import view_comparison
from fraylog_server.api.replays.checking import check_story
from fraylog_server.api.replays.contents import replay_of
from fraylog_server.api.replays.differences import differences
from fraylog_server.api.replays.reading import StoredViews
from fraylog_server.api.replays.storing import LISTS, ViewStore
from fraylog_server.api.wire import records
from fraylog_server.kit.fights import act, decisions, give
from fraylog_server.kit.random_play import RandomPlay
from fraylog_server.rules import BUILT_IN
from tests.releases.pinned import RELEASES
from tests.support.fights import open_fight, random_scenario
from tests.support.forging import forged_page, lines_of
from tests.support.replays import (
    give_defaults,
    logged_records,
    two_ranks,
    whole_records,
    write_views_out,
)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("rules", BUILT_IN)
def test_each_record_shows_what_a_spectator_was_sent(rules, seed):
    rng = random.Random(seed)
    fight = open_fight(random_scenario(rules, rng), seed)
    RandomPlay(fight, rng, intervene=True).to_the_end()
    logged = logged_records(fight)
    for each, stored in zip(logged, whole_records(replay_of(fight.rules, logged)), strict=True):
        sent = records.update(fight.rules, each)
        for decision in sent.view.decisions:
            for unshown in ("id", "offers", "default_command"):
                decision.ClearField(unshown)
        assert stored.update == sent


def test_any_lists_come_back_as_they_were_stored():
    rng, replay, lists = random.Random(1), pb.Replay(), [[]]
    store = ViewStore(replay)
    for _ in range(300):
        parts = list(rng.choice(lists))
        at = rng.randint(0, len(parts))
        parts[at : at + rng.randrange(4)] = [rng.randbytes(1) for _ in range(rng.randrange(9))]
        lists.append(parts[at:] + parts[:at] if rng.random() < 0.2 else parts)
        store.add(View(), [lists[-1]] * len(LISTS))
        replay.records.add()
    views = StoredViews(replay)
    assert [[views.parts[n] for n in views.lists[v.lists[0]]] for v in views.views] == lists[1:]


def waiting(fight):
    give_defaults(fight, 20)


def taking_back(fight):
    for _ in range(10):
        give_defaults(fight, 1)
        give(fight, fight.table.activity.undo_seat, "take-back")


def handing_over(fight):
    for n in range(20):
        give(fight, "gm", "assign", figure=f"blue-{n:03}", seat="red")


def ordering(fight):
    for n in range(20):
        give(fight, "gm", "order", figure=f"red-{n:03}", topic="dodge", order="never")


def holding(fight):
    for n in range(10):
        at = fight.table.fight.board.figures[f"red-{n:03}"].at
        give(fight, "gm", "place", figure=f"blue-{n:03}", at=at, why="Ambush")
        give(fight, "gm", "set-hold", by=f"blue-{n:03}", on=f"red-{n:03}", why="Ambush")


def stepping(fight):
    """Each figure's turn sets aside the decisions of all the others, and then brings them back."""
    for _ in range(10):
        who = decisions(fight)[3].owner
        x, y = fight.table.fight.board.figures[who].at
        act(fight, who, "move", path=((x + 1, y),))
        act(fight, who, "pass")


def cost_of(rules, figures, play, monkeypatch):
    """The bytes that `play` adds to a page, and the tokens and questions that it has made."""
    fight, calls, costs = two_ranks(rules, figures), Counter(), []
    start = len(fight.steps)
    play(fight)
    with monkeypatch.context() as patch:
        for name in ("token", "question_text"):
            counted = getattr(fight.rules, name)
            patch.setattr(
                fight.rules, name, lambda *a, n=name, f=counted: calls.update([n]) or f(*a)
            )
        for logged in (logged_records(fight)[:start], logged_records(fight)):
            calls.clear()
            costs.append(Counter(calls, bytes=replay_of(fight.rules, logged).ByteSize()))
    return costs[1] - costs[0]


@pytest.mark.parametrize(
    ("rules", "play"),
    [
        *[(rules, play) for rules in BUILT_IN for play in (waiting, handing_over, ordering)],
        *[("tft", taking_back), ("tft", holding), ("llcf", taking_back), ("llcf", stepping)],
    ],
)
def test_a_record_costs_the_same_among_five_times_the_figures(rules, play, monkeypatch):
    few, many = (cost_of(rules, figures, play, monkeypatch) for figures in (50, 250))
    assert 0 < many["bytes"] <= 1.1 * few["bytes"]
    assert many["token"] == few["token"] <= 40
    # A ruling may change what any figure is asked.
    assert play is holding or many["question_text"] == few["question_text"] <= 40


@pytest.fixture(scope="module")
def honest():
    fight = OfflineFight(RELEASES[0].archives["duel-disputed"])
    return asyncio.run(fight.export(pb.EXPORT_FORMAT_HTML))


def forge_part(replay, change):
    """Change a token that the middle of the fight first shows."""
    views = StoredViews(replay)
    place = views.lists[views.views[len(views.views) // 2].lists[0]][0]
    part = views.part(place)
    change(part.tokens[0])
    replay.parts[place] = part.SerializeToString()


def told_facts(replay):
    return next(line.facts for line in lines_of(replay) if line.kind == "hurt")


def a_vast_list(replay):
    """Each doubles the last, to 2**30 parts."""
    replay.lists.add(runs=[pb.PartRun(parts=[0])])
    for n in range(30):
        replay.lists.add(base=len(replay.lists) - 1, runs=[pb.PartRun(count=2**n)] * 2)


def an_earlier_drawing(replay):
    replay.views[-1].lists[0] = replay.views[0].lists[0]


def first_run(replay):
    return next(run for each in replay.lists for run in each.runs if run.count)


FORGERIES = {
    "health": lambda r: forge_part(r, lambda token: setattr(token, "health", 25)),
    "a token's fact": lambda r: forge_part(r, lambda t: setattr(t.facts["dx"], "integer", 25)),
    "an added fact": lambda r: forge_part(r, lambda t: setattr(t.facts["cheat"], "flag", True)),
    "a line's fact": lambda r: setattr(told_facts(r)["hits"], "integer", 25),
    "a fact's type": lambda r: setattr(told_facts(r)["hits"], "text", "1"),
    "an earlier drawing": an_earlier_drawing,
    "a hidden figure": lambda r: r.lists[0].runs[0].parts.pop(),
    "figures in another order": lambda r: r.lists[0].runs[0].parts.reverse(),
    "no seats": lambda r: r.views[3].lists.pop(4),
    "another list": lambda r: r.views[3].lists.append(0),
    "a turn": lambda r: setattr(r.views[3].rest, "turn", 9),
    "a token outside the lists": lambda r: r.views[3].rest.tokens.add(id="ghost"),
    "a second view": lambda r: r.records[3].update.view.tokens.add(id="ghost"),
    "no views": lambda r: r.ClearField("views"),
    "too few views": lambda r: r.views.pop(),
    "a missing list": lambda r: r.views[3].lists.__setitem__(0, 2**32 - 1),
    "a missing part": lambda r: r.parts.pop(),
    "an unreadable part": lambda r: r.parts.__setitem__(0, b"\xff"),
    "a list made from itself": lambda r: setattr(r.lists[0], "base", 0),
    "a run past the end": lambda r: setattr(first_run(r), "start", 2**32 - 1),
    "a vast list": a_vast_list,
}


@pytest.mark.parametrize("told_by", [None, "another release"])
async def test_a_forged_or_malformed_page_fails(honest, told_by):
    page_by = forged_page(honest, lambda r: setattr(r, "told_by", told_by or r.told_by))
    assert (await OfflineFight(page_by).verify()).ok
    for name, forge in FORGERIES.items():
        verdict = await OfflineFight(forged_page(page_by, forge)).verify()
        assert {each.kind for each in verdict.problems} == {"story"}, name


async def test_only_another_release_may_lack_a_fact(honest):
    lacking = forged_page(honest, lambda replay: told_facts(replay).clear())
    assert not (await OfflineFight(lacking).verify()).ok
    older = forged_page(lacking, lambda replay: setattr(replay, "told_by", "older"))
    verdict = await OfflineFight(older).verify()
    assert (verdict.ok, list(verdict.reworded)) == (True, [])


@pytest.mark.parametrize(("hits", "caught"), [(3, False), (4, True)])
def test_facts_are_checked_where_a_release_told_fewer_lines(hits, caught):
    shown, todays = (
        Update(lines=[Line(kind="hurt", facts={"hits": Value(integer=n)})]) for n in (hits, 3)
    )
    todays.lines.add(kind="winced")
    assert any(each.what == "story facts" for each in differences(shown, todays)) == caught


async def test_a_page_with_its_views_written_out_verifies(honest):
    assert (await OfflineFight(forged_page(honest, write_views_out)).verify()).ok


@cache
def long_replay(figures):
    fight = two_ranks("tft", figures)
    give_defaults(fight, 60)
    return replay_of(fight.rules, logged_records(fight)).SerializeToString()


def checked(shown, todays, monkeypatch):
    """The verdict on a page from another release, and the bytes of each pair of parts compared."""
    compared, verdict, compare = [], pb.VerifyResponse(), view_comparison.differences
    shown.told_by = "another release"
    with monkeypatch.context() as patch:
        patch.setattr(
            view_comparison,
            "differences",
            lambda a, b, what: compared.append(a.ByteSize() + b.ByteSize()) or compare(a, b, what),
        )
        check_story(page.SavedPage(shown, page.program_digest()), todays, verdict)
    return verdict, compared


def test_a_token_is_compared_once_however_many_records_show_it(monkeypatch):
    shown, todays = (pb.Replay.FromString(long_replay(200)) for _ in range(2))
    for place, data in enumerate(shown.parts):
        part = View.FromString(data)
        for token in part.tokens:
            token.facts.clear()
        shown.parts[place] = part.SerializeToString()
    verdict, compared = checked(shown, todays, monkeypatch)
    assert (list(verdict.problems), len(compared)) == ([], 200 + 60)


def test_one_vast_part_is_not_compared_again_and_again(monkeypatch):
    shown, todays = (pb.Replay.FromString(long_replay(200)) for _ in range(2))
    shown.parts.append(View(caption="x" * 300_000).SerializeToString())
    shown.lists.add(runs=[pb.PartRun(parts=[len(shown.parts) - 1] * 200)])
    shown.views[0].lists[0] = len(shown.lists) - 1
    verdict, compared = checked(shown, todays, monkeypatch)
    assert "damaged" in verdict.problems[-1].text
    assert sum(compared) < 10 * shown.ByteSize()
