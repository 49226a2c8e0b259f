"""Who stood where as a table or a chapter opened, by this client's own reading of the record."""

from typing import Any, NamedTuple

from fraylog.v1.record_pb2 import Update

from .bodies import read_body


class OpeningFigure(NamedTuple):
    """`at` is None under a rule set that keeps no cell there."""

    id: str
    name: str
    side: str
    at: tuple[int, int] | None
    hidden: bool


def opening_figures(record: Update) -> list[OpeningFigure]:
    """The figures in the body of a chapter's first record. There are none if it is sealed."""
    events = read_body(record.body).events if record.body else ()
    if not events or events[0]["event"] not in ("opened", "chapter-began"):
        return []
    figures = _fields(_fields(events[0].get("board")).get("figures"))
    return [_figure(key, _fields(each)) for key, each in figures.items()]


def _figure(key: str, fields: dict[str, Any]) -> OpeningFigure:
    at = None
    match fields.get("at"):
        case [int(x), int(y)]:
            at = (x, y)
    name, side = str(fields.get("name") or key), str(fields.get("side", ""))
    return OpeningFigure(key, name, side, at, fields.get("hidden") is True)


def _fields(value: object) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
