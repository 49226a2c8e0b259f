"""The installed rule sets, found through the entry point group `fraylog.rules`."""

from collections.abc import Iterator
from functools import cache
from importlib.metadata import EntryPoint, entry_points

from ..engine.names import match_name
from ..engine.refusal import Refusal, invalid
from ..engine.ruleset import AnyRules, RuleSet

GROUP = "fraylog.rules"
BUILT_IN = ("tft", "llcf")
_MOST_FAULTS_NAMED = 5


def rule_set_names() -> list[str]:
    """Those that are installed, working or not, with the built-in ones first."""
    return list(_entry_points())


def rule_set(name: str, place: str = "") -> AnyRules:
    """A `Refusal` names the fault of one that is broken."""
    loaded = _load(match_name(name, _entry_points(), "rule set", place))
    if isinstance(loaded, str):
        raise invalid(place, loaded)
    return loaded


def working_rule_sets() -> Iterator[AnyRules]:
    return (each for each in map(_load, _entry_points()) if not isinstance(each, str))


def broken_rule_sets() -> list[str]:
    """A sentence for each that cannot be used."""
    faults = [each for each in map(_load, _entry_points()) if isinstance(each, str)]
    for first, *others in _entry_points().values():
        faults += [_broken(each, f"{first.value} has that name already.") for each in others]
    return faults


@cache
def _entry_points() -> dict[str, list[EntryPoint]]:
    """By name. Where two share one, the first counts."""

    def order(entry: EntryPoint) -> tuple[int, str, str]:
        rank = BUILT_IN.index(entry.name) if _is_built_in(entry) else len(BUILT_IN)
        return rank, entry.name, entry.value

    found: dict[str, list[EntryPoint]] = {}
    for entry in sorted(entry_points(group=GROUP), key=order):
        found.setdefault(entry.name, []).append(entry)
    return found


def _is_built_in(entry: EntryPoint) -> bool:
    return entry.name in BUILT_IN and entry.module == f"{__name__}.{entry.name}"


@cache
def _load(name: str) -> AnyRules | str:
    """The rule set, or what is wrong with it."""
    entry = _entry_points()[name][0]
    try:
        rules = _rule_set_in(entry)
        # The tests check the built-in ones, so that every command need not.
        if _is_built_in(entry):
            return rules
        from ..kit.checking import faults_of

        faults = faults_of(rules)
    except Refusal as refusal:
        faults = [refusal.message]
    except (Exception, SystemExit) as error:
        faults = [f"{type(error).__name__}: {error}"]
    return _broken(entry, " ".join(faults[:_MOST_FAULTS_NAMED])) if faults else rules


def _rule_set_in(entry: EntryPoint) -> AnyRules:
    """An entry point may name a `RuleSet`, its class, or a module that has one as `RULES`."""
    found = entry.load()
    found = getattr(found, "RULES", found)
    rules = found() if isinstance(found, type) and issubclass(found, RuleSet) else found
    if not isinstance(rules, RuleSet):
        raise invalid("", "That is no RuleSet.")
    own_name = vars(rules).get("name") or vars(type(rules)).get("name")
    if own_name not in (None, entry.name):
        raise invalid("", f'It calls itself "{own_name}": give its entry point the same name.')
    # A subclass that does not name itself must not pass for its parent.
    rules.name = entry.name
    return rules


def _broken(entry: EntryPoint, why: str) -> str:
    return f'The rule set "{entry.name}" ({entry.value}) cannot be used. {why}'
