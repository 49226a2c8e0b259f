"""Deciding every recorded command again: from the recorded state, on the recorded dice, and under
the recorded edition. Any mismatch is a problem, whichever release made the record."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import zip_longest

from ..fight import Began, Fight
from ..log.dice import ChainDice
from ..log.editions import check_edition, under_edition
from ..log.evolve import fold, opening
from ..log.narration import narrate
from ..log.records import Body, Codec, codec, plain
from ..log.rewinds import fight_after
from ..log.table_events import (
    ChapterBegan,
    EditionSet,
    Failed,
    Forked,
    HistoryLost,
    Opened,
    Revealed,
    Rewound,
    Ruled,
)
from ..log.timeline import Moment
from ..referee.automatic import may_give
from ..referee.chapters import NextScenario
from ..referee.decide import begin, decide
from ..referee.decisions import find_decision
from ..referee.referee import fork_request, open_request
from ..referee.running import Outcome, read_action
from ..refusal import Refusal
from ..rolls import Dice, Die, Roll
from ..ruleset import AnyRules
from ..secrets import secrets_of
from ..table import SERVER, SPECTATOR, Table
from ..values import GM, Event
from .findings import Finding, Report, dice_marks, seat_name
from .reuse_audit import Adoptions, ReuseAudit

_REWOUND = str(Rewound.__struct_config__.tag).encode()
_MARKED: dict[type, str] = {
    Ruled: "ruling",
    Forked: "fork",
    HistoryLost: "lost",
    EditionSet: "edition",
    Revealed: "reveal",
    ChapterBegan: "chapter",
}


class RulingsAudit:
    """`add` raises a `Refusal` at a record that cannot be folded, or is too new to judge."""

    def __init__(self, rules: AnyRules, stored: Sequence[bytes], report: Report) -> None:
        self.table: Table | None = None
        self._rules = rules
        self._report = report
        self._returned_to = _returned_to(codec(rules), stored)
        self._fights: dict[int, Fight] = {}
        self._adoptions = Adoptions()
        reuses = any(b"reused" in data for data in stored)
        self._reuse = ReuseAudit(self._adoptions) if reuses else None
        self._version = ""

    def add(self, seq: int, body: Body) -> None:
        before = self.table or opening(body)
        after = fold(before, body)
        if self.table is None or after.edition is not before.edition:
            check_edition(self._rules, after.edition)
        problems = self._report.problems
        self._adoptions.follow(seq, body)
        if self._reuse and (fault := self._reuse.fault(Moment(body, self.table, after))):
            problems.append(Finding(seq, "dice", fault))
        if not before.secrecy and bool(after.secrecy) != bool(body.secret_anchor):
            text = "It must anchor secret dice if it begins to hide something, and only then."
            problems.append(Finding(seq, "dice", text))
        if fault := self._fault(before, body):
            problems.append(Finding(seq, "ruling", fault))
        self._report.marks.extend(self._marks(seq, before, body))
        self.table, self._version = after, body.rules_version
        if seq in self._returned_to:
            self._fights[seq] = after.fight

    def _fault(self, before: Table, body: Body) -> str | None:
        try:
            match body.events:
                case _ if self.table is None:
                    return self._opening_fault(before, body)
                case (Forked() | HistoryLost() as event,):
                    sound = body.command == fork_request(event) and body.anchor
                    return None if sound else "It is not a fork as the server makes one."
                case (Failed(),):
                    return self._giver_fault(before, body) or self._failure_fault(before, body)
            return self._giver_fault(before, body) or self._mismatch(
                before, body, self._decide(before, body, _RecordedDice(body))
            )
        except _OutOfDice:
            return "The rules call for more dice than it rolled."
        except Refusal as refusal:
            return f"The rules refuse its command: {refusal}"
        except Exception:
            # A forged log can lead the rules anywhere.
            return "The rules cannot decide its command."

    def _decide(self, before: Table, body: Body, dice: Dice) -> Outcome:
        first = body.events[0] if body.events else None
        scenario = NextScenario.recorded_in(first) if isinstance(first, ChapterBegan) else None
        return decide(self._rules, before, body.command, dice, self._fights.__getitem__, scenario)

    def _opening_fault(self, before: Table, body: Body) -> str | None:
        seating, roles = before.seating, {GM: "gm", SPECTATOR: "spectator"}
        if (
            body.command != open_request(before.edition).but(args=body.command.args)
            or seating.orders
            or not _hides_as_a_new_table_does(before)
            or not roles.keys() <= seating.seats.keys()
            or any(
                seat.hand_dice or seat.role != roles.get(name, "player")
                for name, seat in seating.seats.items()
            )
        ):
            return "It does not open a table as the server does."
        outcome = begin(self._rules, before, _RecordedDice(body))
        return self._mismatch(before, body, outcome.after(body.events[0]))

    def _giver_fault(self, before: Table, body: Body) -> str | None:
        """`decide` checks that a seat may give its command, but takes the server's on trust."""
        request = body.command
        if request.seat == SERVER:
            decision = find_decision(self._rules, before, request.decision)
            sound = may_give(self._rules, before, decision, request)
        else:
            origins = ("person", "bot", "plan") if request.decision else ("person", "bot")
            sound = request.seat in before.seating.seats and request.origin in origins
        return None if sound else f"{seat_name(body)} could not have given its command."

    def _failure_fault(self, before: Table, body: Body) -> str | None:
        """A failure is credible only if the command fails again, and after drawing its dice."""
        dice = ChainDice(lambda: body.link or b"", ChainDice(lambda: body.secret_link or b""))
        try:
            outcome = self._decide(before, body, dice)
            given = body.but(events=outcome.events, dice=outcome.dice)
            codec(self._rules).check_storable(given)
            fold(before, given)
        except Exception:
            if not dice.has_drawn:
                raise
            if (dice.link, dice.secret_link) == (body.link, body.secret_link):
                return None
            if not (body.link or body.secret_link):
                return "It fails after drawing dice, but uses up no link."
            if self._adoptions.holds(before.seq + 1, body):
                return None
            return "It uses up other links than those that its command drew on."
        # An adoption may have failed on reused faces, which its record does not hold.
        uses_a_link = body.link or body.secret_link
        if dice.has_drawn and uses_a_link and self._adoptions.holds(before.seq + 1, body):
            return None
        told = " ".join(self._told(before, given))
        return f"It throws a roll away, but the rules do not fail here. They give: {told}"

    def _mismatch(self, before: Table, body: Body, outcome: Outcome) -> str | None:
        if outcome.dice == body.dice and (
            outcome.events == body.events or self._mean_the_same(before, body, outcome)
        ):
            return None
        given = body.but(events=outcome.events, dice=outcome.dice)
        told = zip_longest(self._told(before, body), self._told(before, given))
        events = zip_longest(map(plain, body.events), map(plain, outcome.events))
        for recorded, ruled in (*told, *events):
            if recorded != ruled:
                return (
                    f"The rules do not give this. Recorded: {recorded or 'nothing more.'} "
                    f"They give: {ruled or 'nothing more.'}"
                )
        return "The rules draw other dice."

    def _mean_the_same(self, before: Table, body: Body, outcome: Outcome) -> bool:
        """A waiting action is stored as a command, which may spell out a default or leave it.
        A rewind may hold its fight whole, or as changes."""

        def meaning(event: Event) -> object:
            if isinstance(event, Rewound):
                return (
                    event.to,
                    event.why,
                    under_edition(fight_after(event, before.fight), before.edition),
                )
            if not isinstance(event, Began):
                return event
            return event.actor, read_action(
                self._rules, before.fight.board, event.actor, event.command
            )

        return list(map(meaning, body.events)) == list(map(meaning, outcome.events))

    def _told(self, before: Table, body: Body) -> list[str]:
        # The events of a forged record may have no telling.
        with suppress(Exception):
            return [line.text for line in narrate(self._rules, before, fold(before, body), body)]
        return []

    def _marks(self, seq: int, before: Table, body: Body) -> Iterator[Finding]:
        if self._version and body.rules_version != self._version:
            yield Finding(seq, "upgrade", "From here the server ran another version of the rules.")
        if kind := _mark_kind(body):
            told = self._told(before, body)
            yield Finding(seq, kind, " ".join(told[:1] if kind == "chapter" else told))
        if body.dice or body.link or body.secret_link:
            yield from dice_marks(seq, body, _whose_dice(before, body))


def _hides_as_a_new_table_does(table: Table) -> bool:
    secrets = secrets_of(table.fight.board)
    return bool(secrets) == bool(table.secrecy) and not (secrets and secrets.memories)


def _whose_dice(before: Table, body: Body) -> str:
    """The GM may answer for any seat, and so enter its dice."""
    question = before.fight.question
    if not question or all(die.source != "entered" for die in body.dice):
        return ""
    seat = before.seat_of(question.owner)
    return "" if seat == body.command.seat else f"They were seat {seat}'s to roll."


def _mark_kind(body: Body) -> str | None:
    match body.events[:1]:
        case (Rewound(why=why),):
            return "rewind" if why else "take-back"
        case (Opened(identity=identity),):
            return "practice" if identity.practice else None
        case (event,):
            return _MARKED.get(type(event))
    return None


def _returned_to(decoder: Codec, bodies: Sequence[bytes]) -> set[int]:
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
    """Entered dice are left out: only a seat's answer, when it is asked for them, gives those."""

    def __init__(self, body: Body) -> None:
        self._left = body.dice and tuple([die for die in body.dice if die.source != "entered"])

    def draw(self, roll: Roll) -> tuple[Die, ...]:
        count = roll.count
        drawn, self._left = self._left[:count], self._left[count:]
        if len(drawn) < count:
            raise _OutOfDice
        return drawn
