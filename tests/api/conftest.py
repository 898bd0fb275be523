import pytest

from tests.api.calling import Caller
from tests.support import publish


@pytest.fixture
def caller(owner):
    return Caller(owner)


@pytest.fixture
def scored(item):
    """With a rubric in use."""
    publish(item)
    return item
