"""Records in plain words. The wording is made when it is read, and is never stored."""

from typing import Literal, TypeAlias

from ..fight import FIGHT_EVENTS, Tweaked
from ..house_rules import HouseRule, house_rules
from ..rolls import Roll, Rolled
from ..rulebook import TABLE_BOOK
from ..ruleset import AnyRules, NameOf
from ..table import Seating, Table
from ..values import GM, Event, Frozen, RuleId
from .decision_ids import owner_of
from .fight_sentences import fight_sentence, modifier_text
from .line_facts import kind_of
from .records import ENGINE_EVENTS, Body
from .table_events import (
    ChapterBegan,
    ClockSet,
    EditionSet,
    HistoryLost,
    Joined,
    Opened,
    Ordered,
    OrderGiven,
    Planned,
    Revealed,
    Rewound,
    Ruled,
    SeatRemoved,
    SharingSet,
    TimeLimitSet,
)
from .table_sentences import table_sentence

Importance: TypeAlias = Literal["blow", "routine", ""]
Withheld: TypeAlias = Literal["", "needs", "sheet"]

HOUSE_RULES_TOLD = 100
_OWN_EVENT_RULES: dict[type, RuleId] = {
    Ruled: "gm.ruling",
    Tweaked: "gm.modifier",
    OrderGiven: "table.orders",
    TimeLimitSet: "table.time-limit",
    ClockSet: "table.time-limit",
    Joined: "table.time-limit",
    SeatRemoved: "table.seat",
    SharingSet: "table.seat",
    EditionSet: "table.edition",
    HistoryLost: "table.history",
    Revealed: "sight.reveal",
    ChapterBegan: "table.next",
}


class Line(Frozen):
    """One sentence. `kind` is its event's name; `sources` says where a roll's faces came from.

    Its facts are those of `event`. For a roll, that is the event which leads in to it, if any.
    Where something is hidden, it may have `only` some of them, and its roll may be `withheld`: the
    number that it needs, or all that comes from the roller's sheet.
    """

    kind: str
    text: str
    rule: RuleId = ""
    rolled: Rolled | None = None
    sources: tuple[str, ...] = ()
    event: Event | HouseRule | None = None
    only: tuple[str, ...] | None = None
    withheld: Withheld = ""


_TIME_RAN_OUT = Line("timeout", "Time ran out, so the default answer is given.", "table.time-limit")


def narrate(rules: AnyRules, before: Table | None, after: Table, body: Body) -> list[Line]:
    """The lines of one record, given the table before and after it."""
    name, seating = namer(before, after), (before or after).seating
    lines = origin_lines(before, body, name)
    sources = iter([die.source for die in body.dice])
    for event in body.events:
        if type(event) is Rolled:
            drawn = tuple([next(sources, "chain") for _ in event.faces])
            add_roll(rules, lines, event, drawn, name(event.roll.figure))
        elif text := sentence(rules, event, body, name, seating):
            lines.append(line_of(event, text))
            if type(event) in (Opened, ChapterBegan):
                lines += house_rule_lines(rules, after.fight.board)
    return finished(lines)


def origin_lines(before: Table | None, body: Body, name: NameOf) -> list[Line]:
    """Who gave the command, if no person did just then. An order's answer to a question says so."""
    origin = body.command.origin
    if origin == "timeout":
        return [_TIME_RAN_OUT]
    if origin == "plan" or (origin == "order" and before and not before.fight.paused):
        who = owner_of(body.command.decision)
        if origin == "plan":
            return [line_of(Planned(who), f"{name(who)} follows a plan.")]
        return [line_of(Ordered(who), f"{name(who)} follows a standing order.")]
    return []


def sentence(
    rules: AnyRules, event: Event, body: Body, name: NameOf, seating: Seating
) -> str | None:
    """Any event but a roll."""
    if type(event) not in ENGINE_EVENTS:
        return rules.narrate(event, name)
    if type(event) in FIGHT_EVENTS:
        return fight_sentence(rules, event, body, name)
    return table_sentence(rules, event, body, name, seating)


def line_of(event: Event, text: str) -> Line:
    rule = getattr(event, "rule", "") or _own_rule(event)
    return Line(str(event.__struct_config__.tag), text, rule, None, (), event)


def finished(lines: list[Line]) -> list[Line]:
    """A sentence that no roll followed ends by itself."""
    return [line.but(text=line.text[:-1] + ".") if _leads_on(line) else line for line in lines]


def house_rule_lines(rules: AnyRules, board: object, *, with_data: bool = True) -> list[Line]:
    found = house_rules(rules.book, board, rules.data_tables(board) if with_data else ())
    lines = [
        Line("house-rule", f"House rule: {each.text}", each.rule, event=each)
        for each in found[:HOUSE_RULES_TOLD]
    ]
    if more := len(found) - len(lines):
        lines.append(Line("more-house-rules", f"House rules that are not listed here: {more}."))
    return lines


def importance(rules: AnyRules, line: Line) -> Importance:
    """How much a line matters to someone who is catching up."""
    name = line.kind
    if line.rolled:
        # A roll counts as whatever leads in to it, or else by its rule.
        name = line.rule if line.event is line.rolled else kind_of(type(line.event))
    if name in rules.book.blows:
        return "blow"
    return "routine" if name in rules.book.routine or name in TABLE_BOOK.routine else ""


def needs_text(rules: AnyRules, roll: Roll) -> str:
    """The number needed and how it came about: "needs 9: 12, -4 from the side"."""
    terms = _terms(rules, roll, "needs")
    return f"needs {roll.needs}: {roll.base}, {terms}" if terms else f"needs {roll.needs}"


def _terms(rules: AnyRules, roll: Roll, on: str) -> str:
    terms = []
    for each in roll.modifiers:
        if each.on == on:
            terms.append(f"{each.value:+} {modifier_text(rules, each)}")
    return ", ".join(terms)


def namer(before: Table | None, after: Table) -> NameOf:
    # The record that renames a figure tells of it by its old name. A new chapter may reuse ids.
    earlier = before if before and before.fight.chapter is after.fight.chapter else after

    def name(figure: str) -> str:
        found = earlier.fight.board.figures.get(figure)
        found = found or after.fight.board.figures.get(figure)
        return found.name if found else "The GM" if figure == GM else figure

    return name


def _leads_on(line: Line) -> bool:
    return line.text.endswith(":") and line.kind not in ("noted", "ruled", "rewound", "opened")


def add_roll(
    rules: AnyRules,
    lines: list[Line],
    rolled: Rolled,
    sources: tuple[str, ...],
    subject: str,
    withheld: Withheld = "",
) -> None:
    """`subject` is the roller's name. A sentence that leads in to the roll is joined to it."""
    event: Event | HouseRule | None = rolled
    only = None
    if lines and _leads_on(lines[-1]) and lines[-1].text.startswith(f"{subject} "):
        lead_in = lines.pop()
        subject, event, only = lead_in.text, lead_in.event, lead_in.only
    marks = [source for source in dict.fromkeys(sources) if source != "chain"]
    mark = f" [{' and '.join(marks)} dice]" if marks else ""
    told = _faces_text(rules, rolled) if withheld == "sheet" else _roll_text(rules, rolled)
    if withheld and rolled.success is not None:
        told += ", and succeeds" if rolled.success else ", and fails"
    text = f"{subject} {told}{mark}."
    lines.append(Line("rolled", text, rolled.roll.rule, rolled, sources, event, only, withheld))


def _faces_text(rules: AnyRules, rolled: Rolled) -> str:
    *others, last = map(str, rolled.faces) if rolled.faces else ["no dice"]
    faces = f"{', '.join(others)} and {last}" if others else last
    return f"rolls {faces} {rules.book.rolls.get(rolled.roll.rule, '')}".rstrip()


def _roll_text(rules: AnyRules, rolled: Rolled) -> str:
    roll = rolled.roll
    text = f"rolls {rolled.total} {rules.book.rolls.get(roll.rule, '')}".rstrip()
    edges = [
        f"{'advantage' if each.value > 0 else 'disadvantage'}: {modifier_text(rules, each)}"
        for each in roll.modifiers
        if each.on == "dice"
    ]
    terms = _terms(rules, roll, "total")
    if terms or edges or roll.keep:
        kept = str(roll.kept(rolled.faces))
        if roll.keep or (roll.edge and roll.dice > 1):
            counted = " and ".join(map(str, sorted(rolled.faces)[roll.counted]))
            kept = f"{counted}, out of {', '.join(map(str, rolled.faces))}"
        elif roll.edge:
            which = "higher" if roll.edge > 0 else "lower"
            kept = f"the {which} of {' and '.join(map(str, rolled.faces))}"
        text += f" ({'; '.join([f'{kept}, {terms}' if terms else kept, *edges])})"
    if rolled.needs is None:
        return text
    text += f", {needs_text(rules, roll)}"
    if roll.style == "over" and rolled.success != (rolled.margin >= 0):
        verdict = "succeeds" if rolled.success else "fails"
        text += f", but a natural {rolled.natural} always {verdict}"
    return text


def _own_rule(event: Event) -> RuleId:
    if isinstance(event, Rewound):
        return "gm.rewind" if event.why else "table.take-back"
    return _OWN_EVENT_RULES.get(type(event), "")
