"""The parts of writing a scenario's keys that every rule set has."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import NODEFAULT, Struct, structs, to_builtins


def keys_of(entry: Struct, *standards: Struct | None) -> dict[str, Any]:
    """The keys that a file needs to give `entry`, alone or laid over any of `standards`."""
    keys = {}
    for field in structs.fields(entry):
        value = getattr(entry, field.name)
        usual = field.default if field.default_factory is NODEFAULT else field.default_factory()
        others = [getattr(each, field.name) for each in standards if each]
        if value is not None and any(value != each for each in (usual, *others)):
            keys[field.encode_name] = to_builtins(value)
    return keys


def own_entries(
    entries: Mapping[str, Any], used: Iterable[str | None], *standards: Mapping[str, Any]
) -> dict[str, Any]:
    """Each entry of a table of data that is `used`, unless the first of `standards` has it so."""
    wanted = set(used)
    return {
        name: keys_of(entry, *(each.get(name) for each in standards))
        if isinstance(entry, Struct)
        else entry
        for name, entry in entries.items()
        if name in wanted and entry != standards[0].get(name)
    }


def without_empty(keys: Mapping[str, Any]) -> dict[str, Any]:
    """For keys whose default is no, none or nothing."""
    return {key: value for key, value in keys.items() if value}
