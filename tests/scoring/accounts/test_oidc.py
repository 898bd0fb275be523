"""Single sign-on, against a real provider on loopback."""

import re

import pytest
import requests

from api.tokens import create_token
from scoring.accounts.invitations import plan_invitations
from scoring.accounts.lists import Person
from scoring.models import Project, User
from scoring.projects.accounts import choose_password, password_link, reset_access, reset_account
from scoring.projects.members import add_member, create_project
from tests.api.calling import Caller
from tests.pages import PageClient
from tests.servers import free_port
from tests.signing_in import PASSWORD, add_second_factor, code_for, who


@pytest.fixture
def invited(project):
    return add_member(project=project, username="ann@x.org", role="author")


@pytest.fixture
def signed_in(client, owner):
    choose_password(user=owner, password=PASSWORD)
    client.force_login(owner)
    return client


def signs_in_as(provider, subject, **claims):
    browser = PageClient()
    provider.sign_in(browser, subject, **claims)
    return who(browser)


def test_a_newcomer_can_do_nothing_until_they_accept_an_invitation(client, provider, project):
    assert "Ask an owner to invite <strong>ann</strong>" in provider.sign_in(client, "1", preferred_username="ann").text
    for address in ("/", "/archives/", "/tokens/", "/api/v1/projects/"):
        assert client.post(address, {"name": "Mine"}).status_code == 403, address
    assert Project.objects.count() == 1
    invitation = add_member(project=project, username="ann", role="rater")
    assert "You have joined Pilot" in client.post(f"/invitations/{invitation.pk}/", {"accept": ""}, follow=True).text
    assert client.post("/", {"name": "Mine"}).status_code == 302


def test_a_person_keeps_their_account_when_their_name_and_address_change(provider):
    assert signs_in_as(provider, "1", email="ann@x.org", email_verified=True) == "ann@x.org"
    assert signs_in_as(provider, "1", email="lee@x.org", email_verified=True, preferred_username="lee") == "ann@x.org"
    assert User.objects.get().email == "lee@x.org"


@pytest.mark.parametrize(
    ("claims", "username"),
    [
        ({"preferred_username": "OWNER"}, "OWNER-2"),
        ({"preferred_username": "ｏwner", "email": "owner@x.org", "email_verified": True}, "owner-2"),
        ({"email": "ann@x.org", "email_verified": True}, "ann@x.org-2"),
        ({"email": "ann@x.org"}, "ann"),
        ({"preferred_username": 1207}, "1207"),
        ({"preferred_username": "<>"}, "member"),
    ],
)
def test_a_matching_name_or_address_opens_no_account(provider, owner, invited, claims, username):
    User.objects.filter(pk=owner.pk).update(email="owner@x.org")
    assert signs_in_as(provider, "1", **claims) == username
    assert not User.objects.get(username=username).memberships.exists()


def test_only_a_verified_address_finds_an_account_to_invite(provider, project):
    signs_in_as(provider, "1", preferred_username="ann", email="Ann@x.org", email_verified=True)
    signs_in_as(provider, "2", preferred_username="bob", email="bob@x.org")
    people = [Person(1, email="ann@x.org"), Person(2, email="bob@x.org")]
    steps = plan_invitations(project=project, people=people, usual_role="rater")
    assert [(step.username, step.is_new) for step in steps] == [("ann", False), ("bob@x.org", True)]


def test_the_same_id_at_another_provider_is_another_person(provider, issuer, use_issuer):
    assert signs_in_as(provider, "1", preferred_username="ann") == "ann"
    provider.issuer = issuer.replace("127.0.0.1", "localhost")
    use_issuer(provider.issuer)
    assert signs_in_as(provider, "1", preferred_username="ann") == "ann-2"


@pytest.mark.parametrize("came_before", [False, True])
def test_a_person_links_and_unlinks_their_own_account(signed_in, provider, owner, came_before):
    if came_before:
        signs_in_as(provider, "1")
    assert "Your account is linked" in provider.link(signed_in, "1").text
    assert signs_in_as(provider, "1") == "owner"
    assert User.objects.count() == 1
    signed_in.post("/account/oidc/", {"account": owner.socialaccount_set.get().pk})
    assert signs_in_as(provider, "1") != "owner"


def test_linking_takes_no_identity_from_an_account_in_use(signed_in, provider, invited):
    provider.use_link(PageClient(), password_link(invited.user), "1")
    assert "was not linked" in provider.link(signed_in, "1").text
    assert signs_in_as(provider, "1") == "ann@x.org"


@pytest.mark.parametrize("came_before", [False, True])
def test_an_invitation_is_accepted_through_the_provider_once(client, provider, invited, came_before):
    if came_before:
        signs_in_as(provider, "1")
    link, latecomer = password_link(invited.user), PageClient()
    left_early = latecomer.post(latecomer.get(link).url, {"provider": ""})
    assert "Pilot" in provider.use_link(client, link, "1").text
    assert "no longer works" in latecomer.get(provider.way_back(left_early, "2"), follow=True).text
    assert who(latecomer) == ""
    assert signs_in_as(provider, "1") == "ann@x.org"


def test_someone_who_has_an_account_keeps_it_when_they_use_a_new_one_s_link(client, provider, invited):
    provider.use_link(client, password_link(invited.user), "1")
    other = create_project(name="Other", owner=User.objects.create_user("someone"))
    second = add_member(project=other, username="lee", role="rater")
    provider.use_link(client, password_link(second.user), "1")
    assert who(client) == "ann@x.org"
    assert other.memberships.get(role="rater").user == invited.user
    assert not User.objects.named("lee").exists()


def test_a_reset_unlinks_the_account(client, provider, owner, invited):
    provider.use_link(client, password_link(invited.user), "1")
    link = reset_access(membership=invited, by=owner)
    assert who(client) == ""
    assert signs_in_as(provider, "1") != "ann@x.org"
    assert "Pilot" in provider.use_link(client, link, "1").text


def test_a_link_used_through_the_provider_still_needs_the_second_factor(client, provider, owner, invited):
    key, _ = add_second_factor(invited.user)
    provider.use_link(client, reset_access(membership=invited, by=owner), "1")
    assert who(client) == ""
    assert signs_in_as(provider, "1") == ""
    client.post("/sign-in/code/", {"code": code_for(key)})
    assert who(client) == "ann@x.org"


@pytest.mark.parametrize(("wanted", "reached"), [("/account/", "/account/"), ("https://elsewhere.example/", "/")])
def test_a_sign_in_leads_on_only_within_the_site(client, provider, wanted, reached):
    leaving = client.post("/sign-in/oidc/", {"next": wanted})
    assert client.get(provider.way_back(leaving, "1")).url == reached


def test_the_way_back_works_only_in_the_browser_that_left(client, provider):
    way_back, other = provider.way_back(client.post("/sign-in/oidc/"), "1"), PageClient()
    assert "did not work" in other.get(way_back, follow=True).text
    assert who(other) == ""


def test_a_refusal_at_the_provider_is_explained(client, provider):
    address = client.post("/sign-in/oidc/")["Refresh"].removeprefix("0; url=")
    denied = requests.post(address, {"action": "deny"}, allow_redirects=False, timeout=10).headers["Location"]
    state = address.partition("state=")[2].partition("&")[0]
    assert "was cancelled" in client.get(f"{denied}&state={state}", follow=True).text


def test_a_provider_that_is_down_is_explained(client, provider, use_issuer):
    way_back = provider.way_back(client.post("/sign-in/oidc/"), "1")
    use_issuer(f"http://127.0.0.1:{free_port()}")
    assert "did not work" in client.get(way_back, follow=True).text
    assert "did not work" in client.post("/sign-in/oidc/", follow=True).text


def test_someone_without_a_password_is_shown_their_recovery_codes_at_once(client, provider):
    provider.sign_in(client, "1")
    key = re.search(r'id="authenticator-key"[^>]*>(\w+)', client.get("/account/authenticator/").text)[1]
    assert 'id="recovery-codes"' in client.post("/account/authenticator/", {"code": code_for(key)}, follow=True).text


def test_a_closed_account_stays_closed(client, provider):
    signs_in_as(provider, "1")
    User.objects.update(is_active=False)
    assert "is closed" in provider.sign_in(client, "1").text


def test_with_local_sign_in_off_no_password_works_but_links_and_tokens_do(
    signed_in, provider, owner, invited, settings
):
    settings.MPT_LOCAL_SIGN_IN = False
    browser, new = PageClient(), dict.fromkeys(["new_password1", "new_password2"], "another good phrase")
    assert 'type="password"' not in browser.get("/sign-in/").text
    assert "turned off" in browser.post("/sign-in/", {"username": "owner", "password": PASSWORD}).text
    browser.post(browser.get(password_link(invited.user)).url, new)
    signed_in.post("/password/", {"old_password": PASSWORD, **new})
    assert who(browser) == ""
    assert not any(user.check_password("another good phrase") for user in User.objects.all())
    assert signed_in.post("/account/confirm/", {"password": PASSWORD}).status_code == 403
    added = Caller(owner).post(f"projects/{invited.project_id}/members/", {"username": "rob", "role": "rater"})
    assert added["password"] is None
    bearer = {"Authorization": f"Bearer {create_token(user=owner, name='Test')[1]}"}
    assert browser.get("/api/v1/me/", headers=bearer).status_code == 200
    provider.use_link(browser, reset_account("owner"), "1")
    assert who(browser) == "owner"
    browser.post("/account/oidc/", {"account": owner.socialaccount_set.get().pk})
    assert signs_in_as(provider, "1") == "owner"
