import re

import pytest
from django.test import Client

from scoring.engine.errors import InputError
from scoring.models import User
from scoring.projects.members import add_member, change_role, create_project


def test_a_new_member_signs_in_with_the_password_shown(client, owner, project):
    client.force_login(owner)
    page = client.post(f"/projects/{project.pk}/members/", {"username": "rater1", "role": "rater"})
    password = re.search(r'id="new-password"[^>]*>([^<]+)', page.text)[1]
    client.logout()
    assert "Pilot" in client.post("/sign-in/", {"username": "rater1", "password": password}, follow=True).text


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


def reset(client, project, username):
    page = client.post(f"/projects/{project.pk}/members/", {"reset": username}).text
    found = re.search(r'id="new-password"[^>]*>([^<]+)', page)
    return found[1] if found else page


def test_a_reset_ends_sessions_and_the_lock_out_and_asks_for_a_new_password(client, owner, project, settings):
    old, theirs = add_member(project=project, username="rater1", role="rater", by=owner), Client()
    theirs.post("/sign-in/", {"username": "rater1", "password": old})
    for _ in range(settings.AXES_FAILURE_LIMIT):
        Client().post("/sign-in/", {"username": "rater1", "password": "forgotten"})
    client.force_login(owner)
    new = reset(client, project, "rater1")
    assert theirs.get("/").status_code == 302
    assert theirs.post("/sign-in/", {"username": "rater1", "password": old}).status_code == 200
    assert "Choose your own" in theirs.post("/sign-in/", {"username": "rater1", "password": new}, follow=True).text
    chosen = {"old_password": new, "new_password1": "plums in the icebox", "new_password2": "plums in the icebox"}
    page = theirs.post("/password/", chosen, follow=True).text
    assert "Your password is changed" in page
    assert "Choose your own" not in page


@pytest.mark.parametrize("account", ["made elsewhere", "used elsewhere", "the first"])
def test_adding_an_account_to_ones_project_is_no_way_to_take_it_over(client, owner, project, account):
    other = create_project(name="Other", owner=User.objects.create_user("someone"))
    if account == "the first":
        User.objects.create_superuser("target", invited_to=project)
    elif account == "made elsewhere":
        add_member(project=other, username="target", role="rater")
        change_role(membership=other.memberships.get(user__username="target"), role=None)
    add_member(project=project, username="target", role="rater")
    if account == "used elsewhere":
        add_member(project=other, username="target", role="rater")
    before = User.objects.get(username="target").password
    client.force_login(owner)
    assert "Ask whoever runs this server" in reset(client, project, "target")
    assert User.objects.get(username="target").password == before


def test_the_first_account_can_reset_anyone(client, owner, project, member):
    User.objects.filter(pk=owner.pk).update(is_superuser=True)
    member("rater")
    client.force_login(owner)
    password = reset(client, project, "rater")
    assert User.objects.get(username="rater").check_password(password)
