"""A form's types decide how its arguments are read, and what they are on the wire."""

from enum import Enum
from typing import ClassVar

import pytest

from fraylog_server.api.wire import commands
from fraylog_server.engine.actions import Form
from fraylog_server.engine.reading import FigureId, read
from fraylog_server.engine.refusal import Refusal
from fraylog_server.engine.values import Cell


class Element(Enum):
    FIRE = "fire"
    FROST = "frost"


class Blast(Form):
    kind: ClassVar = "blast"

    victim: FigureId
    others: list[FigureId]
    center: Cell
    dice: tuple[int, int]
    target: str
    element: Element


TYPED = {
    "victim": "ADA",
    "others": ["bram"],
    "center": [1, 2],
    "dice": [3, 6],
    "target": "the door",
    "element": " Frost",
}


def blast(**changes):
    return read(Blast, TYPED | changes, lambda kind: ("ada", "bram"))


def test_lists_and_enums_are_read():
    assert blast() == Blast("ada", ["bram"], (1, 2), (3, 6), "the door", Element.FROST)
    with pytest.raises(Refusal, match="acid"):
        blast(element="acid")


def test_only_what_is_declared_a_figure_or_a_cell_goes_as_one():
    sent = commands.command(blast().command(), "", {"blast": Blast})
    assert {name: value.WhichOneof("kind") for name, value in sent.args.items()} == {
        "victim": "figure",
        "others": "list",
        "center": "cell",
        "dice": "list",
        "target": "text",
        "element": "text",
    }
    assert sent.args["others"].list.values[0].figure == "bram"
    assert commands.read_command(sent) == blast().command()
