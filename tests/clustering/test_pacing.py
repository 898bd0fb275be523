from django.db import connection

from clustering.pacing import in_turns
from clustering.serving import next_task
from scoring.items import create_item


def lots(item):
    return [len(lot) for lot in in_turns(range(60), item)]


def test_a_job_writes_less_at_a_time_only_while_it_would_hold_up_a_rater(unrated, ann):
    other = create_item(project=unrated.project, key="other", min_score=0, max_score=2)
    assert lots(unrated) == [60]
    next_task(item=unrated, user=ann)
    assert lots(unrated) == [50, 10]
    assert lots(other) == {"sqlite": [50, 10], "postgresql": [60]}[connection.vendor]
