"""The queue and the board that run on from item to item."""

import re

import pytest
from django.urls import reverse

from clustering.models import ReviewPlan, Task
from gradebook.models import Weight
from tests.support import import_csv, run_jobs


@pytest.fixture
def items(project):
    """Three items, each with one response that has no score."""
    for key, top in (("one", 1), ("two", 3), ("three", 1)):
        import_csv(project, f"response_id,response\nr,an answer to {key}\n", item=key, scale=(0, top))
    run_jobs()
    ReviewPlan.objects.update(second_share=0, audit_share=0)
    return list(project.items.all())


class Page:
    """Posts what the page's script would."""

    def __init__(self, client, user, project, route):
        client.force_login(user)
        self.client, self.url, self.reply = client, reverse(route, args=[project.pk]), {}

    def act(self, action, **fields):
        where = {name: self.reply.get(name) or "" for name in ("item", "task", "screen")}
        self.reply = self.client.post(self.url, {"action": action, **where, **fields}).json()
        return self.reply

    def score(self, score):
        if "task" in self.reply:
            return self.act("score", human_score=score)
        return self.act("confirm", places=[0], marks=[score])

    def undo(self):
        return self.act("undo", **{"task" if "task" in self.reply else "screen": self.reply["undoable"]})


@pytest.fixture(params=["project-turn", "project-screen"])
def rating(request, client, ann, project, items):
    return Page(client, ann, project, request.param)


def test_it_runs_on_in_the_tests_order_and_undoes_across_the_join(rating, items):
    assert "Question 1 of 3" in rating.act("next")["parts"]["question"]
    parts = rating.score(1)["parts"]
    assert "Question 2 of 3" in parts["question"]
    assert re.findall(r'aria-label="Score (\d)"', parts["scale"]) == list("0123")
    assert "Question 1 of 3" in rating.undo()["parts"]["question"]
    assert items[0].responses.get().final.score is None
    assert [task.item for task in Task.objects.leased()] == [items[0]]
    assert [rating.score(score)["item"] for score in (0, 3, 1)] == [items[1].pk, items[2].pk, None]
    assert [item.responses.get().final.score for item in items] == [0, 3, 1]
    assert rating.undo()["item"] == items[2].pk


def test_it_passes_over_what_another_rater_holds_and_comes_back(rating, items, bob, project):
    other = Page(type(rating.client)(), bob, project, "project-turn")
    other.act("next")
    assert rating.act("next")["item"] == items[1].pk
    other.act("release")
    assert rating.act("next", item="", task="", screen="")["item"] == items[1].pk
    assert [rating.score(1)["item"] for _ in items] == [items[2].pk, items[0].pk, None]


def test_an_item_of_no_weight_is_left_out(rating, items):
    Weight.objects.create(item=items[0], factor=0)
    assert "Question 2 of 3" in rating.act("next")["parts"]["question"]
