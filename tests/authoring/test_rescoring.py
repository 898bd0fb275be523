"""An item that an earlier engine scored."""

import html
import re

import pytest

from authoring.drafts import rescoring
from authoring.drafts.drafts import create_draft, draft_of_version, pins_of
from authoring.drafts.publish import publish_draft
from authoring.engine.pins import Pin
from scoring.engine.scorer import ENGINE_VERSION
from scoring.models import MachineScore
from tests.highlighting import reference_rubric
from tests.support import PIZZA, import_csv, publish, run_jobs

PIN = Pin(text="48", traits={"Method": False, "Answer": True}, score=1)
NOTICE = "earlier version of the scoring engine"


@pytest.fixture
def version(client, item, owner):
    """The earlier engine found the answer in each of the twelve that say "I do not know"."""
    client.force_login(owner)
    version = publish_draft(draft=create_draft(item=item, user=owner, rubric=PIZZA, pins=[PIN]), user=owner, revision=1)
    run_jobs()
    version.machine_scores.update(engine_version=ENGINE_VERSION - 1)
    mistaken = version.machine_scores.filter(response__text="I do not know")
    mistaken.update(score=1, traits={"Method": 0, "Answer": 1}, explanation="As it was explained then")
    return version


def url_of(item):
    return f"/items/{item.pk}/rubrics/score-again/"


def test_the_notice_stays_until_the_item_is_scored_again(client, item, version):
    assert NOTICE in client.get(f"/items/{item.pk}/rubrics/").text
    client.post(url_of(item))
    run_jobs()
    assert NOTICE not in client.get(f"/items/{item.pk}/rubrics/").text


def test_only_development_responses_are_shown_each_with_its_reason(client, item, version):
    page = client.get(url_of(item))
    development = item.responses.filter(text="I do not know", partition="development")
    assert {change.tried.response_id for change in page.context["changes"]} == {row.pk for row in development}
    assert "It no longer earns “Answer”" in page.text
    assert "As it was explained then" in page.text


def test_all_responses_are_counted_over_several_requests_and_nothing_is_stored(client, item, version, monkeypatch):
    monkeypatch.setattr(rescoring, "_BATCH", 20)
    monkeypatch.setattr(rescoring, "_SECONDS_AT_A_TIME", 0)
    pages = [client.get(url_of(item))]
    while following := re.search(r'hx-get="([^"]*/count/[^"]*)"', pages[-1].text):
        pages.append(client.get(html.unescape(following[1])))
    assert len(pages) == 4
    assert pages[-1].context["count"].compared == 52
    assert pages[-1].context["moves"] == [((1, 0), 12)]
    assert not MachineScore.objects.filter(engine_version=ENGINE_VERSION).exists()


def test_scoring_again_keeps_the_rubric_and_its_pins_and_happens_once(client, item, version):
    for _ in range(2):
        client.post(url_of(item))
    run_jobs()
    second = item.versions.first()
    assert second.number == 2
    assert second.digest == version.digest
    assert pins_of(second) == [PIN]
    assert not item.drafts.get().is_behind


def test_a_rater_cannot_score_again(client, item, version, member):
    client.force_login(member("rater"))
    assert client.post(url_of(item)).status_code == 403


def test_the_diffs_of_the_same_rubric_tell_what_the_engine_changes(client, item, version, owner):
    before = client.get(f"/drafts/{draft_of_version(version=version, user=owner).pk}/publish/")
    client.post(url_of(item))
    run_jobs()
    after = client.get(f"/items/{item.pk}/rubrics/compare/?old=v1&new=v2")
    for page in (before, after):
        assert page.context["counts"] == {"changed": 9, "mended": 9, "broken": 0}
        assert "The scoring engine, from" in page.text


def test_answers_taken_from_human_scores_are_not_counted_as_changes(client, project, owner):
    client.force_login(owner)
    words = ["harbour", "lighthouse", "quay", "breakwater", "slipway", "jetty", "marina", "wharf"]
    import_csv(project, "response,score\n" + "".join(f"{word},1\n" for word in words) + "sky,0\n", item="port")
    project.items.update(kind="short")
    item = project.items.get()
    publish(item, reference_rubric("port", use_human_scores=True)).machine_scores.update(engine_version=1)
    assert client.get(url_of(item)).context["counts"]["changed"] == 0


@pytest.mark.parametrize("role", ["author", "rater"])
def test_the_pages_of_the_item_and_the_project_have_the_notice(client, item, version, member, role):
    client.force_login(member(role))
    for page in (client.get(item.get_absolute_url()), client.get(item.project.get_absolute_url())):
        assert NOTICE in page.text
        assert (url_of(item) in page.text) == (role == "author")
