import re
from datetime import timedelta

import pytest
from django.core import serializers
from django.test import Client
from django.utils import timezone

from api.models import Token, Usage
from scoring.engine.errors import InputError
from scoring.projects.accounts import reset_access, reset_account
from scoring.projects.members import add_member, answer_invitation, change_role, create_project
from tests.api.calling import Caller, error_of


def test_a_token_is_shown_once_kept_as_a_hash_and_revoked_by_its_maker_alone(client, owner, member):
    client.force_login(owner)
    page = client.post("/tokens/", {"name": "<b>Delivery</b>", "scope": "read", "days": 30}, follow=True)
    [secret] = re.findall(r"mpt_[\w-]{43}", page.text)
    assert "no-store" in page["Cache-Control"]
    assert "<b>" not in page.text
    assert secret[8:] not in client.get("/tokens/").text + serializers.serialize("json", Token.objects.all())
    system, token = Client(headers={"Authorization": f"Bearer {secret}"}), Token.objects.get()
    assert system.get("/api/v1/me/").json()["token"]["scope"] == "read"
    assert system.get("/tokens/").status_code == 302

    other = Client()
    other.force_login(member("rater"))
    assert other.post(f"/tokens/{token.pk}/revoke/").status_code == 404
    client.post(f"/tokens/{token.pk}/revoke/")
    refused = system.get("/api/v1/me/")
    assert error_of(refused) == (401, "unauthenticated", None)
    assert refused["WWW-Authenticate"] == "Bearer"
    assert Token.objects.get().used_at


def test_a_new_token_waits_for_its_page_outside_the_database_and_for_its_maker_alone(client, owner, member):
    client.force_login(owner)
    reply = client.post("/tokens/", {"name": "Delivery", "scope": "read"})
    assert reply.url == "/tokens/"
    assert "mpt_" not in repr(dict(client.session))
    client.force_login(member("rater"))
    assert "new-token" not in client.get("/tokens/").text


def test_a_removed_member_s_tokens_stay_dead_in_that_project_alone(owner, project, member):
    rob = member("rater")
    other = create_project(name="Other", owner=rob)
    tied, general = Caller(rob, project=project), Caller(rob)
    change_role(membership=rob.memberships.get(project=project), role=None, by=owner)
    again = add_member(project=project, username="rater", role="owner", by=owner)
    answer_invitation(user=rob, membership_id=again.pk, is_accepted=True)
    path = f"projects/{project.pk}/"
    assert [caller.send("GET", path).status_code for caller in (tied, general, Caller(rob))] == [401, 404, 200]
    assert [listed["id"] for listed in general.listed("projects/")] == [other.pk]


def test_a_token_cannot_be_tied_to_a_project_of_others(client, owner, member):
    other = create_project(name="Other", owner=member("rater"))
    client.force_login(owner)
    assert (
        "project" in client.post("/tokens/", {"name": "A", "scope": "full", "project": other.pk}).context["form"].errors
    )


def test_a_token_ends_with_its_time_its_account_or_its_membership(member, project):
    expired, closed, removed = (Caller(member("rater", name), days=1) for name in "abc")
    Token.objects.filter(pk=expired.token.pk).update(expires_at=timezone.now())
    type(closed.token.user).objects.filter(username="b").update(is_active=False)
    removed.token.user.memberships.all().delete()
    assert [each.send("GET", f"projects/{project.pk}/").status_code for each in (expired, closed, removed)] == [
        401,
        401,
        404,
    ]


@pytest.mark.parametrize("header", ["", "Bearer", "Bearer mpt_wrong", "Bearer é\0", "Basic YTpi"])
def test_anything_else_is_not_a_token(client, db, header):
    assert error_of(client.get("/api/v1/projects/", headers={"Authorization": header}))[0] == 401


def test_a_scope_or_a_project_narrows_a_token(owner, item):
    other = create_project(name="Other", owner=owner)
    calls = [
        ("POST", f"items/{item.pk}/responses/", {"response_id": "a", "text": ""}),
        ("GET", f"projects/{item.project_id}/score-changes/"),
        ("GET", f"items/{item.pk}/responses/"),
        ("GET", f"items/{item.pk}/export/"),
        ("POST", f"responses/{item.responses.filter(partition='development')[0].pk}/referral/", {}),
        ("POST", "projects/", {"name": "New"}),
    ]

    def statuses(**options):
        caller = Caller(owner, **options)
        return [caller.send(*call).status_code for call in calls]

    assert statuses(scope="deliver") == [201, 200, 403, 403, 403, 403]
    assert statuses(scope="read") == [403, 200, 200, 200, 403, 403]
    assert statuses(project=other) == [404, 404, 404, 404, 404, 403]
    assert [each["name"] for each in Caller(owner, project=other).listed("projects/")] == ["Other"]


def test_a_reset_ends_the_tokens(member, owner):
    owner.is_superuser, caller = True, Caller(member("rater"))
    membership = caller.token.user.memberships.get()
    reset_access(membership=membership, by=owner)
    assert caller.send("GET", "me/").status_code == 401


def test_a_session_that_began_with_a_given_password_makes_no_token(owner):
    owner.has_given_password = True
    with pytest.raises(InputError, match="Change it first"):
        Caller(owner)


def test_the_server_s_operator_can_reset_any_account(member, project):
    caller = Caller(member("rater"))
    password = reset_account("Rater")
    assert project.memberships.get(role="rater").user.check_password(password)
    assert caller.send("GET", "me/").status_code == 401
    assert project.events.filter(text="Reset the access of rater.", created_by=None).exists()
    with pytest.raises(InputError, match="no account"):
        reset_account("nobody")


def test_a_session_needs_its_csrf_token(owner):
    browser = Client(enforce_csrf_checks=True)
    browser.force_login(owner)
    assert error_of(browser.post("/api/v1/projects/", {"name": "A"}, "application/json"))[0] == 403


def test_an_account_is_throttled_over_all_its_tokens_until_its_minute_ends(owner, member, item, settings, client):
    settings.MPT_API_REQUESTS_PER_MINUTE, settings.MPT_API_HEAVY_REQUESTS_PER_MINUTE = 3, 1
    first, second = Caller(owner), Caller(owner)
    replies = [each.send("GET", "me/") for each in (first, second, first, second)]
    assert [reply.status_code for reply in replies] == [200, 200, 200, 429]
    assert error_of(replies[-1])[1] == "throttled"
    assert 50 < int(replies[-1]["Retry-After"]) <= 60
    assert [first.send("GET", f"items/{item.pk}/export/").status_code for _ in range(2)] == [200, 429]
    assert Caller(member("rater")).send("GET", "me/").status_code == 200
    client.force_login(owner)
    assert client.get(f"/api/v1/items/{item.pk}/drafts/").status_code == 200  # The editor is never held up.
    Usage.objects.update(ends_at=timezone.now() - timedelta(seconds=1))
    assert [first.send("GET", "me/").status_code for _ in range(4)] == [200, 200, 200, 429]
