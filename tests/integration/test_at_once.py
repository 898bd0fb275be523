"""People who do the same thing at the same moment, on different web processes."""

from itertools import chain

from tests.integration.steps import at_once
from tests.support import rows_of, rubric, trait


def rubric_for(answer):
    return rubric(trait("Method", ["2*16"]), trait("Answer", [answer])).to_data()


def new_draft(author, item_id, answer="48"):
    return author.api(f"items/{item_id}/drafts/", {"name": author.name, "rubric": rubric_for(answer)})


def exported(shared, item_id):
    shared.owner.wait_for_jobs(item_id)
    return rows_of(shared.owner.get(f"/items/{item_id}/scores.csv").content.decode())


def test_of_raters_who_decide_one_cluster_one_succeeds_and_the_rest_are_told(shared, item_id):
    cluster = shared.owner.api(f"items/{item_id}/clusters/")["results"][0]

    def decide(rater):
        decision = {"revision": cluster["revision"], "score": shared.raters.index(rater) % 3}
        return rater.call("POST", f"items/{item_id}/clusters/{cluster['number']}/decision/", decision)

    replies = at_once(shared.raters, decide)
    assert sorted(reply.status_code for reply in replies) == [201, 409, 409, 409]
    (score,) = (reply.json()["score"] for reply in replies if reply.ok)
    copies = [row for row in exported(shared, item_id) if row["response"] == cluster["representative"]["text"]]
    assert [row["final_score"] for row in copies] == [str(score)] * 6


def test_every_score_of_raters_who_work_at_once_is_exported(shared, item_id):
    responses = shared.owner.api(f"items/{item_id}/responses/")["results"][:20]

    def rate(rater):
        number = shared.raters.index(rater)
        return [
            (row["response_id"], str(rater.api(f"responses/{row['id']}/ratings/", {"score": number % 3})["score"]))
            for row in responses[number::4]
        ]

    given = dict(chain.from_iterable(at_once(shared.raters, rate)))
    assert len(given) == 20
    rated = [row for row in exported(shared, item_id) if row["source"] == "direct"]
    assert {row["response_id"]: row["final_score"] for row in rated} == given


def test_of_authors_who_save_one_revision_one_succeeds_and_the_rest_are_told(shared, item_id):
    draft = new_draft(shared.owner, item_id)

    def save(author):
        edit = {"name": author.name, "revision": draft["revision"], "rubric": rubric_for(author.name[-1])}
        return author.call("PUT", f"drafts/{draft['id']}/", edit)

    replies = at_once(shared.authors, save)
    assert sorted(reply.status_code for reply in replies) == [200, 409, 409, 409]
    (saved,) = (reply.json() for reply in replies if reply.ok)
    assert shared.owner.api(f"drafts/{draft['id']}/") == saved


def test_drafts_that_are_published_at_once_leave_every_response_scored_by_the_latest_version(shared, item_id):
    drafts = {author.name: new_draft(author, item_id, author.name[-1]) for author in shared.authors}

    def publish(author):
        draft = drafts[author.name]
        return author.call("POST", f"drafts/{draft['id']}/publish/", {"revision": draft["revision"]})

    replies = at_once(shared.authors, publish)
    assert {reply.status_code for reply in replies} <= {201, 409, 422}
    numbers = sorted(reply.json()["number"] for reply in replies if reply.ok)
    assert numbers == list(range(1, len(numbers) + 1))
    assert {row["rubric_version"] for row in exported(shared, item_id)} == {str(numbers[-1])}
    assert len(shared.owner.api(f"items/{item_id}/versions/")["results"]) == len(numbers)


def test_a_form_that_reaches_both_web_processes_is_carried_out_once(shared, item_id):
    clicks = [shared.owner._replace(url=url) for url in shared.urls * 2]
    draft = new_draft(shared.owner, item_id)
    for path, fields in (("/", {"name": "Twice"}), (f"/drafts/{draft['id']}/publish/", {})):
        form = shared.owner.hidden_fields(path) | fields
        replies = at_once(clicks, lambda owner, path=path, form=form: owner.post(path, form))
        assert {reply.status_code for reply in replies} == {302}
        assert len({reply.headers["Location"] for reply in replies}) == 1
    assert [project["name"] for project in shared.owner.api("projects/")["results"]].count("Twice") == 1
    assert len(shared.owner.api(f"items/{item_id}/versions/")["results"]) == 1
