"""Fraylog works outside the checkout."""

import json
import zipfile

from tests.support.installing import ROOT, build_wheel, pip_install, run
from tests.support.tools import require


def demo_state(programs, folder):
    run(programs / "fraylog", "demo", "--seed", "7", "--out", folder / "f.fray", cwd=folder)
    verdict = json.loads(run(programs / "fraylog", "verify", "f.fray", "--json", cwd=folder))
    (folder / "f.fray").unlink()
    assert verdict["ok"]
    return verdict["state"]


def test_a_wheel_and_a_git_url_each_install_and_play(tmp_path):
    require("git")
    wheel = build_wheel(ROOT, tmp_path)
    names = zipfile.ZipFile(wheel).namelist()
    packages = {name.split("/")[0] for name in names if ".dist-info/" not in name}
    assert packages == {"fraylog", "fraylog_client", "fraylog_eventlog", "fraylog_server"}
    assert {f"{package}/py.typed" for package in packages} <= set(names)
    assert "fraylog_server/api/static/index.html" in names

    programs = pip_install(tmp_path, wheel)
    from_wheel = demo_state(programs, tmp_path)

    pip_install(tmp_path, "--force-reinstall", "--no-deps", f"git+{ROOT.as_uri()}")
    assert demo_state(programs, tmp_path) == from_wheel
