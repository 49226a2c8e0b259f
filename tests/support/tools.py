"""The outside programs that some tests need."""

import os
import shutil
from pathlib import Path

import pytest


def require(name):
    """The path of "node", "npm", "go", "chromium" and so on; for "postgres", its bin folder."""
    found = _postgres_folder() if name == "postgres" else shutil.which(name)
    if name == "chromium":
        found = found or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if found:
        return found
    if os.environ.get("CI"):
        pytest.fail(f"{name} is not installed, and CI skips nothing")
    pytest.skip(f"{name} is not installed")


def _postgres_folder():
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = debian[-1] if debian else shutil.which("initdb")
    return initdb and Path(initdb).resolve().parent
