import json
from typing import NamedTuple

import pytest

from fraylog_server.cli import main
from tests.client.scenes import about_to_act


class Done(NamedTuple):
    status: int
    out: str
    err: str


class Fraylog:
    """Runs the command in this process, which is many times quicker than starting another."""

    def __init__(self, capsys):
        self._capsys = capsys

    def run(self, *arguments):
        status = main(list(map(str, arguments)))
        return Done(status, *self._capsys.readouterr())

    def __call__(self, *arguments):
        done = self.run(*arguments)
        assert done.status == 0, done
        return done.out

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json"))

    def complaint(self, *arguments):
        """The one line that unusable input gets."""
        done = self.run(*arguments)
        assert (done.status, done.out, done.err.count("\n")) == (2, "", 1), done
        return done.err


@pytest.fixture
def fraylog(server, capsys, monkeypatch, tmp_path):
    """The command, as the shared server's host runs it in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FRAYLOG_HOST_KEY", server.host_key)
    monkeypatch.setenv("FRAYLOG_SERVER", server.grpc)
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.delenv("FORCE_COLOR", raising=False)
    return Fraylog(capsys)


@pytest.fixture
def links(server):
    return about_to_act(server)
