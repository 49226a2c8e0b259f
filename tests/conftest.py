import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support.posix import SkippingModule, let_children_hear_ctrl_c, reason_to_skip
from tests.support.postgres import postgres  # noqa: F401
from tests.support.servers import Server

# gRPC's own chatter about forks would land in the output of the commands under test.
os.environ.setdefault("GRPC_VERBOSITY", "ERROR")
let_children_hear_ctrl_c()

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_pycollect_makemodule(module_path, parent):
    return SkippingModule.from_parent(parent, path=module_path)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if call.excinfo and (reason := reason_to_skip(call.excinfo.value)):
        report.outcome, report.longrepr = "skipped", (str(item.path), item.location[1], reason)
    return report


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One server for many tests, each with tables of its own."""
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture
def own_server(tmp_path):
    """A server that a test may kill."""
    with Server(tmp_path / "server") as running:
        yield running
