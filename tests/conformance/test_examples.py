"""Each SDK installs outside the checkout, as its README says, and runs the README's bot."""

import json
import re
import shutil

import pytest

import fraylog_client
from tests.support.installing import SDK, pip, pip_install, program, readme_bot, run
from tests.support.node import CLIENTS, npm, workspace
from tests.support.tools import require

# TypeScript's compiler is most of it. The page's toolchain is four times this.
MOST_BYTES_TO_PACK = 40_000_000


def install_python(folder, bot):
    (folder / "bot.py").write_text(bot)
    pip_install(folder, SDK)
    installed = {each["name"] for each in json.loads(pip(folder, "list", "--format=json"))}
    libraries = {"googleapis-common-protos", "grpcio", "msgpack", "protobuf", "typing_extensions"}
    assert installed == {"fraylog-client", *libraries}
    python = program(folder, "python")
    run(python, "-c", "import fraylog_server", cwd=folder, status=1)
    return python, "bot.py"


def pack_typescript(clients):
    """Follow the README in a copy of clients/ in which nothing has been installed or built."""
    unwanted = shutil.ignore_patterns("node_modules", "dist", "*.tgz", ".setup.lock")
    shutil.copytree(CLIENTS, clients, ignore=unwanted)
    sdk = clients / "typescript"
    steps = re.search(
        r"```sh\ncd clients/typescript\n(.*?)```", (sdk / "README.md").read_text(), re.S
    )
    for step in steps[1].splitlines():
        npm(*step.split()[1:], "--prefer-offline", cwd=sdk)
    installed = [each for each in (clients / "node_modules").rglob("*") if each.is_file()]
    assert 0 < sum(each.stat().st_size for each in installed) < MOST_BYTES_TO_PACK
    (packed,) = sdk.glob("*.tgz")
    return packed


def install_typescript(folder, bot):
    tools, packed = workspace() / "node_modules", pack_typescript(folder / "clone")
    (folder / "bot.mts").write_text(bot)
    (folder / "package.json").write_text("{}")
    npm("install", "--prefer-offline", "--no-audit", packed, cwd=folder)
    assert (folder / "node_modules/fraylog-client/LICENSE").exists()
    assert not (folder / "node_modules/typescript").exists()
    strict = ("--strict", "--module", "nodenext", "--skipLibCheck")
    types = ("--typeRoots", tools / "@types", "--types", "node")
    run(require("node"), tools / "typescript/bin/tsc", *strict, *types, "bot.mts", cwd=folder)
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
    ("language", "install"),
    [("python", install_python), ("typescript", install_typescript), ("go", install_go)],
    ids=["python", "typescript", "go"],
)
def test_the_bot_in_the_readme_finishes_a_fight(language, install, server, tmp_path):
    bot = readme_bot(language)
    assert len(bot.splitlines()) <= 30
    command = install(tmp_path, bot)
    link = server.open_table("duel", seed=1, bots=("blue", "gm"))["red"]
    printed = run(*command, link, cwd=tmp_path)
    with fraylog_client.Table(link) as table:
        last = table.get_state().update
    assert last.view.HasField("result")
    assert last.hash.hex() in printed.splitlines()[-1]
