"""The releases that `pin.py` has written, one to a numbered folder."""

import json
import os
import subprocess
import sys
import tarfile
import zipfile
from functools import cached_property
from pathlib import Path


class Release:
    def __init__(self, folder):
        self.folder = folder
        self.expected = json.loads((folder / "expected.json").read_text())

    def __str__(self):
        return f"release-{self.folder.name}"

    @cached_property
    def archives(self):
        """Each log of its corpus, by name."""
        with tarfile.open(self.folder / "logs.tar.xz") as bundle:
            return {Path(each.name).stem: bundle.extractfile(each).read() for each in bundle}

    def unpack(self, folder):
        (wheel,) = self.folder.glob("*.whl")
        with zipfile.ZipFile(wheel) as packed:
            packed.extractall(folder)
        return ReleasedCode(folder)


class ReleasedCode:
    """Runs programs on a release's own packages, in place of today's."""

    def __init__(self, folder):
        self.folder = folder

    def python(self, *arguments, env=os.environ, typed=None):
        return subprocess.run(
            [sys.executable, *map(str, arguments)],
            env={**env, "PYTHONPATH": str(self.folder)},
            input=typed,
            capture_output=True,
            text=True,
        )

    def fraylog(self, *arguments, **options):
        return self.python("-m", "fraylog_server.cli", *arguments, **options)


RELEASES = [Release(path.parent) for path in sorted(Path(__file__).parent.glob("*/expected.json"))]
