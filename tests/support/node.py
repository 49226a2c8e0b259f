"""The npm workspace in clients/, made ready once however many tests want it."""

import fcntl
import subprocess
from functools import cache
from pathlib import Path

from tests.support.tools import require

CLIENTS = Path(__file__).parents[2] / "clients"


def npm(*arguments, cwd=CLIENTS):
    """What an npm command prints. It must succeed."""
    done = subprocess.run([require("npm"), *arguments], cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@cache
def workspace():
    """The path of clients/, with its packages installed and the SDK built."""
    sdk = CLIENTS / "typescript"
    # Each xdist worker gets here, and two installs at once would spoil each other.
    with (CLIENTS / ".npmrc").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if _older(CLIENTS / "node_modules/.package-lock.json", [CLIENTS / "package-lock.json"]):
            npm("install", "--no-save")
        if _older(sdk / "dist/index.js", (sdk / "src").rglob("*.ts")):
            npm("run", "build", cwd=sdk)
    return CLIENTS


def _older(product, sources):
    return not product.exists() or any(
        source.stat().st_mtime > product.stat().st_mtime for source in sources
    )
