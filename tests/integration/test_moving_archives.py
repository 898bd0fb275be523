import re

from tests.servers import wait_until
from tests.support import PIZZA, rows_of


def move(project_id, source, target):
    """Opens the archive of the source's project at the target, and returns the new project's id."""

    def project_ids():
        return {project["id"] for project in target.api("projects/")["results"]}

    before = project_ids()
    archive = source.get(f"/projects/{project_id}/archive.zip").content
    assert target.post("/archives/", target.hidden_fields("/archives/"), {"file": ("a.zip", archive)}).is_redirect
    (new_id,) = wait_until(lambda: project_ids() - before)
    return new_id


def exported(owner, project_id):
    """In the file's order of rows and of columns, and without the ending that an archive gives to people's names."""
    for item in owner.api(f"projects/{project_id}/items/")["results"]:
        owner.wait_for_jobs(item["id"])
    return re.sub(r" \(archive \d+\)", "", owner.get(f"/projects/{project_id}/scores.csv").content.decode())


def test_a_project_exports_the_same_after_a_move_to_sqlite_and_back(shared, embedded, item_id):
    owner, rater = shared.owner, shared.raters[1]
    draft = owner.api(f"items/{item_id}/drafts/", {"name": "Pizza", "rubric": PIZZA.to_data()})
    owner.api(f"drafts/{draft['id']}/publish/", {"revision": draft["revision"]})
    owner.wait_for_jobs(item_id)
    cluster = owner.api(f"items/{item_id}/clusters/")["results"][0]
    rater.api(f"items/{item_id}/clusters/{cluster['number']}/decision/", {"revision": cluster["revision"], "score": 1})
    rater.api(f"responses/{owner.api(f'items/{item_id}/responses/')['results'][1]['id']}/ratings/", {"code": "blank"})
    original = exported(owner, shared.project)
    assert ',"teacher","age","country"\r\n' in original
    assert {"cluster", "direct", "rubric"} <= {row["source"] for row in rows_of(original)}

    on_sqlite = move(shared.project, owner, embedded.owner)
    assert exported(embedded.owner, on_sqlite) == original
    assert exported(owner, move(on_sqlite, embedded.owner, owner)) == original
