"""The facts of each kind of line, and what those of the table's own lines mean."""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple, get_origin

from ..facts import Fact, FactPaths, fact_paths, facts_of
from ..fight import (
    Answered,
    Asked,
    Closed,
    Ended,
    ExploringBegan,
    FightBegan,
    Resumed,
    Tweaked,
    Won,
)
from ..house_rules import HouseRule
from ..rolls import RollChanged, Rolled
from ..ruleset import AnyRules
from ..secrets import CameIntoView, WentOutOfView
from . import table_events as table

LEAD_IN = "event"
"""The fact that names the kind of line which was joined to the front of a roll's."""


class TableLine(NamedTuple):
    meaning: str
    paths: FactPaths


def _line(meaning: str, *names: str, **paths: str) -> TableLine:
    return TableLine(meaning, fact_paths(*names, **paths))


TABLE_LINES: Mapping[Any, TableLine] = {
    Rolled: _line("`figure` rolls. The dice are in the line's roll.", figure="roll.figure"),
    RollChanged: _line(
        "`by` sets the die of `figure` to `face`, for a new `total` and `success`.",
        *("figure", "by", "face", "total", "success"),
    ),
    Answered: _line(
        "`figure` declines a `question`, or a standing order gives its `answer`.",
        figure="owner",
        question="kind",
        answer="answer.kind",
    ),
    Asked: _line("The rules changed while an action waited."),
    Closed: _line("The rest of a waiting action is cancelled."),
    Tweaked: _line(
        "The GM adds `amount` to a coming roll of `figure`, or strikes the modifiers of the rule "
        '`drop`. `roll` is the rule of that roll, or else "main" or empty.',
        figure="tweak.figure",
        amount="tweak.value",
        drop="tweak.drop",
        roll="tweak.rule",
    ),
    Ended: _line("The side `winner` wins. With none it is a draw.", "winner"),
    Won: _line("The side `winner` wins, and goes on to explore.", "winner"),
    Resumed: _line("A fight that was over goes on."),
    ExploringBegan: _line("There are no turns from here on."),
    FightBegan: _line("The exploring ends, and turn 1 begins."),
    table.Planned: _line("A plan gives this record's command for `figure`.", "figure"),
    table.Ordered: _line("A standing order gives this record's command for `figure`.", "figure"),
    table.ChapterBegan: _line(
        "The chapter of that `number` and `title` begins.",
        number="chapter.number",
        title="chapter.title",
    ),
    table.Opened: _line(
        "The table opens under its `title`, perhaps for `practice`.",
        title="identity.title",
        practice="identity.practice",
    ),
    HouseRule: _line(
        "As a chapter begins: it differs from the standard in the option, number or data of that "
        "`name` and `kind`. An option or a number has its `value` here, and its `standard` one.",
        *("name", "kind", "value", "standard"),
    ),
    table.Forked: _line("The fight is copied from the table `parent`.", "parent"),
    table.HistoryLost: _line("The store lost records. The `last` had that number.", "last"),
    table.Rewound: _line(
        "The fight goes back to just after record `to`. `why` is empty for a take-back.",
        *("to", "why"),
    ),
    table.Ruled: _line("The GM rules, and says `why`.", "why"),
    table.Noted: _line(
        "A `text` is pinned to record `on`, as a note or an `objection`. A private one names the "
        "seat that it is `to`.",
        *("on", "text", "objection", "to"),
    ),
    table.Revealed: _line("Everyone may now read the records up `to` this one.", "to"),
    CameIntoView: _line("Where figures are hidden: `figure` comes into view.", "figure"),
    WentOutOfView: _line("Where figures are hidden: `figure` is no longer in view.", "figure"),
    table.SeatSet: _line(
        "Whether the `seat` is now played by the `bot`, and rolls `hand_dice`.",
        seat="name",
        bot="seat.bot",
        hand_dice="seat.hand_dice",
    ),
    table.SeatRenamed: _line("The `seat` is now called by its `label`.", "seat", "label"),
    table.SeatRemoved: _line("The `seat` is removed, and its figures go to the GM.", "seat"),
    table.Joined: _line("The record's seat comes to a table that has a time limit."),
    table.ClockSet: _line("The time limit is `paused`, or runs again.", "paused"),
    table.SharingSet: _line("Whether seats are `allowed` to hand out viewing links.", "allowed"),
    table.Assigned: _line("`figure` is handed to a `seat`.", "figure", "seat"),
    table.OrderGiven: _line(
        "`figure` has a standing `order` on a `topic`.", "figure", "topic", "order"
    ),
    table.TimeLimitSet: _line("A decision now has `seconds`, or no limit for 0.", "seconds"),
    table.EditionSet: _line(
        "The table moves to an `edition` of its rule set, and a `table_edition`.",
        edition="edition.rules",
        table_edition="edition.table",
    ),
    table.Failed: _line("An action failed through a fault in the server."),
}


@cache
def line_facts(event_type: Any) -> tuple[Fact, ...]:
    """An event's own `line_facts` are `FactPaths`. Its `rule` is no fact, as the line cites it."""
    own = TABLE_LINES.get(event_type)
    paths = own.paths if own else getattr(event_type, "line_facts", None)
    return facts_of(event_type, paths, but=("rule",))


def events_by_kind(rules: AnyRules) -> dict[str, Any]:
    """A rule set's own events, under the kinds of their lines."""
    return {kind_of(each): each for each in [get_origin(each) or each for each in rules.events]}


def kind_of(event_type: Any) -> str:
    return str(event_type.__struct_config__.tag)
