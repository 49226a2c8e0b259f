"""One board as its differences from another, so that a rewind need not store the map again."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from typing import Any, TypeAlias, get_args, get_origin

import msgspec

from ..values import Board, Frozen


class Change(Frozen):
    """The part at `path`, a list of stored field names and keys, becomes `value`.

    A dict's entry may instead be `removed`. One that is new goes in at `index`.
    """

    path: tuple[Any, ...]
    value: Any = None
    removed: bool = False
    index: int | None = None


Changes: TypeAlias = tuple[Change, ...]


def changes_between(old: Board, new: Board) -> Changes:
    return tuple(_changes(old, new, type(old), ()))


def changed(board: Board, changes: Iterable[Change]) -> Board:
    """What the changes leave alone is shared with `board`."""
    for change in changes:
        board = _apply(board, type(board), change, 0)
    return board


def _changes(old: Any, new: Any, kind: Any, path: tuple[Any, ...]) -> Iterator[Change]:
    if old is new:
        return
    if _is_dict(kind):
        yield from _dict_changes(old, new, kind, path)
    elif path and old == new:
        return
    elif type(old) is type(new) and _has_known_fields(old):
        for key, field in _fields(old.__class__).items():
            parts = getattr(old, field.name), getattr(new, field.name)
            yield from _changes(*parts, field.type, (*path, key))
    else:
        yield Change(path, new)


def _dict_changes(old: Any, new: Any, kind: Any, path: tuple[Any, ...]) -> Iterator[Change]:
    # A rule may go through a dict in order, so the order is part of the board.
    if [key for key in old if key in new] != [key for key in new if key in old]:
        yield Change(path, new)
        return
    yield from [Change((*path, key), removed=True) for key in old if key not in new]
    for index, (key, value) in enumerate(new.items()):
        if key in old:
            yield from _changes(old[key], value, get_args(kind)[1], (*path, key))
        else:
            yield Change((*path, key), value, index=index)


def _apply(part: Any, kind: Any, change: Change, depth: int) -> Any:
    if depth == len(change.path):
        return msgspec.convert(change.value, kind)
    if not _is_dict(kind):
        field = _fields(part.__class__)[change.path[depth]]
        inner = _apply(getattr(part, field.name), field.type, change, depth + 1)
        return msgspec.structs.replace(part, **{field.name: inner})
    key_type, value_type = get_args(kind)
    key, is_last = msgspec.convert(change.path[depth], key_type), depth + 1 == len(change.path)
    if is_last and change.removed:
        return {each: value for each, value in part.items() if each != key}
    if is_last and change.index is not None:
        entries = list(part.items())
        entries.insert(change.index, (key, msgspec.convert(change.value, value_type)))
        return dict(entries)
    return {**part, key: _apply(part[key], value_type, change, depth + 1)}


def _is_dict(kind: Any) -> bool:
    return get_origin(kind) in (dict, Mapping)


def _has_known_fields(value: object) -> bool:
    """An instance of a generic struct does not know the types that it was declared with."""
    return isinstance(value, msgspec.Struct) and not getattr(value, "__parameters__", ())


@cache
def _fields(kind: type[msgspec.Struct]) -> dict[str, msgspec.structs.FieldInfo]:
    return {field.encode_name: field for field in msgspec.structs.fields(kind)}
