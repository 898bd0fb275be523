import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from scoring.models import Item, Response
from tests import qti
from tests.tables import zipped

CANVAS = (
    "name,id,section_id,attempt,9: Why?,3.0,10: How many?,1.0,score\n"
    "Ada,7,4,2,because,2.0,48,1.0,3.0\nAda,7,4,1,no idea,0.0,47,0.0,0.0\n"
)


@pytest.fixture
def preview(client, owner, project):
    client.force_login(owner)

    def upload(content):
        file = SimpleUploadedFile("Quiz", content.encode() if isinstance(content, str) else content)
        return client.post(f"/projects/{project.pk}/import/", {"file": file, "preview": ""}, follow=True)

    return upload


def submit(page, **changes):
    data = {field.name: "" if field.value() is None else field.value() for field in page.context["form"]}
    return page.client.post(page.context["upload"].get_absolute_url(), data | changes, follow=True)


def accept(page):
    return submit(page, **{"import": ""})


def stored(*fields):
    return list(Response.objects.filter(is_current=True).order_by("pk").values_list("item__key", *fields))


def test_a_wide_table_is_imported_by_accepting_its_preview(preview):
    accept(preview(CANVAS))
    assert stored("student_id", "text", "final__score") == [("9", "7", "because", 2), ("10", "7", "48", 1)]
    items = Item.objects.values_list("key", "max_score", "texts__prompt")
    assert list(items) == [("9", 3, "Why?"), ("10", 1, "How many?")]


def test_all_attempts_can_be_chosen(preview):
    page = preview(CANVAS)
    assert "1 is left out" in page.text
    accept(submit(page, attempts="all"))
    assert stored("key", "text")[:2] == [("9", "7 (2)", "because"), ("9", "7", "no idea")]


def test_a_long_table_with_no_column_of_attempts_offers_the_choice(preview):
    page = preview("student_id,response\nAda,47\nAda,48\n")
    assert "If these are attempts" in page.text
    accept(submit(page, attempts="last"))
    assert stored("text") == [("Quiz", "48")]


def test_a_long_table_gives_its_item_a_prompt_and_a_maximum(preview):
    accept(preview("student_id,prompt,max_score,response,score\nAda,Why?,3,so,1\n"))
    assert stored("item__texts__prompt", "item__max_score", "attributes") == [("Quiz", "Why?", 3, {})]


def test_parts_can_be_joined(preview):
    accept(submit(preview("Name,3a,3b\nAda,7,12\n"), question_parts="joined"))
    assert stored("text", "attributes") == [("3", "(a) 7\n(b) 12", {"part a": "7", "part b": "12"})]


def test_parts_that_were_joined_are_joined_in_a_later_file(preview):
    accept(submit(preview("Name,3a,3b\nAda,7,12\n"), question_parts="joined"))
    accept(submit(preview("Name,3a,3b\nBen,8,\n"), test="3"))
    assert stored("student_id") == [("3", "Ada"), ("3", "Ben")]


def test_a_table_that_only_looks_wide_can_be_read_as_long(preview):
    accept(submit(preview("Student,Region,Wrote\nAda,North,it is 48\n"), shape="long"))
    assert stored("student_id", "text") == [("Quiz", "Ada", "it is 48")]


def test_a_table_of_marks_scores_responses_and_leaves_their_texts(preview):
    accept(preview("Surname,First name,State,Response 1\nQuill,Ada,Finished,48\n"))
    accept(submit(preview("Surname,First name,State,Q. 1 /1.00\nQuill,Ada,Finished,1.00\n"), test="1"))
    assert stored("text", "final__score") == [("1", "48", 1)]


def test_results_of_a_hottext_item_become_highlights_of_its_package(preview):
    page = preview(qti.package())
    assert "pick: choice" in page.text
    accept(page)
    accept(preview(zipped({"s1.xml": qti.result("s1", essay=(["so"], 3), primes=(["A", "C"], 1))})))
    assert stored("item__kind", "text", "spans", "final__score") == [
        ("essay", "math", "so", [], 3),
        ("primes", "highlight", "2 | 11", [[3, 4], [12, 14]], 1),
    ]
