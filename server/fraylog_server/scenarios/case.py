"""A case file: where the fight starts, and its steps."""

from functools import cache
from typing import Annotated, Any

import msgspec

from ..engine.fight import Fight, FightOf
from ..engine.log.editions import check_edition, latest_edition
from ..engine.names import fold_name
from ..engine.reading import FigureId, Name, Names, named, read, split_keys
from ..engine.referee.chapters import NextFight, NextScenario
from ..engine.refusal import invalid, over_limit
from ..engine.rolls import Tweak
from ..engine.ruleset import AnyRules
from ..engine.table import FIRST_EDITION, Edition, Seating
from ..engine.values import Cell, Command, Frozen, Id, RuleId, Value
from .files import faults_in, parse
from .scenario import for_rule_set, read_scenario, rules_of, typed_source

MAX_STEPS = 2_000
MAX_TURN = 1_000
_CASE_KEYS = ("title", "rules", "edition", "step", "covers", "board", "modifier", "explore")
# `with` holds any argument whose name is one of these.
STEP_KEYS = ("who", "do", "turn", "dice", "answers", "expect", "with")

Owner = Annotated[str, named("owner")]
Rule = Annotated[str, named("rule")]


class Lying(Frozen):
    item: str
    at: Cell


class Expect(Frozen):
    refused: bool = False
    rule: Rule | None = None
    next: Owner | None = None
    asked: tuple[Owner, ...] | None = None
    ground: tuple[Lying, ...] | None = None
    figures: dict[FigureId, dict[str, Any]] = {}
    needs: dict[FigureId, tuple[int, ...]] = {}
    totals: dict[FigureId, tuple[int, ...]] = {}
    cites: tuple[Rule, ...] = ()
    says: str | None = None
    winner: str | None = None
    sees: dict[str, tuple[str, ...]] = {}


class Answer(Frozen):
    who: Id
    command: Command


class Step(Frozen):
    """`who` is None only for "wait". `dice` and `expect` may name a figure that it adds."""

    who: Id | None
    command: Command
    turn: int
    dice: dict[str, tuple[int, ...]]
    answers: tuple[Answer, ...]
    expect: object
    scenario: NextScenario | None = None


class Case(Frozen):
    """`covers` lists rules that the case tests though no ruling cites them. Steps are read late."""

    rules: AnyRules
    title: str
    fight: Fight
    steps: tuple[Any, ...]
    covers: tuple[RuleId, ...]
    edition: Edition
    is_exported: bool
    seating: Seating | None = None


def read_case(document: dict[str, Any]) -> Case:
    own, rest = split_keys(document, _CASE_KEYS)
    rules = rules_of(own)
    explore, seating = read(bool, own.get("explore", False), place="explore"), None
    if "board" in own:
        fight = _exact_fight(rules, own).but(explores=explore)
    else:
        keys = {"rules": rules.name, "explore": explore, **_with_case_options(rules, rest)}
        (scenario := read_scenario(keys)).check_can_open()
        fight, seating = FightOf(scenario.board, explores=explore), scenario.seating()
    steps = read(tuple[Any, ...], own.get("step", ()), place="step")
    if len(steps) > MAX_STEPS:
        raise over_limit("steps", MAX_STEPS)
    covers = read(tuple[Rule, ...], own.get("covers", ()), lambda _: rules.rule_index, "covers")
    title = read(str, own.get("title", ""), place="title") or "Untitled case"
    # The first release's exports name no edition.
    edition = FIRST_EDITION if "board" in own else latest_edition(rules)
    if "edition" in own:
        check_edition(rules, edition := read(Edition, own["edition"], place="edition"))
    return Case(rules, title, fight, steps, covers, edition, "board" in own, seating)


def _with_case_options(rules: AnyRules, scenario: dict[str, Any]) -> dict[str, Any]:
    key = next((key for key in scenario if fold_name(key) == "options"), "options")
    given = read(dict[str, Any], scenario.get(key, {}), place="options")
    said = set(map(fold_name, given))
    usual = {
        name: value for name, value in rules.case_options.items() if fold_name(name) not in said
    }
    return {**scenario, key: {**usual, **given}} if usual else scenario


def _exact_fight(rules: AnyRules, own: dict[str, Any]) -> Fight:
    """The state in an exported case, which may be in the middle of a turn."""
    try:
        board = msgspec.convert(own["board"], rules.board_type)
    except msgspec.ValidationError as error:
        raise invalid("board", f"{error}.") from None
    return FightOf(board, None, read(tuple[Tweak, ...], own.get("modifier", ()), place="modifier"))


def read_step(rules: AnyRules, data: object, turn: int, names: Names) -> Step:
    """`turn` is that of the step before."""
    own, args = _split_step(rules, data)
    args |= read(dict[str, Any], own.get("with", {}), place="with")
    scenario = _take_next_scenario(rules, own, args)
    command = _command(own, args, "")
    waits = fold_name(command.kind) == "wait"
    if not waits and "who" not in own:
        raise invalid("", '"who" is missing.')
    turns: Any = Annotated[int, msgspec.Meta(ge=1, le=MAX_TURN)]
    answers = read(tuple[Any, ...], own.get("answers", ()), place="answers")
    return Step(
        None if waits else read(Owner, own["who"], names, "who"),
        command,
        read(turns, own.get("turn", turn), place="turn"),
        read(dict[Name, tuple[int, ...]], own.get("dice", {}), place="dice"),
        tuple(_answer(each, names, f"answers {n}") for n, each in enumerate(answers, 1)),
        own.get("expect", {}),
        scenario,
    )


def _take_next_scenario(
    rules: AnyRules, own: dict[str, Any], args: dict[str, Any]
) -> NextScenario | None:
    """Its title takes its place among the arguments, as in a record."""
    if fold_name(str(own.get("do"))) != fold_name(NextFight.kind):
        return None
    key = next((key for key in args if fold_name(key) == "scenario"), "scenario")
    source = typed_source(args.get(key))
    with faults_in(source.name):
        scenario = read_scenario(_with_case_options(rules, for_rule_set(rules, parse(source.data))))
    args[key] = scenario.title
    return scenario.as_next()


def _split_step(rules: AnyRules, data: object) -> tuple[dict[str, Any], dict[str, Any]]:
    """A step's own keys, and its command's. An effect's `turns` is no slip for `turn`."""
    table = split_keys(data, ())[1]
    args = {key: table[key] for key in table if _is_argument(rules, fold_name(key), table[key])}
    own, rest = split_keys({key: table[key] for key in table if key not in args}, STEP_KEYS)
    return own, args | rest


def _is_argument(rules: AnyRules, key: str, value: object) -> bool:
    if key not in _argument_names(rules):
        return False
    return not isinstance(value, dict) if key == "with" else key not in STEP_KEYS


@cache
def _argument_names(rules: AnyRules) -> frozenset[str]:
    forms = (*rules.actions, *rules.rulings)
    return frozenset(fold_name(key) for form in forms for key in form.__struct_encode_fields__)


def _answer(data: object, names: Names, place: str) -> Answer:
    own, args = split_keys(data, ("who", "do"), place)
    if "who" not in own:
        raise invalid(place, '"who" is missing.')
    return Answer(read(Owner, own["who"], names, place), _command(own, args, place))


def _command(own: dict[str, Any], args: dict[str, Any], place: str) -> Command:
    if "do" not in own:
        raise invalid(place, '"do" is missing.')
    return Command(read(str, own["do"], place="do"), read(dict[str, Value], args, place=place))
