"""Checking a rule set as it loads, so that its author meets a fault before any table does."""

import ast
import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any, get_origin

import msgspec
from msgspec import inspect

from ..engine.facts import token_facts
from ..engine.log.line_facts import events_by_kind, line_facts
from ..engine.log.records import ENGINE_EVENTS, codec
from ..engine.reading import is_readable, types_within
from ..engine.referee.table_commands import TABLE_COMMANDS
from ..engine.refusal import Refusal
from ..engine.ruleset import AnyRules
from ..engine.rulings import ENGINE_RULINGS
from ..engine.values import Event
from .fights import open_fight
from .scenario import scenario_under

_STORABLE = (
    *(inspect.BoolType, inspect.IntType, inspect.StrType, inspect.BytesType, inspect.NoneType),
    *(inspect.LiteralType, inspect.EnumType, inspect.UnionType, inspect.Metadata, inspect.AnyType),
    *(inspect.TupleType, inspect.VarTupleType, inspect.ListType, inspect.DictType),
    *(inspect.StructType, inspect.NamedTupleType),
)
_KEYS = (inspect.StrType, inspect.IntType, inspect.LiteralType, inspect.Metadata)
# The calls that cite a rule, with the position of its id among their arguments.
_CITING = {"Refusal": 0, "Modifier": 0, "Caution": 0, "Roll": 1, "end": 1}


def faults_of(rules: AnyRules) -> list[str]:
    """A sentence for each fault. Whatever else the rule set raises is raised."""
    faults = [*_clashes(rules), *_unusable_types(rules), *_unknown_rules(rules)]
    return faults or [*_unknown_facts(rules), *_faults_in_use(rules)]


def _clashes(rules: AnyRules) -> Iterator[str]:
    events = [get_origin(each) or each for each in rules.events]
    for each in [each for each in events if not issubclass(each, Event)]:
        yield f"{each.__name__} is among its events, but is no Event."
        events.remove(each)
    tags = [str(each.__struct_config__.tag) for each in (*ENGINE_EVENTS, *events)]
    yield from _repeated(tags, "event tag", "the engine's and its own")
    yield from _repeated((each.kind for each in rules.actions), "kind", "its actions")
    forms: list[Any] = [*rules.rulings, *ENGINE_RULINGS, *TABLE_COMMANDS.values()]
    forms += rules.exploring.rulings if rules.exploring else ()
    yield from _repeated((each.kind for each in forms), "kind", "the GM's commands")


def _repeated(names: Iterable[str], what: str, among: str) -> Iterator[str]:
    for name, count in Counter(names).items():
        if count > 1:
            yield f'The {what} "{name}" is used twice among {among}: choose another.'


def _unusable_types(rules: AnyRules) -> Iterator[str]:
    for place, info in _fields_within([rules.board_type, *rules.events]):
        if isinstance(info, inspect.DictType) and not isinstance(info.key_type, _KEYS):
            yield f"{place} cannot be stored: a dict's keys must be strings or numbers."
        elif not isinstance(info, _STORABLE):
            yield f"{place} cannot be stored: it holds a {_type_name(info)}."
    for place, info in _fields_within([*rules.actions, *rules.rulings, *rules.answers]):
        if not is_readable(info):
            yield f"{place} cannot be an argument of a command: it holds a {_type_name(info)}."


def _fields_within(kinds: list[Any]) -> Iterator[tuple[str, inspect.Type]]:
    """Each type in each field of these Structs and of those inside them, with the field's name."""
    whole = inspect.TupleType(inspect.multi_type_info(kinds))
    for struct in types_within(whole):
        for field in struct.fields if isinstance(struct, inspect.StructType) else ():
            owner = getattr(struct, "cls", type(None))
            for info in types_within(field.type, into_structs=False):
                yield f"{(get_origin(owner) or owner).__name__}.{field.name}", info


def _type_name(info: inspect.Type) -> str:
    if isinstance(info, inspect.CustomType):
        return info.cls.__name__
    return type(info).__name__.removesuffix("Type").lower()


def _unknown_rules(rules: AnyRules) -> Iterator[str]:
    book = rules.book
    cited = [rules.turn_rule, *rules.side_rolls, *book.rolls, *(each.rule for each in book.option)]
    cited += [key.partition(":")[0] for key in book.phrases]
    for event in rules.events:
        fields = msgspec.structs.fields(event)
        cited += [f.default for f in fields if f.name == "rule" and isinstance(f.default, str)]
    for source in rules.sources():
        if source.name.endswith(".py") and not source.name.startswith("test"):
            cited += _literal_citations(ast.parse(source.read_bytes()))
    for rule in dict.fromkeys(cited):
        if rule and rule not in rules.rule_index:
            yield f'It cites the rule "{rule}", which is not in its rulebook.toml.'


def _literal_citations(tree: ast.AST) -> Iterator[str]:
    for call in [node for node in ast.walk(tree) if isinstance(node, ast.Call)]:
        position = _CITING.get(getattr(call.func, "id", "") or getattr(call.func, "attr", ""))
        given = [] if position is None else call.args[position : position + 1]
        named = [
            each.value for each in call.keywords if position is not None and each.arg == "rule"
        ]
        for each in (*given, *named):
            if isinstance(each, ast.Constant) and isinstance(each.value, str):
                yield each.value


def _unknown_facts(rules: AnyRules) -> Iterator[str]:
    try:
        lines = {kind: line_facts(each) for kind, each in events_by_kind(rules).items()}
    except TypeError as error:
        yield str(error)
        return
    of_tokens = {each.name for each in token_facts(rules.token_facts_type)}
    for name in [each for each in rules.book.token_facts if each not in of_tokens]:
        yield f'Its rulebook.toml describes the fact "{name}", which its tokens lack.'
    for kind, meaning in rules.book.lines.items():
        if kind not in lines:
            yield f'Its rulebook.toml describes the line "{kind}", but no event has that tag.'
            continue
        for name in re.findall("`([^`]*)`", meaning):
            if name not in [each.name for each in lines[kind]]:
                yield f'Its rulebook.toml describes the fact "{name}", which "{kind}" lacks.'


def _faults_in_use(rules: AnyRules) -> Iterator[str]:
    """What a server does with every rule set as it starts, and with a sample as it opens one."""
    codec(rules)
    rules.kit()
    for name, data in rules.samples.items():
        try:
            open_fight(scenario_under(rules, tomllib.loads(data.decode("utf-8-sig"))))
        except (Refusal, ValueError) as error:
            yield f"Its sample {name}.toml does not open: {error}"
