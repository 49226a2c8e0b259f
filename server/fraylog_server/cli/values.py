"""Commands as people type them: KIND key=value ..."""

import re
import shlex
import tomllib
from collections.abc import Iterable
from typing import Any

from fraylog.v1 import command_pb2 as api
from fraylog_client import command, with_args
from fraylog_client.terminal.durations import EXAMPLES, duration_words, seconds_in

from ..engine.limits import TIME_LIMIT_SECONDS
from ..engine.names import fold_name
from .output import Unusable

_WORDS = {"true": True, "yes": True, "false": False, "no": False}
_NUMBER = r"[+-]?\d{1,9}"
_NUMBERS = re.compile(rf"{_NUMBER}(,{_NUMBER})*", re.ASCII)
_CELLS = re.compile(rf"{_NUMBER},{_NUMBER}([; ]+{_NUMBER},{_NUMBER})*", re.ASCII)
_TEXTS = (api.BLANK_TYPE_TEXT, api.BLANK_TYPE_FIGURE)


def split_pair(pair: str, form: str = "key=value") -> tuple[str, str]:
    key, equals, value = pair.partition("=")
    if not equals or not key.strip():
        raise Unusable(f'"{pair}" is not of the form {form}.')
    return key.strip(), value.strip()


def split_words(line: str) -> list[str]:
    try:
        return shlex.split(line) or [""]
    except ValueError:
        raise Unusable(f'"{line}" has a quotation mark that is never closed.') from None


def time_limit_seconds(typed: str) -> int:
    if (seconds := seconds_in(typed)) is None:
        raise Unusable(f'"{typed[:80]}" is not a length of time such as {EXAMPLES}.')
    if seconds > TIME_LIMIT_SECONDS:
        raise Unusable(f"A time limit can be at most {duration_words(TIME_LIMIT_SECONDS)}.")
    return seconds


def offers_of(kind: str, offers: Iterable[api.Offer]) -> list[api.Offer]:
    return [offer for offer in offers if fold_name(offer.command.kind) == fold_name(kind)]


def typed_command(
    kind: str, pairs: Iterable[tuple[str, str]], offers: Iterable[api.Offer], decision_id: str = ""
) -> api.Command:
    """The blanks of `offers` say which values are text, whatever they look like."""
    blanks = [blank for offer in offers_of(kind, offers) for blank in offer.blanks]
    types = {fold_name(blank.name): blank.type for blank in blanks}
    typed = command(kind, decision_id)
    for key, words in pairs:
        if key in typed.args:
            raise Unusable(f'"{key}" is given twice.')
        is_time = (fold_name(kind), fold_name(key)) == ("time limit", "seconds")
        value = time_limit_seconds(words) if is_time else _value(words, types.get(fold_name(key)))
        typed = with_args(typed, **{key: value})
    return typed


def _value(words: str, blank: int | None) -> Any:
    if blank in _TEXTS:
        return words
    tight = re.sub(r" ?, ?", ",", " ".join(words.split()))
    if _CELLS.fullmatch(tight) and (blank == api.BLANK_TYPE_PATH or not _NUMBERS.fullmatch(tight)):
        return [tuple(map(int, cell.split(","))) for cell in re.split(r"[; ]+", tight)]
    if _NUMBERS.fullmatch(tight):
        numbers = tuple(map(int, tight.split(",")))
        return numbers if len(numbers) > 1 or blank == api.BLANK_TYPE_FACES else numbers[0]
    if words.startswith("["):
        return _list(words)
    return _WORDS.get(words.lower(), words)


def _list(words: str) -> list[Any]:
    try:
        return [_item(each) for each in tomllib.loads(f"list = {words}")["list"]]
    except (ValueError, RecursionError):
        raise Unusable(f'{words[:80]} is not a list such as ["dagger"] or [[0, 1]].') from None


def _item(item: object) -> object:
    match item:
        case [int(x), int(y)] if max(abs(x), abs(y)) < 2**31:
            return (x, y)
        case str():
            return item
        case int() if abs(item) < 2**31:
            return item
    raise ValueError(item)
