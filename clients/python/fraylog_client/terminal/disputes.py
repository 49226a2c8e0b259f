"""Explanations and what-ifs, laid out."""

from itertools import zip_longest

from fraylog.v1.record_pb2 import Explanation, Line, Modifier, Roll, Rule
from fraylog.v1.table_service_pb2 import Adoption, WhatIfResponse, WhatIfStep
from fraylog.v1.view_pb2 import Map, Token, View

from .board import show_board
from .figures import arrow, coordinates, name_of
from .screen import Screen, text
from .story import chance_words, modifier_words, needs_words, roll_words, show_lines, show_record

_ORIGINS = {
    "bot": "a bot",
    "order": "a standing order",
    "plan": "a plan",
    "timeout": "the time limit",
}


def show_explanation(screen: Screen, ground: Map, explanation: Explanation) -> None:
    update = explanation.update
    given_by = _ORIGINS.get(update.origin) or (update.seat and f"seat {update.seat}")
    title = f"Record {update.seq}" + (update.kind and f": {update.kind}")
    screen.say((title, "bold"), given_by and f", by {given_by}")
    if update.HasField("sealed"):
        screen.say(("It is sealed: only its hash and its public dice can be checked.", "yellow"))
    if explanation.began_at != update.seq:
        screen.say(f"It is part of the action that began in record {explanation.began_at}.")
    if any(decision.interrupts for decision in update.view.decisions):
        screen.say("The action stops here for a question, and goes on in a later record.")
    if explanation.abandoned:
        screen.say(("A rewind has left this record behind.", "yellow"))
    if explanation.upheld:
        screen.say(("Upheld: a rewind has undone the record that it objects to.", "green"))
    view = explanation.before if explanation.HasField("before") else update.view
    screen.say()
    show_board(screen, ground, view, "")
    screen.say()
    show_record(screen, update)
    if explanation.HasField("chance"):
        screen.heading("Beforehand")
        screen.hang("  ", f"{chance_words(explanation.chance)}.")
    if rolls := [line.roll for line in update.lines if line.HasField("roll")]:
        screen.heading("Dice")
    for roll in rolls:
        _show_roll(screen, view, roll)
    if explanation.rules:
        screen.heading("Rules")
    for rule in explanation.rules:
        show_rule(screen, rule)
    if explanation.notes:
        screen.heading("Notes")
        show_lines(screen, "  ", explanation.notes)


def show_rule(screen: Screen, rule: Rule) -> None:
    screen.hang("  ", (rule.title, "bold"), (f" ({rule.id})", "dim"))
    if rule.text:
        screen.hang("    ", rule.text)
    if rule.reading:
        screen.hang("    ", ("Our reading: ", "yellow"), rule.reading)


def show_what_if(screen: Screen, outcome: WhatIfResponse) -> None:
    screen.say(("What if", "bold"))
    show_lines(screen, "  ", outcome.changes or [Line(text="Nothing is changed.")])
    for step in outcome.steps[:1]:
        _show_step(screen, step)
        if rows := _differences(outcome.was, outcome.would):
            screen.say()
            screen.columns([list(map(text, row)) for row in rows], ("After it", "Was", "Would be"))
    for step in outcome.steps[1:]:
        if step.differs:
            _show_step(screen, step)
    screen.say()
    if same := sum(not step.differs for step in outcome.steps[1:]):
        screen.say(f"Later actions that come out the same: {same}.")
    if outcome.HasField("stopped"):
        rule = outcome.stopped.rule and f" ({outcome.stopped.rule})"
        why = f"{outcome.stopped.message}{rule}"
        screen.hang("", f"It stops at record {outcome.stopped_at}, which is no longer legal: {why}")
    else:
        screen.say("It carries on to the end of the log.")
    if outcome.changes and outcome.HasField("adoption"):
        screen.hang("", _adoption_words(outcome.adoption))


def _adoption_words(adoption: Adoption) -> str:
    if adoption.HasField("refusal"):
        return f"It cannot be adopted: {adoption.refusal.message}"
    undone = f"{adoption.undoes} later record{'' if adoption.undoes == 1 else 's'}"
    asks = f" It stops to ask {adoption.asks}." if adoption.asks else ""
    fresh = "; ".join(adoption.fresh_rolls)
    dice = (
        f"Rolled afresh, so maybe not as shown: {fresh}." if fresh else "No die is rolled afresh."
    )
    return f"Adopting it undoes {undone}.{asks} {dice}"


def _show_roll(screen: Screen, view: View, roll: Roll) -> None:
    faces = " ".join(
        f"{face}" if source == "chain" else f"{face} ({source})"
        for face, source in zip(roll.faces, roll.sources, strict=False)
    )
    screen.hang("  ", f"{roll_words(view, roll)}: {faces}", (f" ({roll.rule})", "dim"))
    _show_modifiers(screen, [each for each in roll.modifiers if each.on != "needs"])
    if roll.HasField("total"):
        screen.hang("    ", f"The total is {roll.total}.")
    if roll.withheld:
        screen.hang("    ", "What rests on an enemy's sheet is withheld.")
    on_needs = [each for each in roll.modifiers if each.on == "needs"]
    if roll.HasField("needs"):
        screen.hang("    ", f"It {needs_words(roll)}", f": {roll.base}, and" if on_needs else ".")
        _show_modifiers(screen, on_needs)
    elif on_needs:
        screen.hang("    ", "The number needed was changed by")
        _show_modifiers(screen, on_needs)
    if roll.HasField("success"):
        screen.hang("    ", "It succeeds." if roll.success else "It fails.")


def _show_modifiers(screen: Screen, modifiers: list[Modifier]) -> None:
    for modifier in modifiers:
        screen.hang("      ", modifier_words(modifier), (f" ({modifier.rule})", "dim"))


def _show_step(screen: Screen, step: WhatIfStep) -> None:
    screen.heading(f"Record {step.seq}" + ("" if step.differs else " comes out the same"))
    was, would = ([line.text for line in lines] for lines in (step.was, step.would))
    rows = [
        [text(old), text((new, "" if new in was else "bold yellow"))]
        for old, new in zip_longest(was, would, fillvalue="")
    ]
    screen.columns(rows, ("As it was", "As it would be"), prose=True)


def _differences(was: View, would: View) -> list[tuple[str, str, str]]:
    old, new = _facts(was), _facts(would)
    return [
        (" ".join(key[1:]), old.get(key, "-"), new.get(key, "-"))
        for key in {**old, **new}
        if old.get(key) != new.get(key)
    ]


def _facts(view: View) -> dict[tuple[str, str, str], str]:
    return {
        (token.id, f"{token.name}:", label): value
        for token in view.tokens
        for label, value in _sheet(view, token).items()
        if value
    }


def _sheet(view: View, token: Token) -> dict[str, str]:
    holds = [name_of(view, link.on) for link in view.links if link.by == token.id]
    return {
        "at": " ".join(map(coordinates, token.cells)),
        "facing": arrow(token.heading) if token.HasField("heading") else "",
        "posture": token.posture,
        "condition": ", ".join(token.tags),
        "holds": ", ".join(holds),
        **{stat.label: stat.value for stat in token.stats},
    }
