import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from clustering.clusters.decisions import decide_cluster
from scoring.jobs import queue, runner
from scoring.models import Job, MachineScore, Response
from scoring.projects.items import create_item
from scoring.scores import machine
from scoring.scores.publish import publish_rubric
from scoring.scores.ratings import HumanScore, rate_response
from scoring.scores.referrals import refer_response
from tests.api.calling import Caller, error_of
from tests.highlighting import highlight_rubric, reference_rubric, span
from tests.support import PIZZA, final, import_csv, publish, rubric, run_jobs, trait

BROKEN = "<math><mfrac><mn>1</mn></math>"


def batch(caller, item, rows):
    body = {"responses": [{"item": item.key, **row} for row in rows]}
    return caller.send("POST", f"projects/{item.project_id}/responses/", body)


def test_a_response_gets_its_score_traits_spans_and_feedback(caller, item):
    publish(item, rubric(trait("Method", ["2*16"]), trait("Answer", ["48"], feedback="Add the last pizza.")))
    text = "🍕 I did \\(16\\times2\\)"
    reply = caller.send("POST", f"items/{item.pk}/responses/", {"response_id": "007", "text": text})
    answer = reply.json()
    assert reply.status_code == 201
    assert answer["outcome"] == "created"
    assert answer["score"] == 1
    assert answer["traits"] == {"Method": 1, "Answer": 0}
    assert answer["feedback"] == "Add the last pizza."
    [mark] = answer["explanation"]["spans"]
    assert mark["trait"] == "Method"
    assert text[mark["start"] : mark["end"]] == "16\\times2"
    assert answer["final"] == {"score": 1, "code": None, "source": "rubric", "provisional": True}
    assert caller.get(f"responses/{answer['id']}/")["machine"]["explanation"] == answer["explanation"]
    assert final(item, "007") == (1, "rubric", True)


def test_a_repeat_stores_nothing_and_says_what_it_ignored(caller, scored):
    first = caller.deliver(scored, "a", "it is 48")
    counts = Response.objects.count(), MachineScore.objects.count(), Job.objects.count()
    again = caller.send("POST", f"items/{scored.pk}/responses/", {"response_id": "a", "text": "it is 48"})
    assert again.status_code == 200
    assert again.json() == first | {"outcome": "unchanged"}
    assert caller.deliver(scored, "a", "it is 48", language="fr")["ignored"] == ["language"]
    assert counts == (Response.objects.count(), MachineScore.objects.count(), Job.objects.count())


def test_a_revision_is_scored_afresh_and_leaves_the_old_rating_behind(caller, scored, owner):
    first = caller.deliver(scored, "a", "48", student_id="s", language="French", attributes={"school": "N"})
    old = Response.objects.get(pk=first["id"])
    rate_response(response=old, user=owner, human_score=HumanScore(0))
    second = caller.deliver(scored, "a", "2 fois 16, donc 48")
    assert second["outcome"] == "revised"
    assert second["revision"] == 2
    assert second["final"]["score"] == 2
    new = Response.objects.get(pk=second["id"])
    assert new.student_id == "s"
    assert new.language == "fr"
    assert new.attributes == {"school": "N"}
    assert new.partition == old.partition
    assert caller.get(f"responses/{old.pk}/")["review"] == {"needed": False, "reason": "superseded"}


def test_a_late_retry_cannot_replace_a_later_revision(caller, scored):
    caller.deliver(scored, "a", "2*16 so 48", revision=2)
    late = caller.deliver(scored, "a", "48", revision=1)
    assert late["outcome"] == "stale"
    assert late["revision"] == 2
    assert late["score"] is None
    assert late["final"]["score"] == 2
    other = batch(caller, scored, [{"response_id": "a", "text": "12", "revision": 2}])
    assert error_of(other) == (409, "conflict", "responses.0.revision")


def test_a_failure_is_never_a_score(caller, scored):
    for key, text, flag in (("a", BROKEN, "unreadable"), ("b", "4 " * 10_001, "too_long")):
        answer = caller.deliver(scored, key, text)
        assert answer["score"] is None
        assert answer["traits"] == {}
        assert answer["flags"] == [flag]
        run_jobs()
        later = caller.deliver(scored, key, text)
        assert answer["review"] == later["review"] == {"needed": True, "reason": "unscored"}
        assert final(scored, key) == (None, "none", True)


def test_the_word_on_raters_is_true_before_and_after_clustering(caller, scored, owner):
    texts = {"common": "2 x 16 = 32 so 48", "new": "my uncle counted the slices", "blank": ""}

    def reviews():
        return [tuple(caller.deliver(scored, key, text)["review"].values()) for key, text in texts.items()]

    assert reviews() == [(None, "not_clustered"), (None, "not_clustered"), (True, "flagged")]
    run_jobs()
    assert reviews() == [(False, "settled"), (True, "uncertain"), (True, "flagged")]
    clusters = [scored.responses.get(key=key).member.cluster for key in texts]
    assert [cluster.is_waiting for cluster in clusters] == [False, True, True]
    decide_cluster(cluster=clusters[1], revision=clusters[1].revision, user=owner, human_score=HumanScore(0))
    refer_response(response=scored.responses.get(key="common"), user=owner)
    assert reviews()[:2] == [(True, "requested"), (False, "rated")]


def test_without_a_rubric_it_is_stored_and_clustered(caller, item):
    answer = caller.deliver(item, "a", "it is 48")
    assert answer["score"] is None
    assert answer["rubric_version"] is None
    assert answer["final"]["source"] == "none"
    run_jobs()
    assert final(item, "a")[:2] == (1, "inferred")


def test_one_batch_takes_every_kind_of_item(caller, scored, project):
    rubrics = {
        "highlight": highlight_rubric("at noon"),
        "short": reference_rubric("the bill of rights"),
        "sequence": reference_rubric("start heat apply end", symbols="actions"),
    }
    for kind, content in rubrics.items():
        publish(create_item(project=project, key=kind, kind=kind, min_score=0, max_score=1), content)
    rows = [
        {"item": "highlight", "response_id": "a", "spans": [span("at noon"), (3, 3)]},
        {"item": "q", "response_id": "a", "text": "2*16, 48"},
        {"item": "short", "response_id": "a", "text": "the bill of rigths"},
        {"item": "highlight", "response_id": "b", "spans": [(0, 9999)]},
        {"item": "sequence", "response_id": "a", "text": "start reset end"},
    ]
    results = batch(caller, scored, rows).json()["results"]
    assert [(each["item"], each["score"]) for each in results] == [
        ("highlight", 1),
        ("q", 2),
        ("short", 1),
        ("highlight", None),
        ("sequence", 0),
    ]
    [mark] = results[0]["explanation"]["spans"]
    assert (mark["of"], mark["start"], mark["end"]) == ("stimulus", *span("at noon"))
    assert results[2]["explanation"]["comparison"]["rescued"]
    assert results[3]["flags"] == ["bad_span"]
    assert {each["outcome"] for each in batch(caller, scored, rows).json()["results"]} == {"unchanged"}


@pytest.mark.parametrize(
    ("row", "error"),
    [
        ({"response_id": "a", "text": "other"}, (409, "conflict", "responses.1.response_id")),
        ({"response_id": "a", "text": "48", "student_id": "t"}, (409, "conflict", "responses.1.student_id")),
        ({"response_id": "b", "text": "48", "item": "nowhere"}, (422, "refused", "responses.1.item")),
        ({"response_id": "b", "text": "48", "language": "xx-?"}, (422, "refused", "responses.1.language")),
        ({"response_id": "b", "spans": [[5, 2]]}, (422, "refused", "responses.1.spans")),
        ({"response_id": "b"}, (422, "refused", "responses.1.text")),
        ({"response_id": " ", "text": "48"}, (422, "refused", "responses.1.response_id")),
        ({"response_id": 7, "text": "48"}, (400, "invalid", "responses.1.response_id")),
        ({"response_id": "b", "txet": "48"}, (400, "invalid", "responses.1.txet")),
        ({"response_id": "b", "text": None}, (400, "invalid", "responses.1.text")),
    ],
)
def test_a_batch_with_one_bad_response_stores_none(caller, item, row, error):
    assert error_of(batch(caller, item, [{"response_id": "a", "text": "48", "student_id": "s"}, row])) == error
    assert not item.responses.filter(key="a").exists()


def test_a_batch_has_a_limit_and_few_queries(caller, scored, settings):
    def queries(name, count):
        with CaptureQueriesContext(connection) as made:
            reply = batch(caller, scored, [{"response_id": f"{name}{n}", "text": f"{n}"} for n in range(count)])
        assert len(reply.json()["results"]) == count
        return len(made)

    queries("first", 1)
    assert queries("few", 2) == queries("many", 60) <= 20
    settings.MPT_API_MAX_BATCH = 2
    assert error_of(batch(caller, scored, [{}] * 3)) == (413, "too_large", "responses")


def test_posts_share_one_delayed_job_which_a_rater_can_bring_forward(
    caller, scored, owner, monkeypatch, django_capture_on_commit_callbacks
):
    sent = []
    for module in (queue, runner):
        monkeypatch.setattr(module, "send", lambda job_id, delay=0: sent.append(delay))
    earlier = queue.start_job(item=scored, kind=Job.Kind.CLUSTER, user=owner, seed=1)
    with django_capture_on_commit_callbacks(execute=True):
        for number in range(5):
            caller.deliver(scored, f"a{number}", "48")
    runner.run_job(earlier.pk)
    assert scored.jobs.filter(state="queued").count() == 1
    assert sent == [10]
    with django_capture_on_commit_callbacks(execute=True):
        rate_response(response=scored.responses.get(key="a0"), user=owner, human_score=HumanScore(1))
    assert scored.jobs.filter(state="queued").count() == 1
    assert sent == [10, 0]


def test_a_response_that_arrives_during_rescoring_gets_the_new_versions_score(caller, scored, owner, monkeypatch):
    publish_rubric(item=scored, rubric=rubric(trait("Any", ["12"], points=2)), user=owner)
    answers_by_id, answers = machine.answers_by_id, []

    def interrupted(*arguments):
        monkeypatch.undo()
        answers.append(caller.deliver(scored, "late", "12"))
        return answers_by_id(*arguments)

    monkeypatch.setattr(machine, "answers_by_id", interrupted)
    run_jobs()
    assert answers[0]["rubric_version"] == 1
    assert answers[0]["score"] == 0
    assert final(scored, "late")[:2] == (2, "rubric")


def test_a_delivered_response_is_the_same_to_an_import(caller, scored):
    caller.deliver(scored, "a", " it is\r\n48 ")
    imported = import_csv(scored.project, 'response_id,response\na," it is\r\n48 "', item="q")
    assert imported.batch.unchanged == 1
    assert imported.batch.added == 0


def test_a_quarter_is_held_out_and_an_author_learns_no_more_of_those(scored, member):
    author = Caller(member("author"))
    results = batch(author, scored, [{"response_id": f"n{n}", "text": "48"} for n in range(400)]).json()["results"]
    held_out = set(scored.responses.filter(partition="held_out", key__startswith="n").values_list("key", flat=True))
    assert 70 <= len(held_out) <= 130
    assert {each["response_id"] for each in results if each["id"] is None} == held_out
    rated = scored.responses.filter(partition="held_out", ratings__score=2).first()
    again = author.deliver(scored, rated.key, rated.text)
    assert again["score"] == PIZZA.max_score
    assert again["final"] is None
    assert again["review"] is None


def test_a_response_that_comes_only_in_parts_has_them_as_its_text(caller, scored):
    first = caller.deliver(scored, "a", "", attributes={"part a": "32", "Part B": "46"})
    assert Response.objects.get(pk=first["id"]).text == "(a) 32\n(b) 46"
    second = caller.deliver(scored, "a", "", attributes={"Part B": "48"})
    assert Response.objects.get(pk=second["id"]).text == "(a) 32\n(b) 48"
    assert caller.deliver(scored, "a", "", attributes={"Part B": "48"})["outcome"] == "unchanged"


def test_the_reply_to_a_new_response_is_what_is_then_read_back(caller, scored):
    rows = [
        {"response_id": f"n{at}", "text": text} for at, text in enumerate(["2*16 = 32, so 48", "", "<math><mfrac>"])
    ]
    new, again = (batch(caller, scored, rows).json()["results"] for _ in range(2))
    assert [reply | {"outcome": "unchanged"} for reply in new] == again


def test_earned_traits_come_in_the_order_of_the_rubric_however_they_are_stored(caller, scored):
    caller.deliver(scored, "a", "2*16 = 32, so 48")
    names = [trait.name for trait in scored.version.rubric.traits]
    MachineScore.objects.filter(response__key="a").update(traits=dict.fromkeys(reversed(names), 1))
    assert len(names) > 1
    assert caller.deliver(scored, "a", "2*16 = 32, so 48")["reasons"]["traits"] == names
