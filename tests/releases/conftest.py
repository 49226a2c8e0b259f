import pytest

from tests.releases.pinned import RELEASES


@pytest.fixture(scope="session", params=RELEASES, ids=str)
def release(request):
    return request.param


@pytest.fixture(scope="session")
def released(release, tmp_path_factory):
    return release.unpack(tmp_path_factory.mktemp("released"))
