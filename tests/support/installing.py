"""Fraylog and plug-ins, installed outside the checkout."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "d20"


def run(*command, cwd):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build_wheel(project, folder):
    out = folder / f"{project.name}-wheel"
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", out, cwd=project)
    (wheel,) = out.glob("*.whl")
    return wheel


def pip_install(folder, *arguments):
    """Install into the virtual environment in `folder`, made if need be. Gives its programs."""
    programs = folder / "venv" / "bin"
    if not programs.exists():
        run(sys.executable, "-m", "venv", "venv", cwd=folder)
    locked = ("--constraint", ROOT / "requirements.lock")
    run(programs / "pip", "install", "--quiet", "--no-compile", *locked, *arguments, cwd=folder)
    return programs


def declare_plug_ins(folder, **entry_points):
    """What pip leaves behind, for a folder that is put on PYTHONPATH."""
    metadata = folder / "plug_ins-1.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: plug-ins\nVersion: 1\n")
    lines = [f"{name} = {target}" for name, target in entry_points.items()]
    (metadata / "entry_points.txt").write_text("\n".join(["[fraylog.rules]", *lines]))
