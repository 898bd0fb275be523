"""Identical responses to an item are exported with one score, unless a person scored them singly."""

import re
from collections import defaultdict
from contextlib import suppress
from random import Random

import pytest

from clustering.clusters.decisions import undo_decision
from clustering.clusters.split_merge import split_cluster
from clustering.models import Check, Member, Move, ReviewPlan
from clustering.review.settings import change_plan
from scoring.engine.errors import InputError
from scoring.models import Rating
from scoring.scores.export import export_rows
from scoring.scores.ratings import HumanScore, rate_response, undo_rating
from tests.clustering.steps import decide, member_of, turn
from tests.support import final, import_csv, run_jobs

# Each is near the next, so that a text can lie between two representatives.
TEXTS = [f"{'it is ' * (extra // 2)}{'it ' * (extra % 2)}green photosynthesis" for extra in range(9)]
SINGLY = ("adjudication", "direct", "imported")


def add(project, rows):
    import_csv(project, "response_id,response\n" + "\n".join(rows), item="q", scale=(0, 2))
    run_jobs()
    return project.items.get(key="q")


@pytest.fixture
def between(project, owner):
    """The response `early` has the score 2, and a later cluster with the score 0 is nearer to its text."""
    item = add(project, [f"a,{TEXTS[0]}", f"b,{TEXTS[0]}", f"early,{TEXTS[3]}"])
    decide(item, "a", owner, 2)
    add(project, [f"c,{TEXTS[4]}"])
    decide(item, "c", owner, 0)
    assert final(item, "early")[0] == 2
    return item


@pytest.mark.parametrize("is_from_an_earlier_release", [False, True])
def test_a_later_copy_joins_the_first_and_not_the_nearest_cluster(project, between, is_from_an_earlier_release):
    if is_from_an_earlier_release:
        Member.objects.filter(response__key="early").update(variant="another digest")
    add(project, [f"late,{TEXTS[3]}"])
    assert final(between, "late") == (2, "cluster", False)


def test_copies_that_are_found_apart_are_brought_together(project, between, owner):
    add(project, [f"late,{TEXTS[3]}"])
    late = member_of(between, "late")
    late.response.coverage.all().delete()
    Member.objects.filter(pk=late.pk).update(cluster=member_of(between, "c").cluster)
    decide(between, "c", owner, 0)
    assert final(between, "late")[0] == 0
    run_jobs()
    assert final(between, "late") == (2, "cluster", False)


def test_reclustering_keeps_the_numbers_of_unchanged_clusters(client, unrated, owner):
    def numbers():
        return dict(Member.objects.values_list("response__key", "cluster__number"))

    before, opened = numbers(), member_of(unrated, "rights0").cluster
    change_plan(item=unrated, user=owner, error_level=0.05, tolerance=0, second_share=0, audit_share=0)
    run_jobs()
    moved = {key: number for key, number in numbers().items() if number != before[key]}
    assert moved.keys() == {"typo0", "typo1", "lights0"}
    assert min(moved.values()) > max(before.values())
    client.force_login(owner)
    stale = client.post(f"{opened.get_absolute_url()}decision/", {"human_score": 1, "revision": 0}, follow=True)
    assert "changed after you opened it" in stale.text


class Team:
    """Does things at random, in the queue and on the pages."""

    def __init__(self, seed, client, project, people):
        self.random, self.client, self.project, self.people = Random(seed), client, project, people
        self.item = self.add_some()

    def add_some(self, _=None):
        """Some of the ids are known, so those rows are revisions."""
        keys = self.random.sample(range(80), 8)
        return add(self.project, [f"r{key},{self.random.choice(TEXTS)}" for key in keys])

    def work_in_the_queue(self, user):
        self.client.force_login(user)
        shown = turn(self.client, self.item, "next")
        members, similar = (
            re.findall(rf'name="{name}" value="(\w+)"', shown["html"]) for name in ("member", "similar")
        )
        action = self.random.choice(["score"] * 6 + ["undo"] * 3 + ["alone", "flag"])
        fields = {
            "task": shown["undoable" if action == "undo" else "task"] or "",
            "human_score": self.random.randrange(3),
            "unticked": [variant for variant in members if self.random.random() < 0.2],
            "merged": similar[: self.random.randrange(2)],
            "variant": members[:1],
            "note": "Why?",
        }
        turn(self.client, self.item, action, **fields)
        turn(self.client, self.item, "release")

    def decide(self, user):
        decide(self.item, self.any_member().response.key, user, self.random.randrange(3))

    def rate(self, user):
        rate_response(response=self.any_member().response, user=user, human_score=HumanScore(self.random.randrange(3)))

    def split(self, user):
        member = self.any_member()
        split_cluster(cluster=member.cluster, revision=member.cluster.revision, user=user, variants=[member.variant])

    def undo_decision(self, user):
        cluster = self.any_member().cluster
        undo_decision(cluster=cluster, revision=cluster.revision, user=user, may_undo_others=True)

    def undo_ruling(self, user):
        if ruling := Rating.objects.active().filter(source="adjudication").last():
            undo_rating(rating=ruling, user=user)

    def regroup(self, user):
        shares = {"second_share": 0.4, "audit_share": 0.4}
        change_plan(item=self.item, user=user, error_level=0.05, tolerance=self.random.choice([0, 0.15, 0.3]), **shares)

    def any_member(self):
        return self.random.choice(Member.objects.order_by("pk"))

    def act(self):
        rare = [self.add_some, self.decide, self.rate, self.split, self.undo_decision, self.undo_ruling, self.regroup]
        with suppress(InputError):
            self.random.choice([self.work_in_the_queue] * 14 + rare)(self.random.choice(self.people))


def scores_by_text(item):
    header, *rows = export_rows([item])
    scores = defaultdict(set)
    for row in (dict(zip(header, cells, strict=True)) for cells in rows):
        if row["source"] not in SINGLY:
            scores[row["response"]].add((row["final_score"], row["code"]))
    return scores


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.slow
def test_copies_never_export_with_different_scores(client, project, ann, bob, owner, seed):
    team = Team(seed, client, project, [ann, bob, owner])
    ReviewPlan.objects.update(second_share=0.4, audit_share=0.4)
    for _ in range(70):
        team.act()
        run_jobs()
        scores = scores_by_text(team.item)
        assert {text: found for text, found in scores.items() if len(found) > 1} == {}
        for check in Check.objects.ruled().filter(response__is_current=True):
            assert scores[check.response.text] <= {(check.ruling.score, "")}
    assert Check.objects.filter(ruling__isnull=False).exists()
    assert Move.objects.exists()


def test_moving_a_text_that_differs_only_in_spacing_to_its_copy_takes_no_second_job(project):
    text = "the whole is 9 and 6 are shaded and 3 are not "
    item = add(
        project, [f"{key}{number},{text}{end}" for number in (1, 2) for key, end in (("a", "shaded"), ("b", "shade d"))]
    )
    assert Move.objects.count() == 1
    assert not item.clusters.filter(reason="pending").exists()
    assert item.jobs.filter(kind="cluster").count() == 1
