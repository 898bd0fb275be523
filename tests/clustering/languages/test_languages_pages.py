import numpy as np
import pytest

from clustering.languages import job
from clustering.languages.job import start_survey
from clustering.languages.links import Links
from clustering.models import Cluster, ReviewPlan
from clustering.review.actions import score_task
from clustering.review.queue import next_task
from clustering.review.settings import change_plan
from scoring.scores.ratings import HumanScore
from tests.support import import_csv, publish, rubric, run_jobs, trait

ANSWERS = {
    "en": {"it is 48": 30, "2 times 16 is 32": 10, "the moon <b>": 2},
    "es": {"son 48": 30, "16 por 2 son 32": 10, "la luna": 2},
    "fr-CA": {"48": 12, "2*16=32": 8, "17": 22},
}


@pytest.fixture
def item(project, owner):
    """With a wrong answer that is common everywhere, and one that is common in one language."""
    rows = [
        f"{text},{tag},<i>{tag[:2]}"
        for tag, own in ANSWERS.items()
        for text, count in own.items()
        for _ in range(count)
    ]
    import_csv(project, "response,language,school\n" + "\n".join(rows), item="q", scale=(0, 1))
    item = project.items.get()
    publish(item, rubric(trait("Answer", ["48"])))
    start_survey(item=item, user=owner)
    run_jobs()
    return item


@pytest.fixture
def client(client, member):
    client.force_login(member("developer"))
    return client


def number(item, text):
    return Cluster.objects.get(item=item, members__response=item.responses.filter(text=text).first()).number


def linked(item, *texts):
    links = Links(item)
    return len({links.by_number[number(item, text)].number for text in texts}) == 1


def scores(item):
    return list(item.responses.order_by("pk").values_list("final__score", "final__source"))


def test_the_page_has_links_as_rows_and_findings_in_order(item, client):
    page = client.get(f"/items/{item.pk}/languages/")
    assert [group.title for group in page.context["groups"]] == ["English", "Spanish", "French (Canada)"]
    assert [cell and cell.responses for cell in page.context["rows"][1].cells] == [10, 10, 8]
    assert [(each.kind, each.group) for each in page.context["findings"]][:2] == [
        ("frequency", "fr-CA"),
        ("common_wrong", ""),
    ]
    assert [[cell.score for cell in row.cells] for row in page.context["rows"][:2]] == [[1, 1, 1], [0, 0, 0]]
    assert page.context["lacks_embeddings"]
    assert "moon <b>" not in page.text
    ranking = client.get(f"/projects/{item.project_id}/findings/")
    assert "“17” is much more frequent in French (Canada)" in ranking.text


def test_any_attribute_can_make_the_groups(item, client):
    url = f"/items/{item.pk}/languages/?by=school"
    client.get(url)
    run_jobs()
    page = client.get(url)
    assert "frequent in school <i>fr" in page.context["findings"][0].sentence
    assert "<i>fr" not in page.text
    assert page.context["heat"]["groups"][0] == "&lt;i&gt;en"


def test_decisions_on_links_outlast_reclustering_and_change_no_score(item, client, owner):
    before = scores(item)
    client.post(
        f"/items/{item.pk}/links/{number(item, 'la luna')}/", {"act": "add", "cluster": number(item, "the moon <b>")}
    )
    right = f"/items/{item.pk}/links/{number(item, '48')}/"
    client.post(right, {"act": f"break:{number(item, 'son 48')}"})
    client.post(right, {"act": f"confirm:{number(item, '48')}"})
    old = set(item.clusters.values_list("pk", flat=True))
    change_plan(
        item=item, user=owner, error_level=ReviewPlan.of(item).error_level, tolerance=0.1, second_share=0, audit_share=0
    )
    run_jobs()
    client.get(f"/items/{item.pk}/languages/")
    run_jobs()
    assert not old & set(item.clusters.values_list("pk", flat=True))
    assert [linked(item, "la luna", "the moon <b>"), linked(item, "48", "it is 48"), linked(item, "son 48", "48")] == [
        True,
        True,
        False,
    ]
    assert scores(item) == before
    refused = client.post(f"/items/{item.pk}/links/{number(item, '48')}/", {"act": "add", "cluster": "9999"})
    assert "Give the number of one" in refused.text


def test_meaning_is_not_the_ground_of_what_is_linked_by_spelling(project, owner, monkeypatch):
    monkeypatch.setattr(job.sentence_model("none"), "embed", lambda texts: np.eye(len(texts)))
    import_csv(project, "response,language\nOslo,en\nOslo,de\nBergen,en", item="city")
    start_survey(item=(item := project.items.get()), user=owner)
    run_jobs()
    assert [cluster.ground_text for cluster in Links(item).all[0].clusters] == ["The same spelling"] * 2


def test_a_cluster_is_found_by_its_words_or_its_number(item, client):
    url = f"/items/{item.pk}/links/{number(item, 'la luna')}/"
    for words, text in (("THE MOON", "the moon <b>"), (number(item, "it is 48"), "it is 48")):
        assert client.get(url, {"find": words}).context["offers"][0][0].number == number(item, text)
    assert client.get(url, {"find": "luna"}).context["offers"] == []


def test_breaking_off_a_cluster_leaves_those_that_were_added_after_it(item, client):
    url = f"/items/{item.pk}/links/{number(item, 'la luna')}/"
    for act, text in (("add", "17"), ("add", "the moon <b>"), ("break", "17")):
        client.post(url, {"act": f"{act}:{number(item, text)}"})
    assert [linked(item, "la luna", "the moon <b>"), linked(item, "17", "the moon <b>")] == [True, False]


def test_a_finding_shows_its_evidence_group_by_group(item, client):
    page = client.get(item.findings.filter(kind="frequency").first().get_absolute_url())
    assert [(line.group.key, line.responses, line.mean) for line in page.context["lines"]] == [
        ("fr-CA", 22, 0),
        ("en", 0, None),
        ("es", 0, None),
    ]
    assert page.context["is_unmatched"]
    page = client.get(item.findings.get(kind="scores").get_absolute_url())
    assert [line.mean for line in page.context["lines"]] == pytest.approx([30 / 42, 30 / 42, 12 / 42])
    widest, row = page.context["differences"][0]
    assert row.label == "17"
    assert widest.own == 22 / 42
    assert widest.rest == 0


def test_groups_that_are_too_small_are_not_passed_as_sound(project, client):
    import_csv(project, "response,language\n" + "48,en\n" * 30 + "17,de\n" * 29, item="few")
    url = f"/items/{project.items.get().pk}/languages/"
    run_jobs()
    client.get(url)
    run_jobs()
    for page in (client.get(url), client.get(f"{url}report.html")):
        assert "Nothing was compared" in page.text
        assert "Too small to compare: German." in page.text


def test_a_proposal_is_a_draft_and_the_finding_keeps_its_notes_when_it_is_gone(item, client, owner):
    finding, before = item.findings.get(kind="common_wrong"), scores(item)
    url = finding.get_absolute_url()
    assert "Tick the traits" in client.post(url, {"act": "accept"}).text
    client.post(url, {"act": "accept", "traits": ["Answer"]})
    client.post(url, {"act": "resolve", "cause": "narrow_rubric", "comment": "<script>Half way is enough."})
    development = item.responses.filter(partition="development", text__contains="32")
    assert [each["raised"] for each in finding.notes.first().effects] == [
        development.filter(language=tag).count() for tag in ANSWERS
    ]
    assert scores(item) == before
    publish(item, item.drafts.get().rubric)
    client.get(f"/items/{item.pk}/languages/")
    run_jobs()
    finding.refresh_from_db()
    assert not finding.is_current
    assert finding.is_resolved
    assert finding.cause == "narrow_rubric"
    report = client.get(f"/items/{item.pk}/languages/report.html").text
    assert "&lt;script&gt;Half way" in report
    assert not any(outside in report for outside in ("href=", "src=", "<script"))


def test_clusters_sent_to_the_raters_come_first_until_each_is_decided(item, client, owner):
    client.post(item.findings.get(kind="common_wrong").get_absolute_url(), {"act": "send", "request": "Is 32 enough?"})
    run_jobs()
    ReviewPlan.objects.update(audit_share=0, second_share=0)
    for _ in ANSWERS:
        task = next_task(item=item, user=owner)
        assert "32" in task.response.text
        assert task.cluster.reason == "requested"
        assert task.cluster.request == "developer asks for a decision. Is 32 enough?"
        score_task(task=task, human_score=HumanScore(1))
        run_jobs()
    assert not item.clusters.filter(reason="requested").exists()
    assert set(item.responses.filter(text__contains="32").values_list("final__score", "final__source")) == {
        (1, "cluster")
    }
