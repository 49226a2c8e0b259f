"""The example rule set, installed by pip beside the built wheel."""

import asyncio
import json
import re

import pytest
from playwright.async_api import expect

from tests.support.installing import (
    EXAMPLE,
    ROOT,
    build_wheel,
    declare_plug_ins,
    install_without_dependencies,
    run,
)
from tests.support.servers import Server
from tests.web.visitor import OVER, in_the_browser, play_one_decision

pytestmark = in_the_browser


@pytest.fixture
def installed(tmp_path):
    wheels = [build_wheel(project, tmp_path) for project in (ROOT, EXAMPLE)]
    return install_without_dependencies(tmp_path, *wheels) / "fraylog"


@pytest.fixture
def server(installed, tmp_path, monkeypatch):
    """It also has a plug-in that does not load."""
    declare_plug_ins(tmp_path, lost="no_such_module:RULES")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    server = Server(tmp_path / "server")
    server.program = (installed,)
    with server:
        yield server


def check_the_command_line(program, folder, exported):
    def fraylog(*arguments):
        return run(program, *arguments, cwd=folder)

    assert json.loads(fraylog("verify", exported, "--json"))["ok"]
    assert "side wins" in fraylog("demo", "--rules", "d20", "--seed", "3")
    assert "a natural 20 always succeeds" in fraylog("rule", EXAMPLE / "tests" / "natural-20.toml")
    alone, shared = (
        fraylog("simulate", "goblins", "--fights", "200", "--workers", n) for n in "12"
    )
    assert alone == shared


async def test_it_is_played_on_the_page_and_at_the_command_line(installed, server, visit, tmp_path):
    host = await visit(f"{server.web}/#host={server.host_key}")
    await expect(host.page.get_by_role("note")).to_contain_text('"lost"')
    await expect(host.page.get_by_role("article", name="Goblins in the cellar")).to_be_visible()

    links = server.open_table("goblins", seed=3, bots=["blue"])
    red = await visit(links["red"])
    await expect(red.banner).to_have_text("Your turn: Ada")
    await red.touch(red.cell(7, 3))
    await red.commit()
    await red.ready()
    await red.press(re.compile("Attack Snag.*65%"))
    await red.commit()
    await expect(red.log).to_contain_text("Ada attacks Snag")
    while await play_one_decision([red]):
        pass
    await expect(red.banner).to_contain_text(OVER)

    exported = tmp_path / "fight.html"
    await asyncio.to_thread(run, installed, "export", links["gm"], "--out", exported, cwd=tmp_path)
    await asyncio.to_thread(check_the_command_line, installed, tmp_path, exported)
