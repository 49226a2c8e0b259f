"""From a chapter's number to its records."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from .output import Unusable

if TYPE_CHECKING:
    from fraylog.v1.table_service_pb2 import ChapterSpan


def spans_of(spans: Sequence["ChapterSpan"], number: int) -> list["ChapterSpan"]:
    """There are several if a rewind has gone back into the chapter."""
    if found := [span for span in spans if span.chapter.number == number]:
        return found
    last = max(span.chapter.number for span in spans)
    raise Unusable(f"There is no chapter {number}: the last is {last}.")
