"""Plays a case through the real engine, with the dice and answers that the file gives."""

from collections import deque
from collections.abc import Collection
from pathlib import Path
from typing import Any

from ..engine.actions import Action
from ..engine.fight import Won
from ..engine.log.records import plain
from ..engine.names import fold_name, match_name
from ..engine.reading import Names, read
from ..engine.referee.chapters import NextFight
from ..engine.referee.decisions import (
    Decision,
    as_its_owner_knows,
    match_answer,
    name_of,
    open_decisions,
)
from ..engine.referee.sandbox import Played, Sandbox
from ..engine.referee.table_commands import Reveal
from ..engine.refusal import Reason, Refusal, invalid
from ..engine.rolls import Die, Roll
from ..engine.rulings import known_names, names_in_view, ruling_index
from ..engine.values import GM, Command, Id
from .case import Answer, Case, Expect, Step, read_case, read_step
from .files import faults_in, parse, read_file
from .results import CaseResult, StepResult, enemies_known, figure_report, unmet


def run_file(path: Path | str) -> CaseResult:
    """A `Refusal` means that the file cannot be read, or that its dice or answers do not fit."""
    return run_case(read_file(Path(path)), str(path))


def run_case(data: bytes, file_name: str) -> CaseResult:
    with faults_in(file_name):
        case = read_case(parse(data))
        try:
            steps = _run_steps(case)
        except (LookupError, ValueError, ArithmeticError, AssertionError, StopIteration) as error:
            # Only an exported state, edited by hand, escapes a rule set's own checks.
            if not case.is_exported:
                raise
            raise invalid("board", f"this state does not hang together ({error!r}).") from None
    return CaseResult(file_name, case.title, case.rules.name, steps, case.covers)


def _run_steps(case: Case) -> list[StepResult]:
    sandbox = Sandbox(case.rules, case.fight, case.edition)
    if case.seating:
        sandbox.table = sandbox.table.but(seating=case.seating)
    results: list[StepResult] = []
    turn = case.fight.board.turn or 1
    for number, data in enumerate(case.steps, 1):
        with faults_in(f"step {number}"):
            run = _StepRun(sandbox, data, turn)
            # An exported ruling may have cut an action short, and comes before the turn goes on.
            interrupts = case.is_exported and run.step.who == GM
            epoch = sandbox.table.activity.epoch
            results.append(
                run.play(begins=number == 1 and not interrupts, under_way=case.is_exported)
            )
            # Each fight counts its turns from 1.
            turn = run.step.turn if sandbox.table.activity.epoch == epoch else 1
    return results


class _ListedDice:
    """A step may add a figure and roll for it, so a name is checked only if its dice go unused."""

    def __init__(self, faces: dict[str, tuple[int, ...]], names: Names) -> None:
        self._names = names
        self._left = {fold_name(figure): deque(each) for figure, each in faces.items()}
        if len(self._left) < len(faces):
            raise invalid("dice", "a figure is given twice, in different spellings.")

    def draw(self, roll: Roll) -> tuple[Die, ...]:
        left = self._left.get(fold_name(roll.figure), deque())
        if len(left) < roll.count:
            self.check_names(roll.figure)
            wanted = f"{roll.count} for {roll.rule}, and has {len(left)} left"
            raise invalid("dice", f"{roll.figure} is missing dice: it rolls {wanted}.")
        faces = [left.popleft() for _ in range(roll.count)]
        if not all(1 <= face <= roll.sides for face in faces):
            raise invalid("dice", f"{roll.figure}'s faces must be from 1 to {roll.sides}.")
        return tuple(Die(roll.sides, face) for face in faces)

    def check_names(self, *more: Id) -> None:
        for name, left in self._left.items():
            if left:
                match_name(name, [*self._names("owner"), *more], "figure", "dice")

    def check_all_used(self) -> None:
        self.check_names()
        for figure, left in self._left.items():
            if left:
                raise invalid("dice", f"{figure} has dice left over: {list(left)}.")


class _StepRun:
    def __init__(self, sandbox: Sandbox, data: object, turn: int) -> None:
        self._sandbox = sandbox
        self._rules = sandbox.rules
        self.step: Step = read_step(self._rules, data, turn, self._names)
        self._dice = _ListedDice(self.step.dice, self._names)
        self._played: list[Played] = []
        self._asked: list[Id] = []

    def play(self, *, begins: bool, under_way: bool) -> StepResult:
        if begins:
            self._played.append(self._sandbox.begin(self._dice, under_way=under_way))
        refused = None
        try:
            self._perform()
        except Refusal as refusal:
            if refusal.reason is not Reason.ILLEGAL:
                raise
            refused = refusal
            self._dice.check_names()
        else:
            self._dice.check_all_used()
        result = self._result(refused)
        expect = read(Expect, self.step.expect, self._names, "expect")
        return result.but(failures=tuple(unmet(expect, result)))

    def _names(self, kind: str) -> Collection[str]:
        board = self._sandbox.table.fight.board
        return [*board.figures, GM] if kind == "owner" else known_names(self._rules, board)(kind)

    def _perform(self) -> None:
        who, command = self.step.who, self.step.command
        if who is None:
            self._run_to(None, ())
        elif who == GM:
            kinds = [*ruling_index(self._rules), Reveal.kind, NextFight.kind]
            kind = match_name(command.kind, kinds, "ruling", "do")
            self._run_to(None, ())
            why = {} if kind == Reveal.kind else {"why": "A ruling"}
            self._give(Command(kind, {**why, **command.args}), "", self.step.answers)
        else:
            actions = self._rules.action_index
            action = actions[match_name(command.kind, actions, "action", "do")]
            read(action, command.args, self._names)
            decision = self._run_to(who, action.decisions)
            if decision is None:
                raise self._out_of_turn(who)
            self._check_known(action, decision)
            self._give(command, decision.id, self.step.answers)

    def _check_known(self, action: type[Action[Any]], decision: Decision) -> None:
        """A name that the file has and the figure's side lacks is no fault of the file."""
        known = as_its_owner_knows(self._rules, self._sandbox.table, decision.source).fight.board
        try:
            read(action, self.step.command.args, names_in_view(self._rules, known))
        except Refusal as refusal:
            raise Refusal("sight.figures", refusal.message) from None

    def _run_to(self, who: Id | None, kinds: Collection[str]) -> Decision | None:
        """Give defaults until `who` has such a decision in the step's turn; or, for nobody, until
        that turn starts. While exploring there is nothing to wait for."""
        while decisions := open_decisions(self._rules, self._sandbox.table):
            if decisions[0].is_optional:
                return next((each for each in decisions if each.owner == who), None)
            turn = self._sandbox.table.fight.board.turn
            if turn > self.step.turn or (turn == self.step.turn and who is None):
                break
            for decision in decisions if turn == self.step.turn else ():
                if decision.owner == who and decision.source.kind in kinds:
                    return decision
            self._give(decisions[0].default, decisions[0].id, ())
        return None

    def _out_of_turn(self, who: Id) -> Refusal:
        table = self._sandbox.table
        if table.fight.ended:
            return Refusal(table.fight.ended.rule, "The fight is over.")
        if self._rules.is_exploring(table.fight.board):
            return Refusal("table.explore", f"{name_of(table, who)} is in no state to explore.")
        message = f"{name_of(table, who)} has no chance left to do that in turn {self.step.turn}."
        return Refusal(self._rules.turn_rule, message)

    def _give(self, command: Command, decision_id: str, answers: tuple[Answer, ...]) -> None:
        sandbox, left = self._sandbox, deque(answers)
        self._played.append(sandbox.give(command, self._dice, decision_id, self.step.scenario))
        while question := sandbox.table.fight.question:
            (decision,) = open_decisions(self._rules, sandbox.table)
            self._asked.append(question.owner)
            answer = None
            if left and left[0].who == question.owner:
                answer = match_answer(question, left[0].command)
            if answer:
                left.popleft()
            self._played.append(sandbox.give(answer or decision.default, self._dice, decision.id))
        if left:
            kind = match_name(left[0].command.kind, self._answer_kinds(), "answer", "answers")
            raise invalid(
                "answers", f'{left[0].who}\'s "{kind}" is left over: it was never offered.'
            )

    def _answer_kinds(self) -> list[str]:
        rules = self._rules
        return [*rules.order_topics, *(form.kind for form in rules.answers), "decline"]

    def _result(self, refused: Refusal | None) -> StepResult:
        step, table = self.step, self._sandbox.table
        events = [event for played in self._played for event in played.body.events]
        board = table.fight.board
        ended = table.fight.ended or next((e for e in events if isinstance(e, Won)), None)
        owners = [decision.owner for decision in open_decisions(self._rules, table)]
        items = self._rules.draw(board).items
        return StepResult(
            label=f"{step.who or ''} {step.command.kind}".strip(),
            refused=refused,
            lines=[line for played in self._played for line in played.lines],
            events=events,
            asked=self._asked,
            next=owners[0] if len(owners) == 1 else None,
            ground=[{"item": each.item, "at": list(each.at)} for each in items],
            figures={
                each: plain(figure_report(self._rules, board, each)) for each in board.figures
            },
            winner=(ended.winner or "nobody") if ended else None,
            sees=enemies_known(self._rules, board),
        )
