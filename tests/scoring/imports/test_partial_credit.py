"""Halves and quarters are scores. Other partial credit is never rounded or lost, and stands in nothing's way."""

import pytest

from scoring.imports.undo import undo_import
from scoring.models import Item, Response
from tests.previews import IMPORT, submit
from tests.support import import_csv

STUDENT = "Last name,First name,Status,{}\nQuill,Ada,Finished,{}\n"


def stored():
    return list(Response.objects.filter(is_current=True).order_by("pk").values_list("final__score", "attributes"))


def partial_credit():
    return Response.objects.get(is_current=True).attributes.get("score_as_written")


def scale():
    return Item.objects.values_list("min_score", "max_score", "step").get()


@pytest.mark.parametrize("cell", ["1,5", "1.5", "1.50 / 2", "1½"])
def test_a_half_mark_is_a_score_and_the_preview_names_the_step(send, cell):
    page = send(f"response;score\nso;{cell}\n48;0\n")
    assert "0 to 2 in half points" in page.text
    submit(page, **IMPORT)
    assert stored() == [(1.5, {}), (0, {})]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Name,Q1,Q1 score (out of 2.5)\nAda,48,2\n", (0, 2.5, 0.5)),
        ("Name,Q1,Q1 score\nAda,48,0.25 / 1\n", (0, 1, 0.25)),
        ("response,score\na,0\nb,0.5\nc,2\n", (0, 2, 0.5)),
        ("response,score\na,0.50 / 3\n", (0, 3, 0.5)),
        ("item;max_score;step\nq;2;0,5\n", (0, 2, 0.5)),
        ("item,max_score\nq,2.5\n", (0, 2.5, 0.5)),
    ],
)
def test_the_step_comes_from_the_file(send, content, expected):
    submit(send(content), **IMPORT)
    assert scale() == expected


def test_a_bad_step_is_named(send):
    assert "is no step" in send("item,max_score,step\nq,2,0.1\n").text


def test_a_later_half_mark_makes_the_step_finer_until_it_is_undone(project, owner):
    import_csv(project, "student_id,response,score\na,so,0\nb,48,2\n", item="q")
    batch = import_csv(project, "student_id,score\na,0.5\n", item="q").batch
    assert scale() == (0, 2, 0.5)
    undo_import(batch=batch, user=owner)
    assert scale() == (0, 2, 1)


@pytest.mark.parametrize("third", ["0.33", "0,33 / 1,00", "⅓"])
def test_a_third_is_kept_as_written(send, third):
    page = send(f"response;score\nso;{third}\n48;1\n")
    assert "halves or quarters, so 1 is left out" in page.text
    submit(page, **IMPORT)
    assert stored() == [(None, {"score_as_written": third}), (1, {})]


def test_a_second_score_is_kept_too(send):
    submit(send("response,score,score2\nso,1,0.3\n"), **IMPORT)
    assert stored() == [(1, {"score2_as_written": "0.3"})]


def test_it_can_be_said_to_stand_for_a_score(send):
    submit(submit(send("response,score\nso,0.3\n"), code_0="0.25"), **IMPORT)
    assert stored() == [(0.25, {})]


def test_a_later_file_of_scores_leaves_it_with_the_response_until_a_score_comes(send):
    submit(send(STUDENT.format("Response 1", "48")), **IMPORT)
    submit(submit(send(STUDENT.format("Q. 1 /1.00", "0.30")), test="1"), **IMPORT)
    assert partial_credit() == "0.3"
    submit(submit(send(STUDENT.format("Q. 1 /1.00", "1.00")), test="1"), **IMPORT)
    assert partial_credit() is None
