from contextlib import ExitStack

import pytest

from tests.support.servers import Server


@pytest.fixture
def start(tmp_path):
    """Starts servers that a test may kill. With no `db` they all use one SQLite file."""
    with ExitStack() as stack:
        yield lambda db=None, *flags: stack.enter_context(Server(tmp_path, db, *flags))


@pytest.fixture(params=["sqlite", "postgresql"])
def db(request, tmp_path):
    if request.param == "sqlite":
        return str(tmp_path / "fraylog.db")
    return request.getfixturevalue("postgres").new_database()
