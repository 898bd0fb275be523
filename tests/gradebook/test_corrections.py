"""Scores that take the place of an imported one, or of one that waits for a blind check."""

from django.urls import reverse

from clustering.clusters.decisions import decide_cluster
from clustering.models import ReviewPlan
from gradebook.re_marks import answer_re_mark, request_re_mark
from scoring.scores.ratings import HumanScore, adjudicate
from tests.gradebook.steps import response_of, totals_in
from tests.support import import_csv, run_jobs

CLASS = """student_id,response,score
ada@example.org,free market,0
ben@example.org,free market,0
cy@example.org,Free market,0
di@example.org,free market,0
eli@example.org,capitalism,1
fay@example.org,trade of goods,
"""


def test_an_owner_corrects_the_imported_score_of_the_ticked_answers(client, project, owner):
    import_csv(project, CLASS, item="q", scale=(0, 1))
    run_jobs()
    ada = response_of(project, "ada", "q")
    adjudicate(response=response_of(project, "di", "q"), user=owner, human_score=HumanScore(0))
    client.force_login(owner)
    url = reverse("correct-answers", args=[ada.item_id, ada.member.cluster.number], query={"score": 0})
    assert "Tick the answers" in client.post(url, {"human_score": 1}, follow=True).text
    assert "Gave 2 responses" in client.post(url, {"human_score": 1, "answer": ada.pk}, follow=True).text
    assert [totals_in(project)[student][0] for student in ("ada", "ben", "cy", "di")] == [1, 1, 0, 0]


def test_a_re_mark_counts_while_a_second_rating_waits(project, owner, member):
    import_csv(project, CLASS, item="q", scale=(0, 1))
    run_jobs()
    rater = member("rater")
    ReviewPlan.objects.update(second_share=1)
    response = response_of(project, "fay", "q")
    cluster = response.member.cluster
    decide_cluster(cluster=cluster, revision=cluster.revision, user=owner, human_score=HumanScore(0))
    assert response.checks.waiting().exists()
    re_mark = request_re_mark(response=response, user=owner, reason="Asked.")
    assert answer_re_mark(re_mark=re_mark, user=rater, human_score=HumanScore(1)).outcome == "changed"
    assert totals_in(project)["fay"] == (1, 0)
