import json
import subprocess
import sys
from pathlib import Path

SCRIPT = Path(__file__).with_name("public_names.py")
ENGINE = Path(__file__).parents[2] / "server" / "fraylog_server" / "engine"
PUBLIC_IN_ENGINE = {f"fraylog_server.engine.{each.stem}" for each in ENGINE.glob("*.py")}


def still_takes(then, now):
    """Whether every call that the old parameters allowed is allowed by the new."""
    kept = all(
        [name, kind] in [each[:2] for each in (now if kind == "KEYWORD_ONLY" else now[n : n + 1])]
        for n, (name, kind, _) in enumerate(then)
    )
    required = [name for name, kind, needed in now if needed and not kind.startswith("VAR_")]
    was_required = [name for name, _, needed in then if needed]
    return kept and set(required) <= set(was_required)


def test_each_released_name_is_still_there_and_takes_the_same_arguments(released):
    then = json.loads(released.python(SCRIPT).stdout)
    now = json.loads(subprocess.check_output([sys.executable, SCRIPT]))
    checked, broken = 0, []
    for name, old in then.items():
        module = name.partition(":")[0]
        internal = module.startswith("fraylog_server.engine") and module not in PUBLIC_IN_ENGINE
        if not (old["imported"] or internal):
            checked += 1
            if name not in now or not still_takes(old["parameters"], now[name]["parameters"]):
                broken.append(name)
    assert broken == []
    assert checked > 500
