"""Talks to one SDK's driver program. The protocol is in README.md."""

import json
import subprocess
import sys
from pathlib import Path

from tests.support.node import CLIENTS, workspace
from tests.support.tools import require

LANGUAGES = ("python", "typescript", "go")


def launch_command(language, folder):
    if language == "python":
        return [sys.executable, Path(__file__).parent / "drivers/python.py"]
    if language == "typescript":
        return [require("node"), "--expose-gc", workspace() / "typescript/conformance/driver.js"]
    build = [require("go"), "build", "-o", folder / "driver", "./internal/conformance"]
    subprocess.run(build, cwd=CLIENTS / "go", check=True)
    return [folder / "driver"]


class Driver:
    """`updates` holds what the latest request has printed so far."""

    def __init__(self, command):
        self.command = command
        self._process = None
        self.busy = False
        self.updates = []

    def send(self, op, start=0, **request):
        """`start` is a watch's `from`, which Python keeps as a keyword."""
        self._process = self._process or subprocess.Popen(
            self.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )
        self.busy, self.updates = True, []
        print(
            json.dumps({"op": op, "from": start, **request}), file=self._process.stdin, flush=True
        )

    def wait_for(self, seq):
        while not self.updates or self.updates[-1]["seq"] < seq:
            line = self._read()
            assert "update" in line, line

    def answer(self):
        while "update" in (line := self._read()):
            pass
        return line

    def ask(self, op, **request):
        self.send(op, **request)
        return self.answer()

    @property
    def seqs(self):
        return [update["seq"] for update in self.updates]

    def stop(self):
        if self._process:
            with self._process as process:
                process.kill()
        self._process, self.busy = None, False

    def _read(self):
        text = self._process.stdout.readline()
        assert text, "the driver died: see its standard error"
        line = json.loads(text)
        if "update" in line:
            self.updates.append(line["update"])
        else:
            self.busy = False
        return line
