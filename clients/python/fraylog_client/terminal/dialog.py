"""Asking a person something while the fight goes on."""

import asyncio
from collections.abc import Callable
from contextlib import aclosing, suppress
from typing import Any

from fraylog.v1.command_pb2 import Decision
from fraylog.v1.view_pb2 import Chapter, View

from ..errors import Refused, Unreachable
from ..table import AsyncTable
from .keyboard import Keyboard
from .recap import Recap, is_one_person
from .screen import Screen
from .story import Storyteller, is_won


class MovedOn(Exception):
    """The fight changed, and what was being asked no longer applies."""


class Dialog:
    """Prints each record as it comes, even in the middle of a question.

    Each new `view` is given the offers of the decision `answering_id`, since any record may change
    them. Other decisions may lack theirs.
    """

    def __init__(self, table: AsyncTable, screen: Screen, keyboard: Keyboard) -> None:
        self.table = table
        self.screen = screen
        self.view = View()
        self.answering_id = ""
        self.saw_a_win = False
        self.still_applies: Callable[[], bool] = lambda: True
        self._keyboard = keyboard
        self._seq = -1
        self._prompting = False
        self._changed: asyncio.Future[Any] = asyncio.get_running_loop().create_future()

    async def follow(self, recap: Recap | None = None) -> None:
        recap = recap or Recap.of(self.table.info, Chapter())
        storyteller, joined_at = Storyteller(self.screen), self.table.head.seq
        updates = self.table.updates(
            recap.first_seq,
            skip_old_views=True,
            play=True,
            offers_on_demand=True,
            remember=is_one_person(self.table.info),
        )
        async with aclosing(updates):
            async for update in updates:
                for decision in update.view.decisions:
                    if decision.id == self.answering_id:
                        # Without its offers the question is put afresh, which meets the error.
                        with suppress(Refused, Unreachable):
                            await self.add_offers(decision)
                if update.lines:
                    self.end_prompt()
                recap.announce(self.screen, update.seq)
                storyteller.tell(update)
                self.saw_a_win |= update.seq > joined_at and is_won(update)
                if not update.HasField("view"):
                    continue
                self.view, self._seq = update.view, update.seq
                self._changed.set_result(None)
                self._changed = asyncio.get_running_loop().create_future()

    async def add_offers(self, decision: Decision) -> None:
        """Make a decision what it would have been with nothing omitted."""
        if decision.offers_omitted:
            decision.offers.extend(await self.table.offers(decision))
            decision.offers_omitted = False

    async def catch_up(self) -> None:
        """Wait until every record that is known of has been shown."""
        while self._seq < self.table.head.seq:
            await self.next_record()

    async def next_record(self, timeout_seconds: float | None = None) -> bool:
        done, _ = await asyncio.wait([self._changed], timeout=timeout_seconds)
        return bool(done)

    async def ask(self, prompt: str, is_early: Callable[[str], bool] = lambda line: False) -> str:
        """The next line. Raises `MovedOn`, or `EOFError` when the input ends.

        A piped line that `is_early` is left for a later question.
        """
        piped, line = not self._keyboard.is_terminal, self._keyboard.peek()
        while self.still_applies():
            if not self._prompting:
                self.screen.say((f"{prompt}> ", "bold green"), end="")
                self._prompting = True
            if not line.done():
                await asyncio.wait([line, self._changed], return_when=asyncio.FIRST_COMPLETED)
            elif (typed := line.result()) is None:
                raise EOFError
            elif piped and is_early(typed):
                await self.next_record()
            else:
                self._keyboard.advance()
                self._prompting = False
                if piped:
                    self.screen.say(typed)
                return typed
        self.end_prompt()
        raise MovedOn

    def end_prompt(self) -> None:
        if self._prompting:
            self._prompting = False
            self.screen.say()
