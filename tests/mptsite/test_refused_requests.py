import pytest
from django.test import Client
from lxml import html

from scoring.models import Rating


def sign_in(client, page, owner):
    owner.set_password("right")
    owner.save()
    fields = html.fromstring(page.content).forms[0].fields
    return client.post("/sign-in/", {**fields, "username": "owner", "password": "right"}, follow=True)


@pytest.mark.parametrize(
    ("referer", "back"),
    [("http://testserver/responses/{}/", "/responses/{}/"), ("", "/"), ("https://elsewhere.example/", "/")],
)
def test_a_form_sent_while_signed_out_is_said_to_be_unsaved_and_leads_back(client, item, owner, referer, back):
    pk, ratings = item.responses.first().pk, Rating.objects.count()
    page = client.post(
        f"/responses/{pk}/ratings/", {"human_score": "1"}, headers={"Referer": referer.format(pk)}, follow=True
    )
    assert "was not saved" in page.text
    after = sign_in(client, page, owner)
    assert after.status_code == 200
    assert after.request["PATH_INFO"] == back.format(pk)
    assert Rating.objects.count() == ratings


def test_signing_out_twice_loses_nothing(client, owner):
    page = client.post("/sign-out/", follow=True)
    assert "was not saved" not in page.text
    assert sign_in(client, page, owner).request["PATH_INFO"] == "/"


def test_a_part_of_a_page_is_never_the_sign_in_page(client, item):
    reply = client.get(f"/items/{item.pk}/jobs/", headers={"HX-Request": "true"})
    assert reply.status_code == 403
    assert reply.content == b""


def test_a_stale_form_says_what_to_do(owner):
    client = Client(enforce_csrf_checks=True)
    client.force_login(owner)
    reply = client.post("/", {"name": "Pilot"})
    assert reply.status_code == 403
    assert "reload the page" in reply.text


@pytest.mark.parametrize(("query", "host"), [("", "unknown.example"), ("?" + "a&" * 10_001, "testserver")], ids=[1, 2])
def test_a_bad_request_says_what_to_do(client, item, owner, query, host):
    client.force_login(owner)
    reply = client.get(f"/items/{item.pk}/responses/{query}", headers={"Host": host})
    assert reply.status_code == 400
    assert "MPT_ALLOWED_HOSTS" in reply.text


def test_the_api_names_a_host_that_is_not_allowed(client, db):
    assert "MPT_ALLOWED_HOSTS" in client.get("/api/v1/me/", headers={"Host": "unknown.example"}).json()["detail"]
