"""Two tests whose questions have the same ids stay apart, and two files of one test go to the same items."""

import pytest

from scoring.models import Import, Item, Response
from tests.previews import IMPORT, submit

FRACTIONS = [("3/4", "32 slices"), ("3/4", "2 x 16 = 32"), ("0.75", "32"), ("2/6", "18 slices"), ("3/4", "-")]
SHAPES = [("rhombus", "180"), ("a rhombus", "180 degrees"), ("square", "360"), ("rhombus", "180"), ("kite", "90")]


def moodle(answers, students="ABCDE", prompts=()):
    header = "Last name,First name,Email address,Status,Response 1,Response 2" + ",Question 1,Question 2" * bool(
        prompts
    )
    rows = zip(students, answers, strict=False)
    return "\n".join(
        [header, *(",".join([name, "Jo", f"{name}@x.org", "Finished", *row, *prompts]) for name, row in rows)]
    )


def grades(score):
    return f"Last name,First name,Email address,Status,Q. 1 /1.00,Q. 2 /1.00\nA,Jo,A@x.org,Finished,{score},{score}\n"


def counts():
    return {item.key: item.responses.count() for item in Item.objects.all()}


@pytest.fixture
def accept(send):
    return lambda content, name="responses.csv", **choices: submit(submit(send(content, name), **choices), **IMPORT)


@pytest.mark.parametrize(
    "later",
    [moodle(SHAPES), moodle(FRACTIONS, "VWXYZ"), moodle([(first, "180") for first, _ in FRACTIONS]), grades("1.00")],
    ids=["other answers", "another class", "one other question", "grades of another name"],
)
def test_a_file_that_may_be_of_either_test_is_not_imported_until_a_person_says(accept, later):
    accept(moodle(FRACTIONS))
    assert "Which test is this?" in accept(later, "b.csv").text
    assert Import.objects.count() == 1


def test_a_download_with_the_same_answers_and_a_latecomer_is_of_the_same_test(accept):
    accept(moodle(FRACTIONS[:4]))
    accept(moodle(FRACTIONS), "b.csv")
    assert counts() == {"1": 5, "2": 5}


def test_a_later_download_revises_the_quiz_that_is_chosen(accept):
    accept(moodle(FRACTIONS))
    accept(moodle(SHAPES), "Shapes.csv", test="(new)")
    accept(moodle([*SHAPES[:4], ("rhombus", "90")]), "Shapes (1).csv", test="Shapes: 1")
    assert list(Response.objects.filter(revision=2).values_list("item__key", "text")) == [("Shapes: 1", "rhombus")]


def test_other_prompts_are_another_test(accept):
    accept(moodle(FRACTIONS, prompts=["Add.", "How many?"]))
    accept(moodle(SHAPES, prompts=["Name it.", "Which angle?"]), "b.csv")
    assert Item.objects.get(texts__prompt="Which angle?").key == "b: 2"


def test_a_long_table_with_other_prompts_is_asked_about(accept):
    accept("item,prompt,student_id,response\nQ1,Add.,Ada,3/4\n")
    assert "Which test is this?" in accept("item,prompt,student_id,response\nQ1,Name it.,Ada,kite\n").text


def test_the_same_prompts_are_the_same_test_whatever_the_answers(accept):
    accept(moodle(FRACTIONS, prompts=["Add.", "How many?"]))
    accept(moodle(SHAPES, "VWXYZ", prompts=["Add.", "How many?"]))
    assert counts() == {"1": 10, "2": 10}


def test_items_that_have_no_responses_yet_take_the_files(accept):
    accept("item,prompt\n1,In my own words\n2,And again\n")
    accept(moodle(FRACTIONS, prompts=["Add.", "How many?"]))
    assert counts() == {"1": 5, "2": 5}


def test_grades_go_to_the_quiz_of_their_name(accept):
    accept(moodle(FRACTIONS), "Maths-Fractions-responses.csv")
    accept(moodle(SHAPES), "Maths-Shapes-responses.csv", test="(new)")
    accept(grades("1.00"), "Maths-Fractions-grades.csv")
    accept(grades("0.00"), "Maths-Shapes-grades.csv")
    scores = dict(Response.objects.filter(key="A@x.org").values_list("text", "final__score"))
    assert scores == {"3/4": 1, "32 slices": 1, "rhombus": 0, "180": 0}


def test_another_test_can_be_chosen(accept):
    accept(moodle(FRACTIONS))
    accept(moodle(FRACTIONS), "Again.csv", test="(new)")
    assert counts() == {"1": 5, "2": 5, "Again: 1": 5, "Again: 2": 5}


def test_long_questions_that_begin_alike_stay_apart(accept):
    header = "Timestamp,Email," + ",".join(f"{'Read this. ' * 16}What is {name}?" for name in "xy")
    accept(f"{header}\n1/2/2026,a@x.org,1,2\n")
    accept(f"{header}\n1/2/2026,a@x.org,3,4\n", f"{'long ' * 9}.csv", test="(new)")
    assert list(counts().values()) == [1, 1, 1, 1]
