import pytest
from django.db import OperationalError

from authoring.drafts.drafts import create_draft
from scoring.projects.items import create_item
from tests.api.calling import error_of
from tests.support import PIZZA

HUGE = 10**30


@pytest.fixture
def empty(project):
    return create_item(project=project, key="q", min_score=0, max_score=2)


@pytest.mark.parametrize(
    ("body", "error"),
    [
        ({"text": "a\0"}, (422, "refused", "text")),
        ({"text": "\ud83c"}, (422, "refused", "text")),
        ({"attributes": {"\ud83c": "a"}}, (422, "refused", "attributes")),
        ({"attributes": {"a": "\0"}}, (422, "refused", "attributes.a")),
        ({"attributes": {"a": 1}}, (400, "invalid", "attributes.a")),
        ({"revision": HUGE}, (400, "invalid", "revision")),
        ({"revision": True}, (400, "invalid", "revision")),
        ({"spans": [[0, HUGE]]}, (400, "invalid", "spans.0.1")),
        ({"spans": [["0", 1]]}, (400, "invalid", "spans.0.0")),
        ({"response_id": "a" * 201}, (400, "invalid", "response_id")),
        (b'{"revision": ' + b"9" * 5000 + b"}", (400, "invalid", None)),
        (b'{"revision": 1e999}', (422, "refused", "revision")),
        (b'{"revision": NaN}', (400, "invalid", None)),
        (b"[" * 100_000, (400, "invalid", None)),
        (b'{"text": "caf\xe9"}', (400, "invalid", None)),
        (b'{"text": ', (400, "invalid", None)),
        (b"[]", (400, "invalid", None)),
        (b"null", (400, "invalid", None)),
        (b"", (400, "invalid", "response_id")),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_bad_body(caller, empty, body, error):
    body = {"response_id": "a", "text": "", **body} if isinstance(body, dict) else body
    assert error_of(caller.send("POST", f"items/{empty.pk}/responses/", body)) == error


@pytest.mark.parametrize(
    ("method", "path", "error"),
    [
        ("GET", "nowhere/", (404, "not_found", None)),
        ("POST", "", (404, "not_found", None)),
        ("GET", "items/a%00/", (404, "not_found", None)),
        ("GET", f"projects/{HUGE}/", (404, "not_found", None)),
        ("GET", f"items/{{}}/clusters/{2**40}/", (404, "not_found", None)),
        ("PUT", "projects/", (405, "method_not_allowed", None)),
        ("POST", "schema/", (405, "method_not_allowed", None)),
        ("GET", "schema/?format=pdf", (404, "not_found", None)),
        ("GET", "items/{}/responses/?search=%00", (422, "refused", "search")),
        ("GET", f"items/{{}}/responses/?after={HUGE}", (400, "invalid", "after")),
        ("GET", "items/{}/responses/?limit=0", (400, "invalid", "limit")),
        ("GET", "items/{}/responses/?scor=1", (400, "invalid", "scor")),
        ("GET", "items/{}/responses/?score=", (400, "invalid", "score")),
        ("GET", "items/{}/responses/?score=1&score=2", (400, "invalid", "score")),
        ("GET", "items/{}/responses/?" + "a&" * 10_001, (400, "invalid", None)),
    ],
    ids=lambda value: ascii(value)[:40],
)
def test_a_bad_address(caller, empty, method, path, error):
    assert error_of(caller.send(method, path.format(empty.pk))) == error


def test_the_size_and_type_of_a_body(caller, empty, settings):
    path, large = f"items/{empty.pk}/responses/", {"response_id": "a", "text": "é" * 500_000}
    assert caller.send("POST", path, large).status_code == 201
    assert caller.send("POST", path, b'\xef\xbb\xbf{"response_id": "b", "text": ""}').status_code == 201
    settings.MPT_API_MAX_BODY_BYTES = 1000
    assert error_of(caller.send("POST", path, large)) == (413, "too_large", None)
    assert error_of(caller.client.post(f"/api/v1/{path}", {"text": "a"})) == (415, "unsupported_media_type", None)


def test_a_post_without_the_last_slash_stays_a_post(caller, empty):
    reply = caller.send("POST", f"items/{empty.pk}/responses", {})
    assert reply.status_code == 308
    assert reply["Location"] == f"/api/v1/items/{empty.pk}/responses/"


@pytest.mark.parametrize(
    ("fault", "error"), [(KeyError, (500, "server_error")), (OperationalError, (503, "unavailable"))]
)
def test_a_fault_of_the_server_has_the_shape_and_stores_nothing(caller, empty, monkeypatch, fault, error):
    def fail(*_):
        raise fault("a secret")

    monkeypatch.setattr("scoring.scores.delivery.first_finals", fail)
    caller.client.raise_request_exception = False
    reply = caller.send("POST", f"items/{empty.pk}/responses/", {"response_id": "a", "text": "48"})
    assert error_of(reply)[:2] == error
    assert "secret" not in reply.text
    assert empty.responses.count() == 0


def test_the_editor_keeps_its_own_errors_and_a_token_gets_the_one_shape(client, caller, empty, owner):
    path = f"drafts/{create_draft(item=empty, user=owner).pk}/"
    good = {"name": "A", "rubric": PIZZA.to_data(), "revision": 1}
    anonymous = client.get(f"/api/v1/{path}")
    assert anonymous.status_code == 403
    assert anonymous.json() == {"detail": "Authentication credentials were not provided."}
    client.force_login(owner)
    unfit = 'A rubric is an object with a list of "traits", or one trait alone.'
    cases = [
        (
            {"revision": 5},
            409,
            {"detail": "You have saved this draft elsewhere since you opened it here."},
            (409, "conflict", None),
        ),
        ({"rubric": 1}, 400, {"rubric": [unfit]}, (422, "refused", "rubric")),
        ({"name": "\0"}, 400, {"name": ["Null characters are not allowed."]}, (422, "refused", "name")),
        ({"name": ""}, 400, {"name": ["This field may not be blank."]}, (400, "invalid", "name")),
    ]
    for changes, status, body, error in cases:
        reply = client.put(f"/api/v1/{path}", good | changes, "application/json")
        assert reply.status_code == status
        assert reply.json() == body
        assert error_of(caller.send("PUT", path, good | changes)) == error
    assert caller.send("PUT", path, caller.get(path) | {"name": "B"}).json()["revision"] == 2
