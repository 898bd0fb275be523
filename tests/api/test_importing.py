import pytest

from scoring.models import Response

QUIZ = b"Name,Q1 (2),Q1 score,Q2,Q2 score\nAda,half,1,sun,0\n"
ITEMS = b"Question,Question text\nQ1,What is 2/4?\n"


@pytest.fixture
def send(caller, project):
    return lambda content, query="": caller.send(
        "POST", f"projects/{project.pk}/imports/?file_name=quiz.csv&{query}", content
    )


def texts():
    return sorted(Response.objects.filter(is_current=True).values_list("text", flat=True))


def test_a_whole_test_is_imported(send):
    reply = send(QUIZ)
    assert reply.status_code == 201
    assert [(item["key"], item["max_score"]) for item in reply.json()["items"]] == [("Q1", 2), ("Q2", 1)]
    assert texts() == ["half", "sun"]


def test_a_preview_stores_nothing(send):
    assert send(QUIZ, "preview=true").json()["added"] == 2
    assert texts() == []


def test_texts_are_replaced_only_if_that_is_allowed(send):
    send(QUIZ)
    corrected = QUIZ.replace(b"sun", b"sunlight")
    assert send(corrected, "test=Q1").status_code == 409
    assert texts() == ["half", "sun"]
    assert send(corrected, "replace=true&test=Q1").json()["changes"]["text"] == 1
    assert texts() == ["half", "sunlight"]


def test_a_file_that_may_be_of_another_test_is_refused_with_the_choices(send):
    send(QUIZ)
    reply = send(QUIZ.replace(b"sun", b"moon"), "replace=true")
    assert 'test to "Q1" for the items of quiz.csv, or "(new)"' in reply.json()["detail"]
    assert texts() == ["half", "sun"]


def test_items_are_changed_only_if_that_is_allowed(send, project):
    send(ITEMS)
    assert send(ITEMS.replace(b"2/4", b"3/4")).status_code == 409
    assert project.items.get().texts.get().prompt == "What is 2/4?"


def test_a_bad_cell_is_refused_with_its_row(send):
    reply = send(QUIZ + b"Ben,2,good,sun,0\n")
    assert reply.status_code == 422
    assert reply.json()["detail"].startswith("Row 3")
    assert texts() == []


def test_a_file_past_the_limit_is_refused(send, settings):
    settings.MPT_API_MAX_BODY_BYTES = 10
    assert send(QUIZ).status_code == 413
