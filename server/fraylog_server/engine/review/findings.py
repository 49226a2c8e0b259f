"""What an audit finds."""

from collections.abc import Iterator

from ..log.records import Body
from ..log.table_events import Failed
from ..table import SERVER
from ..values import GM, Frozen


class Finding(Frozen):
    seq: int
    kind: str
    text: str


class Report(Frozen):
    """`unchecked` says from which record on something could not be checked, and what is missing.

    `marks` are what is legitimate but worth knowing of. `state` is the last fight's digest.
    """

    problems: list[Finding] = []
    unchecked: list[Finding] = []
    marks: list[Finding] = []
    state: str = ""


def dice_marks(seq: int, body: Body, remark: str = "") -> Iterator[Finding]:
    """The dice of a record that did not simply fall as the chain gave them."""
    if body.events == (Failed(),):
        text = (
            f'A roll was thrown away: the command "{body.command.kind}" is recorded as having '
            "failed, through a fault in the server, after its dice were drawn."
        )
        yield Finding(seq, "failed", text)
    for source in ("entered", "reused"):
        if faces := [die.face for die in body.dice if die.source == source]:
            text = f"{seat_name(body)} {source} the faces {faces}."
            yield Finding(seq, source, f"{text} {remark}".strip())


def seat_name(body: Body) -> str:
    """Who gave a record's command, to start a sentence."""
    seat = body.command.seat
    return {SERVER: "The server", GM: "The GM"}.get(seat, f"Seat {seat}")
