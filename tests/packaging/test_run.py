"""`python run.py` in a new copy of the project, with no other program on the path."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
from urllib.request import urlopen

import pytest

from tests.support.installing import ROOT

FILES = ("run.py", "check.py", "pyproject.toml", "requirements.lock", "README.md", "LICENSE")
FOLDERS = ("tools", "proto", "eventlog", "server", "clients/python")
FLAGS = ("--json", "--listen", "127.0.0.1:0", "--web", "127.0.0.1:0", "--db", "my fights.db")


@pytest.fixture
def copy(tmp_path):
    folder = tmp_path / "José's games"
    for name in FOLDERS:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in FILES:
        shutil.copy(ROOT / name, folder)
    borrow_the_libraries(folder)
    return folder


def borrow_the_libraries(folder):
    """Fetching them is slow, and is tested by test_install.py and by CI's own set-up."""
    (folder / "libraries.pth").write_text(sysconfig.get_path("purelib"))
    settings = (folder / "pyproject.toml").read_text()
    settings = re.sub(r"(?ms)^dependencies = \[.*?^\]", "", settings)
    settings += '[tool.hatch.build.force-include]\n"libraries.pth" = "libraries.pth"\n'
    (folder / "pyproject.toml").write_text(settings)


def start(folder, *flags, **settings):
    # With no display, the server opens no browser.
    env = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
    env |= {"PATH": "", "BROWSER": "true", "PIP_COMPILE": "0", "FRAYLOG_HOST_KEY": "k" * 32}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    command = [sys.executable, folder / "run.py", *flags]
    return subprocess.Popen(command, cwd=folder.parent, env=env | settings, **pipes)


def finish(process):
    _, said = process.communicate(timeout=200)
    assert "Traceback" not in said
    return process.returncode, said


def stop_at(process, words, number):
    assert any(words in line for line in process.stderr)
    process.send_signal(number)
    status, said = finish(process)
    assert (status, said.splitlines()[-1]) == (128 + number, "Stopped.")


def serve_until(folder, number):
    process = start(folder, *FLAGS)
    try:
        line = process.stdout.readline()
        assert line, process.stderr.read()
        ready = json.loads(line)
        with urlopen(ready["web"], timeout=60) as page:
            assert page.status == 200
        assert ready["sample"].startswith(ready["web"])
    finally:
        process.send_signal(number)
    status, said = finish(process)
    assert status == 0
    return said


@pytest.mark.skipif(sys.platform == "win32", reason="it sends signals, which Windows lacks")
def test_it_sets_itself_up_whatever_went_wrong_before(copy):
    stop_at(start(copy), "Installing", signal.SIGTERM)

    status, said = finish(start(copy, PIP_NO_INDEX="1", PIP_FIND_LINKS=""))
    assert status == 1
    assert "will be made again" in said
    assert "The install failed" in said.splitlines()[-1]

    other = start(copy, "--no-such-flag")
    assert "Installing" in other.stderr.readline()
    said = serve_until(copy, signal.SIGTERM)
    assert "Waiting for another" in said
    assert "Installing" not in said
    assert finish(other)[0] == 2
    assert (copy.parent / "my fights.db").exists()
    assert ".venv" not in serve_until(copy, signal.SIGINT)

    moved = copy.rename(copy.with_name("moved"))
    stop_at(start(moved), "Making .venv", signal.SIGINT)


@pytest.mark.parametrize("script", ["run.py", "check.py"])
@pytest.mark.parametrize(
    ("fault", "line"),
    [
        ("sys.version_info = (3, 10, 9)", "Fraylog needs Python 3.11 or later"),
        ("sys.modules['ensurepip'] = None", "This Python lacks its venv module"),
        ("open('.venv', 'w')", "failed with status 1"),
    ],
)
def test_what_stops_the_set_up_gets_a_line(copy, script, fault, line):
    program = f"import runpy, sys; {fault}; runpy.run_path('{script}', run_name='__main__')"
    done = subprocess.run([sys.executable, "-c", program], cwd=copy, capture_output=True, text=True)
    assert done.returncode == 1
    assert line in done.stderr.splitlines()[-1]
    assert "Traceback" not in done.stderr
