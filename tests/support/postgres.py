"""A real, private PostgreSQL cluster on loopback."""

import os
import re
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest

from tests.support.tools import require

PASSWORD = "open-sesame"


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def _wait_until(check):
    deadline = time.monotonic() + 90
    while not check():
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.02)


def through(url, *ports):
    """The same database, by way of other ports on loopback."""
    return re.sub(r"@[^/]*", "@" + ",".join(f"127.0.0.1:{port}" for port in ports), url)


class Postgres:
    """Under root it runs as the `postgres` user, who must be able to reach `folder`."""

    def __init__(self, folder):
        self._bin = Path(require("postgres"))
        self._folder = Path(folder)
        self._data = self._folder / "data"
        self._user = "postgres" if os.geteuid() == 0 else None
        self._numbers = count()
        self.port = _free_port()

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

    def new_database(self, options=""):
        name = f"fights_{next(self._numbers)}"
        self.sql(f"CREATE DATABASE {name} {options}")
        return self._url(name)

    def sql(self, statement):
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchall() if cursor.description else None

    def set(self, name, value):
        self.sql(f"ALTER SYSTEM SET {name} = '{value}'")
        self.sql("SELECT pg_reload_conf()")
        _wait_until(lambda: self.sql(f"SHOW {name}") == [(value,)])

    def follow(self, primary, *, synchronous):
        """Start as a new standby, set up as docs/postgresql.md says."""
        self._make_folder()
        source = f"--dbname={primary._url('postgres')}?application_name=standby1"
        self._run(
            "pg_basebackup", source, "--write-recovery-conf", "--checkpoint=fast", "--no-sync"
        )
        self._configure(f"port = {self.port}")
        self.start()
        if synchronous:
            primary.set("synchronous_standby_names", "ANY 1 (standby1)")
        state = [("streaming", "quorum" if synchronous else "async")]
        _wait_until(
            lambda: primary.sql("SELECT state, sync_state FROM pg_stat_replication") == state
        )
        return self

    def fall_behind(self, primary):
        """Take all that the primary has now, and nothing more."""
        ((end,),) = primary.sql("SELECT pg_current_wal_flush_lsn()")
        _wait_until(lambda: self.sql(f"SELECT pg_last_wal_replay_lsn() >= '{end}'")[0][0])
        self.set("primary_conninfo", "")
        _wait_until(lambda: not primary.sql("SELECT 1 FROM pg_stat_replication"))

    def promote(self):
        self._run("pg_ctl", "promote", "--wait")

    @contextmanager
    def small_disk(self):
        """A new database whose tables are on a file system of 16 MB, and that system's folder."""
        if os.geteuid() != 0 and not os.environ.get("CI"):
            pytest.skip("only root can mount a small disk")
        as_root, name = ["sudo"] if os.geteuid() else [], f"small_{next(self._numbers)}"
        disk = self._folder / name
        disk.mkdir()
        options = f"size=16m,uid={self._folder.stat().st_uid},mode=700"
        subprocess.run([*as_root, "mount", "-t", "tmpfs", "-o", options, name, disk], check=True)
        try:
            self.sql(f"CREATE TABLESPACE {name} LOCATION '{disk}'")
            url = self.new_database(f"TABLESPACE {name}")
            try:
                yield url, disk
            finally:
                self.sql(f"DROP DATABASE {url.rpartition('/')[2]} WITH (FORCE)")
                self.sql(f"DROP TABLESPACE {name}")
        finally:
            subprocess.run([*as_root, "umount", "--lazy", disk], check=True)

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

    def _make_folder(self):
        self._folder.mkdir(parents=True, exist_ok=True)
        if self._user:
            shutil.chown(self._folder, self._user)

    def _configure(self, *lines):
        with (self._data / "postgresql.conf").open("a") as settings:
            settings.writelines(f"{line}\n" for line in lines)

    def _create(self):
        self._make_folder()
        password = self._folder / "password"
        password.write_text(PASSWORD)
        if self._user:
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
        self._configure(
            f"port = {self.port}", "listen_addresses = '127.0.0.1'", "unix_socket_directories = ''"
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


@contextmanager
def new_cluster():
    """Not yet started."""
    # Not under pytest's own folder, which only its owner may enter.
    with tempfile.TemporaryDirectory(prefix="fraylog-postgres-") as folder:
        cluster = Postgres(folder)
        try:
            yield cluster
        finally:
            cluster.stop("immediate")


@contextmanager
def pgbouncer(url, mode):
    """The URL of the same database behind a real PgBouncer with that `pool_mode`."""
    program, port, target = require("pgbouncer"), _free_port(), urlsplit(url)
    folder = tempfile.TemporaryDirectory(prefix="fraylog-pgbouncer-")
    Path(folder.name).chmod(0o755)
    users, settings = Path(folder.name, "users.txt"), Path(folder.name, "pgbouncer.ini")
    users.write_text(f'"fraylog" "{PASSWORD}"\n')
    settings.write_text(
        f"[databases]\n* = host=127.0.0.1 port={target.port}\n"
        f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
        f"auth_type = plain\nauth_file = {users}\npool_mode = {mode}\n"
    )

    def listening():
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    as_user = ["setpriv", "--reuid=postgres"] if os.geteuid() == 0 else []
    with folder, subprocess.Popen([*as_user, program, "--quiet", settings]) as process:
        try:
            _wait_until(listening)
            yield through(url, port)
        finally:
            process.kill()


@pytest.fixture(scope="session")
def postgres():
    """One cluster for each test process. A test that stops it starts it again."""
    with new_cluster() as cluster:
        yield cluster.start()
