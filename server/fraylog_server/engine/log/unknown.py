"""Finding what a newer release has added to a record, which tells "too new" from "damaged"."""

from collections.abc import Iterator

from msgspec import inspect


def unknown_parts(data: object, info: inspect.Type) -> Iterator[str]:
    """Each kind of event and each field in plainly decoded `data` that its type does not have."""
    match info, data:
        case inspect.Metadata(), _:
            yield from unknown_parts(data, info.type)
        case inspect.UnionType(), _:
            yield from _in_union(data, info)
        case inspect.StructType(), dict():
            fields = {field.encode_name: field.type for field in info.fields}
            for key, value in data.items():
                if key in fields:
                    yield from unknown_parts(value, fields[key])
                elif key != info.tag_field:
                    yield f'the field "{key}"'
        case inspect.DictType(), dict():
            for value in data.values():
                yield from unknown_parts(value, info.value_type)
        case inspect.CollectionType(), list():
            for item in data:
                yield from unknown_parts(item, info.item_type)
        case inspect.TupleType(), list():
            for item, item_type in zip(data, info.item_types, strict=False):
                yield from unknown_parts(item, item_type)


def _in_union(data: object, info: inspect.UnionType) -> Iterator[str]:
    tagged = {
        each.tag: each for each in info.types if isinstance(each, inspect.StructType) and each.tag
    }
    tag = data.get(next(iter(tagged.values())).tag_field) if tagged and type(data) is dict else None
    if not isinstance(tag, str):
        for member in () if tagged else info.types:
            yield from unknown_parts(data, member)
    elif tag in tagged:
        yield from unknown_parts(data, tagged[tag])
    else:
        yield f'the event "{tag}"'
