"""What would have happened on the same dice, and making that real."""

from collections.abc import Iterator, Sequence
from hashlib import sha256

from .decisions import open_decisions
from .dice import Die, Faces
from .fight import DICE, Answered, Asked, Began, Closed, TweakUsed
from .names import match_name
from .narration import Line, narrate
from .records import Body, Request
from .referee import Referee, Step
from .refusal import Refusal, invalid, over_limit
from .repeat import PlayedAction, Repeat
from .rolls import Roll
from .ruleset import AnyRules
from .rulings import WHY, ruling_index
from .sandbox import Sandbox, Trial
from .table import Table
from .table_commands import Rewind
from .values import GM, Command, Event, Frozen

MAX_CHANGES = 20


class Comparison(Frozen):
    seq: int
    was: list[Line]
    would: list[Line]
    differs: bool


class WhatIf(Frozen):
    """`was` and `would` are the tables after the first action. `stopped` is where and why."""

    changes: list[Line]
    steps: list[Comparison]
    was: Table
    would: Table
    stopped: tuple[int, Refusal] | None = None


class _InventedDice:
    """Faces that come from a record's number alone, and so tell nothing of the table's chain."""

    def __init__(self, seq: int) -> None:
        self._faces = Faces(sha256(f"what if {seq}".encode()).digest())

    def draw(self, roll: Roll) -> tuple[Die, ...]:
        sides = roll.sides
        return tuple([Die(sides, self._faces.next(sides), "invented") for _ in range(roll.count)])


def what_if(rules: AnyRules, actions: Sequence[PlayedAction], changes: Sequence[Command]) -> WhatIf:
    """Make `changes` just before the first action, and then play each while it stays legal."""
    first = actions[0]
    sandbox, invented = Sandbox(rules, first.start.fight), _InventedDice(first.seq)
    made = [
        line
        for change in _as_rulings(rules, changes, "What if")
        for line in sandbox.give(change, invented).lines
        if line.kind != "ruled"
    ]
    would, steps, stopped = sandbox.table, [], None
    for action in actions:
        try:
            trials = list(_play_again(sandbox, action, invented))
        except Refusal as refusal:
            stopped = (action.seq, refusal)
            break
        steps.append(_compare(rules, action, trials))
        would = sandbox.table if action is first else would
    return WhatIf(made, steps, first.moments[-1].after, first.start.but(fight=would.fight), stopped)


def adopt(
    referee: Referee,
    table: Table,
    rewind: Request,
    action: PlayedAction,
    changes: Sequence[Command],
    time_ms: int,
) -> list[Step]:
    """The rewind, the changes as rulings, and the action on its old dice.

    Any more dice come from the chain, and a question with no old answer is left for its owner.
    """
    rules, repeat = referee.rules, Repeat(action)
    steps = [referee.submit(table, rewind, time_ms, lambda _: action.start.fight)]

    def give(command: Command, decision_id: str = "", *, again: bool) -> None:
        request = Request(
            part_id(rewind.id, len(steps)), GM, command.kind, command.args, decision_id
        )
        reuse = repeat.dice if again else None
        steps.append(
            referee.submit(steps[-1].table, request, time_ms, lambda _: table.fight, reuse)
        )

    for ruling in _as_rulings(rules, changes, str(rewind.args[WHY.name])):
        give(ruling, again=False)
    give(action.command, action.same_decision(rules, steps[-1].table), again=True)
    while steps[-1].table.fight.question and not steps[-1].fault:
        (decision,) = open_decisions(rules, steps[-1].table)
        if (answer := repeat.answer(decision)) is None:
            break
        give(answer, decision.id, again=True)
    return steps


def adoption_rewind(command_id: str, action: PlayedAction, why: str) -> Request:
    return Request(command_id, GM, Rewind.kind, {"to": action.seq - 1, WHY.name: why})


def part_id(command_id: str, number: int) -> str:
    """The command id of an adoption's later records."""
    return f"{command_id}/{number}"


def _as_rulings(rules: AnyRules, changes: Sequence[Command], why: str) -> list[Command]:
    if len(changes) > MAX_CHANGES:
        raise over_limit("changes", MAX_CHANGES)
    if not why.strip():
        raise invalid("why", "it is empty.")
    kinds = ruling_index(rules)
    return [
        Command(match_name(change.kind, kinds, "ruling"), {**change.args, WHY.name: why})
        for change in changes
    ]


def _play_again(sandbox: Sandbox, action: PlayedAction, invented: _InventedDice) -> Iterator[Trial]:
    repeat = Repeat(action)
    dice = repeat.dice(invented)
    yield sandbox.give(action.command, dice, action.same_decision(sandbox.rules, sandbox.table))
    while sandbox.table.fight.question:
        (decision,) = open_decisions(sandbox.rules, sandbox.table)
        answer = repeat.answer(decision)
        if answer is None and not action.finished:
            return
        yield sandbox.give(answer or decision.default, dice, decision.id)


def _compare(rules: AnyRules, action: PlayedAction, trials: list[Trial]) -> Comparison:
    was = [line for m in action.moments for line in narrate(rules, m.before, m.after, m.body)]
    would = [line for trial in trials for line in trial.lines]
    differs = _facts([m.body for m in action.moments]) != _facts([t.body for t in trials])
    return Comparison(action.seq, was, would, differs)


def _facts(bodies: list[Body]) -> list[Event]:
    """The events without the marks of where the action happened to pause."""
    return [
        event
        for body in bodies
        for event in body.events
        if not isinstance(event, Began | Asked | Closed | TweakUsed)
        and not (isinstance(event, Answered) and event.kind == DICE)
    ]
