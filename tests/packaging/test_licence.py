"""Every package names the licence, and one that can leave the clone carries its text."""

import json
import tomllib

import pytest

from tests.support.installing import ROOT


@pytest.mark.parametrize(
    "folder", ["clients/python", "clients/typescript", "clients/go", "examples/d20"]
)
def test_each_copy_is_the_same(folder):
    assert (ROOT / folder / "LICENSE").read_text() == (ROOT / "LICENSE").read_text()


@pytest.mark.parametrize("folder", [".", "clients/python", "examples/d20"])
def test_each_python_package_names_it(folder):
    project = tomllib.loads((ROOT / folder / "pyproject.toml").read_text())["project"]
    assert (project["license"], project["license-files"]) == ("MIT", ["LICENSE"])


@pytest.mark.parametrize("folder", ["clients", "clients/typescript", "clients/web"])
def test_each_npm_package_names_it(folder):
    assert json.loads((ROOT / folder / "package.json").read_text())["license"] == "MIT"
