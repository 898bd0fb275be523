"""Three people do things in no sensible order."""

import re
from random import Random

import pytest
from django.db.models import Count, F

from clustering.models import Member, ReviewPlan
from clustering.review.settings import change_plan
from scoring.models import FinalScore
from scoring.scores.final import refresh_finals
from tests.support import import_csv, run_jobs

ACTIONS = ["score"] * 4 + ["undo"] * 4 + ["alone", "rearrange", "skip", "flag", "unskip", "next"]


def finals():
    return list(FinalScore.objects.order_by("pk").values_list("source", "score", "code", "is_provisional", "rating"))


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.slow
def test_final_scores_are_always_what_the_ratings_imply(client, project, unrated, ann, bob, owner, seed):
    random, seen = Random(seed), {}
    ReviewPlan.objects.update(second_share=0.5, audit_share=0.3)
    for step in range(60):
        user = random.choice([ann, bob, owner])
        last = seen.get(user, {"html": "", "task": None, "undoable": None})
        action = random.choice(ACTIONS)
        members, similar = (re.findall(rf'name="{name}" value="(\w+)"', last["html"]) for name in ("member", "similar"))
        fields = {
            "action": action,
            "task": last["undoable" if action == "undo" else "task"] or "",
            "human_score": random.choice(["0", "2", "2", "blank"]),
            "unticked": [each for each in members if random.random() < 0.3],
            "merged": [each for each in similar if random.random() < 0.5],
            "variant": members[:1],
            "note": "Why?",
        }
        client.force_login(user)
        turn = client.post(f"/items/{unrated.pk}/queue/turn/", fields).json()
        seen[user] = last if "problem" in turn else turn
        if step % 20 == 19:
            import_csv(
                project, f"response_id,response\nrights{step % 3},the bill of right{step * '!'}\n", item="civics"
            )
            change_plan(
                item=unrated, user=owner, error_level=0.05, tolerance=step / 200, second_share=0.5, audit_share=0.3
            )
        if step % 10 == 9:
            run_jobs()
            assert not unrated.clusters.annotate(count=Count("members")).exclude(size=F("count")).exists()
            assert not unrated.current_responses().exclude(estimate__cluster=F("member__cluster__number")).exists()
        stored = finals()
        refresh_finals(unrated)
        assert finals() == stored
        for member in Member.objects.filter(response__final__source="cluster", response__is_current=True):
            assert member.response.final.rating == member.cluster.decision()
