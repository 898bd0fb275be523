"""The preview shows the table as it is read, and a person can correct the reading."""

from scoring.imports import file_table
from scoring.imports.file_table import told_apart
from scoring.models import Item, Response
from tests.previews import IMPORT, submit
from tests.tables import xlsx


def roles(page):
    return {column.name: role for column, _, role in page.context["form"].column_roles}


def stored(*fields):
    return list(Response.objects.order_by("pk").values_list(*fields))


def test_each_column_is_shown_with_its_role_and_its_cells(send):
    page = send(",response,school,score\n,<b>48,North,1\n")
    assert roles(page) == {"response": "response", "school": "", "score": "score"}
    assert page.context["preview"].table.rows == [(2, ["<b>48", "North", "1"])]
    assert "<b>48" not in page.text


def test_a_column_that_is_given_a_role_takes_it_from_the_other(send):
    page = submit(send("response,final\ndraft,48\n"), role_1="response")
    assert roles(page) == {"response": "", "final": "response"}
    submit(page, **IMPORT)
    assert stored("text", "attributes") == [("48", {"response": "draft"})]


def test_two_columns_can_swap_their_roles_at_once(send):
    submit(submit(send("response,score\n1,48\n"), role_0="score", role_1="response"), **IMPORT)
    assert stored("text", "final__score") == [("48", 1)]


def test_the_header_row_can_be_chosen(send):
    page = send(xlsx([["Klasa", "7b"], ["Uczeń", "Rozwiązanie"], ["Ola", "to jest 48"]]))
    assert 'placeholder="Found: 1"' in page.text
    submit(submit(page, header_row=2), **IMPORT)
    assert stored("text", "attributes") == [("to jest 48", {"Uczeń": "Ola"})]


def test_a_header_row_that_is_empty_can_be_taken_back(send):
    page = submit(send("response,score\n48,1\n"), header_row=9)
    assert "Row 9 is empty" in page.text
    assert "No problems" in submit(page, header_row="").text


def test_the_separator_can_be_chosen(send):
    page = send("response,score,note\tother words\n1,2,3\tthe long answer\n")
    assert "Found: commas" in page.text
    submit(submit(page, delimiter="\t"), **IMPORT)
    assert stored("text") == [("the long answer",)]


def test_a_table_that_is_refused_is_still_shown(send):
    page = send("note,note\na,b\n")
    assert "two columns are called" in page.text
    assert page.context["preview"].table.rows == [(2, ["a", "b"])]


def test_long_names_are_told_apart():
    start = "Read the passage about the honey bees, and then answer in whole sentences. " * 2
    short = told_apart([f"{start}Part {part}: {'why ' * 30}" for part in "ABC"] + ["id"], 40)
    assert len(set(short.values())) == 4
    assert max(map(len, short.values())) <= 41


def test_the_unused_columns_of_a_table_of_items_are_named(send):
    page = send("item,prompt,Weight,Wording\nq,Why?,3,A title\n")
    assert page.context["preview"].warnings == ['These columns are not used: "Weight", "Wording".']
    assert "No problems" not in page.text
    submit(submit(page, role_3="title"), **IMPORT)
    assert Item.objects.get().title == "A title"


def test_a_wide_table_shows_what_each_column_holds(send):
    page = send("Email,Class,Q1,Q1 score,Q2,Total\na@example.org,7b,48,1,no,1\n")
    assert [(column.part, column.item) for column in page.context["preview"].table.columns] == [
        *[("student", ""), ("kept", "")],
        *[("response", "Q1"), ("score", "Q1"), ("response", "Q2"), ("left out", "")],
    ]


def test_a_column_with_a_role_is_shown_however_many_come_before_it(send, monkeypatch):
    monkeypatch.setattr(file_table, "MOST_COLUMNS", 1)
    page = send("a,b,response\n1,2,48\n")
    assert roles(page) == {"a": "", "response": "response"}
    assert "not shown: 1." in page.text


def test_the_roles_of_a_wide_table_can_be_changed(send):
    page = send("Email,Seat,Q1,Q2,Worth,Q3\na@example.org,17,48,no,1,skip\n")
    page = submit(submit(page, role_1="student", role_4="score"), role_5="left out")
    assert roles(page) == {
        **{"Email": "kept", "Seat": "student", "Q1": "response"},
        **{"Q2": "response", "Worth": "score", "Q3": "left out"},
    }
    submit(page, **IMPORT)
    assert stored("item__key", "student_id", "text", "final__score") == [
        ("Q1", "17", "48", None),
        ("Q2", "17", "no", 1),
    ]


def test_a_wide_table_with_no_question_left_is_refused(send):
    page = submit(send("Email,Q1,Q2\na@example.org,48,no\n"), role_1="left out", role_2="kept")
    assert page.context["preview"].refusal == ["The file has no responses."]
    assert submit(page, role_2="response").context["preview"].totals["added"] == 1
