import pytest
from django.urls import reverse

from scoring.engine.errors import InputError
from scoring.models import Membership, User
from scoring.projects.accounts import password_link
from scoring.projects.deletion import delete_project
from scoring.projects.members import add_member, change_role, create_project
from tests.api.calling import Caller


@pytest.fixture
def invitation(project, owner):
    return add_member(project=project, username=User.objects.create_user("rob").username, role="owner", by=owner)


@pytest.mark.parametrize("role", ["rater", None])
def test_a_project_keeps_an_owner(project, role):
    with pytest.raises(InputError, match="needs an owner"):
        change_role(membership=project.memberships.get(), role=role)


def test_an_invited_owner_is_not_yet_the_owner_that_a_project_needs(project, invitation):
    with pytest.raises(InputError, match="needs an owner"):
        change_role(membership=project.memberships.get(), role=None)


def test_an_invitation_opens_nothing_until_it_is_accepted(client, item, invitation):
    project, rob = item.project, invitation.user
    client.force_login(rob)
    assert "It is owned by owner." in client.get("/").text
    assert client.get(project.get_absolute_url()).status_code == 404
    assert Caller(rob).listed("projects/") == []
    assert "Pilot" not in client.get("/tokens/").text
    own_item = create_project(name="Rob's", owner=rob).items.create(key="r")
    assert "Pilot" not in client.get(reverse("copy-rubric", args=[own_item.pk])).text
    assert "You have joined Pilot." in client.post(f"/invitations/{invitation.pk}/", {"accept": ""}, follow=True).text
    assert client.get(item.get_absolute_url()).status_code == 200
    assert project.events.first().text == "Accepted the invitation to be owner."


def test_an_invitation_can_be_declined(client, project, invitation):
    client.force_login(invitation.user)
    client.post(f"/invitations/{invitation.pk}/", {"decline": ""})
    page = client.post(f"/invitations/{invitation.pk}/", {"accept": ""}, follow=True)
    assert "answered or withdrawn" in page.text
    assert Membership.with_invitations.count() == 1


def test_nobody_accepts_for_someone_else(client, owner, project, invitation):
    client.force_login(owner)
    client.post(f"/invitations/{invitation.pk}/", {"accept": ""})
    client.post(f"/projects/{project.pk}/members/{invitation.pk}/", {"role": "rater"})
    assert not invitation.user.memberships.exists()


def test_an_owner_sees_an_invitation_and_can_withdraw_it(client, owner, project, invitation):
    client.force_login(owner)
    members = f"/projects/{project.pk}/members/"
    assert "Invited, and has not answered" in client.get(members).text
    assert "rob is invited already" in client.post(members, {"username": "ROB", "role": "rater"}).text
    client.post(f"{members}{invitation.pk}/", {"remove": ""})
    assert not Membership.with_invitations.filter(user=invitation.user).exists()


def test_a_project_s_invitations_go_at_once_with_it(owner, project, invitation, monkeypatch):
    monkeypatch.setattr("scoring.projects.deletion._DELETED_AT_ONCE", -1)
    delete_project(project=project, user=owner)
    assert not Membership.with_invitations.exists()


def test_a_new_account_that_is_removed_unused_loses_its_link_and_frees_its_name(client, project, owner):
    added = add_member(project=project, username="Emil", role="rater", by=owner)
    link = password_link(added.user)
    other = create_project(name="Other", owner=owner)
    add_member(project=other, username="Emil", role="rater", by=owner)
    change_role(membership=added, role=None, by=owner)
    assert "no longer works" in client.get(link, follow=True).text
    assert other.events.first().text.startswith("The invitation of Emil ended")
    assert add_member(project=project, username="Emil", role="author", by=owner).is_accepted


def test_deleting_a_project_deletes_only_the_accounts_that_were_never_used(client, project, owner):
    add_member(project=project, username="unused", role="rater", by=owner)
    client.force_login(add_member(project=project, username="used", role="rater", by=owner).user)
    delete_project(project=project, user=owner)
    assert set(User.objects.values_list("username", flat=True)) == {"owner", "used"}
