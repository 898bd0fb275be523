"""A corrected copy of a file with no ids revises its responses, and another class's file adds its own."""

from random import Random

import pytest

from scoring.imports.reimport.row_matching import RowPrint, match_rows
from scoring.models import Response
from tests.previews import IMPORT, submit
from tests.support import import_csv

CLASS = ["48", "three times sixteen is 48", "48", "32", "I added 16 and 16 and 16", "48", "", "no idea at all, sorry"]


def table(texts, score=0):
    return "response,score\n" + "".join(f'"{text}",{score}\n' for text in texts)


def counts(project, text, **options):
    batch = import_csv(project, text, item="q", **options).batch
    return batch.added, batch.revised


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (CLASS, (0, 0)),
        (["84", *CLASS[1:]], (0, 1)),
        ([*CLASS[:3], "48", *CLASS[4:]], (0, 1)),
        ([*CLASS[:2], "32", *CLASS[2:]], (1, 0)),
        (["late", *CLASS, "48"], (2, 0)),
        (CLASS[:2] + CLASS[3:], (0, 0)),
        (sorted(CLASS), (0, 0)),
    ],
)
def test_a_corrected_copy_does_not_double_the_class(project, texts, expected):
    counts(project, table(CLASS))
    assert counts(project, table(texts, score=1)) == expected
    assert counts(project, table(texts, score=1)) == (0, 0)
    assert sorted(Response.objects.filter(is_current=True, final__score=1).values_list("text", flat=True)) == sorted(
        texts
    )


def test_another_class_with_the_usual_answers_is_added(project):
    counts(project, table(CLASS))
    assert counts(project, table(["48", "48", "48", "32", "16 x 3 makes forty-eight", "48", "", "7"])) == (8, 0)


def test_classes_with_short_answers_are_not_taken_for_each_other():
    random = Random(0)

    def answers():
        return [RowPrint(text, None, 2) for text in random.choices(["48", "32", "16", "8"], [6, 2, 1, 1], k=25)]

    assert not any(match_rows(answers(), answers())[1].is_same_table for _ in range(300))


def test_the_preview_states_its_guess_and_takes_another_choice(project, send):
    counts(project, table(CLASS))
    page = send(table(["84", *CLASS[1:]]), "q.csv")
    assert "taken as a corrected copy of a.csv" in page.text
    submit(submit(page, corrects="none"), **IMPORT)
    assert Response.objects.filter(is_current=True).count() == 16


def test_a_file_that_changed_much_can_be_named_as_a_correction(project):
    counts(project, table(CLASS))
    earlier = Response.objects.first().key.partition("-")[0]
    assert counts(project, table(f"{text}!" for text in CLASS), corrects=earlier) == (0, 8)


def form(texts):
    return "Timestamp,Why is that so?,How many are there?\n" + "".join(
        f'1/2/2026,"{text}",{len(text)}\n' for text in texts
    )


@pytest.mark.parametrize(
    ("texts", "expected"),
    [(CLASS[1:], (0, 0)), (["84", *CLASS[1:]], (0, 1)), (["late", *CLASS], (2, 0)), (["other", "class"], (4, 0))],
)
def test_a_corrected_form_that_names_no_students_does_not_double_them(project, texts, expected):
    import_csv(project, form(CLASS))
    batch = import_csv(project, form(texts)).batch
    assert (batch.added, batch.revised) == expected
    again = import_csv(project, form(texts)).batch
    assert (again.added, again.revised) == (0, 0)


def single_answers(texts):
    return "Timestamp,Why is that so?\n" + "".join(f"1/2/2026,{text}\n" for text in texts)


def test_another_class_loses_no_student_who_answers_as_the_first_class_did_in_that_row(project):
    import_csv(project, single_answers(["48", "32", "48"]))
    assert import_csv(project, single_answers(["48", "48", "16"])).batch.added == 3
    assert import_csv(project, single_answers(["48", "48", "16"])).batch.added == 0


def test_a_form_that_has_grown_adds_only_its_new_rows(project):
    added = [import_csv(project, single_answers(["48"] * count)).batch.added for count in (1, 2, 4, 4, 2)]
    assert added == [1, 1, 2, 0, 0]


@pytest.mark.parametrize("write", [table, single_answers])
def test_a_class_that_answers_just_as_an_earlier_one_is_in_doubt_and_can_be_added(send, write):
    submit(send(write(["48", "48"])), **IMPORT)
    page = send(write(["48", "48"]).replace("\n", "\r\n"))
    assert "taken as the same responses" in page.text
    submit(submit(page, corrects="none"), **IMPORT)
    assert Response.objects.filter(is_current=True).count() == 4
