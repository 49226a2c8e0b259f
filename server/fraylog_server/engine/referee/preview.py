"""Looking at a command before giving it. Nothing here rolls."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import takewhile
from typing import Any

from ..actions import Action, Form
from ..fight import DICE, STALLED, Question
from ..log.audiences import not_revealed, observed_table, withholds_sheet
from ..odds import Caution, Forecast
from ..offers import Blank, Offer, Option, Prompt
from ..play import ENTER_FACES
from ..reading import Names, read, read_fields
from ..refusal import Refusal
from ..rolls import MAIN_ROLL
from ..ruleset import AnyRules
from ..rulings import WHY, known_names, names_in_view, ruling_index, rulings_by_menu
from ..secrets import hides
from ..sight import Audience
from ..table import Table
from ..values import GM, Command, Frozen, Id
from .decide import action_for, answer_for, free_kind
from .decisions import as_its_owner_knows, faces_blank, find_decision, name_of
from .table_commands import TABLE_COMMANDS
from .table_forms import Context, check_role

_NOTHING = Forecast()
_NO_ODDS = Caution("sight.sheets", "The odds depend on an enemy's sheet, which you cannot see.")


class Preview(Frozen):
    """`blank` is the next value to fill in, if any. `ready` says the command is legal as it is.

    If `blank` is optional, `further` are the optional blanks that come straight after it.
    """

    blank: Blank | None
    ready: bool
    forecast: Forecast = _NOTHING
    further: tuple[Blank, ...] = ()


def preview(
    rules: AnyRules,
    table: Table,
    seat: str,
    decision_id: str,
    command: Command,
    audience: Audience | None = None,
) -> Preview:
    """Anyone may preview any decision, and any ruling: a what-if is built from rulings.

    An `audience`, which may not know everything, may preview only its own decisions.
    """
    if decision_id:
        source = find_decision(rules, table, decision_id, audience).source
        seen = _preview_decision(rules, as_its_owner_knows(rules, table, source), source, command)
        if not (seen.ready and hides(table.fight.board, "sheets")):
            return seen
        if audience:
            return seen.but(forecast=without_sheets(rules, table, audience, seen.forecast))
        if seen.forecast.rolls:
            with suppress(Refusal):
                whole = as_its_owner_knows(rules, table, source, reads_sheets=True)
                return seen.but(forecast=_preview_decision(rules, whole, source, command).forecast)
        return seen
    board = table.fight.board
    kind = free_kind(rules, command.kind)
    if form := TABLE_COMMANDS.get(kind):
        check_role(table, seat, form.roles)
        table = observed_table(rules, table, audience) if audience else table
        context = Context(rules, table)
        return _preview_form(rules, table, form, context, seat, command.args, context.names)
    if audience:
        raise not_revealed("try rulings on")
    args = {name: value for name, value in command.args.items() if name != WHY.name}
    ruling, names = ruling_index(rules)[kind], known_names(rules, board)
    seen = _preview_form(rules, table, ruling, board, GM, args, names)
    return seen if WHY.name in command.args else seen.but(blank=seen.blank or WHY, ready=False)


def without_sheets(
    rules: AnyRules, table: Table, audience: Audience, forecast: Forecast
) -> Forecast:
    """A forecast for those who may not read their enemies' sheets."""
    board, rests = table.fight.board, rules.sight.rests_on_sheet
    own = [each for each in forecast.rolls if not withholds_sheet(board, audience, each.figure)]
    damage = [each for each in forecast.damage if not withholds_sheet(board, audience, each.figure)]
    if len(own) == len(forecast.rolls) and not (hides(board, "sheets") and any(map(rests, own))):
        return forecast.but(damage=tuple(damage))
    return forecast.but(
        rolls=tuple([each.without_needs() if rests(each) else each for each in own]),
        damage=tuple(damage),
        cautions=(*forecast.cautions, _NO_ODDS),
        withheld=True,
    )


def preview_action(rules: AnyRules, table: Table, who: Id, command: Command) -> Preview:
    """Whether or not it is that figure's turn."""
    board, action = table.fight.board, rules.action_index[command.kind]
    return _preview_form(rules, table, action, board, who, command.args, known_names(rules, board))


def ruling_offers(rules: AnyRules) -> list[Offer]:
    menus = rulings_by_menu(rules)
    offers = [each.open_offer().but(group=menu) for menu in menus for each in menus[menu]]
    return [offer.but(blanks=(*offer.blanks, WHY)) for offer in offers]


def seat_offers(rules: AnyRules, table: Table, seat: str) -> list[Offer]:
    """What a seat may do at any time, apart from rulings."""
    role = table.seating.seats[seat].role
    forms = [form for form in TABLE_COMMANDS.values() if role in form.roles]
    offers = [form.offer(Context(rules, table)) for form in forms]
    return [offer.but(group="Table") for offer in offers if offer]


def _preview_decision(
    rules: AnyRules, table: Table, source: Prompt | Question, command: Command
) -> Preview:
    if isinstance(source, Question):
        return _preview_answer(rules, table, source, command)
    action, board = action_for(rules, table, source, command.kind), table.fight.board
    names = names_in_view(rules, board)
    return _preview_form(rules, table, action, board, source.owner, command.args, names)


def _preview_answer(rules: AnyRules, table: Table, question: Question, command: Command) -> Preview:
    if question.kind == DICE and command == ENTER_FACES:
        return Preview(faces_blank(question), ready=False)
    answer = answer_for(question, command)
    if question.kind in (DICE, STALLED):
        return Preview(None, ready=True)
    forecast = rules.answer_forecast(table.fight.board, question, answer)
    return Preview(None, True, forecast.tweaked(table.fight.tweaks, rules.side_rolls))


def _preview_form(
    rules: AnyRules,
    table: Table,
    form: type[Form[Any]],
    state: Any,
    who: str,
    args: Mapping[str, Any],
    names: Names,
) -> Preview:
    blanks = _open_blanks(rules, table, form, state, who, read_fields(form, args, names))
    blank = next(blanks, None)
    further = (
        tuple(takewhile(lambda each: each.optional, blanks)) if blank and blank.optional else ()
    )
    try:
        command = read(form, args, names)
        command.check(state, who)
    except Refusal:
        if blank is None:
            raise
        return Preview(blank, ready=False, further=further)
    forecast = command.forecast(state, who) if isinstance(command, Action) else _NOTHING
    return Preview(blank, True, forecast.tweaked(table.fight.tweaks, rules.side_rolls), further)


def _open_blanks(
    rules: AnyRules,
    table: Table,
    form: type[Form[Any]],
    state: Any,
    who: str,
    args: Mapping[str, Any],
) -> Iterator[Blank]:
    for blank in form.blanks:
        if blank.name not in args and (filled := form.fill(state, who, blank, args)):
            yield filled if filled.options else _with_usual_options(rules, table, filled)


def _with_usual_options(rules: AnyRules, table: Table, blank: Blank) -> Blank:
    if blank.type == "figure":
        drawn = set(rules.draw(table.fight.board).figures)
        listed = filter(drawn.__contains__, table.fight.board.figures)
        return blank.among(Option(name_of(table, each), each) for each in listed)
    if blank.type == "choice" and blank.name == "rule":
        cited = dict.fromkeys(key.partition(":")[0] for key in rules.book.phrases)
        return blank.among(Option(rules.rule_index[rule].title, rule) for rule in cited)
    if blank.type == "choice" and blank.name == "roll":
        kinds = [Option(f"The roll {words}", rule) for rule, words in rules.book.rolls.items()]
        return blank.among([Option("The action's main roll", MAIN_ROLL), *kinds])
    return blank
