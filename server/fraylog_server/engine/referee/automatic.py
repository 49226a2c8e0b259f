"""The commands that nobody types: standing orders, bots and timeouts.

Each goes under an id made from its decision's, so that two processes cannot both give it.
"""

from collections.abc import Sequence

from ..fight import DICE, STALLED, Question
from ..log.records import Origin, Request
from ..offers import Prompt
from ..ruleset import AnyRules
from ..rulings import sides
from ..secrets import secrets_of
from ..table import SERVER, Order, Table
from ..values import GM, Board, Command, Id
from .clock import is_timed
from .decisions import Decision, as_its_owner_knows, open_decisions


def automatic_request(rules: AnyRules, table: Table, *, think: bool = True) -> Request | None:
    """The next answer that an order or a bot gives at once. Without `think`, bots take defaults."""
    for decision in open_decisions(rules, table):
        if ordered := _ordered(rules, table, decision):
            return request_for(decision, ordered, "order")
        if _left_to_the_bot(table, decision):
            command = suggest(rules, table, decision) if think else decision.default
            return request_for(decision, command, "bot")
    return None


def has_automatic_request(rules: AnyRules, table: Table) -> bool:
    """Whether `automatic_request` would give one, without the cost of a bot's thinking."""
    if not (table.fight.paused or standing_orders(rules, table) or table.has_bots):
        return False
    return any(
        _ordered(rules, table, decision) or _left_to_the_bot(table, decision)
        for decision in open_decisions(rules, table)
    )


def standing_orders(rules: AnyRules, table: Table) -> dict[Id, dict[str, Order]]:
    """Those that were given, over the rule set's usual ones."""
    given = table.seating.orders
    if not (usual := rules.usual_orders(table.fight.board)):
        return given
    return {who: {**usual.get(who, {}), **given.get(who, {})} for who in {**usual, **given}}


def request_for(decision: Decision, command: Command, origin: Origin) -> Request:
    return Request(decision.id, SERVER, command.kind, command.args, decision.id, origin)


def may_give(rules: AnyRules, table: Table, decision: Decision, request: Request) -> bool:
    """Whether the server could have given this answer. What a bot picks is not checked."""
    command = None
    if request.origin == "order":
        command = _ordered(rules, table, decision)
    elif request.origin == "timeout" and is_timed(table) and not decision.is_optional:
        command = decision.default
    elif request.origin == "bot" and _left_to_the_bot(table, decision):
        command = request.command if _takes_thought(decision) else decision.default
    return command is not None and request == request_for(decision, command, request.origin)


def suggest(rules: AnyRules, table: Table, decision: Decision) -> Command:
    """What the smart bot would do."""
    if not _takes_thought(decision):
        return decision.default
    source = decision.source
    board = as_its_owner_knows(rules, table, source).fight.board
    if isinstance(source, Prompt) and decision.is_optional:
        return _advice_while_exploring(rules, board, source)
    return rules.advise(board, source)


def _advice_while_exploring(rules: AnyRules, board: Board, prompt: Prompt) -> Command:
    """The first thing that the bot would do in a turn, of those that can be done without one."""
    allowed = {action.kind: action for action in rules.actions_by_prompt[prompt.kind]}
    if secrets_of(board) or len(sides(board)) > 1:
        for kind in dict.fromkeys(kind for each in allowed.values() for kind in each.decisions):
            advice = rules.advise(board, prompt.but(kind=kind))
            if advice.kind in allowed and advice != prompt.default:
                return advice
    return prompt.default


def _takes_thought(decision: Decision) -> bool:
    return decision.owner != GM and decision.source.kind != DICE


def _left_to_the_bot(table: Table, decision: Decision) -> bool:
    if decision.source.kind == STALLED or decision.is_optional:
        return False
    # Where only bots have played there may be no GM at all, and the fight must not wait for one.
    no_gm = decision.owner == GM and table.activity.person_turn is None
    return no_gm or table.played_by_bot(decision.owner)


def _ordered(rules: AnyRules, table: Table, decision: Decision) -> Command | None:
    source, orders = decision.source, standing_orders(rules, table).get(decision.owner)
    if not orders or source.kind in (DICE, STALLED) or decision.is_optional:
        return None
    if isinstance(source, Question):
        options: Sequence[Command] = source.options
    else:
        known = as_its_owner_knows(rules, table, source).fight.board
        options = rules.answers_for_orders(known, source)
    left = [option for option in options if orders.get(option.kind) != "never"]
    always = next((option for option in left if orders.get(option.kind) == "always"), None)
    return always or (left[0] if len(left) == 1 < len(options) else None)
