"""One played action as a case file, so that a dispute can become a bug report and a test."""

from collections import defaultdict
from typing import Any

import tomli_w

from ..engine.fight import DICE, Answered
from ..engine.log.records import plain
from ..engine.refusal import invalid
from ..engine.review.repeat import PlayedAction
from ..engine.rolls import Rolled
from ..engine.ruleset import AnyRules
from ..engine.rulings import Cancel
from ..engine.values import Command, Id
from .case import STEP_KEYS
from .results import figure_report, rolls_json
from .writing import visible

_HEADING = """\
# One action from a Fraylog fight. `fraylog rule` plays it again, and fails if the rules no longer
# give what `expect` says. `board` is the exact state just before it.

"""


def case_file(rules: AnyRules, action: PlayedAction) -> str:
    if not action.finished:
        raise invalid("", f"The action in record {action.seq} was not played to its end.")
    if action.command.kind == Cancel.kind:
        raise invalid("", f"Record {action.seq} only cancels, and is not an action to play again.")
    if action.moments[0].begins_a_chapter:
        raise invalid("", f"Record {action.seq} begins a chapter, and is no action to play again.")
    fight = action.start.fight
    if fight.ended:
        raise invalid("", f"Record {action.seq} is a ruling after the end, which no case can hold.")
    case = {
        "title": f"{action.start.chapter.title}, record {action.seq}",
        "rules": rules.name,
        "edition": plain(action.start.edition),
        "step": [_step(rules, action)],
    }
    state = {"modifier": plain(fight.tweaks)} if fight.tweaks else {}
    state |= {"explore": True} if fight.explores else {}
    return _HEADING + visible(tomli_w.dumps(case | state | {"board": plain(fight.board)}))


def _step(rules: AnyRules, action: PlayedAction) -> dict[str, Any]:
    events = [event for moment in action.moments for event in moment.body.events]
    dice: dict[Id, list[int]] = defaultdict(list)
    for event in events:
        if isinstance(event, Rolled):
            dice[event.roll.figure] += event.faces
    answers = [
        _order(event.owner, event.answer)
        for event in events
        if isinstance(event, Answered) and event.kind != DICE
    ]
    who = action.actor(rules)
    extras = {"answers": answers, "dice": dict(dice), "expect": _expect(rules, action, events)}
    return _order(who, action.command) | {key: value for key, value in extras.items() if value}


def _order(who: Id, command: Command) -> dict[str, Any]:
    args = plain(command.args)
    clashing = {key: args.pop(key) for key in STEP_KEYS if key in args}
    return {"who": who, "do": command.kind, **args} | ({"with": clashing} if clashing else {})


def _expect(rules: AnyRules, action: PlayedAction, events: list[Any]) -> dict[str, Any]:
    expect: dict[str, Any] = defaultdict(lambda: defaultdict(list))
    for roll in rolls_json(events):
        if roll["check"]:
            expect["totals"][roll["figure"]].append(roll["total"])
            if roll["needs"] is not None:
                expect["needs"][roll["figure"]].append(roll["needs"])
    before, after = action.start.fight.board, action.moments[-1].after.fight.board
    for figure in after.figures:
        was = figure_report(rules, before, figure) if figure in before.figures else {}
        now = figure_report(rules, after, figure)
        if changed := {k: v for k, v in now.items() if v is not None and v != was.get(k)}:
            expect["figures"][figure] = plain(changed)
    return dict(expect)
