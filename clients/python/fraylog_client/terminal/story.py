"""Records, rolls and odds in plain words."""

import time
from collections.abc import Collection, Iterable

from rich.text import Text

from fraylog.v1.command_pb2 import Decision
from fraylog.v1.record_pb2 import Chance, Line, Modifier, Roll, Update
from fraylog.v1.table_service_pb2 import PreviewResponse
from fraylog.v1.view_pb2 import View

from ..showings import unchecked_lines
from .durations import duration_words
from .figures import coordinates, name_of
from .screen import Screen, text

SEALED = (
    "This table hides something. Until the GM reveals a record, "
    "only its hash and its public dice can be checked."
)
_EXACT_CHARACTERS = 15
_LISTED_CELLS = 7
_STYLES = {
    "ended": "bold",
    "won": "bold",
    "chapter-began": "bold",
    "fight-began": "bold",
    "planned": "dim cyan",
    "ordered": "dim cyan",
    "failed": "bold yellow",
    "noted": "cyan",
    "ruled": "magenta",
    "rewound": "magenta",
}


def show_record(screen: Screen, update: Update, remark: str = "") -> None:
    """What happened, beside the record's number. A record with no story prints nothing."""
    show_lines(screen, f"{f'[{update.seq}]':>6} ", update.lines, remark, unchecked_lines(update))
    if update.HasField("chapter"):
        chapter = update.chapter
        if chapter.first_seq != update.seq:
            screen.hang(" " * 7, (f'Back in chapter {chapter.number}: "{chapter.title}".', "bold"))
        elif chapter.about:
            screen.hang(" " * 7, (chapter.about, "italic"))


def is_won(update: Update) -> bool:
    """Whether it ends a fight after which the winners explore, so that there is no result."""
    return update.view.exploring and any(line.kind == "won" for line in update.lines)


class Storyteller:
    """Shows the records of one watch, and what each reveal has let it check."""

    def __init__(self, screen: Screen) -> None:
        self._screen = screen
        self._sealed: list[int] = []
        self._was_whole = False

    def tell(self, update: Update) -> None:
        show_record(self._screen, update)
        if update.HasField("sealed"):
            self._sealed.append(update.seq)
            if self._was_whole and update.HasField("chapter"):
                self._screen.hang(" " * 7, (SEALED, "yellow"))
        self._was_whole = not update.HasField("sealed")
        if update.HasField("revealed_to"):
            opened = [seq for seq in self._sealed if seq <= update.revealed_to]
            del self._sealed[: len(opened)]
            if opened:
                words = f"the dice and rolls shown up to record {opened[-1]} are those of the log."
                self._screen.hang(" " * 7, (f"Checked here: {words}", "green"))


def show_lines(
    screen: Screen,
    label: str,
    lines: Iterable[Line],
    remark: str = "",
    unchecked: Collection[int] = (),
) -> None:
    for index, line in enumerate(lines):
        words = (line.text, _STYLES.get(line.kind, ""))
        caveat = (" (dice not yet checked)" if index in unchecked else "", "yellow")
        screen.hang(text((label, "dim")), (remark, "dim"), words, caveat)
        label, remark = " " * len(label), ""


def show_forecast(screen: Screen, view: View, seen: PreviewResponse, indent: str) -> None:
    """The rolls that a command would make, its chance, damage, area and warnings."""
    for roll in seen.rolls:
        on_needs = [modifier_words(each) for each in roll.modifiers if each.on == "needs"]
        others = ", ".join(modifier_words(each) for each in roll.modifiers if each.on != "needs")
        words = f"{roll_words(view, roll)} ({others})" if others else roll_words(view, roll)
        if roll.HasField("needs"):
            words += f" and {needs_words(roll)}"
        elif roll.withheld:
            words += ", against a number that is withheld"
        screen.hang(indent, words, f": {roll.base}, {', '.join(on_needs)}." if on_needs else ".")
    if seen.HasField("chance"):
        screen.hang(indent, (f"{chance_words(seen.chance)}.", "bold"))
    if seen.damage:
        screen.hang(indent, "Damage, if it succeeds:" if seen.rolls else "Damage:")
        show_forecast(screen, view, PreviewResponse(rolls=seen.damage), indent + "  ")
    if seen.area:
        is_few = len(seen.area) <= _LISTED_CELLS
        cells = " ".join(map(coordinates, seen.area)) if is_few else f"{len(seen.area)} spaces"
        screen.hang(indent, f"It would cover {cells}.")
    for caution in seen.cautions:
        screen.hang(indent, (f"Warning: {caution.text}", "yellow"))


def roll_words(view: View, roll: Roll) -> str:
    dice = f"{roll.dice}d{roll.sides}" if roll.dice else "no dice"
    if dropped := roll.lowest_dropped + roll.highest_dropped:
        kept = roll.dice - dropped
        which = (
            "lowest" if not roll.lowest_dropped else "middle" if roll.highest_dropped else "highest"
        )
        dice += f", keeping the {which}" + (f" {kept}" if kept > 1 else "")
    return f"{name_of(view, roll.figure)} rolls {dice}"


def needs_words(roll: Roll) -> str:
    return f"needs {roll.needs} or {'less' if roll.style == 'under' else 'more'}"


def modifier_words(modifier: Modifier) -> str:
    if modifier.on == "dice":
        return f"{'advantage' if modifier.value > 0 else 'disadvantage'}: {modifier.text}"
    return f"{modifier.value:+} {modifier.text}"


def percentage(chance: Chance) -> str:
    """Only a certainty is 0% or 100%."""
    if 0 < chance.value < 0.01:
        return "under 1%"
    return "over 99%" if 0.99 < chance.value < 1 else f"{chance.value:.0%}"


def chance_words(chance: Chance) -> str:
    exact = f" ({chance.exact})" if len(chance.exact) <= _EXACT_CHARACTERS else ""
    return f"Chance {chance.goal}: {percentage(chance)}{exact}"


def decider(view: View, decision: Decision) -> str:
    """Who must answer: "Ada (red)"."""
    name = name_of(view, decision.owner)
    return name if decision.owner == "gm" else f"{name} ({seat_label(view, decision.seat)})"


def seat_label(view: View, name: str) -> str:
    return next((seat.label for seat in view.seats if seat.name == name), "") or name


def awaits_a_person(view: View, decision: Decision) -> bool:
    return any(seat.name == decision.seat and not seat.bot for seat in view.seats)


def standing(view: View) -> Text:
    """Who is waited for, or how the fight ended."""
    if view.HasField("result"):
        won = view.result.HasField("winner")
        ending = f"the {view.result.winner} side wins" if won else "a draw"
        return text((f"Result: {ending}.", "bold"))
    if view.exploring and all(decision.optional for decision in view.decisions):
        return text(("Exploring: there are no turns.", "italic"))
    waited_for = (
        ", ".join(decider(view, decision) for decision in view.decisions if not decision.optional)
        or "someone unseen"
    )
    paused = " The clock is paused." if view.clock_paused else ""
    return text((f"Waiting for {waited_for}.{paused}", "italic"))


def time_left(view: View) -> str:
    """Empty where no clock runs."""
    seconds = max(round(view.deadline_ms / 1000 - time.time()), 0)
    return duration_words(seconds, units=2) if view.deadline_ms else ""
