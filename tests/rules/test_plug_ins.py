"""Rule sets found by entry point: sound ones, broken ones, and ones from a release ago."""

import json
import os
import re
import shutil
import subprocess

import msgpack
import pytest

from fraylog_eventlog.archive import unpack
from fraylog_server.scenarios.scenario import sample
from tests.releases.pinned import RELEASES
from tests.support.installing import EXAMPLE, declare_plug_ins
from tests.support.servers import FRAYLOG, Server
from tests.support.wire import host_of, open_seats

VARIANTS = """
from fraylog_d20 import D20
from fraylog_server.engine.values import Event
from fraylog_server.rules.llcf import RULES as LLCF

class Began(Event, tag="began"):
    pass

class Clashing(D20):
    events = (*D20.events, Began)

class Misnamed(D20):
    name = "another"

class Gritty(type(LLCF)):
    pass
"""
BROKEN = {
    "clashing": ("variants:Clashing", 'The event tag "began" is used twice'),
    "misnamed": ("variants:Misnamed", 'It calls itself "another"'),
    "missing": ("no_such_module:RULES", "No module named 'no_such_module'"),
    "plain": ("variants:Began", "That is no RuleSet"),
    "tft": ("fraylog_d20:D20", "has that name already"),
}


def fraylog(folder, *arguments):
    env = {**os.environ, "PYTHONPATH": f"{folder}{os.pathsep}{EXAMPLE}"}
    command = [FRAYLOG, *map(str, arguments)]
    return subprocess.run(command, env=env, cwd=folder, capture_output=True, text=True)


@pytest.fixture
def plug_ins(tmp_path):
    (tmp_path / "variants.py").write_text(VARIANTS)
    broken = {name: target for name, (target, _) in BROKEN.items()}
    declare_plug_ins(tmp_path, d20="fraylog_d20:D20", gritty="variants:Gritty", **broken)
    return tmp_path


def test_each_broken_one_is_named_and_the_others_are_served(plug_ins, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", f"{plug_ins}{os.pathsep}{EXAMPLE}")
    with Server(plug_ins / "server") as server:
        listed = host_of(server).call("ListRuleSets")
        assert [each.name for each in listed.rule_sets] == ["tft", "llcf", "d20", "gritty"]
        for (name, (_, why)), fault in zip(BROKEN.items(), listed.broken, strict=True):
            assert f'"{name}"' in fault
            assert why in fault
        assert len(server.logged("warning", "error")) == len(BROKEN)
        for name in ("duel", "goblins", "gritty-ambush"):
            gm = open_seats(server, name, seed=1)["gm"]
            gm.play(3)
            assert gm.call("Verify").ok


def test_a_broken_one_is_refused_in_a_line(plug_ins):
    done = fraylog(plug_ins, "demo", "--rules", "clashing")
    assert (done.returncode, done.stderr.count("\n")) == (2, 1)
    assert BROKEN["clashing"][1] in done.stderr


def test_a_subclass_has_its_own_name_and_fingerprint(plug_ins, monkeypatch):
    opened = []
    monkeypatch.setenv("PYTHONPATH", f"{plug_ins}{os.pathsep}{EXAMPLE}")
    with Server(plug_ins / "server") as server:
        for name in ("ambush", "gritty-ambush"):
            archive = open_seats(server, name)["gm"].export()
            opened.append(msgpack.unpackb(unpack(archive)[0].body))
    parent, child = opened
    assert child["events"][0]["identity"]["rules"] == "gritty"
    assert child["rules_version"] != parent["rules_version"]
    (plug_ins / "f.fray").write_bytes(archive)
    assert fraylog(plug_ins, "verify", "f.fray").returncode == 0

    monkeypatch.delenv("PYTHONPATH")
    without = server.run("verify", plug_ins / "f.fray")
    assert without.returncode == 2
    assert '"gritty"' in without.stdout + without.stderr


@pytest.mark.parametrize(("name", "scenario"), [("tft", "brawl"), ("llcf", "ambush")])
@pytest.mark.parametrize("release", RELEASES, ids=str)
def test_a_released_rule_set_runs_on_todays_engine(release, name, scenario, tmp_path):
    """Only its name and the spelling of its imports change, as it is no longer in our package."""
    released = release.unpack(tmp_path / "released").folder
    package = shutil.copytree(released / "fraylog_server" / "rules" / name, tmp_path / "older")
    for file in package.rglob("*.py"):
        code = re.sub(r"from \.{3,}(engine|kit)", r"from fraylog_server.\1", file.read_text())
        code = code.replace(f"fraylog_server.rules.{name}", "older")
        file.write_text(code.replace(f'name = "{name}"', 'name = "older"'))
    declare_plug_ins(tmp_path, older="older:RULES")
    data = sample(scenario).data
    (tmp_path / "s.toml").write_bytes(data.replace(f'"{name}"'.encode(), b'"older"'))

    done = fraylog(tmp_path, "simulate", "s.toml", "--save", "1", "--out", "f.fray")
    assert done.returncode == 0, done.stderr
    assert json.loads(fraylog(tmp_path, "verify", "f.fray", "--json").stdout)["ok"]
