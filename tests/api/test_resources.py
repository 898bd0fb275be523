import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from authoring.drafts.drafts import create_draft
from scoring.projects.items import create_item
from scoring.projects.members import create_project
from tests.api.calling import Caller, error_of
from tests.highlighting import PASSAGE, highlight_rubric, span
from tests.support import PIZZA, final, publish, rows_of, rubric, run_jobs, trait


def test_every_list_takes_as_many_queries_for_one_row_as_for_all(scored, owner, member):
    project = scored.project
    for number in range(3):
        create_project(name="Another", owner=owner)
        other = create_item(project=project, key=f"{number}", min_score=0, max_score=2)
        other.texts.create(language="en")
        other.findings.create(kind="scores", weight=1, sentence="They differ.")
        publish(other)
        publish(scored, rubric(trait(f"{number}", ["48"])))
        create_draft(item=scored, user=member("author", f"author{number}"))
    of_item = [
        f"items/{scored.pk}/{name}/" for name in ("responses", "ratings", "clusters", "jobs", "versions", "drafts")
    ]
    of_project = [f"projects/{project.pk}/{name}/" for name in ("items", "members", "findings", "score-changes")]
    for user, paths in ((owner, ["projects/", *of_item, *of_project]), (member("rater"), of_item[:3])):
        caller = Caller(user)
        caller.get("me/")
        for path in paths:
            counts, sizes = [], []
            for limit in (1, 50):
                with CaptureQueriesContext(connection) as queries:
                    sizes.append(len(caller.get(path, limit=limit)["results"]))
                counts.append(len(queries))
            assert sizes[0] == 1 < sizes[1], path
            assert counts[1] <= counts[0] <= (30 if "changes" in path else 13 if user == owner else 18), path


def test_pages_follow_each_other_and_keep_their_filters(caller, scored):
    page, keys = caller.get(f"items/{scored.pk}/responses/", score=2, source="imported", limit=5), []
    while True:
        keys += [each["response_id"] for each in page["results"]]
        if not page["next"]:
            break
        page = caller.client.get(page["next"]).json()
    assert keys == [f"r{number}" for number in range(16)]


@pytest.mark.parametrize(
    ("query", "keys"),
    [
        ({"flagged": True}, ["blank"]),
        ({"flagged": False, "student_id": "s"}, ["a"]),
        ({"language": "French"}, ["a"]),
        ({"search": "100%"}, ["a"]),
        ({"response_id": "a", "all_revisions": True}, ["a", "a"]),
        ({"provisional": True, "score": 1, "student_id": "s"}, ["a"]),
    ],
)
def test_filters_of_responses(caller, scored, query, keys):
    caller.deliver(scored, "a", "100", language="fr", student_id="s")
    caller.deliver(scored, "a", "48 à 100%")
    caller.deliver(scored, "blank", student_id="s")
    assert [each["response_id"] for each in caller.listed(f"items/{scored.pk}/responses/", **query)] == keys


def test_an_item_is_made_changed_and_previewed(caller, project):
    new = {"key": "ferry", "kind": "highlight", "max_score": 1, "texts": [{"language": "EN", "stimulus": PASSAGE}]}
    item = caller.post(f"projects/{project.pk}/items/", new)
    path, content = f"items/{item['id']}/", highlight_rubric("at noon")
    assert error_of(caller.send("POST", f"projects/{project.pk}/items/", new))[0] == 422
    changed = caller.send("PATCH", path, {"title": "Ferry", "texts": [{"language": "en", "prompt": "When?"}]}).json()
    text = {"language": "en", "prompt": "When?", "stimulus": PASSAGE, "model_answers": [], "guide": ""}
    assert changed == item | {"title": "Ferry", "texts": [text]}
    tried = {"responses": [{"spans": [span("at noon")]}, {"text": "Walkers"}]}
    assert error_of(caller.send("POST", f"{path}preview/", tried)) == (422, "refused", "rubric")
    results = caller.post(f"{path}preview/", tried | {"rubric": content.to_data()})["results"]
    assert [each["score"] for each in results] == [1, 0]
    assert caller.listed(f"{path}responses/") == []
    publish(project.items.get(), content)
    assert caller.post(f"{path}preview/", tried)["results"] == [each | {"rubric_version": 1} for each in results]
    assert error_of(caller.send("PATCH", path, {"texts": [{"language": "en", "stimulus": "Other"}]}))[0] == 422


def test_publishing_is_guarded_by_revision_problems_and_pins(caller, item):
    def published(content, pins=(), **more):
        draft = caller.post(f"items/{item.pk}/drafts/", {"name": "A", "rubric": content.to_data(), "pins": pins})
        return caller.send("POST", f"drafts/{draft['id']}/publish/", {"revision": 1, **more})

    other = rubric(trait("Method", ["2*16"]), trait("Answer", ["50"]))
    assert error_of(published(PIZZA, revision=2)) == (409, "conflict", "revision")
    assert error_of(published(rubric(trait("Half", [{"regex": "("}]))))[0] == 422
    pin = {"text": "48", "traits": {"Method": False, "Answer": True}, "score": 1}
    assert published(PIZZA, [pin]).json()["in_use"] is False
    run_jobs()
    version = caller.get(f"items/{item.pk}/versions/1/")
    assert version["in_use"] is True
    assert version["rubric"]["traits"] == PIZZA.to_data()["traits"]
    assert error_of(published(other)) == (422, "refused", "despite_pins")
    assert published(other, despite_pins=True).json()["number"] == 2


@pytest.mark.slow
def test_a_rubric_is_learned_and_opened_and_a_job_cancelled_and_retried(caller, item, member):
    job = caller.post(f"items/{item.pk}/learning/", {"preset": "paper"})
    assert Caller(member("rater")).send("GET", f"jobs/{job['id']}/").status_code == 404
    assert error_of(caller.send("POST", f"jobs/{job['id']}/draft/"))[0] == 422
    assert caller.post(f"jobs/{job['id']}/cancel/")["state"] == "cancelled"
    again = caller.post(f"jobs/{job['id']}/retry/")
    run_jobs()
    assert caller.listed(f"items/{item.pk}/jobs/", kind="learn", state="done")[0]["id"] == again["id"]
    learned = caller.post(f"jobs/{again['id']}/draft/")["rubric"]
    assert caller.post(f"items/{item.pk}/preview/", {"rubric": learned})["agreement"]["accuracy"] == 1


def test_a_rater_rates_decides_and_undoes(item, member):
    ann, bob = (Caller(member("rater", name)) for name in ("ann", "bob"))
    path = f"responses/{item.responses.get(key='r0').pk}/ratings/"
    for body in ({"score": 3}, {}, {"score": 1, "code": "blank"}):
        assert error_of(ann.send("POST", path, body)) == (422, "refused", "score")
    rating = ann.post(path, {"score": 0})
    assert ann.post(path, {"score": 0}) == rating
    assert final(item, "r0") == (0, "direct", False)
    assert bob.send("POST", f"ratings/{rating['id']}/undo/").status_code == 403
    assert ann.post(f"ratings/{rating['id']}/undo/")["is_undone"] is True
    assert final(item, "r0")[0] == 2

    [cluster] = ann.listed(f"items/{item.pk}/clusters/", colour="yellow", min_size=8)
    path, decision = f"items/{item.pk}/clusters/{cluster['number']}/", {"revision": cluster["revision"], "score": 1}
    ann.post(f"{path}decision/", decision)
    assert final(item, "r51") == (1, "cluster", False)
    assert error_of(bob.send("POST", f"{path}decision/", decision))[0] == 409
    assert ann.post(f"{path}undo/", {"revision": ann.get(path)["revision"]})["colour"] == "yellow"


def test_members(caller, project):
    path = f"projects/{project.pk}/members/"
    added = caller.post(path, {"username": "ann", "role": "rater"})
    assert project.memberships.get(pk=added["id"]).user.check_password(added["password"])
    assert error_of(caller.send("POST", path, {"username": "a b", "role": "rater"})) == (422, "refused", "username")
    assert caller.send("PATCH", f"{path}{added['id']}/", {"languages": ["French"]}).json()["languages"] == ["fr"]
    assert [caller.send("DELETE", f"{path}{each['id']}/").status_code for each in caller.listed(path)] == [422, 204]


def test_a_finding_is_noted_and_resolved(caller, item):
    finding = item.findings.create(kind="scores", weight=1, sentence="They differ.")
    noted = caller.send("PATCH", f"findings/{finding.pk}/", {"comment": "Seen.", "is_resolved": True}).json()
    assert [(note["deed"], note["comment"]) for note in noted["notes"]] == [("Resolved it.", "Seen.")]
    assert caller.listed(f"projects/{item.project_id}/findings/", is_resolved=False) == []
    assert caller.post(f"items/{item.pk}/survey/")["kind"] == "link"


def test_the_report_the_counts_and_the_export(caller, scored):
    path = f"items/{scored.pk}/"
    report = caller.get(f"{path}versions/1/report/", profile="naep")
    assert report["n"] == 10
    assert report["accuracy"] == 1
    assert report["verdict"]["profile"] == "naep"
    assert error_of(caller.send("GET", f"{path}versions/1/report/?by=response")) == (422, "refused", "by")
    assert caller.get(f"{path}progress/")["by_source"] == {"imported": 40, "rubric": 12}
    for own in (path, f"projects/{scored.project_id}/"):
        reply = caller.client.get(f"/api/v1/{own}export/", headers={"Accept": "text/csv"})
        assert [row["final_score"] for row in rows_of(reply.getvalue().decode())][15:17] == ["2", "1"]


def test_an_export_comes_in_each_format_and_is_logged(caller, scored):
    starts = {"csv": b'\xef\xbb\xbf"item",', "xlsx": b"PK", "jsonl": b'{"item"'}
    for name, start in starts.items():
        assert caller.send("GET", f"items/{scored.pk}/export/?format={name}").getvalue().startswith(start)
    assert error_of(caller.send("GET", f"items/{scored.pk}/export/?format=pdf")) == (400, "invalid", "format")
    assert scored.project.events.filter(kind="export").count() == 3
