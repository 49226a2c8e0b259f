"""What a case's steps came to, and how that compares with what was expected."""

from collections.abc import Iterator
from typing import Any

from ..engine.log.narration import Line
from ..engine.log.records import plain
from ..engine.names import fold_name, match_name
from ..engine.refusal import Refusal
from ..engine.rolls import RollChanged, Rolled
from ..engine.ruleset import AnyRules
from ..engine.rulings import sides
from ..engine.secrets import secrets_of
from ..engine.values import Board, Event, Frozen, Id, RuleId
from .case import Expect


class StepResult(Frozen):
    """`failures` are the expectations that did not hold, each with both values."""

    label: str
    refused: Refusal | None
    lines: list[Line]
    events: list[Event]
    asked: list[Id]
    next: Id | None
    ground: list[dict[str, Any]]
    figures: dict[Id, dict[str, Any]]
    winner: str | None
    sees: dict[str, list[Id]]
    failures: tuple[str, ...] = ()

    def rolls(self) -> list[dict[str, Any]]:
        return rolls_json(self.events)

    def cites(self) -> set[RuleId]:
        """Every rule that the step's refusal, rolls, modifiers and events name."""
        cited = {getattr(event, "rule", "") for event in self.events}
        for roll in self.rolls():
            cited |= {roll["rule"], *(modifier["rule"] for modifier in roll["modifiers"])}
        return (cited | {self.refused.rule if self.refused else ""}) - {""}

    def as_json(self) -> dict[str, Any]:
        refused = self.refused
        return {
            "refused": refused and {"rule": refused.rule, "message": refused.message},
            "next": self.next,
            "asked": self.asked,
            "ground": self.ground,
            "rolls": self.rolls(),
            "figures": self.figures,
            "sees": self.sees,
            "lines": [line.text for line in self.lines],
            "failures": list(self.failures),
        }


class CaseResult(Frozen):
    file: str
    title: str
    rules: str
    steps: list[StepResult]
    covers: tuple[RuleId, ...]

    @property
    def failures(self) -> list[str]:
        numbered = enumerate(self.steps, 1)
        return [f"step {n}: {failure}" for n, step in numbered for failure in step.failures]

    def as_json(self) -> dict[str, Any]:
        return {"file": self.file, "steps": [step.as_json() for step in self.steps]}


def figure_report(rules: AnyRules, board: Board, figure_id: Id) -> dict[str, Any]:
    """The rule set's report, with what every figure has: its side, and its effects by name."""
    figure, report = board.figures[figure_id], rules.report(board, figure_id)
    effects = report.get("effects", getattr(figure, "effects", ()))
    names = sorted([getattr(each, "name", each) for each in effects])
    return {"side": figure.side} | report | {"effects": names}


def enemies_known(rules: AnyRules, board: Board) -> dict[str, list[Id]]:
    """For each side, the enemies that it knows of."""

    def known_to(side: str) -> list[Id]:
        known = rules.observe(board, side) if secrets_of(board) else board
        return sorted([who for who in rules.draw(known).figures if known.figures[who].side != side])

    return {side: known_to(side) for side in sides(board)}


def rolls_json(events: list[Event]) -> list[dict[str, Any]]:
    """Each roll, with its total as Luck or the like left it."""
    rolls: list[dict[str, Any]] = []
    for event in events:
        if isinstance(event, Rolled):
            rolls.append(_roll_json(event))
        elif isinstance(event, RollChanged):
            latest = next(each for each in reversed(rolls) if each["figure"] == event.figure)
            latest["total"] = event.total
    return rolls


def _roll_json(rolled: Rolled) -> dict[str, Any]:
    roll = rolled.roll
    return {
        "figure": roll.figure,
        "rule": roll.rule,
        "check": roll.style != "amount",
        "faces": list(rolled.faces),
        "total": rolled.total,
        "needs": rolled.needs,
        "modifiers": [
            {"rule": each.rule, "value": each.value} | ({"on": "dice"} if each.on == "dice" else {})
            for each in roll.modifiers
        ],
    }


def unmet(expect: Expect, result: StepResult) -> Iterator[str]:
    if result.refused and not expect.refused:
        yield f"expected it to be accepted, but it was refused: {result.refused}"
    elif expect.refused and not result.refused:
        yield "expected it to be refused, but it was accepted"
    for what, wanted, got in _comparisons(expect, result):
        if wanted is not None and _comparable(what, wanted) != _comparable(what, got):
            yield f"{what}: expected {plain(wanted)}, got {plain(got)}"
    if missing := sorted(set(expect.cites) - result.cites()):
        yield f"cites: expected {missing}, got {sorted(result.cites())}"
    told = " ".join([*(line.text for line in result.lines), str(result.refused or "")])
    if expect.says is not None and expect.says not in told:
        yield f'says: expected "{expect.says}", got "{told.strip()}"'


def _comparisons(expect: Expect, result: StepResult) -> Iterator[tuple[str, Any, Any]]:
    yield "rule", expect.rule, result.refused and result.refused.rule
    yield "next", expect.next, result.next
    yield "asked", expect.asked, result.asked
    yield "ground", expect.ground, result.ground
    yield "winner", expect.winner, result.winner
    for side, enemies in expect.sees.items():
        known = match_name(side, result.sees, "side", "expect, sees")
        yield f"sees.{known}", enemies, result.sees[known]
    checks = [roll for roll in result.rolls() if roll["check"]]
    for key, field, by_figure in (
        ("needs", "needs", expect.needs),
        ("totals", "total", expect.totals),
    ):
        for figure, numbers in by_figure.items():
            # TOML has no null, so an opposed check has no place in a list of numbers needed.
            got = [r[field] for r in checks if r["figure"] == figure and r[field] is not None]
            yield f"{key}.{figure}", numbers, got
    for figure, facts in expect.figures.items():
        report = result.figures[figure]
        for key, value in facts.items():
            known = match_name(key, report, "key", f"expect, figures, {figure}")
            yield f"figures.{figure}.{known}", value, report[known]


def _comparable(what: str, value: Any) -> Any:
    folded = _folded(plain(value))
    unordered = what.startswith(("ground", "sees.")) or what.endswith((".holding", ".effects"))
    return sorted(folded, key=repr) if unordered and isinstance(folded, list) else folded


def _folded(value: Any) -> Any:
    if isinstance(value, dict):
        return sorted((key, _folded(item)) for key, item in value.items())
    if isinstance(value, list):
        return [_folded(item) for item in value]
    return fold_name(value) if isinstance(value, str) else value
