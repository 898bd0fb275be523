"""The preview states its guesses, and a wrong one neither doubles a class nor replaces a student."""

import pytest

from scoring.models import Item, Response
from tests.previews import IMPORT, submit

CLASS_A = "Name,Q1,Q2\nJo,12 cm,no light\nAl,11 cm,no water\nBo,12 cm,no light at all\n"
CLASS_B = "Name,Q1,Q2\nJo,11 cm,no water\nCy,12 cm,no light\nDi,12 cm,no light at all\n"
PLANTS = "response,score\nthe plant had no light at all,2\nit was far too dry in there,1\nsomebody sat on it,0\nidk,0\n"


def answers():
    return dict(Response.objects.filter(item__key="Q1", is_current=True).values_list("student_id", "text"))


def warnings_of(page):
    return " ".join(page.context["preview"].warnings)


@pytest.fixture
def send_again(send):
    return lambda *file: submit(send(*file), test="Q1")


@pytest.fixture
def two_classes(send, send_again):
    submit(send(CLASS_A, "7A.csv"), **IMPORT)
    page = send_again(CLASS_B, "7B.csv")
    submit(page, **IMPORT)
    return page


def test_a_namesake_in_another_class_is_another_student(two_classes):
    assert '"Jo (2)"' in warnings_of(two_classes)
    assert answers() == {"Jo": "12 cm", "Al": "11 cm", "Bo": "12 cm", "Jo (2)": "11 cm", "Cy": "12 cm", "Di": "12 cm"}


@pytest.mark.parametrize(("content", "student"), [(CLASS_A, "Jo"), (CLASS_B, "Jo (2)")], ids=["first", "second"])
def test_each_class_corrects_its_own_namesake(send_again, two_classes, content, student):
    before = answers()
    submit(send_again(content.replace("Jo,1", "Jo,2")), **IMPORT)
    assert answers() == before | {student: "2" + before[student][1:]}


def test_the_marks_of_the_second_class_go_to_its_own_namesake(send_again, two_classes):
    submit(send_again("Name,Q1 score,Q2 score\nJo,1,1\nCy,0,0\nDi,0,0\n", "7B marks.csv"), **IMPORT)
    assert set(Response.objects.filter(ratings__score=1).values_list("student_id", flat=True)) == {"Jo (2)"}


def test_a_student_who_comes_again_among_latecomers_is_the_same_student(send, send_again):
    submit(send(CLASS_A), **IMPORT)
    submit(send_again(CLASS_B.replace("Jo,11 cm,no water", "Jo,12 cm,no light")), **IMPORT)
    assert sorted(answers()) == ["Al", "Bo", "Cy", "Di", "Jo"]


@pytest.mark.parametrize(
    ("later", "is_named"),
    [
        (CLASS_A.replace("Jo,", "Joanna,"), True),
        ("Name,Q1,Q2\njo,13 cm,no light\n", True),
        (CLASS_A + "Cy,1,2\n", False),
        (CLASS_B.replace("Jo,", "Ed,"), False),
    ],
    ids=["respelt in its class", "respelt alone", "a latecomer", "another class"],
)
def test_a_new_student_who_may_be_an_earlier_one_is_named(send, send_again, later, is_named):
    submit(send(CLASS_A), **IMPORT)
    assert ('keep their responses: "Jo"' in warnings_of(send_again(later))) == is_named


def test_a_corrected_copy_under_another_name_goes_to_its_item(send):
    submit(send(PLANTS, "plants.csv"), **IMPORT)
    page = send(PLANTS.replace("sat on", "stood on"), "plants (1).csv")
    assert 'those of the item "plants"' in warnings_of(page)
    submit(page, **IMPORT)
    assert list(Item.objects.values_list("key", flat=True)) == ["plants"]
    assert Response.objects.filter(is_current=True).count() == 4


def test_another_question_with_a_few_of_the_same_answers_is_a_new_item(send):
    submit(send(PLANTS, "plants.csv"), **IMPORT)
    assert send("response\n48\n47\n46\nidk\n", "pizza.csv").context["preview"].is_plain


def test_a_guessed_response_column_is_stated_and_the_sheet_can_be_read_as_a_test(send):
    page = send("Naam;Vraag 1;Punten 1;Vraag 2\nAda;half;1;geen licht\n")
    assert '"Vraag 2" is taken' in warnings_of(page)
    submit(submit(submit(page, shape="wide"), role_2="score"), **IMPORT)
    stored = Response.objects.order_by("pk").values_list("student_id", "item__key", "text", "final__score")
    assert list(stored) == [("Ada", "Vraag 1", "half", 1), ("Ada", "Vraag 2", "geen licht", None)]


def test_points_earned_are_the_score(send):
    assert send("Question,Answer,Points earned,Points possible\nQ1,48,1,2\n").context["preview"].scores_added == 1


def test_a_file_with_no_ids_from_which_a_row_was_deleted_adds_nothing(send, send_again):
    submit(send("Q1,Q2\na test,0\nthe sea,41\nthe air,42\ndunno,67\n"), **IMPORT)
    page = send_again("Q1,Q2\nthe sea,41\nthe air,42\ndunno,67\n")
    [earlier] = page.context["preview"].earlier_tables
    assert submit(page, corrects=earlier).context["preview"].totals["added"] == 0


def test_a_misshapen_row_of_a_wide_table_is_named_in_the_preview(send):
    preview = send("Name,Q1,Q2\nAda,1,5,sun\nBen,7,dark\n").context["preview"]
    assert not preview.is_fit
    assert preview.refusal[0].startswith("Row 2 has more cells")


def test_scores_with_a_decimal_comma_put_the_default_language_in_doubt(send):
    page = send("response;score\n13,5;1,5\n")
    assert "Which language is this?" in page.text
    assert submit(page, language="fr").context["preview"].is_plain


def test_a_found_language_is_shown_and_stored_and_passes_to_the_next_class(send):
    page = send("Élève;Réponse\nA;13,5\n")
    assert "read in French, going by its column names" in page.text
    submit(page, **IMPORT)
    submit(send("student_id;response\nB;2,5\n"), **IMPORT)
    assert list(Response.objects.values_list("language", flat=True)) == ["fr", "fr"]


def test_a_language_that_is_chosen_corrects_the_stored_one(send):
    submit(send("student_id,response\nA,1.250\n"), **IMPORT)
    submit(submit(send("student_id,response\nA,1.250\n"), language="de"), **IMPORT)
    assert Response.objects.get(is_current=True).language == "de"


def test_a_scale_starts_at_zero_although_nobody_scored_that(send):
    assert send("response,score\na,1\nb,3\n").context["preview"].items[0].scale.startswith("0 to 3")


def test_a_scale_starts_at_one_if_none_of_many_scored_less(send):
    rows = "".join(f"answer {number},{1 + number % 3}\n" for number in range(100))
    assert send(f"response,score\n{rows}").context["preview"].items[0].scale.startswith("1 to 3")
