"""Each SDK installs outside the checkout, as its README says, and runs the README's bot."""

import os
import re
import subprocess
import sys
import sysconfig

import pytest

import fraylog_client
from tests.support.node import CLIENTS, npm, workspace
from tests.support.tools import require


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def install_python(folder, bot):
    (folder / "bot.py").write_text(bot)
    pip = (sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation")
    run(*pip, "--target", folder, CLIENTS.parent)
    return sys.executable, "-S", "bot.py"


def install_typescript(folder, bot):
    (folder / "bot.mts").write_text(bot)
    (folder / "package.json").write_text("{}")
    tools = workspace() / "node_modules"
    # The build that `pack` would run has been done, and other tests are using it.
    packed = npm("pack", "--ignore-scripts", "-w", "typescript", "--pack-destination", folder)
    npm("install", "--prefer-offline", "--no-audit", f"./{packed.split()[-1]}", cwd=folder)
    strict = (
        "--strict",
        "--module",
        "nodenext",
        "--typeRoots",
        tools / "@types",
        "--types",
        "node",
    )
    run(tools / ".bin/tsc", *strict, "--skipLibCheck", "bot.mts", cwd=folder)
    return require("node"), "bot.mjs"


def install_go(folder, bot):
    (folder / "main.go").write_text(bot)
    go = require("go")
    run(go, "mod", "init", "bot", cwd=folder)
    module = "fraylog.example/fraylog"
    edits = (f"-require={module}@v0.0.0", f"-replace={module}={CLIENTS / 'go'}")
    run(go, "mod", "edit", *edits, cwd=folder)
    run(go, "mod", "tidy", cwd=folder)
    run(go, "build", cwd=folder)
    return (folder / "bot",)


@pytest.mark.parametrize(
    ("language", "fence", "install"),
    [
        ("python", "python", install_python),
        ("typescript", "ts", install_typescript),
        ("go", "go", install_go),
    ],
)
def test_the_bot_in_the_readme_finishes_a_fight(language, fence, install, server, tmp_path):
    readme = (CLIENTS / language / "README.md").read_text()
    bot = re.search(rf"```{fence}\n(.*?)```", readme, re.DOTALL)[1]
    assert len(bot.splitlines()) <= 30
    command = install(tmp_path, bot)
    link = server.open_table("duel", seed=1, bots=("blue", "gm"))["red"]
    # With Python's -S this finds the libraries, but not the editable install of the checkout.
    env = {**os.environ, "PYTHONPATH": sysconfig.get_path("purelib")}
    printed = run(*command, link, cwd=tmp_path, env=env)
    with fraylog_client.Table(link) as table:
        last = table.get_state().update
    assert last.view.HasField("result")
    assert last.hash.hex() in printed.splitlines()[-1]
