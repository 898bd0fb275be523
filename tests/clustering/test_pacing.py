from django.db import connection

from clustering.clusters.pacing import paced_batches
from clustering.review.queue import next_task
from scoring.projects.items import create_item


def batches(item):
    return [len(batch) for batch in paced_batches(range(60), item)]


def test_a_job_writes_less_at_a_time_only_while_it_would_hold_up_a_rater(unrated, ann):
    other = create_item(project=unrated.project, key="other", min_score=0, max_score=2)
    assert batches(unrated) == [60]
    next_task(item=unrated, user=ann)
    assert batches(unrated) == [50, 10]
    assert batches(other) == {"sqlite": [50, 10], "postgresql": [60]}[connection.vendor]
