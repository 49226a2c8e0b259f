"""Auditing a log: its order and dice, which need no rules, and then its rulings."""

from collections.abc import Iterable, Iterator

from ..log.dice import ALGORITHM
from ..log.evolve import chain_after, first_chain
from ..log.outline import outline
from ..log.records import Body, codec, digest, secret_half
from ..log.table_events import ChapterBegan
from ..refusal import Reason, Refusal
from ..rolls import Die
from ..ruleset import AnyRules
from ..table import ChainPosition
from .dice_audit import dice_faults, secret_dice_faults
from .findings import Finding, Report, dice_marks
from .rulings_audit import RulingsAudit


def audit(rules: AnyRules, bodies: Iterable[bytes]) -> Report:
    stored, decoder, report = list(bodies), codec(rules), Report()
    dice, rulings = _DiceAudit(report), RulingsAudit(rules, stored, report)
    for seq, data in enumerate(stored):
        try:
            body = decoder.body(seq, data)
            dice.add(body)
            rulings.add(seq, body)
        except Refusal as refusal:
            _go_on_without_rules(dice, stored, seq, refusal)
            break
    return report.but(state=digest(rulings.table.fight) if rulings.table else "")


def audit_without_rules(bodies: Iterable[bytes], why: Refusal) -> Report:
    """All that can be checked of a log whose rule set cannot be had."""
    dice = _DiceAudit(Report())
    _go_on_without_rules(dice, list(bodies), 0, why)
    return dice.report


def _go_on_without_rules(dice: "_DiceAudit", stored: list[bytes], seq: int, why: Refusal) -> None:
    report, too_new = dice.report, why.reason is Reason.TOO_NEW
    if too_new:
        report.unchecked.append(Finding(seq, "ruling", why.message))
    else:
        report.problems.append(Finding(seq, "unreadable", why.message))
    for data in stored[dice.records :]:
        body = outline(data)
        if body is None or not (dice.records or body.anchor):
            text = "Its dice are in a form that this release cannot read."
            report.unchecked.append(Finding(dice.records, "dice", text))
            return
        report.marks.extend(dice_marks(dice.records, body))
        dice.add(body)


class _DiceAudit:
    """Checks that records come once and in order, and that their dice are the chain's."""

    def __init__(self, report: Report) -> None:
        self.report = report
        self.records = 0
        self._chain: ChainPosition | None = None
        self._secret_chain: ChainPosition | None = None
        self._knows_the_algorithm = True
        self._dice: list[tuple[Die, ...]] = []
        self._command_ids: set[tuple[str, str]] = set()
        self._numbering = 0

    def add(self, body: Body) -> None:
        seq, report = self.records, self.report
        chain = self._chain or first_chain(body)
        for text in self._order_faults(seq, body):
            report.problems.append(Finding(seq, "chain", text))
        may_begin_hiding = seq == 0 or (body.events and isinstance(body.events[0], ChapterBegan))
        begins_hiding = bool(may_begin_hiding and body.secret_anchor and not self._secret_chain)
        if begins_hiding:
            self._secret_chain = first_chain(secret_half(body))
        for anchor in filter(None, (body.anchor, body.secret_anchor)):
            if self._knows_the_algorithm and anchor.algorithm != ALGORITHM:
                self._knows_the_algorithm = False
                text = f'Its dice use "{anchor.algorithm[:80]}": that needs a newer Fraylog.'
                report.unchecked.append(Finding(seq, "dice", text))
        faults = self._dice_faults(body, chain, begins_hiding)
        for text in faults if self._knows_the_algorithm else ():
            report.problems.append(Finding(seq, "dice", text))
        self._chain = chain_after(chain, body, first=seq == 0)
        if self._secret_chain:
            half = secret_half(body)
            self._secret_chain = chain_after(self._secret_chain, half, first=begins_hiding)
        self._dice.append(body.dice)
        self.records += 1

    def _dice_faults(self, body: Body, chain: ChainPosition, begins_hiding: bool) -> Iterator[str]:
        yield from dice_faults(body, chain, self._dice)
        yield from secret_dice_faults(body, self._secret_chain, first=begins_hiding)

    def _order_faults(self, seq: int, body: Body) -> Iterator[str]:
        if body.seq - seq != self._numbering:
            yield f"It was written as record {body.seq}: a record has been dropped, added or moved."
        self._numbering = body.seq - seq
        command_id = (body.command.seat, body.command.id)
        if command_id in self._command_ids:
            yield "It repeats an earlier command."
        self._command_ids.add(command_id)
