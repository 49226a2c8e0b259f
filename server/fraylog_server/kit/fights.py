"""Fights played in memory, with no server, for a rule set's tests."""

from collections.abc import Callable
from itertools import dropwhile
from typing import Any

from ..engine.log.dice import Secret, practice_key
from ..engine.log.narration import narrate
from ..engine.log.records import Origin, Request
from ..engine.log.timeline import Moment, jump_of, line_to
from ..engine.referee.automatic import suggest
from ..engine.referee.chapters import NextFight
from ..engine.referee.decisions import Decision, open_decisions
from ..engine.referee.memory import MemoryTable
from ..engine.referee.referee import Step
from ..engine.review.adoption import adopt, adoption_rewind
from ..engine.review.repeat import PlayedAction, played_actions
from ..engine.table import BOT
from ..engine.values import GM, Command, Id
from .scenario import Scenario


def open_fight(scenario: Scenario, seed: int = 1, links: int = 64) -> MemoryTable:
    """The same seed and commands give the same fight. Its dice chains have that many `links`."""
    scenario.check_can_open()
    identity, seating = scenario.identity("test", practice=True), scenario.seating()
    secret = Secret(practice_key(seed), links)
    return MemoryTable(scenario.rules, secret, identity, seating, scenario.board, scenario.explore)


def decisions(fight: MemoryTable) -> list[Decision]:
    return open_decisions(fight.rules, fight.table)


def answer(
    fight: MemoryTable, decision: Decision, command: Command, origin: Origin = "person"
) -> Step:
    """Answer as the seat that owns the decision."""
    seat = fight.table.seat_of(decision.owner)
    seat = GM if seat == BOT else seat
    request = Request(_next_id(fight), seat, command.kind, command.args, decision.id, origin)
    return fight.submit(request)


def give(fight: MemoryTable, seat: str, kind: str, /, **args: Any) -> Step:
    """Give a command that answers no decision."""
    return fight.submit(Request(_next_id(fight), seat, kind, args))


def next_fight(fight: MemoryTable, scenario: Scenario, **args: Any) -> Step:
    """Bring in a scenario as the GM, perhaps with `keep` and `bots`."""
    request = Request(_next_id(fight), GM, NextFight.kind, {"scenario": scenario.title, **args})
    step = fight.referee.next_fight(fight.table, request, scenario.as_next(), 0)
    fight.steps.append(step)
    return step


def act(fight: MemoryTable, who: Id, kind: str, /, **args: Any) -> Step:
    """Give defaults until `who` has a decision that this answers, and answer it."""
    action = fight.rules.action_index.get(kind)
    while True:
        waiting, asked = decisions(fight), fight.table.fight.question
        for decision in waiting:
            fits = action and decision.source.kind in action.decisions
            if decision.owner == who and (fits or asked or decision.is_optional):
                return answer(fight, decision, Command(kind, args))
        answer(fight, waiting[0], waiting[0].default)


def play_smart(
    fight: MemoryTable, until: Callable[[MemoryTable], object] = lambda fight: False
) -> MemoryTable:
    """Have the rule set's bot play every side, until the fight is over or there are no turns."""
    while (waiting := decisions(fight)) and not waiting[0].is_optional and not until(fight):
        answer(fight, waiting[0], suggest(fight.rules, fight.table, waiting[0]), "bot")
    return fight


def moments_of(fight: MemoryTable) -> list[Moment]:
    befores = [None, *(step.table for step in fight.steps)]
    return [Moment(s.body, b, s.table) for b, s in zip(befores, fight.steps, strict=False)]


def story(fight: MemoryTable) -> list[str]:
    """Each line of the whole fight."""
    return [
        line.text
        for moment in moments_of(fight)
        for line in narrate(fight.rules, moment.before, moment.after, moment.body)
    ]


def actions_of(fight: MemoryTable) -> list[PlayedAction]:
    """The actions and rulings that no rewind has undone."""
    moments, jumps = moments_of(fight), list(filter(None, map(jump_of, fight.bodies)))
    line = [moments[seq] for stretch in line_to(fight.table.seq, jumps) for seq in stretch]
    return list(played_actions(dropwhile(lambda moment: not moment.begins_an_action, line)))


def adopt_at(fight: MemoryTable, seq: int, *changes: Command) -> list[Step]:
    """Adopt a what-if of the action that began in record `seq`. Gives the new steps."""
    (action,) = [each for each in actions_of(fight) if each.seq == seq]
    rewind = adoption_rewind(_next_id(fight), action, "On second thought")
    steps = adopt(fight.referee, fight.table, rewind, action, changes, 0)
    fight.steps += steps
    return steps


def _next_id(fight: MemoryTable) -> str:
    return f"c{len(fight.steps)}"
