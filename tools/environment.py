"""The virtual environment in .venv: made, mended and brought up to date as needed."""

import os
import subprocess
import sys
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path

from tools.locking import locked
from tools.processes import ROOT, Failure, Killed, run, say

VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if sys.platform == "win32" else "bin")

# A digest of what the install was made from, and then the names of its extras.
_INSTALLED = VENV / "installed"
# It is there while pip runs. A pip that was cut short can leave half a package that looks whole.
_UNFINISHED = VENV / "unfinished"


def program(name: str) -> Path:
    return PROGRAMS / (f"{name}.exe" if sys.platform == "win32" else name)


def prepare(*extras: str) -> None:
    """Have Fraylog installed from this folder, with these extras, at the locked versions."""
    if _is_sound() and _has(extras):
        return
    with locked(ROOT / ".setup.lock", "Waiting for another set-up of .venv to finish ..."):
        if not _is_sound():
            _create()
        if not _has(extras):
            _install(extras)


def _sources() -> str:
    files = (ROOT / "pyproject.toml", ROOT / "requirements.lock")
    return sha256(b"".join(each.read_bytes() for each in files)).hexdigest()


def _has(extras: tuple[str, ...]) -> bool:
    noted = _INSTALLED.read_text("utf-8").split() if _INSTALLED.exists() else []
    return {_sources(), *extras} <= set(noted) and program("fraylog").exists()


def _is_sound() -> bool:
    """Whether .venv is whole, is where it was made, and still has the Python that made it."""
    probe = "import pip, sys; sys.exit(sys.version_info < (3, 11))"
    try:
        # Its scripts name it by its full path, as does the command that this file records.
        settings = (VENV / "pyvenv.cfg").read_text("utf-8", "replace")
        if _UNFINISHED.exists() or f" {VENV}\n" not in settings:
            return False
        return not subprocess.run([program("python"), "-c", probe], capture_output=True).returncode
    except OSError:
        return False


def _create() -> None:
    if not (find_spec("venv") and find_spec("ensurepip")):
        raise Failure(
            "This Python lacks its venv module. On Debian or Ubuntu, run"
            f" `sudo apt install python3.{sys.version_info.minor}-venv`, and try again."
        )
    if VENV.exists():
        say(".venv is unfinished, was moved, or has lost its Python, so it will be made again.")
    say("Making .venv ...")
    run(sys.executable, "-m", "venv", "--clear", "--without-pip", VENV)
    _UNFINISHED.touch()
    run(program("python"), "-m", "ensurepip", "--default-pip", capture=True)
    _UNFINISHED.unlink()


def _install(extras: tuple[str, ...]) -> None:
    project = f".[{','.join(extras)}]" if extras else "."
    options = ("--quiet", "--disable-pip-version-check", "--constraint", "requirements.lock")
    _UNFINISHED.touch()
    say("Installing Fraylog in .venv ...")
    try:
        run(program("python"), "-m", "pip", "install", *options, "--editable", project)
    except Killed:
        raise
    except Failure as failure:
        # What was installed before still works, as it must for someone who is offline.
        _UNFINISHED.unlink()
        advice = "The install failed, as pip says above. It needs the network. Run this again."
        raise Failure(advice, failure.status) from None
    _make_source_paths_relative()
    _INSTALLED.write_text(" ".join([_sources(), *extras]), "utf-8")
    _UNFINISHED.unlink()


def _make_source_paths_relative() -> None:
    """They are written in UTF-8, which Python 3.11 on Windows misreads in a name such as José."""
    for listing in VENV.glob("[Ll]ib/**/site-packages/*fraylog.pth"):
        folders = listing.read_text("utf-8").splitlines()
        relative = [os.path.relpath(listing.parent / each, listing.parent) for each in folders]
        listing.write_text("\n".join(relative), "utf-8")
