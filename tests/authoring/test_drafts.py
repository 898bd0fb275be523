import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from authoring.drafts.drafts import create_draft, save_draft
from authoring.drafts.later_versions import changes_taken_back
from authoring.learning.runs import open_as_draft, start_learning
from scoring.jobs.runner import JobAttempt, run_job
from tests.support import PIZZA, publish, rubric, run_jobs, trait


def save(client, draft, revision, content):
    changes = {"name": "Mine", "revision": revision, "rubric": content.to_data()}
    return client.put(f"/api/v1/drafts/{draft.pk}/", changes, content_type="application/json")


def test_a_stale_save_is_refused(client, draft):
    assert save(client, draft, 1, rubric(trait("First", ["2*"]))).json()["revision"] == 2
    stale = save(client, draft, 1, rubric(trait("Second", ["1"])))
    draft.refresh_from_db()
    assert stale.status_code == 409
    assert draft.content["traits"][0]["name"] == "First"


def test_a_save_that_is_sent_again_gets_the_same_answer(client, draft):
    first = save(client, draft, 1, rubric(trait("First", ["2*"])))
    assert save(client, draft, 1, rubric(trait("First", ["2*"]))).json() == first.json()


def test_an_author_is_told_when_the_other_save_was_their_own(client, draft):
    save(client, draft, 1, PIZZA)
    assert "You have saved this draft elsewhere" in save(client, draft, 1, rubric(trait("T", ["1"]))).text


def test_no_new_draft_takes_the_name_of_another(client, draft, item, owner):
    second = create_draft(item=item, user=owner)
    draft.delete()
    names = [create_draft(item=item, user=owner, name=name).name for name in ("", "Mine", "Mine", second.name)]
    assert names == ["Draft 3", "Mine", "Mine (2)", "Draft 2 (2)"]


def test_a_run_opens_as_what_it_learned_whoever_has_edited_its_draft(item, owner, member):
    job = start_learning(item=item, user=owner, preset="paper", seed=3)
    run_jobs()
    job.refresh_from_db()
    colleague = member("author")
    theirs = open_as_draft(job=job, user=colleague)
    assert open_as_draft(job=job, user=owner) != theirs
    save_draft(draft=theirs, user=colleague, revision=1, name=theirs.name, rubric=rubric(trait("Edited", ["1"])))
    publish(item, rubric(trait("Published during the run", ["7"])))
    again = open_as_draft(job=job, user=colleague)
    assert again.rubric == theirs.rubric
    assert changes_taken_back(again)


def test_a_draft_that_changed_since_it_was_shown_is_not_published(client, draft, item):
    save(client, draft, 1, rubric(trait("Other", ["1"])))
    client.post(f"/drafts/{draft.pk}/publish/", {"revision": 1})
    assert not item.versions.exists()
    client.post(f"/drafts/{draft.pk}/publish/", {"revision": 2})
    assert item.versions.get().rubric.traits[0].name == "Other"


def test_a_broken_rubric_file_makes_no_draft(client, draft, item):
    file = SimpleUploadedFile("r.json", json.dumps(trait("T", [{"value": "1", "units": "kg"}])).encode())
    assert "is not a known key" in client.post(f"/items/{item.pk}/rubrics/", {"file": file}).text
    assert item.drafts.count() == 1


def test_a_rubric_file_with_a_nul_is_refused_and_one_that_only_names_it_is_not(client, draft, item):
    def upload(name):
        file = SimpleUploadedFile("r.json", json.dumps(trait(name, ["1"])).encode())
        return "holds a NUL character" in client.post(f"/items/{item.pk}/rubrics/", {"file": file}).text

    assert upload("T\\\0")
    assert item.drafts.count() == 1
    assert not upload(r"T\u0000")
    assert item.drafts.count() == 2


def test_an_unfinished_draft_comes_back_from_its_file(client, draft, item):
    save(client, draft, 1, unfinished := rubric(trait("T", ["2*"])))
    file = SimpleUploadedFile("r.json", client.get(f"/drafts/{draft.pk}/rubric.json").content)
    page = client.post(f"/items/{item.pk}/rubrics/", {"file": file}, follow=True)
    assert "group 1, rule 1: Something must follow" in page.text
    assert page.context["draft"].rubric == unfinished
    client.post(f"/drafts/{page.context['draft'].pk}/publish/", {"revision": 1})
    assert not item.versions.exists()


def test_rules_left_blank_do_not_hold_up_publishing(client, draft, item):
    method = trait("Method", ["2*16", ""], [{"near": ["", " "]}], negative_evidence=[{"equations": [[{"phrase": ""}]]}])
    save(client, draft, 1, rubric(method, trait("Answer", ["48"])))
    client.post(f"/drafts/{draft.pk}/publish/", {"revision": 2})
    assert item.versions.get().rubric.traits == PIZZA.traits


def test_a_learning_run_uses_development_responses_and_opens_as_one_draft(item, owner):
    job = start_learning(item=item, user=owner, preset="paper", seed=3)
    run_jobs()
    job.refresh_from_db()
    assert job.result["examples"] == 30
    assert job.result["accuracy"] == 1
    assert len(job.result["steps"]) == 125
    assert open_as_draft(job=job, user=owner) == open_as_draft(job=job, user=owner)
    assert item.drafts.get().rubric.max_score == 2


@pytest.mark.slow
def test_a_cancelled_run_keeps_its_best_rubric(item, owner, monkeypatch):
    job = start_learning(item=item, user=owner, preset="best", seed=0)
    monkeypatch.setattr(JobAttempt, "report", lambda run, progress: not run.result.get("steps"))
    run_job(job.pk)
    job.refresh_from_db()
    assert job.state == "cancelled"
    assert any(open_as_draft(job=job, user=owner).rubric.rules())
