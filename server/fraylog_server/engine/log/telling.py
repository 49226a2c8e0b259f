"""A record's lines for someone who may not know all that it holds."""

from collections.abc import Iterator
from functools import cache, cached_property
from operator import attrgetter
from typing import Any, NamedTuple

from ..facts import Fact, facts_of
from ..fight import Answered, Closed, Tweaked, evolve_fight
from ..rolls import Roll, RollChanged, Rolled
from ..ruleset import AnyRules
from ..secrets import CameIntoView, Discovery, WentOutOfView, hides
from ..sight import UNSEEN
from ..values import GM, Board, Cell, Event, Id, NameOf
from . import narration
from .audiences import Viewer, observed_board, owns, unknown_sides, withholds_sheet
from .decision_ids import owner_of
from .line_facts import line_facts
from .narration import Line, Withheld
from .records import ENGINE_EVENTS
from .table_events import ChapterBegan, Noted, Opened, OrderGiven
from .timeline import Moment, jump_of


class Told(NamedTuple):
    """`names_command` says whether they may know who gave the command, and of what kind it was."""

    lines: list[Line]
    names_command: bool


class Telling:
    """One record, ready to be told to any number of viewers."""

    def __init__(self, rules: AnyRules, moment: Moment) -> None:
        self.rules = rules
        # Nothing that was known of the last chapter counts in the next.
        self.moment = moment.but(before=None) if moment.begins_a_chapter else moment
        self.name = narration.namer(moment.before, moment.after)

    @cached_property
    def boards(self) -> list[Board]:
        """The board before each event, and after the last."""
        moment = self.moment
        if not moment.before or jump_of(moment.body):
            return [moment.after.fight.board] * (len(moment.body.events) + 1)
        fight = moment.before.fight
        boards = [fight.board]
        for event in moment.body.events:
            # What a side remembers is slow to work out, and has no part in what it sees.
            fight = fight if isinstance(event, Discovery) else evolve_fight(fight, event)
            boards.append(fight.board)
        return boards

    def to(self, viewer: Viewer) -> Told:
        return _Story(self, viewer).told()


def may_read(note: Noted, seat: str) -> bool:
    return note.to in ("", seat)


class _Story:
    def __init__(self, telling: Telling, viewer: Viewer) -> None:
        self._telling = telling
        self._rules = telling.rules
        self._moment = telling.moment
        self._viewer = viewer
        self._audience = viewer.audience
        self._lines: list[Line] = []
        self._is_whole = True
        self._around: list[Board] = []
        tables = filter(None, (self._moment.before, self._moment.after))
        unknown = [unknown_sides(self._rules, each, self._audience) for each in tables]
        self._unknown_sides = unknown[0].intersection(*unknown)

    def told(self) -> Told:
        body, boards = self._moment.body, self._telling.boards
        sources = iter([die.source for die in body.dice])
        for index, event in enumerate(body.events):
            self._around = boards[index : index + 2]
            if isinstance(event, Rolled):
                self._add_roll(event, tuple([next(sources, "chain") for _ in event.faces]))
            else:
                self._add(event)
        lines = narration.finished(self._lines)
        names_command = self._names_command()
        if self._moment.is_ruling and not names_command:
            del lines[0]
        if names_command:
            lines[:0] = narration.origin_lines(self._moment.before, body, self._telling.name)
        for change in self._changes_in_view():
            lines.insert(_place_for(change, lines), change)
        return Told(lines, names_command)

    def _names_command(self) -> bool:
        """A ruling's reason may speak of anything that it did, so all of that must have shown."""
        moment, request = self._moment, self._moment.body.command
        if request.decision:
            owner = owner_of(request.decision)
            return owner != GM and owns(self._telling.boards[0], self._audience, owner)
        return self._is_whole and (len(self._lines) > 1 or not moment.is_ruling)

    def _add(self, event: Event) -> None:
        spoken: set[Id] = set()

        def name(who: Id) -> str:
            spoken.add(who)
            return self._telling.name(who) if self._knows(who) else UNSEEN

        body, seating = self._moment.body, (self._moment.before or self._moment.after).seating
        if not (text := narration.sentence(self._rules, event, body, name, seating)):
            return
        named = dict(_named(event))
        figures = spoken.union(*[ids for fact, ids in named.items() if fact.name == "figure"])
        if self._names_unknown_side(event) or not self._may_hear(
            event, figures, spoken, list(_places(named))
        ):
            self._is_whole = False
            return
        outward = any(map(self._withholds_sheet, figures))
        if outward and (plain := self._outward(event, text, name)) != text:
            text, self._is_whole = plain, False
        if text:
            event = self._without_unknown(event)
            self._lines.append(narration.line_of(event, text).but(only=self._facts(event, outward)))
        if isinstance(event, Opened | ChapterBegan):
            # The scenario's own creatures and gear say what lies in wait.
            self._lines += narration.house_rule_lines(self._rules, event.board, with_data=False)

    def _may_hear(
        self, event: Event, figures: set[Id], spoken: set[Id], places: list[list[Cell]]
    ) -> bool:
        if isinstance(event, Noted):
            return may_read(event, self._viewer.seat)
        if isinstance(event, Closed):
            paused = self._moment.before and self._moment.before.fight.paused
            return bool(paused and self._knows(paused.actor))
        if getattr(event, "secret", False):
            return False
        if (sides := getattr(event, "audience", ())) and not any(map(self._audience.owns, sides)):
            return False
        if isinstance(event, OrderGiven | Answered | Tweaked):
            return all(map(self._owns, figures))
        if not all(map(self._knows, figures)):
            return any(map(self._owns, spoken)) and not places
        if figures and (all(map(self._owns, figures)) or not hides(self._around[0], "figures")):
            return True
        return all(any(map(self._sees, place)) for place in places)

    def _names_unknown_side(self, event: Event) -> bool:
        if not self._unknown_sides or type(event) in ENGINE_EVENTS:
            return False
        texts = [attrgetter(f.path)(event) for f in line_facts(type(event)) if f.type == "text"]
        listed = [each if isinstance(each, tuple) else (each,) for each in texts]
        return not all(map(self._unknown_sides.isdisjoint, listed))

    def _sees(self, cell: Cell) -> bool:
        views = (self._rules.sight.in_sight(board, self._audience) for board in self._around)
        return any(view is None or cell in view for view in views)

    def _outward(self, event: Event, text: str, name: NameOf) -> str | None:
        if isinstance(event, RollChanged):
            return f"{name(event.by)} sets a die to {event.face}."
        if type(event) in ENGINE_EVENTS:
            return text
        return self._rules.sight.outward_sentence(event, name)

    def _without_unknown(self, event: Event) -> Event:
        """To leave a whole list out would show that it held someone."""
        lists = {
            fact.path: tuple(filter(self._knows, ids))
            for fact, ids in _named(event)
            if fact.type == "figure" and fact.is_list and "." not in fact.path and ids
        }
        return event.but(**lists)

    def _facts(self, event: Event, outward: bool) -> tuple[str, ...]:
        named = dict(_named(event))

        def may_know(fact: Fact) -> bool:
            if fact.type == "figure":
                return all(map(self._knows, named[fact]))
            return fact.type == "cell" or not outward

        return tuple([fact.name for fact in line_facts(type(event)) if may_know(fact)])

    def _add_roll(self, rolled: Rolled, sources: tuple[str, ...]) -> None:
        roll, sight, board = rolled.roll, self._rules.sight, self._around[0]
        subject, withheld = self._telling.name(roll.figure), self._withheld(roll)
        if sight.is_untold(board, roll):
            return
        if roll.rule in sight.side_rolls and roll.figure in board.figures:
            if (side := board.figures[roll.figure].side) in self._unknown_sides:
                return
            subject, withheld = f"The {side} side", ""
            rolled = rolled.but(roll=roll.but(figure=""))
        elif not self._knows(roll.figure) or (roll.figure == GM and roll.secret):
            self._is_whole = False
            return
        if withheld == "sheet":
            bare = Roll(roll.figure, roll.rule, roll.style, len(rolled.faces), sides=roll.sides)
            rolled = Rolled(bare, rolled.faces, 0, None, rolled.success)
        elif withheld:
            rolled = rolled.but(roll=roll.without_needs(), needs=None)
        narration.add_roll(self._rules, self._lines, rolled, sources, subject, withheld)

    def _withheld(self, roll: Roll) -> Withheld:
        if self._withholds_sheet(roll.figure):
            return "sheet"
        rests = hides(self._around[0], "sheets") and self._rules.sight.rests_on_sheet(roll)
        return "needs" if rests else ""

    def _changes_in_view(self) -> Iterator[Line]:
        before, after = self._moment.before, self._moment.after
        if not before or jump_of(self._moment.body):
            return
        was, now = [
            observed_board(self._rules, each.fight.board, self._audience).figures
            for each in (before, after)
        ]
        told = {value for line in self._lines if _comes_or_goes(line) for value in _subject(line)}
        for who in [each for each in now if each not in was and each not in told]:
            yield narration.line_of(CameIntoView(who), f"{now[who].name} comes into view.")
        for who in [each for each in was if each not in now and each not in told]:
            yield narration.line_of(WentOutOfView(who), f"{was[who].name} is no longer in view.")

    def _knows(self, who: Id) -> bool:
        """Whether they know of the figure just before or just after this event."""
        if all(who not in board.figures for board in self._around):
            return who in (GM, "")
        sight = self._rules.sight
        return any(who in sight.known_figures(board, self._audience) for board in self._around)

    def _owns(self, who: Id) -> bool:
        return any(owns(board, self._audience, who) for board in self._around)

    def _withholds_sheet(self, who: Id) -> bool:
        return any(withholds_sheet(board, self._audience, who) for board in self._around)


def _comes_or_goes(line: Line) -> bool:
    """Whether the line says by itself that a figure has come or gone."""
    is_a_ruling = line.kind in ("figure-added", "figure-removed")
    return is_a_ruling or getattr(line.event, "comes_or_goes", False)


def _places(named: dict[Fact, list[Any]]) -> Iterator[list[Cell]]:
    """Each cell by itself, but for the two that a door or a wall is `between`: either shows it."""
    for fact, cells in named.items():
        if fact.type == "cell":
            yield from [cells] if fact.name == "between" else [[cell] for cell in cells]


def _place_for(change: Line, lines: list[Line]) -> int:
    """A figure comes into view before anything is told of it, and is lost from view last."""
    if isinstance(change.event, CameIntoView):
        for index, line in enumerate(lines):
            if line.event and change.event.figure in _subject(line):
                return index
    return len(lines)


def _subject(line: Line) -> list[Id]:
    return [who for fact, ids in _named(line.event) if fact.name == "figure" for who in ids]


def _named(event: Any) -> Iterator[tuple[Fact, list[Any]]]:
    """The figures and cells that an event holds, by the fact that holds them."""
    kind: Any = type(event)
    for fact in _naming_facts(kind):
        value = attrgetter(fact.path)(event)
        yield fact, list(value or ()) if fact.is_list else [value] if value else []


@cache
def _naming_facts(event_type: Any) -> tuple[Fact, ...]:
    """A sentence may use fields that its line has no fact for."""
    facts = dict.fromkeys((*line_facts(event_type), *facts_of(event_type, None)))
    return tuple([each for each in facts if each.type in ("figure", "cell")])
