"""A rater's words reach a student only as an owner passed them for that student."""

import io
import json
from zipfile import ZipFile

import pytest
from django.urls import reverse
from lxml import html

from gradebook.exports import GradebookFile, SendingOptions, write_gradebook
from gradebook.re_marks import request_re_mark
from gradebook.releases import accept_changes, pending_changes, release_scores
from gradebook.sheet import Sheet
from gradebook.student_reports.contents import student_reports
from gradebook.student_reports.wording import evident_traits
from scoring.feedback.reasons import reasons_of
from scoring.models import Response, VettedComment
from scoring.projects.access import Access
from scoring.projects.deletion import delete_student
from scoring.scores.export import export_rows
from scoring.scores.ratings import HumanScore, rate_response
from tests.gradebook.steps import pass_comments, response_of
from tests.support import import_csv, owner_of, publish, rubric, run_jobs, trait

CLASS = """item,student_id,Name,Email,response
a,ada@example.org,Ada Quill,,I added 12 and got to 48
a,jn4471,José Ñúñez,pepe.n@example.org,we cut the pizzas into thin slizes
a,12,Ada Marsh,,purple monkeys
a,Bertil Rosk,,,my uncle told me
a,77,王小明,,7
a,s31,,tomokonkwo@example.org,no
a,30,Sean O'Brien,,I added 12 and got to 48
b,s31,,,the tide turns at noon
"""
NAMING = [
    "Better than jose nunez",
    "Marsh did better.",
    "nunez got it",
    "Copied from jn4471",
    "See 4471",
    "Ask pepe",
    "Like s31",
    "Same as 30",
    "Compare with Bertils answer",
    "和小明一样",
    "Okonkwo has it too",
    "Sit with OBrien",
]
QUOTING = ["Not cut the pizzas into bits", "Not 'my uncle'", "No purple monkeys here", "Slizes is misspelt"]
HARMLESS = ["Good work, Ada Quill", "Well done, Ada.", "Add 12 or 31", "'I added 12 and got to' what?", "Use pizzas"]


def comment_on(project, student, item, *comments, score=1):
    human_score = HumanScore(score, comment="\n".join(comments))
    rate_response(response=response_of(project, student, item), user=owner_of(project), human_score=human_score)


def report_on(project, student):
    return student_reports(Sheet(project), [f"{student}@example.org"])[0].answers[-1]


def sent_to(project, student):
    """The comments in their report, in the export and in the API."""
    response = response_of(project, student, "why")
    header, *rows = export_rows([response.item])
    exported = next(row[header.index("feedback")] for row in rows if row[2] == response.student_id)
    return {
        " ".join(report_on(project, student).comments),
        exported,
        reasons_of(response.final, response.item).feedback,
    }


@pytest.fixture
def page(client, quiz, owner):
    """Opens the page, and gives a function that sends its form with changes to the first comment."""
    client.force_login(owner)
    url = reverse("pass-comments", args=[quiz.pk])

    def open_page(reply=None):
        [form] = html.fromstring((reply or client.get(url)).text).xpath("//main//form")

        def send(choice=None, wording=None):
            radios = form.xpath(".//input[@type='radio']")
            posted = dict(form.form_values())
            if choice:
                posted[radios[0].name] = radios[["Pass", "Keep back"].index(choice)].get("value")
            if wording is not None:
                posted[form.xpath(".//textarea")[0].name] = wording
            return client.post(url, posted)

        return send

    return open_page


def test_what_names_or_quotes_another_student_is_never_passed_in_bulk(project):
    import_csv(project, CLASS, scale=(0, 1))
    item = project.items.get(key="a")
    Response.objects.bulk_create(
        Response(item=item, key=f"x{number}", student_id=f"x{number}", is_current=False) for number in range(1000, 1600)
    )
    for comments in (NAMING, QUOTING):
        comment_on(project, "ada", "a", *comments, *HARMLESS)
        assert pass_comments(project) == comments


def test_a_comment_from_the_list_is_checked_against_the_item_that_it_was_written_for(quiz):
    comment_on(quiz, "cy", "why", "Never say I do not know")
    comment_on(quiz, "cy", "why")
    comment_on(quiz, "ben", "sum", "Never say I do not know")
    assert pass_comments(quiz) == ["Never say I do not know"]


def test_reports_wait_for_the_comments_only_if_there_are_any(client, quiz, page):
    reports = reverse("student-reports", args=[quiz.pk])
    assert client.get(reports).status_code == 200
    comment_on(quiz, "ben", "why", "Ask Professor Sparkles.")
    assert sent_to(quiz, "ben") == {""}
    assert client.get(reports).url.startswith(reverse("pass-comments", args=[quiz.pk]))
    assert "Sparkles" not in client.get(reports, {"without": ""}).text
    assert page()(wording="Ask a friend.").url == reports
    assert sent_to(quiz, "ben") == {"Ask a friend."}
    page()("Keep back")
    assert sent_to(quiz, "ben") == {""}
    assert client.get(reports).status_code == 200


def test_a_comment_is_passed_only_for_those_who_had_it_when_it_was_read(quiz, page):
    comment_on(quiz, "ben", "why", "Hard luck, Captain.")
    send = page()
    comment_on(quiz, "cy", "why", "Hard luck, Captain.")
    assert "changed while you were reading" in send().text
    assert sent_to(quiz, "ben") == {""}
    page()()
    comment_on(quiz, "ada", "why", "Hard luck, Captain.")
    assert sent_to(quiz, "ada") == {""}
    page()("Keep back")
    assert sent_to(quiz, "ben") == {"Hard luck, Captain."}
    comment_on(quiz, "ben", "why", "Hard luck, Captain!")
    assert sent_to(quiz, "ben") == {""}


def test_what_is_pointed_out_takes_its_own_choice_and_so_does_a_rewording(quiz, page):
    comment_on(quiz, "ben", "why", "Quill had it.")
    assert "still need a choice" in page()().text
    assert "not saved yet" in page()(wording="Nearly.").text
    refused = page()("Pass", "Müller had it.")
    assert sent_to(quiz, "ben") == {""}
    page(refused)("Pass")
    assert sent_to(quiz, "ben") == {"Müller had it."}
    delete_student(project=quiz, student_id="cy@example.org", user=owner_of(quiz))
    assert sent_to(quiz, "ben") == {"[…] had it."}
    delete_student(project=quiz, student_id="ben@example.org", user=owner_of(quiz))
    assert not VettedComment.objects.exists()


def test_a_re_mark_has_feedback_and_no_reason_reaches_a_report(client, quiz, owner, member):
    rater = member("rater")
    release_scores(project=quiz, user=owner, provisional=9, unscored=9)
    re_mark = request_re_mark(response=response_of(quiz, "ben", "why"), user=owner, reason="Ada got more")
    client.force_login(rater)
    posted = {"re_mark": re_mark.pk, "human_score": 2, "feedback": json.dumps({"comments": ["Enough."]})}
    client.post(reverse("re-marks", args=[quiz.pk]), posted)
    handles = [change.handle for change in pending_changes(Sheet(quiz))]
    accept_changes(access=Access(owner, quiz, "owner"), handles=handles, reason="As for Ada")
    pass_comments(quiz)
    client.force_login(owner)
    report = client.get(reverse("student-report", args=[re_mark.response_id])).text
    assert "Enough." in report
    assert "Ada" not in report


def test_qti_results_hold_no_response_that_may_be_a_namesakes(project, owner):
    import_csv(project, "item,response_id,student_id,response,score\na,1,Sam Lee,mine,1\na,2,Sam Lee,theirs,1\n")
    file = io.BytesIO()
    write_gradebook(file, project=project, user=owner, kind=GradebookFile.QTI, options=SendingOptions())
    assert b"<candidateResponse/>" in ZipFile(file).read("results/000001.xml")


def test_marks_without_ticks_have_a_line_on_what_earned_them(quiz):
    assert report_on(quiz, "ada").credit == ["Your answer does all that the question asks."]
    assert report_on(quiz, "ben").credit == ["Your answer does part of what the question asks."]
    assert report_on(quiz, "cy").credit == []
    traits = (trait("Method", ["2*16"]), trait("Guess", ["guess"], points=-1))
    assert evident_traits(rubric(*traits), 1) == ["Method"]
    assert evident_traits(rubric(*traits, levels=[{"score": 3, "traits": ["Method"]}]), 3) == ["Method"]


def test_the_lowest_score_claims_no_credit(project):
    import_csv(project, "student_id,response\nada@example.org,it is 48\n", item="why", scale=(0, 1))
    levels = [{"score": 1, "traits": ["Method", "Answer"]}]
    publish(project.items.get(), rubric(trait("Method", ["2*16"]), trait("Answer", ["48"]), levels=levels))
    run_jobs()
    answer = report_on(project, "ada")
    assert answer.advice == ([], ["Method"])
    assert not answer.has_marks
