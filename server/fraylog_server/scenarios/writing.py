"""Writing a scenario file, or parts of one."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

import msgspec

_NOT_ASCII = re.compile(r"[^\x00-\x7e]")
# The encoder gives each item of a list a line, and never breaks a line within a string.
_AT_A_BRACKET = re.compile(r"(?<=\[)\n +|,\n *(?=\])")
_BETWEEN_ITEMS = re.compile(r",\n +")


def scenario_toml(keys: Mapping[str, Any], figures: Iterable[Mapping[str, Any]]) -> str:
    text = "\n".join([msgspec.toml.encode(keys).decode(), *map(figure_toml, figures)])
    return visible(_BETWEEN_ITEMS.sub(", ", _AT_A_BRACKET.sub("", text)))


def figure_toml(keys: Mapping[str, Any]) -> str:
    return f"[[figure]]\n{msgspec.toml.encode(keys).decode()}"


def visible(toml: str) -> str:
    """TOML allows characters that would drive a terminal, or turn the text around them about."""
    return _NOT_ASCII.sub(
        lambda found: found[0] if found[0].isprintable() else f"\\U{ord(found[0]):08x}", toml
    )
