"""Fraylog and plug-ins, installed outside the checkout."""

import re
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

from tools import environment

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "d20"
SDK = ROOT / "clients" / "python"


def run(*command, cwd, status=0):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout


def build_wheel(project, folder):
    out = folder / f"{project.name}-wheel"
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", out, cwd=project)
    (wheel,) = out.glob("*.whl")
    return wheel


def program(folder, name):
    """A program of the virtual environment in `folder`."""
    return folder / "venv" / environment.program(name).relative_to(environment.VENV)


def pip(folder, *arguments):
    """Run pip on the virtual environment in `folder`, made if need be."""
    python = program(folder, "python")
    if not python.exists():
        venv.create(folder / "venv", symlinks=sys.platform != "win32")
    return run(sys.executable, "-m", "pip", "--python", python, *arguments, cwd=folder)


def pip_install(folder, *arguments, pins=ROOT / "requirements.lock"):
    """Install into the virtual environment in `folder`. Gives the folder of its programs."""
    pip(folder, "install", "--quiet", "--no-compile", "--constraint", pins, *arguments)
    return program(folder, "python").parent


def install_without_dependencies(folder, *wheels):
    """Quicker than `pip_install`: the libraries are borrowed from the tests' own environment."""
    programs = pip_install(folder, "--no-deps", *wheels)
    (packages,) = folder.glob("venv/[Ll]ib/**/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return programs


def readme_bot(language):
    """The first program in an SDK's README."""
    readme = (ROOT / "clients" / language / "README.md").read_text()
    return re.search(r"```(?:python|ts|go)\n(.*?)```", readme, re.DOTALL)[1]


def declare_plug_ins(folder, **entry_points):
    """What pip leaves behind, for a folder that is put on PYTHONPATH."""
    metadata = folder / "plug_ins-1.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: plug-ins\nVersion: 1\n")
    lines = [f"{name} = {target}" for name, target in entry_points.items()]
    (metadata / "entry_points.txt").write_text("\n".join(["[fraylog.rules]", *lines]))
