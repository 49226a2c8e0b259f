"""Adds the generated `fraylog` package, which a clone keeps in proto/, to a wheel or an sdist."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class GeneratedCode(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        is_sdist = (root / "PKG-INFO").exists()
        if not is_sdist:
            build_data["force_include"][str(root.parents[1] / "proto" / "fraylog")] = "fraylog"
