"""The packages of the npm workspace in clients/."""

import json
from pathlib import Path
from typing import Any

from tools.processes import ROOT, run

CLIENTS = ROOT / "clients"


def install_packages() -> None:
    """Do nothing if every locked package is there. Packing the SDK installs only some."""
    installed = _packages(CLIENTS / "node_modules" / ".package-lock.json")
    if not all(
        path in installed
        and installed[path].get("version") == locked.get("version")
        and (CLIENTS / path).exists()
        for path, locked in _packages(CLIENTS / "package-lock.json").items()
        if path and not locked.get("optional")
    ):
        run("npm", "ci", "--loglevel=error", "--ignore-scripts", cwd=CLIENTS)


def _packages(lock: Path) -> dict[str, Any]:
    return dict(json.loads(lock.read_bytes())["packages"]) if lock.exists() else {}
