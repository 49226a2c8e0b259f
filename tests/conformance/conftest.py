import pytest

from tests.conformance.driver import LANGUAGES, Driver, launch_command


@pytest.fixture(scope="session")
def running_drivers():
    running = {}
    yield running
    for driver in running.values():
        driver.stop()


@pytest.fixture
def drivers(running_drivers, tmp_path_factory):
    """Gives a language's driver, which is kept from test to test unless one leaves it busy."""

    def driver(language):
        if language not in running_drivers:
            command = launch_command(language, tmp_path_factory.mktemp(language))
            running_drivers[language] = Driver(command)
        return running_drivers[language]

    yield driver
    for each in running_drivers.values():
        if each.busy:
            each.stop()


@pytest.fixture(params=LANGUAGES)
def sdk(request, drivers):
    return drivers(request.param)
