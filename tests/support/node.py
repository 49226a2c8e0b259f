"""The npm workspace in clients/, made ready once however many tests want it."""

import subprocess
from functools import cache

from tests.support.tools import require
from tools.locking import locked
from tools.npm import CLIENTS, install_packages


def npm(*arguments, cwd=CLIENTS):
    """What an npm command prints. It must succeed."""
    done = subprocess.run([require("npm"), *arguments], cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@cache
def workspace():
    """The path of clients/, with its packages installed and the SDK built."""
    require("npm")
    sdk = CLIENTS / "typescript"
    # Each xdist worker gets here, and two installs at once would spoil each other.
    with locked(CLIENTS / ".setup.lock", "Waiting for another set-up of clients/ ..."):
        install_packages()
        if _older(sdk / "dist/index.js", (sdk / "src").rglob("*.ts")):
            npm("run", "build", cwd=sdk)
    return CLIENTS


def _older(product, sources):
    return not product.exists() or any(
        source.stat().st_mtime > product.stat().st_mtime for source in sources
    )
