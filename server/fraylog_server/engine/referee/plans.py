"""Plans: what a seat wants done when a figure's turn comes. They are no part of the log."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice
from typing import Any, ClassVar, Literal, TypeAlias

from ..actions import Action, Form
from ..names import match_name
from ..offers import Prompt
from ..reading import FigureId, read
from ..refusal import Refusal, invalid, over_limit
from ..ruleset import AnyRules
from ..rulings import names_in_view
from ..table import Table
from ..values import Board, Command, Frozen, Id
from .decisions import as_its_owner_knows
from .targeting import moves_to_try

PLAN = "table.plan"
MOST_CHOICES = 3
Part: TypeAlias = Literal["move", "action", "finish"]
PARTS: tuple[Part, ...] = ("move", "action", "finish")


class CloseWith(Form[Any]):
    """Whichever move lets the figure act against the target, or else brings it nearest."""

    kind: ClassVar = "close-with"
    title: ClassVar = "Close with"

    target: FigureId


class StayPut(Form[Any]):
    """For a rule set that has no action of this kind: no move is given."""

    kind: ClassVar = "stay"
    title: ClassVar = "Stay put"


class Plan(Frozen):
    """Each part is some commands, of which the first legal one is given.

    Where one turn holds both move and action, `finish` then ends it. Once the move has been made,
    the rest is only for that `turn`. `failure` says why the seat had to be asked.
    """

    move: tuple[Command, ...] = ()
    action: tuple[Command, ...] = ()
    finish: tuple[Command, ...] = ()
    turn: int | None = None
    failure: str = ""

    def in_turn(self, turn: int) -> "Plan":
        return self if self.turn in (None, turn) else Plan()

    def after(self, part: Part, turn: int) -> "Plan":
        rest = self.but(failure="", **{part: ()})
        return rest.but(turn=turn) if part == "move" else rest


class PlanStep(Frozen):
    """A plan's answer to one decision: the `command` for a `part`, if any, and what is left."""

    part: Part
    command: Command | None
    rest: Plan


def prompt_kind(rules: AnyRules, part: Part) -> str:
    planning = rules.planning
    return rules.action_index[planning.move if part == "move" else planning.attack].decisions[0]


def check_can_plan(rules: AnyRules, table: Table) -> None:
    planning = rules.planning
    if not {planning.move, planning.attack, planning.wait} <= rules.action_index.keys():
        raise Refusal(PLAN, f'The rule set "{rules.name}" has no plans.')
    if table.fight.ended:
        raise Refusal(PLAN, "The fight is over, so there is nothing to plan for.")
    if rules.is_exploring(table.fight.board):
        raise Refusal(PLAN, "There are no turns to plan for until the fight begins.")


def known_board(rules: AnyRules, table: Table, who: Id) -> Board:
    return as_its_owner_knows(rules, table, Prompt(who, "", Command(""))).fight.board


def forms_of(rules: AnyRules, part: Part) -> dict[str, type[Form[Any]]]:
    actions = {each.kind: each for each in rules.actions_by_prompt[prompt_kind(rules, part)]}
    own: dict[str, type[Form[Any]]] = {CloseWith.kind: CloseWith, StayPut.kind: StayPut}
    return {**own, **actions} if part == "move" else {**actions}


def read_plan(
    rules: AnyRules, board: Board, move: Sequence[Command], action: Sequence[Command]
) -> Plan:
    """The plan in known spellings. Whether its commands are legal is judged only in their time."""

    def understood(part: Part, commands: Sequence[Command]) -> Iterator[Command]:
        if len(commands) > MOST_CHOICES:
            raise over_limit(f"choices of {part} in a plan", MOST_CHOICES)
        forms, names = forms_of(rules, part), names_in_view(rules, board)
        for each in commands:
            form = forms[match_name(each.kind, forms, f"kind of {part}")]
            yield read(form, each.args, names, part).command()

    plan = Plan(tuple(understood("move", move)), tuple(understood("action", action)))
    shares_a_turn = prompt_kind(rules, "move") == prompt_kind(rules, "action")
    if shares_a_turn and plan.move and plan.action:
        return plan.but(finish=(Command(rules.planning.wait),))
    return plan


def parts_for(rules: AnyRules, plan: Plan, prompt: Prompt) -> list[Part]:
    """The parts that are left for this decision, in order."""
    return [p for p in PARTS if getattr(plan, p) and prompt_kind(rules, p) == prompt.kind]


def next_step(rules: AnyRules, table: Table, prompt: Prompt, plan: Plan) -> PlanStep:
    """For a plan that has `parts_for` that decision."""
    board, part = known_board(rules, table, prompt.owner), parts_for(rules, plan, prompt)[0]
    refusals = []
    for choice in getattr(plan, part):
        try:
            command = _legal_command(rules, board, prompt, plan, choice)
        except Refusal as refusal:
            refusals.append(refusal)
        else:
            return PlanStep(part, command, plan.after(part, board.turn))
    return PlanStep(part, None, failed(rules, table, prompt, plan, refusals[0].message))


def failed(rules: AnyRules, table: Table, prompt: Prompt, plan: Plan, why: str) -> Plan:
    """The seat is asked, and so all of this decision is left to it."""
    for part in parts_for(rules, plan, prompt):
        plan = plan.after(part, table.fight.board.turn)
    return plan.but(failure=why)


def _legal_command(
    rules: AnyRules, board: Board, prompt: Prompt, plan: Plan, choice: Command
) -> Command | None:
    """None if there is no need to move."""
    if choice.args.get("target", prompt.owner) not in board.figures:
        raise Refusal(PLAN, "Its target is not in view.")
    if choice.kind == CloseWith.kind:
        return _closing(rules, board, prompt, plan, str(choice.args["target"]))
    if choice.kind not in rules.action_index:
        return None
    _action(rules, board, choice).check(board, prompt.owner)
    return choice


def _action(rules: AnyRules, board: Board, command: Command) -> Action[Any]:
    return read(rules.action_index[command.kind], command.args, names_in_view(rules, board))


def _closing(
    rules: AnyRules, board: Board, prompt: Prompt, plan: Plan, target: Id
) -> Command | None:
    """The safest move from which the planned blow is likeliest. Not to move is best of all."""
    who, name = prompt.owner, board.figures[target].name
    if rules.token(board, target).out:
        raise Refusal(PLAN, f"{name} is out of the fight.")
    if target == who:
        raise invalid("target", "a figure cannot close with itself.")
    usual = Command(rules.planning.attack, {"target": target})
    aimed = [each for each in plan.action if each.args.get("target") == target]
    blow = _action(rules, board, aimed[0] if aimed else usual)
    if prompt.kind in blow.decisions and blow.is_legal(board, who):
        return None
    ranked: list[tuple[tuple[bool, int, Fraction], Command]] = []
    for approach in islice(rules.approaches(board, prompt, target), moves_to_try(board)):
        command, after = approach.offer.command, approach.board
        if after is None and approach.nearer:
            ranked.append(((False, 0, Fraction(0)), command))
        elif after is not None and blow.is_legal(after, who):
            if command == prompt.default:
                return command
            warnings = len(_action(rules, board, command).forecast(board, who).cautions)
            chance = blow.forecast(after, who).chance() or Fraction(0)
            ranked.append(((True, -warnings, chance), command))
    if not ranked:
        raise Refusal(PLAN, f"{board.figures[who].name} can get no nearer to {name}.")
    return max(ranked, key=lambda each: each[0])[1]
