"""Fraylog works outside the checkout, and what is generated is current."""

import filecmp
import json
import subprocess
import sys
import zipfile
from pathlib import Path

from tests.support.tools import require

ROOT = Path(__file__).parents[2]


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def demo_state(programs, folder):
    run(programs / "fraylog", "demo", "--seed", "7", "--out", folder / "f.fray", cwd=folder)
    verdict = json.loads(run(programs / "fraylog", "verify", "f.fray", "--json", cwd=folder))
    (folder / "f.fray").unlink()
    assert verdict["ok"]
    return verdict["state"]


def test_a_wheel_and_a_git_url_each_install_and_play(tmp_path):
    require("git")
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path, cwd=ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    packages = {name.split("/")[0] for name in names if ".dist-info/" not in name}
    assert packages == {"fraylog", "fraylog_client", "fraylog_eventlog", "fraylog_server"}
    assert {f"{package}/py.typed" for package in packages} <= set(names)
    assert "fraylog_server/api/static/index.html" in names

    run(sys.executable, "-m", "venv", "venv", cwd=tmp_path)
    programs = tmp_path / "venv" / "bin"
    install = (programs / "pip", "install", "--quiet", "--no-compile")
    run(*install, "--constraint", ROOT / "requirements.lock", wheel, cwd=tmp_path)
    from_wheel = demo_state(programs, tmp_path)

    run(*install, "--force-reinstall", "--no-deps", f"git+{ROOT.as_uri()}", cwd=tmp_path)
    assert demo_state(programs, tmp_path) == from_wheel


def test_the_generated_python_is_current(tmp_path):
    run(ROOT / "proto" / "generate", tmp_path, cwd=ROOT)
    fresh = [path.relative_to(tmp_path) for path in tmp_path.rglob("*.py*")]
    assert fresh
    stale = [str(p) for p in fresh if not filecmp.cmp(tmp_path / p, ROOT / "proto" / p, False)]
    assert stale == [], "run `make generate`"
