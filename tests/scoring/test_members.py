import re

import pytest

from scoring.engine.errors import InputError
from scoring.projects import change_role


def test_a_new_member_signs_in_with_the_password_shown(client, owner, project):
    client.force_login(owner)
    page = client.post(f"/projects/{project.pk}/members/", {"username": "rater1", "role": "rater"})
    password = re.search(r'id="new-password">([^<]+)', page.content.decode())[1]
    client.logout()
    assert (
        "Pilot" in client.post("/sign-in/", {"username": "rater1", "password": password}, follow=True).content.decode()
    )


@pytest.mark.parametrize("role", ["rater", None])
def test_a_project_keeps_an_owner(project, role):
    with pytest.raises(InputError, match="needs an owner"):
        change_role(membership=project.memberships.get(), role=role)


def test_sign_in_attempts_are_limited(client, owner, settings):
    owner.set_password("right")
    owner.save()
    for _ in range(settings.AXES_FAILURE_LIMIT):
        client.post("/sign-in/", {"username": "owner", "password": "wrong"})
    assert client.post("/sign-in/", {"username": "owner", "password": "right"}).status_code == 429
