import pytest

from clustering.models import Check, ReviewPlan
from clustering.review.blind_checks import left_to_sample
from raters.examples import Marking, mark_examples, remove_example, usable
from raters.models import Example, Exercise, SeededCheck
from raters.proposals import propose_examples
from scoring.engine.any_rubric import parse_any_rubric
from scoring.engine.errors import InputError
from scoring.imports.undo import undo_import
from scoring.projects.deletion import delete_student
from scoring.scores.examples import is_given_away
from tests.clustering.steps import decide
from tests.raters.steps import access, fill
from tests.support import import_csv, publish, run_jobs


def mark(item, user, purpose, response, score=1, note=""):
    mark_examples(item=item, access=access(user), purpose=purpose, markings=[Marking(response.pk, score, note)])


def test_anchors_are_proposed_for_each_score_and_stand_beside_the_work(client, quiz, ann, member):
    client.force_login(member("author"))
    address = f"/items/{quiz.pk}/examples/propose/?purpose=anchor&count=6"
    rows = client.get(address).context["rows"]
    assert sorted(row.score for row in rows) == list("001122")
    posted = {"response": [row.response.pk for row in rows]}
    for row in rows:
        posted |= {f"score-{row.response.pk}": row.score, f"note-{row.response.pk}": "<b>See</b> the verb"}
    client.post(address, posted)
    client.force_login(ann)
    for page in ("queue", "board"):
        assert client.get(f"/items/{quiz.pk}/{page}/").text.count("&lt;b&gt;See&lt;/b&gt; the verb") == 6
    reply = client.post(f"/projects/{quiz.project_id}/queue/turn/", {"action": "next"}).json()
    assert rows[0].response.text in reply["parts"]["guide"]


def test_no_held_out_response_or_score_comes_by_this_route(client, quiz, owner, member):
    held_out = quiz.responses.filter(partition="held_out", final__rating=None)
    shown = next(
        response for response in held_out if response.member.cluster.members.filter(response__partition="development")
    )
    cluster = shown.member.cluster
    quiz.clusters.filter(pk=cluster.pk).update(representative=shown)
    decide(quiz, shown.key, owner, 2)
    proposed = propose_examples(quiz, "seed", 200)
    assert {response.partition for response, _, _ in proposed} == {"development"}
    assert [score for response, score, _ in proposed if response.member.cluster == cluster] == [None]
    with pytest.raises(InputError, match="development"):
        mark(quiz, owner, "anchor", shown)
    client.force_login(member("author"))
    posted = {"response": shown.pk, "listed": shown.pk, f"score-{shown.pk}": 1}
    assert client.post(f"/items/{quiz.pk}/examples/propose/", posted).context["rows"] == []


def test_a_revealed_score_never_becomes_a_test(quiz, owner):
    anchor = fill(quiz, "anchor", 1)[0]
    members = anchor.response.member.cluster.members
    neighbour = members.filter(response__partition="development").exclude(pk=anchor.response_id)[0].response
    remove_example(example=anchor)
    for purpose in ("qualifying", "seed"):
        with pytest.raises(InputError, match="give the other's score away"):
            mark(quiz, owner, purpose, neighbour)
    assert is_given_away(neighbour)
    seed = fill(quiz, "seed", 1)[0]
    with pytest.raises(InputError, match="give the other's score away"):
        mark(quiz, owner, "anchor", seed.response)
    members.model.objects.filter(pk=seed.response_id).update(cluster=neighbour.member.cluster)
    assert not usable(quiz, "seed").exists()


def test_an_anchor_gets_no_blind_check(quiz, owner, ann, bob):
    ReviewPlan.objects.update(second_share=1)
    unscored = quiz.responses.filter(partition="development", final__rating=None, member__distance=0)[0]
    decide(quiz, unscored.key, ann, 1)
    copies = quiz.responses.filter(text=unscored.text)
    assert Check.objects.waiting().count() == 1
    assert left_to_sample(quiz).filter(pk__in=copies).exists()
    mark(quiz, owner, "anchor", unscored)
    decide(quiz, unscored.key, ann, 2)
    assert not Check.objects.waiting().exists()
    assert not left_to_sample(quiz).filter(pk__in=copies).exists()


def test_a_refused_set_changes_nothing_and_keeps_what_was_typed(client, quiz, owner):
    first, second = (example.response_id for example in fill(quiz, "practice", 2))
    client.force_login(owner)
    address = f"/items/{quiz.pk}/examples/?purpose=practice"
    posted = {"listed": [first, second], "response": first, f"score-{first}": 7, f"note-{first}": "Typed"}
    assert "Typed</textarea>" in client.post(address, posted).text
    assert quiz.examples.in_use().count() == 2
    client.post(address, posted | {f"score-{first}": 2})
    assert list(quiz.examples.in_use().values_list("score", "note")) == [(2, "Typed")]


def test_deleting_a_student_takes_their_example_and_keeps_the_raters_record(quiz, project, owner, ann):
    import_csv(project, "student_id,response,score\nlovelace77,an engine of analysis,1\n", item="quiz")
    run_jobs()
    batch = project.imports.latest("pk")
    theirs = quiz.responses.get(student_id="lovelace77")
    quiz.responses.filter(pk=theirs.pk).update(partition="development")
    mark(quiz, owner, "qualifying", theirs)
    other = fill(quiz, "anchor", 1)[0]
    mark(quiz, owner, "anchor", other.response, note="Better than lovelace77 wrote")
    Exercise.objects.create(item=quiz, rater=ann, response=theirs, agreed_score=1, given_score=1)
    task = quiz.tasks.create(rater=ann, kind="seed", response=theirs, expires_at=batch.created_at)
    SeededCheck.objects.create(item=quiz, rater=ann, task=task, agreed_score=1, given_score=0, is_agreed=False)
    with pytest.raises(InputError, match="examples for raters"):
        undo_import(batch=batch, user=owner)
    delete_student(project=project, student_id="lovelace77", user=owner)
    assert "lovelace77" not in Example.objects.get().note
    assert Exercise.objects.get().response is None
    assert SeededCheck.objects.get().task is None


def test_a_teacher_alone_never_meets_qualifying_or_anchors(client, quiz, owner):
    client.force_login(owner)
    response = quiz.responses.filter(partition="development")[0]
    for page in (quiz.project, quiz, response):
        text = client.get(page.get_absolute_url()).text
        assert not any(
            route in text for route in ("/examples/", "/raters/", "/standard/", "/practice/", "/qualifying/")
        )


def test_the_whole_guide_does_not_tell_a_rater_the_scores_of_the_secret_sets(client, quiz, owner, ann):
    texts = [example.response.text for example in fill(quiz, "qualifying", 20)]
    quiz.kind = quiz.Kind.SHORT
    quiz.save()
    publish(quiz, parse_any_rubric({"kind": "reference", "use_human_scores": True}))
    shown = {}
    for user in (owner, ann):
        client.force_login(user)
        page = client.get(f"/items/{quiz.pk}/versions/1/guide/").text
        shown[user] = any(text in page for text in texts)
    assert shown == {owner: True, ann: False}
