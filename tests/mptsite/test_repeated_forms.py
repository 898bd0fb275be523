"""A form that is sent twice is carried out once."""

import re
from copy import deepcopy

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from api.models import Token
from authoring.drafts.drafts import create_draft
from mptsite import repeated_forms
from mptsite.models import Submission
from scoring.models import Project, Upload
from tests.pages import PageClient
from tests.support import PIZZA, final


@pytest.fixture
def client(owner):
    client = PageClient(enforce_csrf_checks=True)
    client.force_login(owner)
    return client


def hidden_fields(client, url):
    return dict(re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', client.get(url).text))


def double_click(client, url, **fields):
    """The browser drops the first reply, with its cookies, and follows the second."""
    form = hidden_fields(client, url) | fields
    cookies = deepcopy(client.cookies)
    client.post(url, form)
    client.cookies = cookies
    return client.post(url, form, follow=True)


def test_a_double_click_makes_one_project_and_the_same_form_on_a_new_page_makes_another(client):
    page = double_click(client, "/", name="Spring")
    assert page.redirect_chain[0][0] == Project.objects.get().get_absolute_url()
    double_click(client, "/", name="Spring")
    assert Project.objects.count() == 2


def test_a_double_click_on_publish_gives_one_success_and_no_error(client, item, owner):
    draft = create_draft(item=item, user=owner, rubric=PIZZA)
    page = double_click(client, f"/drafts/{draft.pk}/publish/")
    assert [message.level_tag for message in page.context["messages"]] == ["success"]
    assert item.versions.count() == 1


def test_a_double_click_shows_its_one_token_which_the_database_never_holds(client):
    page = double_click(client, "/tokens/", name="Delivery", scope=Token.Scope.values[0])
    secret = page.context["shown_once"]["secret"]
    assert Token.objects.count() == 1
    assert secret.encode() not in bytes(Submission.objects.get().reply)


def test_a_double_click_on_a_new_password_leaves_its_holder_signed_in(client, owner):
    owner.set_password("the old words")
    owner.save()
    client.force_login(owner)
    new = dict.fromkeys(("new_password1", "new_password2"), "seven other words")
    page = double_click(client, "/password/", old_password="the old words", **new)
    assert page.context["user"] == owner


def test_a_file_is_a_repeat_only_if_its_content_is_the_same(client, project):
    url = f"/projects/{project.pk}/import/"
    form = hidden_fields(client, url) | {"preview": "", "item": "q"}
    for content in (b"response\n48\n", b"response\n48\n", b"response\n49\n"):
        client.post(url, form | {"file": SimpleUploadedFile("a.csv", content)})
    kept = [bytes(upload.parts.get().content) for upload in Upload.objects.order_by("pk")]
    assert kept == [b"response\n48\n", b"response\n49\n"]


def test_going_back_to_an_earlier_choice_is_no_repeat(client, item):
    url = item.responses.get(key="r0").get_absolute_url()
    form = hidden_fields(client, url)
    for score in (1, 0, 1):
        client.post(f"{url}ratings/", form | {"human_score": score})
        assert final(item, "r0")[0] == score


def test_a_form_with_errors_shows_them_each_time(client):
    assert double_click(client, "/", name="").context["form"].errors
    assert not Submission.objects.exists()


def test_a_form_can_be_sent_again_later(client):
    form = hidden_fields(client, "/") | {"name": "Spring"}
    client.post("/", form)
    Submission.objects.update(expires_at=timezone.now())
    client.post("/", form)
    assert Project.objects.count() == 2
    assert Submission.objects.count() == 1


def test_a_repeat_of_a_form_that_takes_long_says_so(client, monkeypatch):
    monkeypatch.setattr(repeated_forms, "_PATIENCE_SECONDS", 0.3)
    form = hidden_fields(client, "/") | {"name": "Spring"}
    client.post("/", form)
    Submission.objects.update(reply=None)
    assert "You have sent this already" in client.post("/", form).text
    assert Project.objects.count() == 1
