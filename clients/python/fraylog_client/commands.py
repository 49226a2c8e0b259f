"""Commands and their values, to and from plain Python."""

import secrets
from collections.abc import Sequence
from typing import TypeAlias

from fraylog.v1.command_pb2 import Cell, Command, Decision, Value, ValueList
from fraylog.v1.record_pb2 import TableInfo
from fraylog.v1.view_pb2 import View

Argument: TypeAlias = "Value | bool | int | str | Sequence[Argument]"
"""A tuple of two numbers is a cell, and any other sequence a list."""


def command(kind: str, decision_id: str = "", /, **args: Argument) -> Command:
    """`command("note", on=3, text="Ouch")`, or `command("move", decision.id, path=[(0, 1)])`."""
    return with_args(Command(kind=kind, decision_id=decision_id), **args)


def with_args(partial: Command, /, **args: Argument) -> Command:
    """A copy of a command with more of its blanks filled in."""
    values = {name: _value(argument) for name, argument in args.items()}
    return Command(
        decision_id=partial.decision_id, kind=partial.kind, args={**partial.args, **values}
    )


def new_id() -> str:
    return secrets.token_urlsafe(12)


def own_decisions(table: TableInfo, view: View, *, optional: bool = False) -> list[Decision]:
    """The open decisions that wait on the caller's seat, and not on the server's bot.

    A person also wants the `optional` ones, which open again after each answer. A bot does not.
    """
    if any(seat.bot for seat in view.seats if seat.name == table.seat):
        return []
    own = [each for each in view.decisions if each.seat == table.seat and each.id]
    return [each for each in own if optional or not each.optional]


def _value(argument: Argument) -> Value:
    match argument:
        case Value():
            return argument
        case bool():
            return Value(flag=argument)
        case int():
            return Value(integer=argument)
        case str():
            return Value(text=argument)
        case tuple([int(x), int(y)]):
            return Value(cell=Cell(x=x, y=y))
    return Value(list=ValueList(values=map(_value, argument)))
