import pytest

from tests.api.calling import Caller
from tests.snapshots import built_once
from tests.support import publish


@pytest.fixture
def caller(owner):
    return Caller(owner)


@pytest.fixture
def scored(item, request):
    """With a rubric in use."""
    built_once(request, lambda: publish(item))
    item.refresh_from_db()
    return item
