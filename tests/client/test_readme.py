"""The README's programs. tests/conformance also runs its bot from an installed wheel."""

import re
import subprocess
import sys
from pathlib import Path

README = Path(__file__).parents[2] / "clients/python/README.md"
BOT, WATCHER = re.findall(r"```python\n(.*?)```", README.read_text(), re.DOTALL)


def run(server, program, argument):
    command = [sys.executable, "-c", f"import random; random.seed(1)\n{program}", argument]
    done = subprocess.run(command, env=server.env, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_the_bot_finishes_a_fight_on_squares(server):
    link = server.open_table("ambush", seed=1, bots=("blue", "gm"))["red"]
    assert "The fight is over" in run(server, BOT, link)


def test_the_asyncio_program_watches_a_fight_to_its_end(server):
    assert "The fight is over" in run(server, WATCHER, server.grpc)
