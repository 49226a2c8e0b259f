"""The rule sets. Each is a package here whose `RULES` is its `RuleSet`."""

from importlib import import_module

from ..engine.names import match_name
from ..engine.ruleset import AnyRules

RULE_SETS = ("tft", "llcf")


def rule_set(name: str, place: str = "") -> AnyRules:
    known = match_name(name, RULE_SETS, "rule set", place)
    rules: AnyRules = import_module(f"{__name__}.{known}").RULES
    return rules
