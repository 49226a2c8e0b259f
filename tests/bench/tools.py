"""The peers and the load client, installed and built for the benchmark alone."""

import os
import resource
import shutil
import site
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
PEERS = HERE / "peers"
_BUILT = HERE / ".built"
_PACKAGES = _BUILT / "python"
LOAD = _BUILT / "load"
PY_SPY = _PACKAGES / "bin" / "py-spy"
# Outside production, boardgame.io checks after each move that its state can be serialized.
NODE_ENV = {**os.environ, "NODE_ENV": "production"}
_OPEN_FILES = 10_000


def prepare():
    if missing := [name for name in ("node", "npm", "go") if not shutil.which(name)]:
        sys.exit(f"The benchmark needs {', '.join(missing)} on the PATH.")
    _BUILT.mkdir(exist_ok=True)
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    _install("requirements.txt", *pip, "--upgrade", "--target", _PACKAGES, "-rrequirements.txt")
    _install("package-lock.json", "npm", "ci", "--ignore-scripts", "--loglevel=error")
    subprocess.run(["go", "build", "-buildvcs=false", "-o", LOAD], cwd=HERE / "load", check=True)
    site.addsitedir(str(_PACKAGES))
    allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, _OPEN_FILES), most))


def _install(pins, *command):
    """Run `command` unless it has already been run for these pins."""
    wanted, installed = (PEERS / pins).read_bytes(), _BUILT / pins
    if not installed.exists() or installed.read_bytes() != wanted:
        subprocess.run(command, cwd=PEERS, stdout=sys.stderr, check=True)
        installed.write_bytes(wanted)
