"""The commands in the docs are real, and print what the docs say."""

import re
import shlex
from pathlib import Path
from string import Template

import typer

from fraylog_server.cli.app import app

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, fence):
    return re.findall(rf"```{fence}\n(.*?)```", (DOCS / page).read_text("utf-8"), re.DOTALL)


def pattern(shown):
    """Lines as the docs show them, where "..." stands for anything."""
    lines = [line.rstrip() for line in shown.splitlines()]
    return "".join(
        r"(?:.*\n)*?" if line == "..." else ".*".join(map(re.escape, line.split("..."))) + r"\n"
        for line in lines
    )


def test_the_dispute_is_settled_as_the_page_tells(fraylog):
    (scenario,) = blocks("disputes.md", "toml")
    Path("tackle.toml").write_text(scenario)
    session = "".join(blocks("disputes.md", "console"))
    steps = re.findall(r"^\$ fraylog (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE)
    assert len(steps) == session.count("\n$ ") + 1 > 5
    links = {}
    for typed, shown in steps:
        printed = fraylog(*shlex.split(Template(typed).substitute(links)))
        assert re.fullmatch(pattern(shown), printed), f"fraylog {typed} printed:\n{printed}"
        links |= {s.upper(): link for s, link in re.findall(r"^(\w+) +(http\S+)$", printed, re.M)}
    verdict = fraylog.json("verify", "fight.fray")
    assert verdict["ok"]
    assert {"rewind", "ruling", "reused"} <= {mark["kind"] for mark in verdict["marks"]}


def test_the_reference_has_every_command_and_no_option_that_is_gone():
    reference = (DOCS / "cli.md").read_text("utf-8")
    commands = typer.main.get_command(app).commands
    usages = dict(re.findall(r"^\| `fraylog (\w+)(.*?)` \|", reference, re.MULTILINE))
    assert set(usages) == set(commands)
    for name, usage in usages.items():
        options = {option for parameter in commands[name].params for option in parameter.opts}
        assert set(re.findall(r"--[a-z-]+", usage)) <= options, name
