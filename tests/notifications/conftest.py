import pytest

from tests.support.inbox import Inbox


@pytest.fixture
def inbox():
    with Inbox() as inbox:
        yield inbox
