"""Ticked traits and comments, and what exports, the API and students' reports make of them."""

import json

import pytest
from django.test import Client
from django.urls import reverse
from django.utils.html import escape

from api.tokens import create_token
from clustering.clusters.decisions import decide_cluster
from clustering.models import ReviewPlan
from gradebook.models import Release, ReleasedItem, ReleasedScore
from gradebook.sheet import Sheet
from gradebook.student_reports.contents import student_reports
from scoring.feedback.comments import comments_offered
from scoring.models import Rating
from scoring.projects.access import Access
from scoring.projects.deletion import delete_student
from scoring.scores.export import export_rows
from scoring.scores.ratings import HumanScore, undo_rating
from tests.gradebook.steps import pass_comments, response_of
from tests.support import import_csv, publish, rubric, run_jobs, trait

CLASS = """student_id,Name,response
ada@example.org,Ada Quill,the total of all the slices is surely 48
ben@example.org,Ben Marsh,the total of all the slizes is surely 48
cy@example.org,Cy Müller,I drew the pizzas and counted
"""
RUBRIC = rubric(trait("Method", ["2*16"], feedback="Show the doubling."), trait("2. Has 48, or other evidence", ["48"]))
ANSWER = RUBRIC.traits[1].name


@pytest.fixture
def pizza(project, client, owner):
    """The rubric gives Ada and Ben 1, in one cluster, and Cy 0. The owner is signed in."""
    import_csv(project, CLASS, item="pizza", scale=(0, 2))
    publish(project.items.get(), RUBRIC)
    run_jobs()
    ReviewPlan.objects.update(second_share=0, audit_share=0)
    client.force_login(owner)
    return project.items.get()


def rate(client, item, student, score, **feedback):
    url = reverse("rate", args=[response_of(item.project, student, item.key).pk])
    return client.post(url, {"human_score": score, "feedback": json.dumps(feedback)}, follow=True).text


def exported(item, student):
    header, *rows = export_rows([item])
    return next(dict(zip(header, row, strict=True)) for row in rows if row[2].startswith(student))


def reported(item, student):
    return student_reports(Sheet(item.project), [f"{student}@example.org"])[0].answers[0]


def test_an_overruled_rubric_is_not_given_as_the_reason(client, pizza, owner):
    rate(client, pizza, "cy", 2, comments=["Good, in words."])
    pass_comments(pizza.project)
    row = exported(pizza, "cy")
    assert (row["final_score"], row["machine_score"], row["feedback"]) == (2, 0, "Good, in words.")
    assert "not found" not in row["explanation"]
    assert reported(pizza, "cy").advice == (["Method"], [])
    response = response_of(pizza.project, "cy", "pizza")
    api = Client(headers={"Authorization": f"Bearer {create_token(user=owner, name='Test')[1]}"})
    posted = {"response_id": response.key, "text": response.text}
    again = api.post(reverse("api-responses", args=[pizza.pk]), posted, content_type="application/json").json()
    assert again["feedback"] == ""
    assert again["reasons"] == {"overrules_rubric": True, "traits": None, "feedback": "Good, in words."}
    undo_rating(rating=response.final.rating, user=owner)
    assert exported(pizza, "cy")["feedback"] == "Show the doubling."


def test_ticks_must_make_the_score_and_then_choose_the_feedback(client, pizza):
    assert "make a score of 1, and not 2" in rate(client, pizza, "ada", 2, traits=["Method"])
    assert "not in the rubric" in rate(client, pizza, "ada", 1, traits=["Neatness"])
    assert "could not be read" in rate(client, pizza, "ada", 1, comments=7)
    assert not Rating.objects.exists()
    rate(client, pizza, "ada", 1, traits=["Method"])
    assert exported(pizza, "ada")["feedback"] == ""
    assert not reported(pizza, "ada").has_marks
    rate(client, pizza, "ada", 1, traits=[ANSWER])
    assert exported(pizza, "ada")["feedback"] == "Show the doubling."
    assert reported(pizza, "ada").has_marks


def test_a_report_holds_nothing_of_another_student_or_of_the_rules(client, pizza, owner):
    cluster = response_of(pizza.project, "ada", "pizza").member.cluster
    shown = cluster.representative
    other = cluster.members.exclude(pk=shown.pk).get().response
    name, word = shown.attributes["Name"].split()[0], shown.text.split()[5]
    comments = ["<b>Say why.</b>", f"Good, {name}!", f"You wrote '{word}'.", f"all the {word} is too vague"]
    score = HumanScore(1, comment="\n".join(comments))
    decide_cluster(cluster=cluster, revision=cluster.revision, user=owner, human_score=score)
    pass_comments(pizza.project)
    page = client.get(reverse("student-report", args=[other.pk]), {"without": ""}).text
    assert escape(comments[0]) in page
    assert "Show the doubling." in page
    assert [text for text in (name, word, "Has 48", "2*16") if text in page] == []
    assert reported(pizza, name.lower()).comments == comments[:1]
    delete_student(project=pizza.project, student_id=shown.student_id, user=owner)
    kept = [*pizza.project.comments.values_list("comment", flat=True), Rating.objects.get().comment]
    assert [text for text in kept if name in text or word in text] == []


def test_a_report_keeps_to_the_released_score(client, pizza, owner):
    rate(client, pizza, "cy", 1, comments=["Half way."])
    Release.objects.create(project=pizza.project, provisional=0, unscored=0, created_by=owner)
    ReleasedItem.objects.create(item=pizza, max_score=2)
    ReleasedScore.objects.create(response=response_of(pizza.project, "cy", "pizza"), score=1)
    rate(client, pizza, "cy", 2, comments=["Perfect."])
    pass_comments(pizza.project)
    answer = reported(pizza, "cy")
    assert (answer.cell.score, answer.comments, answer.advice) == (1, ["Half way."], ([], []))
    assert "The total leaves out 1 question" in client.get(reverse("student-reports", args=[pizza.project_id])).text


def test_the_list_keeps_back_a_comment_that_would_give_a_blind_check_away(client, pizza, member):
    checker = member("rater")
    access = Access(checker, pizza.project, "rater")
    ReviewPlan.objects.update(second_share=1)
    cluster = response_of(pizza.project, "cy", "pizza").member.cluster
    score = HumanScore(2, comment="Words are fine.")
    decide_cluster(cluster=cluster, revision=cluster.revision, user=member("rater", "first"), human_score=score)
    assert comments_offered(pizza, access) == []
    pizza.checks.all().delete()
    assert comments_offered(pizza, access) == ["Words are fine."]
    client.force_login(checker)
    removal = reverse("unlist-comment", args=[pizza.project_id, pizza.project.comments.get().pk])
    assert client.post(removal).status_code == 403
