"""A corrected copy of a file with no ids revises its responses, and another class's file adds its own."""

from random import Random

import pytest

from scoring.engine.errors import InputError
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


ALIKE = ["32", "16", "7", *["48"] * 20]


def test_a_class_that_answers_alike_replaces_nothing_until_a_person_says_so(project, send):
    counts(project, table(ALIKE))
    other = table([*ALIKE[:-1], "84"], score=1)
    with pytest.raises(InputError, match=r'corrects to "\w+" for a corrected copy of a.csv, or "none"'):
        counts(project, other)
    page = submit(send(other, "q.csv"), **IMPORT)
    assert "Are these the same students?" in page.text
    assert project.imports.count() == 1
    submit(submit(page, corrects="none"), **IMPORT)
    assert Response.objects.filter(is_current=True).count() == 46


def test_the_same_short_answers_are_the_same_class_under_the_same_name_or_in_a_telling_order(project, send):
    submit(send("item,response\nq,48\nq,48\n", "7A.csv"), **IMPORT)
    assert send("item,response\nq,48\nq,48\n", "7A.csv").context["preview"].totals["unchanged"] == 2
    assert send("item,response\nq,48\nq,48\n", "7B.csv").context["preview"].asks_for_table
    varied = "item,response\n" + "r,48\nr,32\n" * 10
    submit(send(varied, "8A.csv"), **IMPORT)
    assert send(varied, "copy.csv").context["preview"].totals["unchanged"] == 20


def test_another_class_that_is_numbered_alike_does_not_go_to_the_first_one_s_item(send):
    rows = "student_id,response\n" + "".join(f"{number},{text}\n" for number, text in enumerate(ALIKE, 1))
    submit(send(rows, "7A.csv"), **IMPORT)
    assert send(rows.replace("23,48", "23,84"), "7B.csv").context["preview"].totals["added"] == 23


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


@pytest.mark.parametrize("texts", [["48", "32", "48"], ["48", "32", "48", "48"], ["48", "32"], ["48", "32", "16"]])
def test_a_form_with_short_answers_like_an_earlier_one_can_be_another_class(project, texts):
    import_csv(project, single_answers(["48", "32", "48"]))
    later = single_answers(texts).replace("1/2/", "2/2/")
    with pytest.raises(InputError, match="another class"):
        import_csv(project, later)
    assert import_csv(project, later, corrects="none").batch.added == len(texts)


def test_a_form_that_has_grown_adds_only_its_new_rows(project):
    table = f"import-{import_csv(project, single_answers(['48'])).batch.pk}"
    assert import_csv(project, single_answers(["48"] * 3), corrects=table).batch.added == 2
