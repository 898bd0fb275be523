import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from authoring.drafts import create_draft
from authoring.learning import open_as_draft, start_learning
from scoring.jobs.running import Run, run_job
from tests.support import PIZZA, import_csv, rubric, run_jobs, trait


@pytest.fixture
def draft(client, item, owner):
    client.force_login(owner)
    return create_draft(item=item, user=owner, rubric=PIZZA)


def save(client, draft, revision, content):
    changes = {"name": "Mine", "revision": revision, "rubric": content.to_data()}
    return client.put(f"/api/v1/drafts/{draft.pk}/", changes, content_type="application/json")


def preview(client, draft, content, **view):
    return client.post(f"/drafts/{draft.pk}/preview/", {"rubric": json.dumps(content.to_data()), **view}).json()


def test_a_stale_save_is_refused(client, draft):
    assert save(client, draft, 1, rubric(trait("First", ["2*"]))).json()["revision"] == 2
    stale = save(client, draft, 1, rubric(trait("Second", ["1"])))
    draft.refresh_from_db()
    assert (stale.status_code, draft.content["traits"][0]["name"]) == (409, "First")


def test_a_draft_that_changed_since_it_was_shown_is_not_published(client, draft, item):
    save(client, draft, 1, rubric(trait("Other", ["1"])))
    client.post(f"/drafts/{draft.pk}/publish/", {"revision": 1})
    assert not item.versions.exists()
    client.post(f"/drafts/{draft.pk}/publish/", {"revision": 2})
    assert item.versions.get().rubric.traits[0].name == "Other"


def test_a_half_typed_rule_gets_a_hint_and_breaks_nothing(client, draft):
    rules = preview(client, draft, rubric(trait("T", ["2*", "16 x 2"])))["rules"]
    broken, working = (rules[f"traits.0.positive_evidence.0.equations.0.{at}"] for at in (0, 1))
    assert broken["problem"] == 'Something must follow "*".'
    assert (working["readAs"], working["byScore"]) == ("16 * 2", [0, 0, 12])


def test_the_preview_never_shows_a_held_out_response(client, draft, project, item):
    import_csv(project, "response_id,response\n" + "".join(f"n{n},marker{n}z\n" for n in range(12)), item="q")
    shown = preview(client, draft, PIZZA, search="marker")["responses"]
    listed = {response.partition for response in item.responses.filter(key__startswith="n") if response.text in shown}
    assert (listed, shown.count("<article")) == ({"development"}, 9)


def test_a_cell_of_the_matrix_filters_the_responses(client, draft):
    shown = preview(client, draft, PIZZA, human=1, machine=1)["responses"]
    assert shown.count("<article") == shown.count("it is <mark") == 9


def test_a_broken_rubric_file_makes_no_draft(client, draft, item):
    file = SimpleUploadedFile("r.json", json.dumps(trait("T", ["2*"])).encode())
    assert (
        "group 1, rule 1: Something must follow"
        in client.post(f"/items/{item.pk}/rubrics/", {"file": file}).content.decode()
    )
    assert item.drafts.count() == 1


def test_a_learning_run_uses_development_responses_and_opens_as_one_draft(item, owner):
    job = start_learning(item=item, user=owner, preset="paper", seed=3)
    run_jobs()
    job.refresh_from_db()
    assert (job.result["examples"], job.result["accuracy"], len(job.result["steps"])) == (30, 1, 125)
    assert open_as_draft(job=job, user=owner) == open_as_draft(job=job, user=owner)
    assert item.drafts.get().rubric.max_score == 2


def test_a_cancelled_run_keeps_its_best_rubric(item, owner, monkeypatch):
    job = start_learning(item=item, user=owner, preset="best", seed=0)
    monkeypatch.setattr(Run, "report", lambda run, progress: False)
    run_job(job.pk)
    job.refresh_from_db()
    assert job.state == "cancelled"
    assert any(open_as_draft(job=job, user=owner).rubric.rules())
