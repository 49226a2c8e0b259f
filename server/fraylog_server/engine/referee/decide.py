"""Deciding one command: all rules and all rolling start here."""

from functools import reduce
from typing import Any

from ..actions import Action
from ..exploring import EXPLORE
from ..fight import STALLED, Closed, Question
from ..log.audiences import judged_as, observed_table
from ..log.evolve import evolve
from ..log.records import Request
from ..log.table_events import Ruled
from ..names import match_name
from ..offers import Prompt
from ..reading import Text, read
from ..refusal import Refusal, invalid
from ..rolls import Dice
from ..ruleset import AnyRules
from ..rulings import Cancel, known_names, names_in_view, ruling_index, sides
from ..table import SERVER, Table
from ..values import GM, Command
from .chapters import NEXT, NextFight, NextScenario
from .decisions import Decision, as_its_owner_knows, find_decision, match_answer, name_of
from .running import Outcome, new_play, read_action, resume, start
from .table_commands import TABLE_COMMANDS
from .table_forms import Context, History, TableCommand, check_control, check_role


def decide(
    rules: AnyRules,
    table: Table,
    request: Request,
    dice: Dice,
    history: History,
    scenario: NextScenario | None = None,
) -> Outcome:
    """The events that a command leads to, or a `Refusal`. `scenario` is the one that it names."""
    if request.decision:
        decision = find_decision(rules, table, request.decision, judged_as(table, request.seat))
        if request.seat != SERVER:
            check_control(table, request.seat, decision.owner)
        return _answer(rules, table, request, decision, dice)
    kind = free_kind(rules, request.kind)
    if kind in TABLE_COMMANDS:
        command = _table_command(rules, table, request, kind)
        if isinstance(command, NextFight):
            return _next_fight(rules, table, command, scenario, dice)
        return Outcome((command.event(table, history),))
    check_role(table, request.seat, ("gm",))
    return _rule(rules, table, Command(kind, request.args), dice)


def begin(rules: AnyRules, table: Table, dice: Dice, *, under_way: bool = False) -> Outcome:
    """Carry a newly set board on to its first decision. It may be of a fight `under_way`."""
    fight, exploring = table.fight, rules.exploring
    wants_to_explore = not under_way and (fight.explores or len(sides(fight.board)) < 2)
    explores = wants_to_explore and exploring and not exploring.sees_an_enemy(fight.board)
    action = ruling_index(rules)[EXPLORE]() if explores else Cancel()
    return start(rules, table, action, GM, dice)


def goes_back_to(rules: AnyRules, table: Table, request: Request) -> int | None:
    """The one record that `decide` will ask its history for, so that a caller can load it first."""
    if request.decision or (kind := free_kind(rules, request.kind)) not in TABLE_COMMANDS:
        return None
    return _table_command(rules, table, request, kind).goes_back_to(table)


def free_kind(rules: AnyRules, kind: str) -> str:
    """The known spelling of a kind of command that answers no decision."""
    if kind in rules.action_index and kind not in ruling_index(rules):
        raise invalid("", f'"{kind}" must name the decision that it answers.')
    return match_name(kind, [*TABLE_COMMANDS, *ruling_index(rules)], "command")


def action_for(rules: AnyRules, table: Table, prompt: Prompt, kind: str) -> type[Action[Any]]:
    action = rules.action_index[match_name(kind, rules.action_index, "action")]
    if prompt.kind in action.decisions or action in rules.actions_by_prompt.get(prompt.kind, ()):
        return action
    name = name_of(table, prompt.owner)
    if prompt.kind == EXPLORE:
        raise Refusal("table.explore", f"{name} can do that only once a fight has begun.")
    raise Refusal(rules.turn_rule, f"{name} cannot do that at this point in the turn.")


def answer_for(question: Question, command: Command) -> Command:
    answer = match_answer(question, command)
    if answer is None:
        kinds = ", ".join(dict.fromkeys(option.kind for option in question.options))
        raise Refusal("table.decision", f"That is not among the answers: {kinds}.")
    return answer


def _table_command(rules: AnyRules, table: Table, request: Request, kind: str) -> TableCommand:
    audience = judged_as(table, request.seat)
    known = observed_table(rules, table, audience) if audience else table
    context, form = Context(rules, known), TABLE_COMMANDS[kind]
    check_role(table, request.seat, form.roles)
    command = read(form, request.args, context.names)
    command.check(context, request.seat)
    return command


def _next_fight(
    rules: AnyRules, table: Table, command: NextFight, scenario: NextScenario | None, dice: Dice
) -> Outcome:
    if scenario is None:
        raise Refusal(NEXT, "Another scenario begins here, and that cannot be played again.")
    table = reduce(evolve, edition_set := command.edition_set(table), table)
    began = command.beginning(rules, table, scenario)
    return begin(rules, evolve(table, began), dice).after(began, *edition_set)


def _answer(
    rules: AnyRules, table: Table, request: Request, decision: Decision, dice: Dice
) -> Outcome:
    source, board = decision.source, table.fight.board
    if isinstance(source, Question):
        answer = answer_for(source, request.command)
        if source.kind == STALLED:
            return _rule(rules, table, Command(answer.kind, {"why": "The rules changed."}), dice)
        return resume(rules, table, source, answer, dice)
    form = action_for(rules, table, source, request.kind)
    known = as_its_owner_knows(rules, table, source).fight.board
    action = read(form, request.args, names_in_view(rules, known))
    action.check(known, source.owner)
    if source.kind == EXPLORE and rules.exploring:
        action = rules.exploring.until_contact(board, known, source.owner, action)
    if known is not board and not (action.meets_surprises or action.is_legal(board, source.owner)):
        return _stumble(rules, table, source, dice)
    unattended = request.origin not in ("person", "plan")
    return start(rules, table, action, source.owner, dice, unattended)


def _stumble(rules: AnyRules, table: Table, prompt: Prompt, dice: Dice) -> Outcome:
    """For an action that only seemed possible: to refuse it would give a secret away for nothing.

    A figure that learns why chooses again. Any other gets the default, so that play goes on.
    """
    fight = table.fight
    play = new_play(rules, table, fight, dice)
    learns = rules.sight.stumble(play, prompt.owner)
    action = Cancel() if learns else read_action(rules, play.board, prompt.owner, prompt.default)
    stumbled = table.but(fight=fight.but(board=play.board))
    return start(rules, stumbled, action, GM if learns else prompt.owner, dice).after(*play.events)


def _rule(rules: AnyRules, table: Table, command: Command, dice: Dice) -> Outcome:
    fight = table.fight
    args = dict(command.args)
    why = read(Text, args.pop("why", ""), place="why")
    ruling = read(ruling_index(rules)[command.kind], args, known_names(rules, fight.board))
    ruling.check(fight.board, GM)
    ruling.check_fight(fight)
    cancelled = (Closed("cancelled"),) if fight.paused else ()
    return start(rules, table, ruling, GM, dice).after(Ruled(why), *cancelled)
