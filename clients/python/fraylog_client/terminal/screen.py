"""Printing. Whatever a user or a server wrote reaches the terminal as inert text."""

import re
from typing import TextIO

from rich.console import Console
from rich.table import Table
from rich.text import Text

_UNWRAPPED_COLUMNS = 10_000
_BREAKS = re.compile(r"[\t\n\r\u2028\u2029]+")
# Control codes, the marks that reorder a line, and halves of characters.
_ACTIVE = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(words: str) -> str:
    """`words` on one line, with anything that a terminal would act on spelled out."""
    return _ACTIVE.sub(lambda found: ascii(found[0])[1:-1], _BREAKS.sub(" ", words))


def text(*parts: str | tuple[str, str] | Text) -> Text:
    """Strings, each with an optional style, joined as inert text."""
    joined = Text()
    for part in parts:
        if isinstance(part, Text):
            joined.append_text(part)
        else:
            words, style = (part, "") if isinstance(part, str) else part
            joined.append(inert(words), style)
    return joined


class Screen:
    def __init__(self, file: TextIO | None = None) -> None:
        self._console = Console(file=file, markup=False, emoji=False, highlight=False)

    @property
    def width(self) -> int:
        return self._console.width

    def say(self, *parts: str | tuple[str, str] | Text, end: str = "\n") -> None:
        """One line, unbroken, so that a link or a hash in it can be copied."""
        self._console.print(text(*parts), end=end, soft_wrap=True)

    def hang(self, label: str | Text, *parts: str | tuple[str, str] | Text) -> None:
        """A paragraph beside its label. Only a terminal gets it wrapped."""
        label, paragraph = text(label), text(*parts)
        if not self._console.is_terminal:
            return self.say(label, paragraph)
        for line in paragraph.wrap(self._console, max(self.width - label.cell_len, 10)):
            line.rstrip()
            self.say(label, line)
            label = text(" " * label.cell_len)
        return None

    def heading(self, title: str) -> None:
        self.say()
        self.say((title, "bold underline"))

    def columns(
        self, rows: list[list[Text]], headings: tuple[str, ...] = (), *, prose: bool = False
    ) -> None:
        """Rows that are piped stay on one line each, unless they are `prose`."""
        table = Table(box=None, pad_edge=False, show_header=bool(headings))
        for heading in headings or [""] * max(map(len, rows), default=0):
            table.add_column(text(heading), overflow="fold")
        for row in rows:
            table.add_row(*row)
        options = self._console.options
        if not prose and not self._console.is_terminal:
            options = options.update_width(_UNWRAPPED_COLUMNS)
        for segments in self._console.render_lines(table, options, pad=False):
            line = Text.assemble(*[(each.text, each.style or "") for each in segments])
            line.rstrip()
            self.say(line)
