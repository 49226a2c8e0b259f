"""Fraylog runs with each direct dependency at the lowest version that pyproject.toml allows."""

import json
import sys
import tomllib

from packaging.requirements import Requirement
from packaging.specifiers import SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import Version

from tests.support.installing import ROOT, SDK, pip, pip_install, program, readme_bot, run
from tests.support.servers import Server
from tests.support.tools import skip_outside_ci

SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text())
PROJECT = SETTINGS["project"]


def floor(specifiers):
    (lowest,) = (each.version for each in specifiers if each.operator == ">=")
    return Version(lowest)


def floors():
    """The SDK's are among these, as test_sdk_package.py checks."""
    extras = PROJECT["optional-dependencies"]
    lines = PROJECT["dependencies"] + extras["postgres"] + extras["notify"]
    needs = map(Requirement, lines + SETTINGS["build-system"]["requires"])
    return {canonicalize_name(each.name): floor(each.specifier) for each in needs}


def test_the_sdk_the_demo_and_a_server_on_postgresql_run(server, tmp_path, request):
    python = floor(SpecifierSet(PROJECT["requires-python"]))
    if sys.version_info[:2] != python.release:
        skip_outside_ci(f"the lowest versions are built for Python {python}, which this is not")
    pins = tmp_path / "lowest.txt"
    pins.write_text("".join(f"{name}=={version}\n" for name, version in floors().items()))
    pip_install(tmp_path, *SETTINGS["build-system"]["requires"], pins=pins)

    pip_install(tmp_path, "--no-build-isolation", SDK, pins=pins)
    bot = (program(tmp_path, "python"), "-c", readme_bot("python"))
    duel = {"seed": 1, "bots": ("blue", "gm")}
    assert "is over" in run(*bot, server.open_table("duel", **duel)["red"], cwd=tmp_path)

    pip_install(tmp_path, "--no-build-isolation", f"{ROOT}[postgres,notify]", pins=pins)
    listed = json.loads(pip(tmp_path, "list", "--format=json"))
    installed = {canonicalize_name(each["name"]): Version(each["version"]) for each in listed}
    assert {name: installed[name] for name in floors()} == floors()
    fraylog = program(tmp_path, "fraylog")
    assert "is over" in run(fraylog, "demo", "--seed", "7", cwd=tmp_path)
    assert "--listen" in run(fraylog, "serve", "--help", cwd=tmp_path)
    run(fraylog, "no-such-command", cwd=tmp_path, status=2)
    run(program(tmp_path, "python"), "-c", "import fraylog_eventlog.postgres.store", cwd=tmp_path)
    sending = "import fraylog_server.api.notifications.services"
    run(program(tmp_path, "python"), "-c", sending, cwd=tmp_path)

    lowest = Server(tmp_path / "server", request.getfixturevalue("postgres").new_database())
    lowest.program = (fraylog,)
    with lowest:
        assert "is over" in run(*bot, lowest.open_table("duel", **duel)["red"], cwd=tmp_path)
    assert lowest.logged("warning", "error") == []
