"""A real, private PostgreSQL cluster on loopback."""

import os
import re
import shutil
import socket
import subprocess
import tempfile
from itertools import count
from pathlib import Path

import psycopg
import pytest

from tests.support.tools import require

PASSWORD = "open-sesame"


class Postgres:
    """Under root it runs as the `postgres` user, who must be able to reach `folder`."""

    def __init__(self, folder):
        self._bin = Path(require("postgres"))
        self._folder = Path(folder)
        self._data = self._folder / "data"
        self._user = "postgres" if os.geteuid() == 0 else None
        self._numbers = count()
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]

    def start(self):
        """Does nothing if it is running."""
        if not self._data.exists():
            self._create()
        if not self._running():
            self._run("pg_ctl", "start", "--wait", "--log", self._folder / "log")
        return self

    def stop(self, mode="fast"):
        """The mode "immediate" is a crash: the next start has to recover."""
        if self._running():
            self._run("pg_ctl", "stop", "--wait", "--mode", mode)

    def restart(self, mode="fast"):
        self.stop(mode)
        self.start()

    def new_database(self):
        name = f"fights_{next(self._numbers)}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self._url(name)

    def dump(self, url):
        """A database as SQL that any psql takes: the newest ones add a `\\restrict` line."""
        sql = subprocess.check_output([self._bin / "pg_dump", "--no-owner", url])
        return re.sub(rb"(?m)^\\(un)?restrict .*\n", b"", sql)

    def load(self, sql):
        """A new database, from a dump."""
        url = self.new_database()
        command = [self._bin / "psql", "--set=ON_ERROR_STOP=1", url]
        subprocess.run(command, input=sql, stdout=subprocess.DEVNULL, check=True)
        return url

    def _url(self, database):
        return f"postgresql://fraylog:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def _running(self):
        return (self._data / "postmaster.pid").exists()

    def _create(self):
        self._folder.mkdir(parents=True, exist_ok=True)
        password = self._folder / "password"
        password.write_text(PASSWORD)
        if self._user:
            shutil.chown(self._folder, self._user)
            shutil.chown(password, self._user)
        self._run(
            "initdb",
            "--username=fraylog",
            f"--pwfile={password}",
            "--auth=password",
            "--encoding=UTF8",
            "--no-locale",
            "--no-sync",
        )
        with (self._data / "postgresql.conf").open("a") as settings:
            settings.write(
                f"port = {self.port}\nlisten_addresses = '127.0.0.1'\n"
                "unix_socket_directories = ''\n"
            )

    def _run(self, program, *arguments):
        # `user=` would make Python fork, and a fork aborts if gRPC is at work in this process.
        as_user = ["setpriv", f"--reuid={self._user}"] if self._user else []
        done = subprocess.run(
            [*as_user, self._bin / program, "--pgdata", self._data, *arguments],
            cwd=self._folder,
            capture_output=True,
            text=True,
        )
        if done.returncode:
            log = self._folder / "log"
            tail = log.read_text()[-2000:] if log.exists() else ""
            raise RuntimeError(f"{program} failed: {done.stderr}{tail}")


@pytest.fixture(scope="session")
def postgres():
    """One cluster for each test process. A test that stops it starts it again."""
    # Not under pytest's own folder, which only its owner may enter.
    with tempfile.TemporaryDirectory(prefix="fraylog-postgres-") as folder:
        cluster = Postgres(folder)
        try:
            yield cluster.start()
        finally:
            cluster.stop("immediate")
