"""Deciding every recorded command again, from the recorded state and on the recorded dice.

A record that today's rules would decide otherwise is a problem if it claims today's rules, and only
a difference if it was made under others.
"""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from itertools import zip_longest

from .decide import Outcome, begin, decide
from .dice import ChainDice, Dice, Die
from .dice_audit import dice_faults
from .evolve import fold, opening
from .fight import Fight
from .narration import narrate
from .records import Body, Codec, codec, digest, plain
from .refusal import Refusal
from .rolls import Roll, Rolled
from .ruleset import AnyRules
from .table import SERVER, Table
from .table_events import Failed, Forked, Opened, Rewound, Ruled
from .values import Frozen

_REWOUND = str(Rewound.__struct_config__.tag).encode()


class Finding(Frozen):
    seq: int
    kind: str
    text: str


class Report(Frozen):
    """`marks` are what is legitimate but worth knowing of. `state` is the last fight's digest."""

    problems: list[Finding]
    differences: list[Finding]
    marks: list[Finding]
    state: str = ""


def audit(rules: AnyRules, bodies: Iterable[bytes]) -> Report:
    stored, decoder = list(bodies), codec(rules)
    auditor = _Auditor(rules, _returned_to(decoder, stored))
    for seq, data in enumerate(stored):
        try:
            auditor.add(seq, decoder.body(seq, data))
        except Refusal as refusal:
            auditor.report.problems.append(Finding(seq, "unreadable", refusal.message))
            break
    return auditor.report.but(state=digest(auditor.table.fight) if auditor.table else "")


def _returned_to(decoder: Codec, bodies: Iterable[bytes]) -> set[int]:
    """The records that rewinds go back to. The audit keeps the fight as it was at these alone."""
    found = set()
    with suppress(Refusal):  # The audit itself stops there, and says why.
        for seq, data in enumerate(bodies):
            events = decoder.body(seq, data).events if _REWOUND in data else ()
            found.update([event.to for event in events if isinstance(event, Rewound)])
    return found


class _OutOfDice(Exception):
    pass


class _RecordedDice:
    def __init__(self, dice: tuple[Die, ...]) -> None:
        self._left = dice and tuple([die for die in dice if die.source != "entered"])

    def draw(self, roll: Roll) -> tuple[Die, ...]:
        count = roll.count
        drawn, self._left = self._left[:count], self._left[count:]
        if len(drawn) < count:
            raise _OutOfDice
        return drawn


class _Auditor:
    def __init__(self, rules: AnyRules, returned_to: Collection[int]) -> None:
        self.report = Report([], [], [])
        self.table: Table | None = None
        self._rules = rules
        self._returned_to = returned_to
        self._fights: dict[int, Fight] = {}
        self._dice: list[tuple[Die, ...]] = []
        self._command_ids: set[tuple[str, str]] = set()
        self._numbering = 0
        self._version = ""

    def add(self, seq: int, body: Body) -> None:
        before = self.table or opening(body)
        problems = self.report.problems
        for text in self._order_faults(seq, body):
            problems.append(Finding(seq, "chain", text))
        for text in dice_faults(body, before.chain, self._dice):
            problems.append(Finding(seq, "dice", text))
        after = fold(before, body)
        if fault := self._plain_fault(body):
            problems.append(Finding(seq, "ruling", fault))
        elif other := self._other_ruling(before, after, body):
            if body.rules_version == self._rules.version:
                problems.append(Finding(seq, "ruling", f"The rules do not give this. {other}"))
            else:
                text = f"It was ruled under other rules, and today's differ. {other}"
                self.report.differences.append(Finding(seq, "rules", text))
        self.report.marks.extend(self._marks(seq, before, after, body))
        self.table, self._version = after, body.rules_version
        if seq in self._returned_to:
            self._fights[seq] = after.fight
        self._dice.append(body.dice)

    def _order_faults(self, seq: int, body: Body) -> Iterator[str]:
        if body.seq - seq != self._numbering:
            yield f"It was written as record {body.seq}: a record has been dropped, added or moved."
        self._numbering = body.seq - seq
        command_id = (body.command.seat, body.command.id)
        if command_id in self._command_ids:
            yield "It repeats an earlier command."
        self._command_ids.add(command_id)

    def _plain_fault(self, body: Body) -> str | None:
        """What is wrong under any rules."""
        for event in body.events:
            if isinstance(event, Rolled):
                total = event.roll.kept(event.faces or (0,)) + event.roll.bonus
                if (event.total, event.needs) != (total, event.roll.needs):
                    return f"Its {event.roll.rule} roll does not add up."
            elif isinstance(event, Rewound) and event.fight != self._fights.get(event.to):
                return f"It does not return the fight to how it was after record {event.to}."
        return None

    def _other_ruling(self, before: Table, after: Table, body: Body) -> str | None:
        """What today's rules make of the command, if that is not what was recorded."""
        kinds = list(map(type, body.events))
        if kinds == [Forked] and body.command.seat == SERVER:
            return None
        link = body.link or b""
        dice = ChainDice(lambda: link) if kinds == [Failed] else _RecordedDice(body.dice)
        try:
            outcome = self._decide(before, body, dice)
        except _OutOfDice:
            return "They call for more dice than it rolled."
        except Exception as error:
            # A forged log can lead the rules anywhere, and a failed action is meant to end here.
            refused = f"They refuse the command: {error}" if isinstance(error, Refusal) else None
            return None if kinds == [Failed] else refused or "They cannot decide the command."
        if outcome.events == body.events and outcome.dice == body.dice:
            return None
        return self._first_difference(before, after, body, outcome)

    def _decide(self, before: Table, body: Body, dice: Dice) -> Outcome:
        if self.table:
            return decide(self._rules, before, body.command, dice, self._fights.__getitem__)
        outcome = begin(self._rules, before, dice)
        return outcome.but(events=(body.events[0], *outcome.events))

    def _first_difference(self, before: Table, after: Table, body: Body, outcome: Outcome) -> str:
        other = body.but(events=outcome.events, dice=outcome.dice)
        told = zip_longest(self._told(before, after, body), self._told(before, after, other))
        events = zip_longest(map(plain, body.events), map(plain, outcome.events))
        for recorded, today in (*told, *events):
            if recorded != today:
                return f"Recorded: {recorded or 'nothing more.'} Today: {today or 'nothing more.'}"
        return "They draw other dice."

    def _told(self, before: Table, after: Table, body: Body) -> list[str]:
        with suppress(LookupError, ValueError):
            return [line.text for line in narrate(self._rules, before, after, body)]
        return []

    def _marks(self, seq: int, before: Table, after: Table, body: Body) -> Iterator[Finding]:
        if self._version and body.rules_version != self._version:
            yield Finding(seq, "upgrade", "From here the server ran another version of the rules.")
        if kind := _mark_kind(body):
            yield Finding(seq, kind, " ".join(self._told(before, after, body)))
        for source in ("entered", "reused") if body.dice else ():
            if faces := [die.face for die in body.dice if die.source == source]:
                yield Finding(seq, source, f"Seat {body.command.seat} {source} the faces {faces}.")


def _mark_kind(body: Body) -> str | None:
    match body.events[:1]:
        case (Rewound(why=why),):
            return "rewind" if why else "take-back"
        case (Opened(identity=identity),):
            return "practice" if identity.practice else None
        case (event,):
            return _MARKED.get(type(event))
    return None


_MARKED: dict[type, str] = {Ruled: "ruling", Forked: "fork", Failed: "failed"}
