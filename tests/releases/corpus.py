"""The fights that pin a release's rulings: the samples, random scenarios and the case files."""

import random
from collections import defaultdict, deque
from pathlib import Path
from unittest.mock import patch

from fraylog_server.engine.fight import DICE
from fraylog_server.engine.referee.sandbox import Sandbox
from fraylog_server.engine.rolls import Rolled
from fraylog_server.engine.values import Command
from fraylog_server.kit.fights import act, actions_of, adopt_at, answer, decisions, give, play_smart
from fraylog_server.kit.scenario import Scenario
from fraylog_server.rules import BUILT_IN
from fraylog_server.scenarios import runner
from fraylog_server.scenarios.case import read_case
from fraylog_server.scenarios.files import parse
from fraylog_server.scenarios.scenario import samples
from tests.support.fights import open_fight, random_scenario
from tests.support.random_play import RandomPlay
from tests.support.scenes import FACE_TO_FACE

CASES = Path(__file__).parents[1] / "cases"
RANDOM_FIGHTS = 40
CROWDED = """
rules = "tft"
options = { initiative = "fixed", ties = "listed" }
figure = [
    { id = "ada", side = "red", at = [0, 0], facing = "s", st = 12, dx = 14, posture = "prone" },
    { id = "cato", side = "blue", at = [0, 1], facing = "n", st = 12, dx = 13 },
    { id = "bram", side = "blue", at = [0, 0], facing = "n", st = 12, dx = 9 },
    { id = "dirk", side = "blue", at = [0, 0], facing = "n", st = 12, dx = 8 },
]
"""


def fights():
    """Each fight with its name."""
    for seed, name in enumerate(samples()):
        yield f"{name}-by-bots", play_smart(open_fight(name, seed, links=1024))
        yield f"{name}-at-random", _at_random(open_fight(name, seed), random.Random(seed))
        yield f"{name}-disputed", _disputed(open_fight(name, seed), random.Random(seed))
    yield "stalemate", _stalemate()
    yield "no-room-to-stand", _no_room_to_stand()
    for rules in BUILT_IN:
        for seed in range(RANDOM_FIGHTS):
            rng = random.Random(seed)
            fight = open_fight(random_scenario(rules, rng), seed)
            yield f"{rules}-random-{seed}", _at_random(fight, rng)
    for path in sorted(CASES.rglob("*.toml")):
        if fight := _on_entered_dice(path):
            yield f"{path.parent.name}-case-{path.stem}", fight


def _at_random(fight, rng):
    RandomPlay(fight, rng, intervene=True).to_the_end()
    return fight


def _disputed(fight, rng):
    """Every few actions the GM adopts a modifier to a roll, or strikes one."""
    for _ in range(6):
        stop = fight.table.seq + 12
        play_smart(fight, lambda fight, stop=stop: fight.table.seq > stop)
        checks = [
            (action.seq, event.roll)
            for action in actions_of(fight)
            for moment in action.moments
            for event in moment.body.events
            if isinstance(event, Rolled) and event.roll.style != "amount"
        ]
        for seq, roll in checks[-1:]:
            changes = [Command("modifier", {"figure": roll.figure, "value": rng.choice([-3, 3])})]
            for modifier in roll.modifiers[:1]:
                struck = {"figure": roll.figure, "rule": modifier.rule, "roll": roll.rule}
                changes.append(Command("drop-modifier", struck))
            give(fight, "spectator", "note", on=seq, text="Surely not", objection=True)
            adopt_at(fight, seq, *changes)
    return play_smart(fight)


def _stalemate():
    fight = open_fight(FACE_TO_FACE)
    while waiting := decisions(fight):
        answer(fight, waiting[0], waiting[0].default, "bot")
    return fight


def _no_room_to_stand():
    fight = open_fight(CROWDED)
    act(fight, "ada", "stand")
    act(fight, "cato", "step-in", target="ada")
    return play_smart(fight)


def _on_entered_dice(path):
    """A case played at a table where every seat enters the case's dice.

    None if it rolls as it opens, when no seat can yet.
    """
    case, bodies = read_case(parse(path.read_bytes())), _bodies_of_case(path)
    fight = open_fight(Scenario(case.rules, case.title, "", case.fight.board, {}))
    if fight.bodies[0].dice:
        return None
    for seat in fight.table.seating.seats:
        if seat != "spectator":
            give(fight, "gm", "seat", seat=seat, hand_dice=True)
    for body in bodies:
        request, faces = body.command, defaultdict(deque)
        for event in body.events:
            if isinstance(event, Rolled) and event.faces:
                faces[event.roll.figure].append(event.faces)
        if request.decision:
            (decision,) = [
                d for d in decisions(fight) if request.decision.startswith(f"{d.owner}/")
            ]
            answer(fight, decision, request.command)
        else:
            give(fight, "gm", request.kind, **request.args)
        while (question := fight.table.fight.question) and question.kind == DICE:
            entered = Command("enter", {"faces": faces[question.owner].popleft()})
            answer(fight, decisions(fight)[0], entered)
    return fight


def _bodies_of_case(path):
    bodies = []

    class Recording(Sandbox):
        def give(self, *arguments):
            played = super().give(*arguments)
            bodies.append(played.body)
            return played

    with patch.object(runner, "Sandbox", Recording):
        runner.run_file(path)
    return bodies
