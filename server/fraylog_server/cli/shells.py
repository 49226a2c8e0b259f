"""What differs between cmd, PowerShell and sh: quoting, and wildcards."""

import glob
import re
import shlex
import shutil
import sys
from pathlib import Path, PurePath, PureWindowsPath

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


def command_lines(program: PurePath, *arguments: str) -> list[str]:
    """What to paste to run a program. PowerShell takes a line that begins with a quote for a
    string, so a path's quote comes later."""
    lines, path = [], str(program)
    if isinstance(program, PureWindowsPath) and " " in path:
        # From cmd, pip's launchers end their own name at a space unless a quote came first.
        # The backslash is doubled for sh, and Windows reads two as one.
        lines, path = [f"pushd {quoted(str(program.parent))}"], rf".\\{program.name}"
    elif quoted(path) != path:
        start = 2 if program.drive.endswith(":") else 1
        path = path[:start] + quoted(path[start:])
    return [*lines, " ".join([path, *map(quoted, arguments)])]


def fraylog_lines(*arguments: str) -> list[str]:
    """What to paste into another terminal to run this `fraylog`."""
    started = Path(sys.argv[0]).absolute()
    if started.stem != "fraylog":
        return command_lines(Path(sys.executable), "-m", __package__, *arguments)
    on_the_path = shutil.which("fraylog")
    # Another terminal may not have this virtual environment on its PATH.
    if on_the_path and Path(on_the_path).parent == started.parent and sys.prefix == sys.base_prefix:
        started = Path("fraylog")
    return command_lines(started, *arguments)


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
