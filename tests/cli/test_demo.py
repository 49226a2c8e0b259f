"""`fraylog demo` in a process of its own, and what `verify` makes of its archive."""

import json
import os
import random
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.servers import FRAYLOG


def demo(*arguments, hash_seed="1"):
    env = {**os.environ, "PYTHONHASHSEED": hash_seed}
    command = [FRAYLOG, "demo", *map(str, arguments)]
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


@pytest.mark.parametrize("rules", ["tft", "llcf"])
def test_a_seed_fixes_the_fight_and_one_changed_byte_fails(fraylog, rules):
    story = demo("--rules", rules, "--seed", 7, "--out", "f.fray")
    assert " rolls " in story
    assert "The fight is over" in story
    verdict = fraylog.json("verify", "f.fray")
    assert (verdict["ok"], verdict["problems"]) == (True, [])
    assert verdict["head"] in story
    again = json.loads(demo("--rules", rules, "--seed", 7, "--json", hash_seed="2"))
    assert (again["state"], again["records"]) == (verdict["state"], verdict["records"])
    assert json.loads(demo("--rules", rules, "--seed", 8, "--json"))["state"] != verdict["state"]

    sound = Path("f.fray").read_bytes()
    for place in [0, len(sound) - 1, *random.Random(1).sample(range(len(sound)), 6)]:
        Path("bad.fray").write_bytes(sound[:place] + bytes([sound[place] ^ 1]) + sound[place + 1 :])
        done = fraylog.run("verify", "bad.fray", "--json")
        assert (done.status, json.loads(done.out)["ok"]) == (1, False)


def test_the_command_starts_without_its_heavy_parts():
    program = "import sys, fraylog_server.cli.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"grpc", "google.protobuf", "uvicorn", "fraylog_server.engine.referee.decide"} & set(
        loaded
    )
