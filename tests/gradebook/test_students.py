from datetime import timedelta

import pytest
from django.db import connection
from django.utils import timezone

from gradebook.roster import next_students
from gradebook.sheet import Sheet
from gradebook.views import students
from scoring.models import BlindTurn, FinalScore
from tests.gradebook.steps import rate, response_of, totals_in
from tests.support import import_csv


@pytest.fixture
def page(client, quiz, owner):
    client.force_login(owner)
    return lambda path="students/": client.get(f"/projects/{quiz.pk}/{path}")


def test_a_missing_score_is_no_zero_and_a_condition_code_earns_the_lowest(quiz):
    import_csv(quiz, "item,student_id,response\nwhy,di@example.org,48\n")
    assert totals_in(quiz) == {"ada": (3, 0), "ben": (1, 0), "cy": (1, 1), "di": (None, 2)}
    rate(quiz, "cy", "why", code="off_topic")
    assert totals_in(quiz)["cy"] == (1, 0)


def test_weights_multiply_and_a_weight_of_zero_leaves_the_item_out(client, page, quiz):
    first, second = quiz.items.all()

    def save(*weights):
        fields = {f"weight_{first.pk}": weights[0], f"weight_{second.pk}": weights[1], "repeats": "agreed"}
        return client.post(f"/projects/{quiz.pk}/weights/", fields)

    save("0.1", "1.1")
    assert totals_in(quiz)["ada"] == (2.3, 0)
    save("2", "0")
    assert totals_in(quiz)["cy"] == (2, 0)
    assert "At least one item" in save("0", "0").text
    assert [save(bad, "1").status_code for bad in ("-1", "nan", "", "1e9")] == [200] * 4
    assert Sheet(quiz).max_total == 2


def test_responses_that_disagree_give_no_score(quiz):
    import_csv(quiz, "item,response_id,student_id,response,score\nwhy,again,ben@example.org,32 and so 48,2\n")
    assert totals_in(quiz)["ben"] == (0, 1)


def test_the_grid_marks_what_is_unfinished_and_leads_to_each_response(page, quiz):
    FinalScore.objects.filter(response=response_of(quiz, "ben", "why")).update(is_provisional=True)
    text = page().text
    assert text.count("1 missing") == 1
    assert text.count("1 provisional") == 1
    assert f'href="{response_of(quiz, "cy", "why").get_absolute_url()}"' in text


@pytest.mark.parametrize(("words", "found"), [("müller", ["Cy Müller"]), ("Quill, ada", ["Ada Quill"]), ("zed", [])])
def test_students_are_found_by_name(page, words, found):
    assert [row.name for row in page(f"students/?search={words}").context["rows"]] == found


def test_pages_reach_every_student_once_in_both_directions(page, quiz, monkeypatch):
    monkeypatch.setattr(students, "STUDENTS_ON_A_PAGE", 2)
    import_csv(quiz, "item,student_id,response\nwhy,al,1\nsum,bo,2\n")
    pages = [page().context]
    while pages[-1]["has_next"]:
        pages.append(page(f"students/?after={pages[-1]['rows'][-1].response_id}").context)
    assert [[row.student_id[:2] for row in shown["rows"]] for shown in pages] == [["ad", "al"], ["be", "bo"], ["cy"]]
    assert page(f"students/?before={pages[2]['rows'][0].response_id}").context["rows"] == pages[1]["rows"]


@pytest.mark.parametrize("query", ["after=x", f"before={10**30}", "search=%00", "after=999999"])
def test_a_bad_address_shows_the_first_page(page, query):
    assert len(page(f"students/?{query}").context["rows"]) == 3


@pytest.mark.skipif(connection.vendor != "sqlite", reason="Only SQLite counts its steps.")
def test_a_page_does_no_more_work_in_a_larger_project(project):
    def steps(students):
        import_csv(project, "item,student_id,response\n" + "".join(f"{q},s{n:04},x\n" for n in students for q in "ab"))
        sheet = Sheet(project)
        ticks = []
        connection.connection.set_progress_handler(lambda: ticks.append(1), 20)
        sheet.rows(next_students(sheet.items, 10, beyond=f"s{students[len(students) // 2]:04}"))
        connection.connection.set_progress_handler(None, 0)
        return len(ticks)

    assert steps(range(40)) * 1.2 > steps(range(40, 600))


def test_a_score_that_is_hidden_for_a_blind_turn_stays_hidden_with_its_total(client, page, quiz, owner):
    response = response_of(quiz, "ada", "why")
    BlindTurn.objects.create(response=response, rater=owner, expires_at=timezone.now() + timedelta(hours=1))
    ada, ben, _ = page().context["rows"]
    assert [cell.score for cell in ada.cells] == [1, None]
    assert ada.total.points is None
    assert ben.total.points == 1
    assert '<span class="score">2</span>' not in client.get(f"/responses/{response.pk}/student/").text


def test_a_students_page_has_their_work_and_nobody_elses(client, page, quiz):
    text = client.get(f"/responses/{response_of(quiz, 'ben', 'sum').pk}/student/").text
    assert "it is 48" in text
    assert "I do not know" not in text


def test_the_api_gives_the_grids_totals_a_page_at_a_time(client, page, quiz):
    first = client.get(f"/api/v1/projects/{quiz.pk}/totals/?limit=2").json()
    assert [row["total"] for row in first["results"]] == [3, 1]
    last = client.get(first["next"]).json()
    scores = {"sum": 1, "why": None}
    assert last["results"] == [
        {"student_id": "cy@example.org", "scores": scores, "total": 1, "missing": 1, "provisional": 0}
    ]
    assert last["next"] is None
