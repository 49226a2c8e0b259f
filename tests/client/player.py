"""The terminal table in this process, with a pipe for its keyboard."""

import asyncio
import io
import os
import re
from contextlib import asynccontextmanager

from fraylog_client import AsyncTable
from fraylog_client.terminal.keyboard import Keyboard
from fraylog_client.terminal.playing import play
from fraylog_client.terminal.screen import Screen


class Player(AsyncTable):
    """`asked` has whose offers were fetched. `meanwhile` is awaited before the first fetch."""

    def __init__(self, link, keys):
        super().__init__(link)
        self.asked, self.meanwhile, self.shown = [], None, io.StringIO()
        self._keys, self._read = keys, 0

    async def offers(self, decision):
        self.asked.append(decision.owner)
        if self.meanwhile and len(self.asked) == 1:
            await self.meanwhile(decision)
        return await super().offers(decision)

    async def sees(self, pattern):
        """What has been shown since the last match, up to this one."""
        for _ in range(2000):
            if found := re.search(pattern, self.shown.getvalue()[self._read :], re.DOTALL):
                self._read += found.end()
                return found.string[: found.end()]
            await asyncio.sleep(0.01)
        raise AssertionError(f"no {pattern} in:\n{self.shown.getvalue()}")

    def types(self, line):
        self._keys.write(f"{line}\n".encode())

    async def picks(self, label):
        menu = await self.sees(rf"\d+\. {label}.*> ")
        self.types(re.search(rf"(\d+)\. {label}", menu)[1])

    async def turns_to_cato(self):
        await self.sees("f figure.*> ")
        assert self.asked == []
        self.types("f")
        await self.sees(r"2\. Cato \(red\).*> ")
        self.types(2)


@asynccontextmanager
async def playing(link, **how):
    typed, keys = os.pipe()
    with io.FileIO(typed), io.FileIO(keys, "w") as keyboard:
        async with Player(link, keyboard) as player:
            task = asyncio.create_task(play(player, Screen(player.shown), Keyboard(typed), **how))
            try:
                yield player
            finally:
                keyboard.close()
                await task
