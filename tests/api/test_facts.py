"""Tokens and lines have the facts that the rule pages list, and no others."""

import enum
import random
import re
import tomllib
from collections import defaultdict
from pathlib import Path
from typing import ClassVar

import pytest

from fraylog.v1.record_pb2 import Line, Update
from fraylog.v1.view_pb2 import View
from fraylog_d20 import D20
from fraylog_server.api.wire import facts, records, views
from fraylog_server.cli.book_text import markdown
from fraylog_server.engine.facts import fact_paths
from fraylog_server.engine.fight import STALLED, Asked, Question, Resumed
from fraylog_server.engine.log import narration
from fraylog_server.engine.log.line_facts import TABLE_LINES
from fraylog_server.engine.log.records import ENGINE_EVENTS
from fraylog_server.engine.log.table_events import (
    EditionSet,
    Failed,
    HistoryLost,
    Ordered,
    Planned,
    Revealed,
)
from fraylog_server.engine.reading import FigureId
from fraylog_server.engine.secrets import CameIntoView, WentOutOfView
from fraylog_server.engine.table import Edition
from fraylog_server.engine.values import Cell, Event, Frozen
from fraylog_server.history.log import next_logged
from fraylog_server.kit.checking import faults_of
from fraylog_server.kit.fights import act, give
from fraylog_server.kit.random_play import RandomPlay
from fraylog_server.kit.scenario import scenario_under
from fraylog_server.rules import BUILT_IN, rule_set
from fraylog_server.scenarios.runner import run_file
from tests.releases.pinned import RELEASES
from tests.releases.test_corpus import replayed
from tests.rules.tft.scenes import person, scene
from tests.support.fights import open_fight, random_scenario
from tests.support.scenes import FACE_TO_FACE, IN_ARMOR

CASES = Path(__file__).parents[1] / "cases"
TOKEN = "a token"
RARE = (HistoryLost(9, b"", b""), EditionSet(Edition()), Failed(), Asked(Question("", STALLED, ())))
RARE += (Resumed(),)


def native(value):
    held = getattr(value, kind := value.WhichOneof("kind"))
    if kind == "list":
        return [native(each) for each in held.values]
    return (held.x, held.y) if kind == "cell" else held


def facts_of(message):
    return {name: native(value) for name, value in message.facts.items()}


def documented(rules):
    """From the page itself: by kind of line, and for a token, each fact's type."""
    _, tokens, *lines = re.split(r"## .*Facts of a .*\n", markdown(rules))
    row = r"\| `(.*?)` \| (.*?) \| (.*?) \|\n"
    assert all(meaning for _, _, meaning in re.findall(row, tokens))
    found = {TOKEN: {name: types for name, types, _ in re.findall(row, tokens)}}
    for kind, types, meaning in re.findall(row, "".join(lines)):
        found[kind] = dict(re.findall(r"`(\w+)`: ([^;]*)", types))
        assert meaning and set(re.findall(r"`(\w+)`", meaning)) == set(found[kind]), kind
    return found


def has_type(value, words):
    kind, words = value.WhichOneof("kind"), words.removeprefix("optional ")
    if words.startswith("list of "):
        return kind == "list" and all(has_type(each, words[8:]) for each in value.list.values)
    types, _, choices = words.partition(" (")
    return kind in re.findall(r"\w+", types) and (not choices or f'"{value.text}"' in choices)


class Sent:
    """Holds each token and line to the page, and notes what of the page has been seen."""

    def __init__(self, rules):
        self.rules, self.page, self.seen = rules, documented(rules), defaultdict(set)
        self._checked = set()

    def fight(self, bodies, tables):
        writer, logged = views.ViewWriter(self.rules), None
        for body, table in zip(bodies, tables, strict=True):
            logged = next_logged(logged, body, table)
            update = Update.FromString(records.serialized_update(writer, logged, "no view"))
            for token in View.FromString(writer.view(table, with_decisions=False)).tokens:
                self._check(TOKEN, token)
            for line in update.lines:
                self.line(line)

    def line(self, line):
        if "event" in line.facts:
            assert line.kind == "rolled"
            line.kind = line.facts.pop("event").text
        self._check(line.kind, line)

    def _check(self, kind, message):
        if (key := message.SerializeToString(deterministic=True)) in self._checked:
            return
        self._checked.add(key)
        self.seen[kind].update(message.facts)
        for name, value in message.facts.items():
            assert has_type(value, self.page[kind][name]), (kind, name, value)
        for name, words in self.page[kind].items():
            assert name in message.facts or words.startswith(("optional", "figure")), (kind, name)

    def unseen(self):
        return {
            kind: named.keys() - self.seen.get(kind, ())
            for kind, named in self.page.items()
            if self.seen.get(kind) != set(named)
        }


def play_at_random(sent, scenario, seed):
    fight = open_fight(scenario, seed)
    RandomPlay(fight, random.Random(seed), intervene=True).to_the_end()
    sent.fight(fight.bodies, [step.table for step in fight.steps])
    return fight


@pytest.mark.parametrize("name", BUILT_IN)
def test_every_fact_sent_is_documented_and_every_documented_one_is_sent(name, monkeypatch):
    monkeypatch.setattr(narration, "HOUSE_RULES_TOLD", 1)
    sent = Sent(rule_set(name))
    for archive in RELEASES[-1].archives.values():
        rules, bodies, tables = replayed(archive)
        if rules.name == name:
            sent.fight(bodies, tables[1:])
    for seed in range(2):
        fight = play_at_random(sent, random_scenario(name, random.Random(seed)), seed)
    give(marked := open_fight(IN_ARMOR[name]), "gm", "effect", figure="ada", name="dazed", why="So")
    give(marked, "gm", "edit-figure", figure="ada", notes="Owes Bram a drink", why="So")
    give(marked, "gm", "time-limit", seconds=60)
    give(marked, "red", "join")
    give(marked, "gm", "clock", paused=True)
    give(marked, "gm", "sharing", allowed=False)
    give(marked, "gm", "rename-seat", seat="red", name="Alice")
    give(marked, "gm", "remove-seat", seat="blue")
    sent.fight(marked.bodies, [step.table for step in marked.steps])
    if name == "tft":
        wizard = {"iq": 16, "dx": 18, "mana": 5, "spells": ["illusion"]}
        magical = scene(person("ada", (0, -3), **wizard), person("bram", (0, 0)))
        act(magical, "ada", "cast", spell="illusion", creature="wolf", at=(0, -2))
        sent.fight(magical.bodies, [step.table for step in magical.steps])
    told = narration.narrate(sent.rules, None, fight.table, fight.bodies[1].but(events=RARE))
    others = (CameIntoView("ada"), WentOutOfView("ada"), Revealed(0), Planned("a"), Ordered("a"))
    told += [narration.line_of(event, "Told.") for event in others]
    for case in [run_file(path) for path in (CASES / name).rglob("*.toml")]:
        told += [line for step in case.steps for line in step.lines if case.rules == name]
    for line in records.lines(sent.rules, told):
        sent.line(line)
    # No rule of `tft` changes a die.
    assert sent.unseen().keys() == ({"roll-changed"} if name == "tft" else set()), sent.unseen()


def test_a_plug_in_has_the_fields_of_its_figures_and_events_with_no_code():
    sent, goblins = Sent(D20()), tomllib.loads(D20().samples["goblins"].decode())
    for seed in range(5):
        play_at_random(sent, scenario_under(sent.rules, goblins), seed)
    warren = scenario_under(sent.rules, tomllib.loads(D20().samples["warren"].decode()))
    play_at_random(sent, warren, 0)
    fight, door = open_fight(warren), {"at": (7, 0), "to": (8, 0), "why": "So"}
    give(fight, "gm", "door", state="gone", **door)
    give(fight, "gm", "terrain", key="dark", **door)
    give(fight, "gm", "show", figure="nix", why="So")
    give(fight, "gm", "add-figure", preset="goblin", side="blue", at=(4, 0), why="So")
    give(fight, "gm", "remove-figure", figure="grub", why="So")
    give(fight, "gm", "option", name="flanking", value=False, why="So")
    sent.fight(fight.bodies, [step.table for step in fight.steps])
    assert sent.unseen().keys().isdisjoint([TOKEN, *sent.rules.book.lines]), sent.unseen()
    assert {"hp", "ac"} < sent.seen[TOKEN]


def test_each_table_event_that_is_told_has_its_facts_chosen():
    assert {each.__name__ for each in ENGINE_EVENTS - TABLE_LINES.keys()} == {"Began", "TweakUsed"}


def test_a_token_gives_as_numbers_what_its_sheet_says_in_words():
    fight = open_fight(FACE_TO_FACE + 'armor = "leather"\nready = ["broadsword", "small shield"]')
    give(fight, "gm", "edit-figure", figure="bram", wounds=3, why="An old wound")
    bram = views.view(fight.rules, fight.table).tokens[1]
    assert {each.label: each.value for each in bram.stats}["adjDX"] == "10 (DX 12)"
    assert facts_of(bram) == {
        **{"st": 9, "full_st": 12, "dx": 12, "adj_dx": 10, "ma": 8, "wounds": 3, "fatigue": 0},
        **{"status": "active", "conditions": [], "facing": "n", "moved": False, "acted": False},
        **{"armor": "leather", "armor_stops": 2, "shield_stops": 1, "talents": [], "carried": []},
        **{"ready": ["broadsword", "small shield"], "weapon": "broadsword"},
        **{"damage_dice": 2, "damage_adds": 0, "iq": 8},
    }


def test_a_roll_has_the_facts_of_the_line_that_leads_in_to_it():
    fight = open_fight(FACE_TO_FACE)
    step = act(fight, "ada", "tackle", target="bram")
    told = narration.narrate(fight.rules, None, step.table, step.body)
    first, second = [each for each in records.lines(fight.rules, told) if each.kind == "rolled"][:2]
    tackle = {"figure": "ada", "target": "bram", "move": "tackle", "part": "body"}
    assert facts_of(first) == {"event": "wrestled", **tackle}
    assert (first.facts["target"].figure, facts_of(second)) == ("bram", {"figure": "bram"})


class School(enum.Enum):
    FIRE = "fire"


class Focus(Frozen):
    power: int


class Cast(Event, tag="cast"):
    figure: str
    victims: list[FigureId]
    school: School
    area: tuple[Cell, ...]
    cost: int
    focus: Focus
    grid: tuple[tuple[int, ...], ...] = ((1, 2, 3),)
    costs: dict[str, int] = {}
    seed: bytes = b"x"
    name: str | None = None
    rule: str = "attack.roll"


def line_of(event):
    return Line.FromString(facts.of_line(narration.Line("cast", "", event=event)))


def test_only_what_a_value_can_hold_is_a_fact():
    cast = Cast("ada", ["bram"], School.FIRE, ((1, 2),), -(2**31), Focus(3))
    small = {"figure": "ada", "victims": ["bram"], "school": "fire"}
    assert facts_of(line_of(cast)) == {**small, "area": [(1, 2)], "cost": -(2**31)}
    assert line_of(cast).facts["victims"].list.values[0].figure == "bram"
    vast = cast.but(area=((0, 0),) * (facts.ITEMS_IN_A_FACT + 1), cost=2**31)
    assert facts_of(line_of(vast)) == small


class Focused(Event, tag="focused"):
    focus: Focus
    line_facts: ClassVar = fact_paths(power="focus.power")


class Unfocused(Focused, tag="unfocused"):
    line_facts: ClassVar = fact_paths("focus")


def test_an_event_may_choose_its_facts():
    assert facts_of(line_of(Focused(Focus(3)))) == {"power": 3}


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"events": (*D20.events, Unfocused)}, 'Unfocused has no small value at "focus"'),
        ({"book": D20().book.but(token_facts={"mana": "Magic."})}, '"mana", which its tokens lack'),
        ({"book": D20().book.but(lines={"cast": "A spell."})}, '"cast", but no event has that'),
        ({"book": D20().book.but(lines={"attacked": "For `hits`."})}, '"attacked" lacks'),
    ],
)
def test_a_fact_that_is_not_there_is_a_fault(changes, fault):
    (found,) = faults_of(type("Variant", (D20,), {"__module__": D20.__module__, **changes})())
    assert fault in found
