"""The answer to a Preview."""

from collections.abc import Callable, Sequence
from typing import TypeVar, cast

from fraylog.v1 import command_pb2 as pb
from fraylog.v1.table_service_pb2 import PreviewResponse

from ...engine.names import fold_name
from ...engine.odds import Caution
from ...engine.offers import Blank, Option
from ...engine.reading import Path
from ...engine.referee.preview import preview
from ...engine.ruleset import AnyRules
from ...engine.sight import Audience
from ...engine.table import Table
from ...engine.values import Cell, as_value
from . import commands, records
from .joining import field
from .meanings import AnyForm, answering, forms_for

K = TypeVar("K")
MOST_OPTION_BYTES = 1 << 20
"""For all of a blank's paths together: a quarter of what a gRPC client takes by default."""


class _Known(dict[K, bytes]):
    """Quicker to look up than `functools.cache`, which counts at 50,000 steps in a reply."""

    def __init__(self, make: Callable[[K], bytes]) -> None:
        self._make = make

    def __missing__(self, key: K) -> bytes:
        made = self[key] = self._make(key)
        return made


def _heads(number: int) -> _Known[int]:
    """What goes before a field's content, by the length of that."""
    wrap = field(number)
    return _Known(lambda length: (wrapped := wrap(bytes(length)))[: len(wrapped) - length])


def preview_response(
    rules: AnyRules, table: Table, seat: str, command: pb.Command, audience: Audience | None = None
) -> PreviewResponse:
    """Safe on a worker thread, since it changes nothing."""
    plain, decision = commands.read_command(command), command.decision_id
    seen = preview(rules, table, seat, decision, plain, audience)
    response = PreviewResponse(
        ready=seen.ready,
        rolls=[records.roll(rules, roll) for roll in seen.forecast.rolls],
        damage=[records.roll(rules, roll) for roll in seen.forecast.damage],
        chance=records.chance(seen.forecast),
        cautions=commands.cautions(seen.forecast.cautions),
        area=map(commands.cell, seen.forecast.area),
    )
    for roll in response.rolls if seen.forecast.withheld else ():
        roll.withheld = not roll.HasField("needs")
    if seen.blank:
        forms = forms_for(rules, answering(table, decision))
        form = next((forms[k] for k in forms if fold_name(k) == fold_name(plain.kind)), None)
        response.blank.MergeFromString(_serialized_blank(seen.blank, form))
        response.further_blanks.extend([commands.blank(each, form) for each in seen.further])
    return response


def _serialized_blank(blank: Blank, form: AnyForm | None) -> bytes:
    if blank.type != "path":
        return commands.blank(blank, form).SerializeToString()
    options = _serialized_paths(blank.options)
    kept = _within_limit(options)
    bare = blank.but(options=(), partial=blank.partial or len(kept) < len(options))
    return commands.blank(bare, form).SerializeToString() + b"".join(kept)


def _serialized_paths(options: Sequence[Option]) -> list[bytes]:
    """Thousands of paths share their cells and cautions, so each of those is serialized once."""
    as_option, as_label = (
        _heads(pb.Blank.OPTIONS_FIELD_NUMBER),
        _heads(pb.Option.LABEL_FIELD_NUMBER),
    )
    as_path, as_list = _heads(pb.Option.VALUE_FIELD_NUMBER), _heads(pb.Value.LIST_FIELD_NUMBER)
    as_place, as_cell = _heads(pb.Option.CELL_FIELD_NUMBER), _heads(pb.Value.CELL_FIELD_NUMBER)
    as_item = _heads(pb.ValueList.VALUES_FIELD_NUMBER)
    xs: _Known[int] = _Known(lambda x: pb.Cell(x=x).SerializeToString())
    ys: _Known[int] = _Known(lambda y: pb.Cell(y=y).SerializeToString())
    cautions: _Known[Caution] = _Known(
        lambda plain: pb.Option(cautions=commands.cautions([plain])).SerializeToString()
    )

    def step(at: Cell) -> bytes:
        cell = xs[at[0]] + ys[at[1]]
        value = as_cell[len(cell)] + cell
        return as_item[len(value)] + value

    warned: dict[int, bytes] = {}
    step_of, serialized = _Known(step).__getitem__, []
    for option in options:
        label, cells = option.label.encode(), cast(Path, as_value(option.value))
        path = b"".join(map(step_of, cells))
        head = as_list[len(path)]
        parts = [as_label[len(label)], label, as_path[len(head) + len(path)], head, path]
        if at := option.cell:
            cell = xs[at[0]] + ys[at[1]]
            parts += (as_place[len(cell)], cell)
        if option.heading is not None:
            parts.append(pb.Option(heading=option.heading).SerializeToString())
        if warnings := option.cautions:
            # Many options share one tuple, which is quicker to know by its id than by its hash.
            if id(warnings) not in warned:
                warned[id(warnings)] = b"".join(map(cautions.__getitem__, warnings))
            parts.append(warned[id(warnings)])
        whole = b"".join(parts)
        serialized.append(as_option[len(whole)] + whole)
    return serialized


def _within_limit(options: list[bytes]) -> list[bytes]:
    """All, if they fit. Otherwise the first, which are the nearest, and the rest evenly thinned."""
    total = sum(map(len, options))
    if total <= MOST_OPTION_BYTES:
        return options
    half = MOST_OPTION_BYTES // 2
    kept, room, share = [], float(half), half / (total - half)
    for option in options:
        total -= len(option)
        if total < half / share:
            room += share * len(option)
        if len(option) <= room:
            kept.append(option)
            room -= len(option)
    return kept
