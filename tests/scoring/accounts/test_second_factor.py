"""Authenticator codes and recovery codes, and that no way in does without them."""

import re
from base64 import b64encode
from io import BytesIO
from zipfile import ZipFile

import pytest

from scoring.projects.accounts import choose_password, reset_access, reset_account
from scoring.projects.members import add_member
from tests.pages import PageClient
from tests.signing_in import PASSWORD, add_second_factor, code_for, who

NEW = dict.fromkeys(["new_password1", "new_password2"], "another good phrase")


@pytest.fixture
def rob(project):
    membership = add_member(project=project, username="rob", role="owner")
    choose_password(user=membership.user, password=PASSWORD)
    return membership


def sign_in(browser, password=PASSWORD, code=None):
    page = browser.post("/sign-in/", {"username": "Rob", "password": password})
    return browser.post(page.url, {"code": code}) if code else page


def test_a_person_turns_it_on_and_needs_a_code_to_turn_it_off(client, rob):
    sign_in(client)
    page = client.post(client.get("/account/authenticator/").url, {"password": PASSWORD}, follow=True)
    key = re.search(r'id="authenticator-key"[^>]*>(\w+)', page.text)[1]
    page = client.post("/account/authenticator/", {"code": code_for(key)}, follow=True)
    codes = re.findall(r"<code>(\d+)</code>", page.text)
    assert client.get("/account/recovery-codes.txt").text.split() == codes
    later = PageClient()
    sign_in(later, code=code_for(key))
    later.post("/account/confirm/", {"password": PASSWORD})
    confirmation = later.post("/account/authenticator/remove/").url
    assert confirmation.startswith("/account/confirm/code/")
    later.post(confirmation, {"code": codes[0]})
    assert sign_in(PageClient()).url == "/"


@pytest.mark.parametrize("way", ["password", "reset link", "temporary password", "someone else's session"])
def test_every_way_in_asks_for_the_code(client, owner, rob, way):
    key, _ = add_second_factor(rob.user)
    if way == "someone else's session":
        client.force_login(owner)
    if way == "reset link":
        client.post(client.get(reset_access(membership=rob, by=owner)).url, NEW)
    elif way == "temporary password":
        client.post(client.get(sign_in(client, reset_account("rob")).url).url, NEW)
    else:
        sign_in(client)
    client.post("/sign-in/code/", {"code": code_for(key, steps_ahead=5)})
    client.post("/sign-in/code/")
    assert who(client) == ""
    basic = {"Authorization": f"Basic {b64encode(f'rob:{PASSWORD}'.encode()).decode()}"}
    assert client.get("/api/v1/me/", headers=basic).status_code == 401
    client.post("/sign-in/code/", {"code": code_for(key)})
    assert who(client) == "rob"


def test_each_code_works_once(rob):
    key, recovery_codes = add_second_factor(rob.user)
    for code in (code_for(key), recovery_codes[0]):
        assert sign_in(PageClient(), code=code).url == "/"
        assert "has been used already" in sign_in(PageClient(), code=code).text


def test_five_wrong_codes_stop_further_tries_even_in_a_new_sign_in(rob):
    key, _ = add_second_factor(rob.user)
    for _ in range(5):
        sign_in(PageClient(), code="wrong")
    assert "too many wrong attempts" in sign_in(PageClient(), code=code_for(key)).text


@pytest.mark.parametrize("ending", ["cancelled", "reset"])
def test_a_sign_in_that_waits_for_its_code_can_end(client, owner, rob, ending):
    key, _ = add_second_factor(rob.user)
    sign_in(client)
    if ending == "reset":
        reset_access(membership=rob, by=owner)
    else:
        client.post("/sign-out/")
    client.post("/sign-in/code/", {"code": code_for(key)})
    assert who(client) == ""


def test_whoever_runs_the_server_can_remove_a_lost_one(client, rob):
    add_second_factor(rob.user)
    client.post(client.get(sign_in(client, reset_account("rob", with_second_factor=True)).url).url, NEW)
    assert who(client) == "rob"
    assert rob.project.events.first().text == "Reset the access and the second factor of rob."


def test_an_archive_has_none_of_its_secrets(client, owner, project):
    add_second_factor(owner)
    stored = [authenticator.data for authenticator in owner.authenticator_set.all()]
    secrets = [data.get("secret") or data["seed"] for data in stored]
    client.force_login(owner)
    with ZipFile(BytesIO(client.get(f"/projects/{project.pk}/archive.zip").getvalue())) as archive:
        content = b"".join(map(archive.read, archive.namelist())).decode()
    assert "owner" in content
    assert [secret in content for secret in secrets] == [False, False]
