from itertools import count

import pytest

from fraylog_eventlog.opening import open_store
from tests.eventlog.logs import run_sql


@pytest.fixture(scope="session")
def new_schema(postgres):
    """Makes the URL of an empty schema, which is far quicker to make than an empty database."""
    url, numbers = postgres.new_database(), count()

    def make():
        name = f"schema_{next(numbers)}"
        run_sql(url, f"CREATE SCHEMA {name}")
        return f"{url}?options=-csearch_path%3D{name}"

    return make


@pytest.fixture
def url(postgres):
    """A database of its own, on a cluster that the test may stop."""
    yield postgres.new_database()
    postgres.start()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "fights.db"


@pytest.fixture(params=["sqlite", "postgres"])
def location(request, path):
    return str(path) if request.param == "sqlite" else request.getfixturevalue("new_schema")()


@pytest.fixture
async def opened():
    """Opens stores, and closes them when the test ends."""
    stores = []

    async def open_one(location):
        stores.append(await open_store(str(location)))
        return stores[-1]

    yield open_one
    for store in stores:
        await store.close()


@pytest.fixture
async def store(opened, location):
    return await opened(location)
