import re

import pytest
from django.core import mail

from clustering.board.screens import open_screen
from clustering.models import Member, Task
from clustering.review.queue import next_task
from raters.limits import PAUSED
from raters.models import Pause, SeededCheck
from raters.pauses import pause_rater, preview_sending_back, send_scores_back
from raters.tasks import tell_of_pause
from scoring.engine.errors import InputError
from scoring.models import Rating
from scoring.scores.ratings import HumanScore, rate_response
from tests.clustering.steps import decide, turn
from tests.raters.steps import ask, fill, live_scores, task_of
from tests.support import run_jobs


@pytest.fixture
def seeded(quiz, monkeypatch):
    """Every other task is a seeded check."""
    monkeypatch.setattr("clustering.review.seeds.secret_draw", lambda *keys: keys[-1] % 2)
    fill(quiz, "seed", 20)
    ask(quiz, seed_share=0.5, address="lead@example.org")
    return quiz


@pytest.fixture
def mail_server(settings, monkeypatch):
    """A worker takes the news of a pause at once."""
    settings.EMAIL_HOST = "localhost"
    monkeypatch.setattr(
        "raters.pauses.transaction.on_commit", lambda send: send.args[0] == tell_of_pause.name and send()
    )
    monkeypatch.setattr("raters.pauses.send_message", lambda _task, pk, _queue: tell_of_pause(pk))


def agreed(task):
    return task.response.examples.get().score if task.kind == "seed" else 1


def all_that_shows(client, item, reply):
    """Splits, scores and undoes a task in every way. Gives the replies without what is the response's own."""
    task, feedback = task_of(reply), '{"comments": ["Say why."]}'
    key = re.search(r'name="member" value="(\w+)"', reply["html"])[1]
    replies = [reply | {"said": "", "undoable": None}]

    def act(action, **fields):
        target = replies[-1]["undoable" if action == "undo" else "task"]
        replies.append(replies[-1] | turn(client, item, action, **{"task": target} | fields))

    turn(client, item, "release")
    act("next")
    assert task_of(replies[-1]).response == task.response
    act("rearrange", unticked="no such member")
    act("rearrange", merged=1)
    act("rearrange", unticked=key)
    act("undo")
    act("alone", variant=key, human_score=0)
    act("undo")
    scored = replies[-1]["task"]
    said = [turn(client, item, "score", task=scored, human_score=2, feedback=feedback) for _ in range(2)]
    act("undo", task=scored)
    assert task_of(replies[-1]).response == task.response
    texts = r'<span class="response".*?</span>|<span class="lacks">.*?</span>|' + key
    shapes = [shown | {"html": " ".join(re.sub(texts, "", shown["html"], flags=re.S).split())} for shown in replies]
    hidden = dict.fromkeys(("task", "undoable"))
    return [shape | hidden for shape in shapes], [(shown["said"], shown["warning"]) for shown in said]


def test_nothing_in_the_queue_tells_a_seeded_check_from_live_work(client, seeded, ann):
    client.force_login(ann)
    seen = {}
    reply = turn(client, seeded, "next")
    while len(seen) < 2:
        kind = task_of(reply).kind
        if kind not in seen:
            before = live_scores()
            seen[kind] = all_that_shows(client, seeded, reply)
            assert kind != "seed" or live_scores() == before
        reply = turn(client, seeded, "score", task=turn(client, seeded, "next")["task"], human_score=1)
    assert seen["seed"] == seen["cluster"]
    assert SeededCheck.objects.count() == Task.objects.filter(kind="seed", outcome="scored").count()
    for page in ("responses", "clusters", "quality", "jobs"):
        assert client.get(f"/items/{seeded.pk}/{page}/").status_code == 403
    for route in ("responses", "ratings", "clusters", "progress"):
        assert client.get(f"/api/v1/items/{seeded.pk}/{route}/").status_code == 403
    assert "cluster" not in client.get(seeded.project.get_absolute_url()).text


def test_on_the_board_a_seeded_check_has_a_proposal_and_is_undone_like_any_card(client, seeded, ann):
    client.force_login(ann)
    address = f"/items/{seeded.pk}/board/screen/"
    reply = client.post(address, {"action": "next"}).json()
    tasks = open_screen(seeded, ann)
    seeds = [task for task in tasks if task.kind == "seed"]
    assert 0 < len(seeds) < len(tasks)
    assert {bool(task.chances) for task in seeds} == {bool(task.chances) for task in tasks if task not in seeds}
    assert reply["html"].count('class="variant"') == len(tasks)
    assert reply["left"] is None
    marks = {str(task.place): str(agreed(task)) for task in tasks}
    posted = {"screen": reply["screen"], "places": list(marks), "marks": list(marks.values())}
    assert client.post(address, {"action": "confirm"} | posted).json()["said"] == f"Saved {len(tasks)} scores."
    assert SeededCheck.objects.filter(is_agreed=True).count() == len(seeds)
    assert Rating.objects.filter(created_by=ann).count() == len(tasks) - len(seeds)
    assert client.post(address, {"action": "undo", "screen": reply["screen"]}).json()["marks"] == marks
    assert not SeededCheck.objects.exists()


@pytest.mark.usefixtures("mail_server")
def test_a_rater_who_lapses_is_paused_and_their_later_scores_go_to_others(client, seeded, owner, ann, bob):
    client.force_login(ann)
    reply, good, bad = turn(client, seeded, "next"), [], []
    while reply["task"]:
        task = task_of(reply)
        has_lapsed = bool(good) and SeededCheck.objects.filter(task__pk__gt=good[0].pk).exists()
        reply = turn(client, seeded, "score", task=task.pk, human_score=(agreed(task) + has_lapsed) % 3)
        if task.kind == "cluster":
            (bad if has_lapsed else good).append(task)
    assert PAUSED in reply["html"]
    shown = Task.objects.filter(kind="seed", outcome="scored").values_list("response", flat=True)
    assert len(set(shown)) == len(shown)
    pause = Pause.objects.get()
    assert (pause.misses, pause.checks) == (6, 6)
    assert turn(client, seeded, "undo", task=bad[-1].pk)["said"] == ""
    assert [(message.to, message.subject) for message in mail.outbox] == [
        (["lead@example.org"], "ann is paused in Centre")
    ]

    client.force_login(owner)
    assert "after missing 6 of the last 6 seeded checks" in client.get(seeded.project.get_absolute_url()).text
    address = f"/projects/{seeded.project_id}/pauses/{pause.pk}/"
    sending = client.get(address).context["sending"]
    assert (sending.scores, sending.responses) == (len(bad), 3 * len(bad))
    client.post(address, {"digest": sending.digest})
    run_jobs()
    standing = Rating.objects.active().filter(created_by=ann)
    assert {rating.response_id for rating in standing} == {task.response_id for task in good}
    returned = {task.cluster_id for task in bad}
    assert not Member.objects.filter(cluster__in=returned, response__final__is_provisional=False).exists()
    client.post(f"/projects/{seeded.project_id}/raters/{ann.memberships.get().pk}/", {"resume": pause.pk})
    [row, _] = client.get(f"/projects/{seeded.project_id}/raters/").context["rows"]
    assert row["on_checks"].compared == len(shown)
    assert row["on_checks"].agreement == (len(shown) - 6) / len(shown)
    ask(seeded, seed_share=0)
    assert getattr(next_task(item=seeded, user=ann), "cluster_id", None) not in returned
    assert next_task(item=seeded, user=bob).cluster_id in returned


def test_sending_back_does_only_what_its_preview_showed(quiz, owner, ann):
    first, second = (cluster.representative for cluster in quiz.clusters.filter(unrated=3)[:2])
    decide(quiz, first.key, ann, 2)
    rate_response(response=second, user=ann, human_score=HumanScore(2))
    pause_rater(membership=ann.memberships.get(), by=owner)
    pause = Pause.objects.get()
    with pytest.raises(InputError, match="nothing was sent back"):
        send_scores_back(pause=pause, by=owner, is_whole=True, digest="of another list")
    later = decide(quiz, first.key, owner, 0)
    send_scores_back(pause=pause, by=owner, is_whole=True, digest=preview_sending_back(pause, is_whole=True).digest)
    assert not Rating.objects.active().filter(created_by=ann).exists()
    assert quiz.responses.filter(final__rating=later, final__is_provisional=False).count() == 3
    assert second.referrals.waiting().count() == 1


def test_a_rater_cannot_learn_the_seeded_responses_before_the_checks_are_on(client, quiz, ann):
    client.force_login(ann)
    assert client.get(f"/items/{quiz.pk}/responses/").status_code == 200
    fill(quiz, "seed", 1)
    assert client.get(f"/items/{quiz.pk}/responses/").status_code == 403


def test_a_seeded_check_does_not_stand_out_among_scores_that_were_sent_back(client, seeded, owner, ann, bob):
    for cluster in seeded.clusters.filter(unrated=3):
        decide(seeded, cluster.representative.key, ann, 1)
    pause_rater(membership=ann.memberships.get(), by=owner)
    pause = Pause.objects.get()
    send_scores_back(pause=pause, by=owner, is_whole=True, digest=preview_sending_back(pause, is_whole=True).digest)
    client.force_login(bob)
    assert "withdrawn" not in turn(client, seeded, "next")["html"]
    assert "withdrawn" not in client.post(f"/items/{seeded.pk}/board/screen/", {"action": "next"}).json()["html"]
    cards = {(task.kind, bool(task.chances)) for task in open_screen(seeded, bob)}
    assert cards == {("cluster", False), ("seed", False)}
