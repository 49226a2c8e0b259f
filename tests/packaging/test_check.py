"""What `python check.py` does about missing programs, failures and the way it was started."""

import os
import subprocess
import sys

import pytest

from tests.support.installing import ROOT
from tools import checks
from tools.generated import Generated
from tools.processes import Failure, run


@pytest.mark.parametrize(("part", "name"), [("lint-go", "go"), ("lint-typescript", "node")])
def test_a_linter_without_its_program_is_skipped_except_in_ci(part, name, monkeypatch, capsys):
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("CI", raising=False)
    checks.LINTERS[part]()
    assert f"linters: {name} is not installed" in capsys.readouterr().err
    monkeypatch.setenv("CI", "true")
    with pytest.raises(Failure, match="CI skips nothing"):
        checks.LINTERS[part]()


def test_every_linter_runs_and_a_failure_gives_its_status(monkeypatch):
    def exits(status):
        return lambda: run(sys.executable, "-c", f"raise SystemExit({status})", capture=True)

    monkeypatch.setattr(checks, "LINTERS", {"a": exits(0), "b": exits(7), "c": exits(1)})
    with pytest.raises(Failure) as raised:
        checks.lint()
    assert raised.value.status == 7
    assert [line[0] for line in str(raised.value).splitlines()] == ["b", "c"]


def test_generated_files_that_differ_are_named_and_rewritten(tmp_path):
    def write(out):
        for name in ("same.ts", "changed.ts", "new.ts"):
            (out / name).write_text("fresh")

    for name, text in {
        "same.ts": "fresh",
        "changed.ts": "old",
        "gone.ts": "",
        "own.md": "",
    }.items():
        (tmp_path / name).write_text(text)
    generated = Generated(write, tmp_path, "*.ts")
    with pytest.raises(Failure, match=r": changed\.ts, gone\.ts, new\.ts\. Run"):
        generated.check()
    generated.rewrite()
    generated.check()
    assert (tmp_path / "own.md").exists()


IN_THE_BACKGROUND = """
import signal, sys, pytest
signal.signal(signal.SIGINT, signal.SIG_IGN)
sys.modules["termios"] = None
vars(signal).pop("SIGSTOP", None)
sys.exit(pytest.main(["-ra", "-p", "tests.conftest", "--rootdir", sys.argv[1], sys.argv[1]]))
"""
TESTS = """
import signal, subprocess, sys

def test_ctrl_c():
    hears = "import signal; assert signal.getsignal(signal.SIGINT) != signal.SIG_IGN"
    subprocess.run([sys.executable, "-c", hears], check=True)

def test_stopping():
    signal.SIGSTOP

def test_a_slip():
    signal.SIGSTOPP
"""


def test_tests_hear_ctrl_c_in_the_background_and_skip_what_the_system_lacks(tmp_path):
    (tmp_path / "test_signals.py").write_text(TESTS)
    (tmp_path / "test_terminal.py").write_text("import termios")
    command = [sys.executable, "-c", IN_THE_BACKGROUND, tmp_path]
    env = os.environ | {"CI": ""}
    printed = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True).stdout
    assert "1 failed, 1 passed, 2 skipped" in printed
    assert "::test_a_slip" in printed
    assert "it needs SIGSTOP" in printed
    assert "test_terminal.py: it needs termios" in printed
