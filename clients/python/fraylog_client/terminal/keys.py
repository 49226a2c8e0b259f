"""Reading a menu's number, or one of the letters that go with every menu."""

import re
from collections.abc import Awaitable, Callable, Mapping
from typing import TypeAlias

from .dialog import Dialog
from .disputes import show_explanation
from .forms import GoBack, picked

Keys: TypeAlias = Mapping[str, tuple[str, Callable[[], Awaitable[None]]]]
"""For each letter, its meaning and what it does."""
_ALWAYS = "e N explain record N · q quit"
_EXPLAIN = re.compile(r"e\s*(\d{1,9})", re.IGNORECASE)


async def pick(dialog: Dialog, count: int, keys: Keys, enter: str = "1") -> int:
    """A numbered choice. Any other business ends in `GoBack`, to show the menu afresh."""
    screen = dialog.screen
    hints = " · ".join([*(f"{key} {meaning}" for key, (meaning, _) in keys.items()), _ALWAYS])
    screen.hang("", (hints, "dim"))
    while True:
        typed = await dialog.ask("", lambda line: not count and not line[:1].isalpha())
        if (index := picked(typed or enter, count)) is not None:
            return index
        if typed.lower() in ("q", "quit"):
            raise EOFError
        if record := _EXPLAIN.fullmatch(typed):
            explanation = await dialog.table.explain(int(record[1]))
            show_explanation(screen, dialog.table.info.map, explanation)
        elif typed.lower() in keys:
            await keys[typed.lower()][1]()
        else:
            numbers = f"a number from 1 to {count}, or " if count else ""
            screen.hang("", f"Type {numbers}one of: {hints}")
            continue
        raise GoBack
