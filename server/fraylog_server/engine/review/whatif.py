"""What would have happened on the same dice, and what adopting that would do."""

from collections.abc import Iterator, Sequence
from hashlib import sha256

from ..fight import DICE, Answered, Asked, Began, Closed, TweakUsed
from ..log.dice import Faces, Secret
from ..log.fight_sentences import roll_name
from ..log.narration import Line, narrate
from ..log.records import Body
from ..log.table_events import Assigned, OrderGiven
from ..offers import Offer
from ..referee.decisions import name_of, open_decisions
from ..referee.referee import Referee
from ..referee.sandbox import Played, Sandbox
from ..refusal import Refusal
from ..rolls import Die, Roll, Rolled
from ..ruleset import AnyRules
from ..table import Table
from ..values import Command, Event, Frozen
from .adoption import adopt, adoption_rewind, as_rulings
from .repeat import PlayedAction, Repeat
from .strikes import strikes

_WHY = "What if"


class Comparison(Frozen):
    seq: int
    was: list[Line]
    would: list[Line]
    differs: bool


class Adoption(Frozen):
    """What adopting would do. `fresh_rolls` name the rolls that would not keep the faces shown.

    `asks` names whom it would stop to ask. `undoes` counts the later records that it would undo.
    """

    refusal: Refusal | None = None
    fresh_rolls: tuple[str, ...] = ()
    asks: str = ""
    undoes: int = 0


class WhatIf(Frozen):
    """`was` and `would` are the tables after the first action. `stopped` is where and why."""

    changes: list[Line]
    steps: list[Comparison]
    was: Table
    would: Table
    strikes: list[Offer]
    adoption: Adoption
    stopped: tuple[int, Refusal] | None = None


class _InventedDice:
    """Faces that come from a record's number alone, and so tell nothing of the table's chain."""

    def __init__(self, seq: int) -> None:
        self._faces = Faces(sha256(f"what if {seq}".encode()).digest())

    def draw(self, roll: Roll) -> tuple[Die, ...]:
        sides = roll.sides
        return tuple([Die(sides, self._faces.next(sides), "invented") for _ in range(roll.count)])


def what_if(
    rules: AnyRules, now: Table, actions: Sequence[PlayedAction], changes: Sequence[Command]
) -> WhatIf:
    """Make `changes` just before the first action, and then play each while it stays legal.

    It plays under the edition that the table has `now`, as an adoption would.
    """
    first = actions[0]
    sandbox, invented = Sandbox(rules, first.start.fight, now.edition), _InventedDice(first.seq)
    shown = [sandbox.give(change, invented) for change in as_rulings(rules, changes, _WHY)]
    made = [line for played in shown for line in played.lines if line.kind != "ruled"]
    would, steps, stopped = sandbox.table, [], None
    for action in actions:
        try:
            played_steps = list(_play_again(sandbox, action, invented))
        except Refusal as refusal:
            stopped = (action.seq, refusal)
            break
        steps.append(_compare(rules, action, played_steps))
        if action is first:
            would, shown = sandbox.table, shown + played_steps
    adoption = _try_adopting(rules, now, first, changes, [played.body for played in shown])
    was, would = first.moments[-1].after, first.start.but(fight=would.fight)
    return WhatIf(made, steps, was, would, list(strikes(rules, first)), adoption, stopped)


def _try_adopting(
    rules: AnyRules, now: Table, action: PlayedAction, changes: Sequence[Command], shown: list[Body]
) -> Adoption:
    """Adopt on the invented dice, with no use of the table's secret, and keep nothing."""
    referee, rewind = Referee(rules, Secret(b"")), adoption_rewind("", action, _WHY)
    try:
        steps = adopt(referee, now, rewind, action, changes, 0, _InventedDice(action.seq))
    except Refusal as refusal:
        return Adoption(refusal)
    table = steps[-1].table
    kept = {die.of for step in steps for die in step.body.dice if die.of}
    fresh = []
    for body in shown:
        dice = iter(body.dice)
        for roll in [event.roll for event in body.events if isinstance(event, Rolled)]:
            if count := sum(next(dice).of not in kept for _ in range(roll.count)):
                some = f"{count} of its " if count < roll.count else ""
                whose = f"{name_of(table, roll.figure)}'s {roll_name(rules, roll.rule)}"
                fresh.append(f"{whose} ({some}{roll.count}d{roll.sides})")
    question = table.fight.question
    return Adoption(None, tuple(fresh), name_of(table, question.owner) if question else "")


def _play_again(
    sandbox: Sandbox, action: PlayedAction, invented: _InventedDice
) -> Iterator[Played]:
    repeat = Repeat(action)
    dice = repeat.dice(invented)
    yield sandbox.give(action.command, dice, action.same_decision(sandbox.rules, sandbox.table))
    while sandbox.table.fight.question:
        (decision,) = open_decisions(sandbox.rules, sandbox.table)
        answer = repeat.answer(decision)
        if answer is None and not action.finished:
            return
        yield sandbox.give(answer or decision.default, dice, decision.id)


def _compare(rules: AnyRules, action: PlayedAction, played_steps: list[Played]) -> Comparison:
    was = [line for m in action.moments for line in narrate(rules, m.before, m.after, m.body)]
    would = [line for played in played_steps for line in played.lines]
    differs = _facts([m.body for m in action.moments]) != _facts([t.body for t in played_steps])
    return Comparison(action.seq, was, would, differs)


def _facts(bodies: list[Body]) -> list[Event]:
    """The events without the marks of where the action happened to pause, or of seats."""
    return [
        event
        for body in bodies
        for event in body.events
        if not isinstance(event, Began | Asked | Closed | TweakUsed | Assigned | OrderGiven)
        and not (isinstance(event, Answered) and event.kind == DICE)
    ]
