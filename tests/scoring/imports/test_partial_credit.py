"""Partial credit is never rounded or lost, and never stands in the way of the responses and the whole scores."""

import pytest

from scoring.models import Response
from tests.previews import IMPORT, submit

STUDENT = "Last name,First name,Status,{}\nQuill,Ada,Finished,{}\n"


def stored():
    return list(Response.objects.filter(is_current=True).order_by("pk").values_list("final__score", "attributes"))


def partial_credit():
    return Response.objects.get(is_current=True).attributes.get("score_as_written")


@pytest.mark.parametrize(("half", "whole"), [("0.5", "1"), ("0,50 / 1,00", "1,00 / 1,00"), (".5", "1.0"), ("1½", "1")])
def test_a_long_table_is_imported_by_accepting_its_preview(send, half, whole):
    page = send(f"response;score\nso;{half}\n48;{whole}\n")
    assert "1 with partial credit is left out" in page.text
    submit(page, **IMPORT)
    assert stored() == [(None, {"score_as_written": half}), (1, {})]


def test_a_second_score_is_kept_too(send):
    submit(send("response,score,score2\nso,1,0.5\n"), **IMPORT)
    assert stored() == [(1, {"score2_as_written": "0.5"})]


def test_it_can_be_said_to_stand_for_a_whole_score(send):
    submit(submit(send("response,score\nso,0.5\n"), code_0="1"), **IMPORT)
    assert stored() == [(1, {})]


def test_a_later_file_of_scores_leaves_it_with_the_response_until_a_whole_score_comes(send):
    submit(send(STUDENT.format("Response 1", "48")), **IMPORT)
    submit(send(STUDENT.format("Q. 1 /1.00", "0.50")), **IMPORT)
    assert partial_credit() == "0.5"
    submit(send(STUDENT.format("Q. 1 /1.00", "1.00")), **IMPORT)
    assert partial_credit() is None
