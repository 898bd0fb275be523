"""What a file that arrives in the middle of a review does to its clusters."""

from clustering.review.actions import flag_task
from clustering.review.queue import next_task
from tests.clustering.steps import member_of, rate
from tests.support import final, import_csv, run_jobs


def import_later(project, rows):
    import_csv(project, f"response_id,response,score\n{rows}\n", item="civics")
    run_jobs()


def test_scores_that_contradict_a_decision_make_it_yellow_until_it_is_made_again(project, unrated, ann):
    rate(unrated, ann, 2)
    import_later(project, "same,the bill of rights,2")
    assert member_of(unrated, "typo0").cluster.colour == "green"

    import_later(project, "other,the bill of rights,0")
    cluster, typo = member_of(unrated, "typo0").cluster, final(unrated, "typo0")
    assert cluster.colour == "yellow"
    assert cluster.reason == "ratings_conflict"
    assert typo == (2, "cluster", True)

    assert cluster in [rate(unrated, ann, 2).cluster for _ in range(4)]
    run_jobs()
    assert member_of(unrated, "typo0").cluster.colour == "green"
    assert final(unrated, "typo0") == (2, "cluster", False)


def test_a_copy_takes_over_from_a_revised_representative(project, unrated, ann):
    cluster = member_of(unrated, "rights0").cluster
    import_later(project, f"{cluster.representative.key},silver,")
    task = next_task(item=unrated, user=ann)
    assert task.cluster == cluster
    assert task.response.text == "the bill of rights"
    assert task.response.is_current
    flag_task(task=task, note="Is this enough?")
    assert member_of(unrated, "typo0").cluster.reason == "questioned"


def test_members_are_grouped_afresh_when_their_representative_and_its_copies_are_revised(project, unrated):
    import_later(project, "\n".join(f"rights{n},silver," for n in range(6)))
    assert member_of(unrated, "typo0").cluster.representative.text == "the bill of rigths"
