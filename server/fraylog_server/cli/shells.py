"""What differs between cmd, PowerShell and sh: quoting, and wildcards."""

import glob
import re
import shlex
import shutil
import sys
from pathlib import Path, PureWindowsPath

from .output import Unusable

_BARE = re.compile(r"[\w./:+-]+", re.ASCII)
# Between double quotes, one shell or another still acts on these.
_ACTIVE = re.compile(r'["$`!\u201c-\u201e]|%\w+%|\\\\|\\$')


def quoted(word: str) -> str:
    """`word` as all three shells read it. Where no form suits all, this system's own is used."""
    if _BARE.fullmatch(word):
        return word
    if not _ACTIVE.search(word):
        return f'"{word}"'
    return '"' + word.replace('"', '""') + '"' if sys.platform == "win32" else shlex.quote(word)


def quoted_program(path: str) -> str:
    """PowerShell takes a line that begins with a quote for a string, so the quote comes later."""
    if quoted(path) == path:
        return path
    start = 2 if PureWindowsPath(path).drive else 1
    return path[:start] + quoted(path[start:])


def this_program() -> str:
    """How to start this `fraylog` from another terminal."""
    started = Path(sys.argv[0]).absolute()
    if started.stem != "fraylog":
        return f"{quoted_program(sys.executable)} -m {__package__}"
    on_the_path = shutil.which("fraylog")
    # Another terminal may not have this virtual environment on its PATH.
    if on_the_path and Path(on_the_path).parent == started.parent and sys.prefix == sys.base_prefix:
        return "fraylog"
    return quoted_program(str(started))


def expanded(paths: list[Path]) -> list[Path]:
    """The files that `paths` name. The shells of Windows leave * and ? to the program."""
    files = []
    for path in paths:
        if not re.search(r"[*?]", str(path)) or path.exists():
            files.append(path)
        elif found := glob.glob(str(path).replace("[", "[[]"), recursive=True):  # noqa: PTH207
            files += map(Path, sorted(found))
        else:
            raise Unusable(f"{path}: no file matches.")
    return files
