"""Links, temporary passwords, resets and usernames."""

import re
from datetime import datetime, timedelta

import pytest
from django.contrib.auth.tokens import default_token_generator
from django.db import IntegrityError
from django.utils import timezone

from scoring.engine.errors import InputError
from scoring.models import User
from scoring.projects.accounts import choose_password, invitations_of, reset_account
from scoring.projects.members import add_member, answer_invitation, change_role, create_project
from tests.api.calling import Caller
from tests.pages import PageClient

PASSWORD = "plums in the icebox"
DEAD = "This link no longer works"


@pytest.fixture
def manage(client, owner, project):
    """Posts to the Members page as the owner, and gives the link that is shown, or else the page."""
    client.force_login(owner)

    def post(**data):
        page = client.post(f"/projects/{project.pk}/members/", data, follow=True).text
        link = re.search(r'id="new-link"[^>]*>([^<]+)', page)
        return link[1] if link else page

    return post


def choose(browser, address, password=PASSWORD):
    form = browser.get(address, follow=True).request["PATH_INFO"]
    return browser.post(form, {"new_password1": password, "new_password2": password}, follow=True).text


def sign_in(browser, username, password=PASSWORD):
    return browser.post("/sign-in/", {"username": username, "password": password})


def is_signed_in(browser):
    return browser.get("/").status_code == 200


def join(project, username):
    membership = add_member(project=project, username=username, role="rater")
    PageClient().force_login(membership.user)
    if not membership.is_accepted:
        answer_invitation(user=membership.user, membership_id=membership.pk, is_accepted=True)


def test_a_link_lets_one_person_choose_a_password_once(manage):
    link, rob, latecomer = manage(username="rob", role="rater"), PageClient(), PageClient()
    opened_early = latecomer.get(link).url
    assert "Pilot" in choose(rob, link)
    assert DEAD in choose(PageClient(), link, "another good phrase")
    assert DEAD in choose(latecomer, opened_early, "another good phrase")
    assert User.objects.get(username="rob").check_password(PASSWORD)


def test_of_two_uses_of_a_link_at_once_only_the_first_counts(owner):
    stale = User.objects.get(pk=owner.pk)
    choose_password(user=owner, password=PASSWORD)
    with pytest.raises(InputError, match="somewhere else"):
        choose_password(user=stale, password="another good phrase")


def test_a_link_expires(manage, monkeypatch):
    link = manage(username="rob", role="rater")
    monkeypatch.setattr(default_token_generator, "_now", lambda: datetime.now() + timedelta(days=3, minutes=1))
    assert DEAD in choose(PageClient(), link)


def test_a_reset_ends_an_earlier_link(manage):
    first = manage(username="rob", role="rater")
    second = manage(reset="rob")
    assert DEAD in choose(PageClient(), first)
    assert "Pilot" in choose(PageClient(), second)


@pytest.mark.parametrize("address", ["/password/x/y/", "/password/MQ/-/", f"/password/{'OTk5' * 9}/1-2/"])
def test_a_damaged_link_is_refused(client, owner, address):
    assert DEAD in client.get(address).text


def test_reloading_the_members_page_neither_resets_again_nor_shows_the_link(client, manage, project):
    manage(username="rob", role="rater")
    members = f"/projects/{project.pk}/members/"
    assert client.post(members, {"reset": "rob"}).url == members
    [link] = re.findall(r"http://\S+/password/[^<]+", client.get(members).text)
    assert "new-link" not in client.get(members).text
    assert "Pilot" in choose(PageClient(), link)


def test_a_reset_ends_the_password_the_sessions_and_the_lock_out(manage, settings):
    rob = PageClient()
    choose(rob, manage(username="rob", role="rater"))
    for _ in range(settings.AXES_FAILURE_LIMIT):
        sign_in(PageClient(), "rob", "forgotten")
    link = manage(reset="rob")
    assert not is_signed_in(rob)
    assert "do not match" in sign_in(rob, "rob").text
    choose(rob, link, "another good phrase")
    assert sign_in(PageClient(), "rob", "another good phrase").url == "/"


def test_a_temporary_password_opens_only_the_choice_of_another(client, project):
    given = reset_account("OWNER")
    link = sign_in(client, "owner", given).url
    assert not is_signed_in(client)
    assert "Choose another" in choose(client, link, given)
    assert "Pilot" in choose(client, link)
    assert "do not match" in sign_in(PageClient(), "owner", given).text


def test_a_temporary_password_expires(client, owner, monkeypatch):
    given, later = reset_account("owner"), timezone.now() + timedelta(days=3, minutes=1)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert "has expired" in sign_in(client, "owner", given).text


def test_the_api_s_link_and_password_end_together(owner, project):
    added = Caller(owner).post(f"projects/{project.pk}/members/", {"username": "rob", "role": "rater"})
    assert "Pilot" in choose(PageClient(), added["link"])
    assert "do not match" in sign_in(PageClient(), "rob", added["password"]).text


def test_the_api_gives_no_way_into_an_account_that_was_there(owner, project):
    User.objects.create_user("rob", password=PASSWORD)
    caller, path = Caller(owner), f"projects/{project.pk}/members/"
    added = caller.post(path, {"username": "Rob", "role": "rater"})
    assert (added["username"], added["link"], added["password"]) == ("rob", None, None)
    assert [member["is_accepted"] for member in caller.listed(path)] == [True, False]
    assert caller.send("DELETE", f"{path}{added['id']}/").status_code == 204


def test_a_changed_password_must_differ_and_keeps_the_session(client, owner):
    choose_password(user=owner, password=PASSWORD)
    sign_in(client, "owner")

    def change(old, new):
        return client.post("/password/", {"old_password": old, "new_password1": new, "new_password2": new}, follow=True)

    assert "Choose another" in change(PASSWORD, PASSWORD).text
    assert "Choose another" not in change("a wrong guess", PASSWORD).text
    assert "Your password is changed" in change(PASSWORD, "another good phrase").text
    assert is_signed_in(client)


@pytest.mark.parametrize("account", ["made elsewhere", "used elsewhere", "the first"])
def test_having_an_account_in_ones_project_is_no_way_to_take_it_over(manage, project, account):
    other = create_project(name="Other", owner=User.objects.create_user("someone"))
    if account == "the first":
        User.objects.create_superuser("target", invited_to=project)
    elif account == "made elsewhere":
        join(other, "target")
        change_role(membership=other.memberships.get(user__username="target"), role=None)
    join(project, "target")
    if account == "used elsewhere":
        join(other, "target")
    before = User.objects.get(username="target").password
    assert "Ask whoever runs this server" in manage(reset="target")
    assert User.objects.get(username="target").password == before


def test_an_invitation_from_elsewhere_neither_stops_a_reset_nor_passes_to_whoever_resets(manage):
    manage(username="rob", role="rater")
    other = create_project(name="Other", owner=User.objects.create_user("someone"))
    rob = add_member(project=other, username="rob", role="owner").user
    assert "Pilot" in choose(PageClient(), manage(reset="rob"))
    assert not invitations_of(rob).exists()
    assert "The invitation of rob ended" in other.events.first().text


def test_the_first_account_can_reset_any_member_but_nobody_who_is_only_invited(manage, owner, member):
    User.objects.filter(pk=owner.pk).update(is_superuser=True)
    member("rater")
    assert "Pilot" in choose(PageClient(), manage(reset="rater"))
    manage(username=User.objects.create_user("rob").username, role="rater")
    assert "has not accepted" in manage(reset="rob")


SPELLINGS = [("Rob", "rob"), ("Éva", "éVA"), ("Éva", "e\u0301va"), ("Strauß", "STRAUSS"), ("rob", "\uff32ob")]


@pytest.mark.parametrize(("name", "spelling"), SPELLINGS)
def test_all_spellings_of_a_name_are_one_account(manage, name, spelling):
    choose(PageClient(), manage(username=name, role="rater"))
    assert sign_in(PageClient(), spelling).url == "/"
    assert f"{name} is a member already" in manage(username=spelling, role="rater")
    assert "/password/" in manage(reset=spelling)[:40]
    given = reset_account(spelling)
    assert User.objects.get(username=name).check_password(given)
    with pytest.raises(IntegrityError):
        User.objects.create_user(spelling)


def test_failed_sign_ins_under_all_spellings_count_towards_one_lock_out(client, owner, settings):
    choose_password(user=owner, password=PASSWORD)
    for attempt in range(settings.AXES_FAILURE_LIMIT):
        sign_in(client, ("Owner", "OWNER", "owneR")[attempt % 3], "wrong")
    assert sign_in(client, "owner").status_code == 429
