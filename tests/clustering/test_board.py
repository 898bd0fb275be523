"""The board: screens, proposals, leases, undo and blind checks."""

import io
import re

import pytest

from clustering.board import screens
from clustering.board.actions import confirm_screen, undo_screen
from clustering.board.layout import CARD_KEYS, proposed_score, screen_size
from clustering.board.screens import next_screen
from clustering.models import Check, ReviewPlan, Task
from clustering.review.actions import StaleError
from clustering.review.blind_checks import unread_and_settled
from clustering.review.error_level import RandomSample
from clustering.review.queue import next_task, release_tasks
from mptsite.archives.restoring import restore_project
from mptsite.archives.writing import archive_chunks
from scoring.engine.errors import InputError
from scoring.models import Item, Rating
from scoring.scores.referrals import refer_response
from tests.clustering.steps import decide, sample
from tests.highlighting import PASSAGE
from tests.support import final, import_csv, publish, rubric, run_jobs, trait

PLACES = ["bench", "window", "garden", "kitchen", "cellar", "attic"]
OPENINGS = ["the circuit has a gap near the", "my battery is too weak for the"]


@pytest.fixture
def bulbs(project, monkeypatch):
    """Twelve texts, of which those with a gap deserve 1. A screen holds six, and there are no blind checks."""
    monkeypatch.setattr(screens, "screen_size", lambda waiting, has_proposals: 6)
    rows = [f"{kind}-{place},{opening} {place}" for kind, opening in enumerate(OPENINGS) for place in PLACES]
    import_csv(project, "response_id,response\n" + "\n".join(rows), item="bulb", scale=(0, 1))
    run_jobs()
    ReviewPlan.objects.update(second_share=0, audit_share=0)
    return project.items.get()


def deserved(task):
    return int("gap" in task.response.text)


def confirm(tasks, **changed):
    marks = {task.place: changed.get(CARD_KEYS[task.place], str(deserved(task))) for task in tasks}
    return confirm_screen(item=tasks[0].item, user=tasks[0].rater, screen=tasks[0].screen, marks=marks)


def test_a_class_of_36_takes_two_screens_with_or_without_proposals():
    assert [screen_size(36), screen_size(18)] == [18, 18]
    assert [screen_size(36, has_proposals=False), screen_size(24)] == [12, 24]
    assert max(screen_size(count, has_proposals=has) for count in range(200) for has in (True, False)) == len(CARD_KEYS)


def test_a_later_screen_proposes_from_an_earlier_one_with_no_job_between(bulbs, ann):
    first = next_screen(item=bulbs, user=ann)
    assert [task.chances for task in first] == [[]] * 6
    assert confirm(first) == (6, 0, 0)
    second = next_screen(item=bulbs, user=ann)
    assert [proposed_score(task.chances) for task in second] == sorted(map(deserved, second), reverse=True)
    confirm(second)
    assert next_screen(item=bulbs, user=ann) == []
    assert Rating.objects.filter(created_by=ann).count() == 12
    assert not unread_and_settled(bulbs).exists()


def test_a_screen_is_leased_saved_whole_and_saved_once(bulbs, ann, bob):
    tasks = next_screen(item=bulbs, user=ann)
    assert next_screen(item=bulbs, user=ann) == tasks
    assert not {task.response for task in tasks} & {task.response for task in next_screen(item=bulbs, user=bob)}
    with pytest.raises(InputError, match="Choose a score"):
        confirm(tasks, f="7")
    with pytest.raises(InputError, match="every card"):
        confirm(tasks[:-1])
    with pytest.raises(StaleError, match="nothing was recorded"):
        confirm_screen(item=bulbs, user=bob, screen=tasks[0].screen, marks={task.place: "0" for task in tasks})
    assert not Rating.objects.exists()
    Task.objects.filter(pk=tasks[0].pk).update(outcome=Task.Outcome.RELEASED)
    assert confirm(tasks, b="skip", c="off_topic") == (4, 1, 1)
    with pytest.raises(StaleError, match="saved already"):
        confirm(tasks)
    assert Rating.objects.count() == 4


def test_undo_gives_the_screen_back_but_for_what_was_decided_since(bulbs, ann, owner):
    tasks = next_screen(item=bulbs, user=ann)
    confirm(tasks, b="skip")
    decide(bulbs, tasks[0].response.key, owner, 1)
    next_screen(item=bulbs, user=ann)
    marks, kept = undo_screen(item=bulbs, user=ann, screen=tasks[0].screen)
    assert marks == {1: "skip"} | {task.place: str(deserved(task)) for task in tasks[2:]}
    assert kept == 1
    assert [task.response for task in next_screen(item=bulbs, user=ann)] == [task.response for task in tasks[1:]]
    assert final(bulbs, tasks[2].response.key) == (None, "none", True)


def test_a_second_score_has_no_proposal_and_looks_like_an_ordinary_card(bulbs, ann, bob, client):
    bulbs.texts.create(language="en", model_answers=["the circuit has a gap"])
    run_jobs()
    before = {task.response: task.chances for task in next_screen(item=bulbs, user=bob)}
    Task.objects.all().delete()
    ReviewPlan.objects.update(second_share=1)
    decide(bulbs, "1-attic", ann, 1)
    ReviewPlan.objects.update(second_share=0)
    client.force_login(bob)
    html = client.post(f"/items/{bulbs.pk}/board/screen/", {"action": "next"}).json()["html"]
    tasks = next_screen(item=bulbs, user=bob)
    assert sorted(task.kind for task in tasks if not task.chances) == ["cluster", "second"]
    cards = re.findall(r'<li class="board-card.*?</li>', html, re.DOTALL)
    tags = [re.findall(r"<(?!/?mark)[^>]*>", re.sub(r'(place|key|shortcuts)="\w+"', "", card)) for card in cards]
    assert tags[0] == tags[1]
    # Ann's hidden 1 for a weak battery must not come through in the proposals for the others.
    assert {proposed_score(task.chances) for task in tasks if task.chances and not deserved(task)} == {0}
    assert any(before.values())
    confirm(tasks)
    check = Check.objects.get()
    assert (check.is_disputed, check.is_independent) == (True, True)
    assert undo_screen(item=bulbs, user=bob, screen=tasks[0].screen).kept == 1


def test_a_large_item_shows_its_settled_responses_only_as_a_blind_sample(unrated, ann, bob, monkeypatch):
    monkeypatch.setattr(screens, "SMALL_ITEM", 5)
    ReviewPlan.objects.update(audit_share=1)
    decide(unrated, "rights0", ann, 2)
    run_jobs()
    tasks = next_screen(item=unrated, user=bob)
    [audit] = [task for task in tasks if task.kind == Task.Kind.AUDIT]
    assert audit.response.final.score == 2
    assert [task.chances for task in tasks] == [[]] * 3  # The only score to go by is the hidden one.
    assert {task.response.language for task in tasks} == {"en"}
    confirm(tasks)
    assert Check.objects.get().is_disputed


def test_a_check_by_someone_who_was_shown_a_proposal_is_not_independent(bulbs, ann):
    publish(bulbs, rubric(trait("Gap", [{"phrase": "gap"}])))
    shown = next_screen(item=bulbs, user=ann)[0]
    assert proposed_score(shown.chances) == 1
    release_tasks(item=bulbs, user=ann)
    assert not sample(bulbs, shown.response.key, ann, 1).is_independent


def test_the_queue_takes_over_from_the_board_and_lets_its_cards_go(bulbs, ann):
    next_screen(item=bulbs, user=ann)
    task = next_task(item=bulbs, user=ann)
    assert list(Task.objects.leased()) == [task]


def test_a_highlight_shows_its_place_and_a_referral_its_note(project, owner, ann, client):
    import_csv(project, "response_id,response,spans\na,bridge,36-42\nb,ferry,4-9\n", item="where", scale=(0, 1))
    item = project.items.get()
    item.texts.update_or_create(language="en", defaults={"stimulus": PASSAGE})
    item.responses.update(partition="development")
    run_jobs()
    refer_response(response=item.responses.get(key="b"), user=owner, note="Is this enough?")
    client.force_login(ann)
    html = client.post(f"/items/{item.pk}/board/screen/", {"action": "next"}).json()["html"]
    assert "at noon" in html
    assert "Is this enough?" in html
    assert confirm(next_screen(item=item, user=ann)) == (2, 0, 0)


def test_half_marks_and_screens_travel_in_an_archive(bulbs, owner):
    Item.objects.update(step=0.5)
    bulbs.refresh_from_db()
    confirm(next_screen(item=bulbs, user=owner), a="0.5")
    next_screen(item=bulbs, user=owner)
    copy = restore_project(file=io.BytesIO(b"".join(archive_chunks(bulbs.project))), user=owner).items.get()
    assert copy.scale == (0, 0.5, 1)
    for name in ("response__final__score", "chances"):
        before, after = (item.tasks.order_by("pk").values_list(name, flat=True) for item in (bulbs, copy))
        assert list(after) == list(before)


def test_learning_is_offered_once_the_learner_would_take_the_scores(bulbs, owner, client):
    bulbs.responses.update(partition="development")
    client.force_login(owner)
    for is_offered in (False, True):
        confirm(next_screen(item=bulbs, user=owner))
        assert ("learn a rubric" in client.get(f"/items/{bulbs.pk}/clusters/").text) is is_offered


def test_raters_see_the_guide_the_descriptors_and_the_students_numbers(project, ann, client):
    import_csv(project, "response_id,response,price\na,it is 12,6\nb,it is 12,7\n", item="cost", scale=(0, 1))
    item = project.items.get()
    item.texts.update_or_create(language="en", defaults={"guide": "Twice the price.", "model_answers": ["Double it"]})
    level = {"score": 1, "descriptor": "A sound total", "traits": ["Cost"]}
    publish(item, rubric(trait("Cost", [{"value": "2*[[price]]"}]), levels=[level]))
    client.force_login(ann)
    for name in ("queue", "board"):
        page = client.get(f"/items/{item.pk}/{name}/").text
        assert re.findall("A sound total|Twice the price|Double it", page)[:3] == [
            "A sound total",
            "Twice the price",
            "Double it",
        ]
    html = client.post(f"/items/{item.pk}/board/screen/", {"action": "next"}).json()["html"]
    assert sorted(re.findall(r"price</bdi> = <bdi>(\d)", html)) == ["6", "7"]


@pytest.mark.parametrize(("unread", "lacking"), [(0, 0), (1, 0), (9, 4), (60, 30), (1000, 30)])
def test_the_sample_and_its_rulings_are_never_more_than_reading_all(unread, lacking):
    assert RandomSample(0.05, [], unread=unread).lacking == lacking
