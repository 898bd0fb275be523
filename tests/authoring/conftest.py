import pytest

from authoring.drafts.drafts import create_draft
from tests.support import PIZZA


@pytest.fixture
def draft(client, item, owner):
    client.force_login(owner)
    return create_draft(item=item, user=owner, rubric=PIZZA)
