"""Table options as they are typed on a command line, laid over a scenario's own."""

from collections.abc import Mapping
from typing import Any

from ..engine.names import fold_name, match_name
from ..engine.refusal import invalid
from ..engine.ruleset import AnyRules
from ..engine.values import Scalar


def read_setting(rules: AnyRules, typed: str, place: str, count: int) -> tuple[str, list[Scalar]]:
    """The option and its `count` values, from NAME=VALUE or NAME=A,B."""
    name, _, listed = typed.partition("=")
    values = listed.split(",")
    if len(values) != count or not all(map(str.strip, [name, *values])):
        raise invalid(place, f"expected OPTION={'VALUE' if count == 1 else 'A,B'}.")
    options = {option.name: option for option in rules.book.option}
    option = options[match_name(name, options, "option", place)]
    choices = {fold_name(spelled(choice)): choice for choice in option.choices}
    if any(fold_name(each) not in choices for each in values):
        raise invalid(place, f"{option.name} is one of {', '.join(map(spelled, option.choices))}.")
    return option.name, [choices[fold_name(each)] for each in values]


def spelled(value: Scalar) -> str:
    """A value as a scenario spells it."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def with_options(document: dict[str, Any], options: Mapping[str, Scalar]) -> dict[str, Any]:
    key = next((key for key in document if fold_name(key) == "options"), "options")
    own, replaced = document.get(key, {}), set(map(fold_name, options))
    if not options or not isinstance(own, dict):
        return document
    kept = {name: value for name, value in own.items() if fold_name(name) not in replaced}
    return {**document, key: {**kept, **options}}
