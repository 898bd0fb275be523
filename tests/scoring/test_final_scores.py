import pytest

from clustering.clusters.decisions import decide_cluster
from scoring.engine.errors import InputError
from scoring.engine.tables.writing import csv_chunks
from scoring.models import Rating
from scoring.projects.items import update_item
from scoring.reports.report import summary_of
from scoring.scores.export import export_rows
from scoring.scores.human import development_responses
from scoring.scores.publish import publish_rubric
from scoring.scores.ratings import HumanScore, rate_response, undo_rating
from tests.support import PIZZA, final, import_csv, publish, rows_of, rubric, run_jobs, trait


def decide(item, key, user, score):
    cluster = item.current_responses().get(key=key).member.cluster
    return decide_cluster(cluster=cluster, revision=cluster.revision, user=user, human_score=HumanScore(score))


def test_each_source_overrules_the_one_below(project, item, owner):
    assert final(item, "r40") == (2, "inferred", False)
    publish(item, rubric(trait("Answer", ["48"])))
    assert final(item, "r40") == (1, "rubric", True)
    decide(item, "r40", owner, 0)
    assert final(item, "r40") == (0, "cluster", False)
    import_csv(project, "response_id,response,score,score2\nr40,2*16=32 so 48,2,1\n", item="q")
    assert final(item, "r40") == (2, "imported", False)
    direct = rate_response(response=item.responses.get(key="r40"), user=owner, human_score=HumanScore(code="off_topic"))
    publish(item)
    assert final(item, "r40") == (None, "direct", False)
    undo_rating(rating=direct, user=owner)
    assert final(item, "r40") == (2, "imported", False)
    assert Rating.objects.filter(pk=direct.pk).exists()


def test_a_second_rating_is_never_final_by_itself(project):
    import_csv(project, "response_id,response,score2\n1,a,1\n", item="q")
    assert final(project.items.get(), "1") == (None, "none", True)


def test_a_failure_never_becomes_a_score(project, item):
    import_csv(project, "response_id,response\nbroken,it is 48 <math><mn>\n", item="q")
    run_jobs()
    assert final(item, "broken") == (None, "none", True)
    publish(item)
    response = item.responses.get(key="broken")
    assert final(item, "broken") == (None, "none", True)
    assert response.final.machine.flag == "unreadable"
    assert response.member.cluster.colour == "yellow"


def test_a_version_takes_over_only_when_it_has_scored_everything(item, owner):
    first = publish(item)
    publish_rubric(item=item, rubric=rubric(trait("Nothing", ["7"])), user=owner)
    item.refresh_from_db()
    assert item.version == first
    assert final(item, "r40")[0] == 2
    run_jobs()
    assert final(item, "r40")[0] == 0


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PIZZA, "Nothing has changed"),
        (rubric(trait("T", ["1"], points=3)), "scale is 0 to 2"),
        (rubric(trait("T", ["2*"])), "Something must follow"),
        (rubric(trait("T")), "no rules"),
    ],
)
def test_a_rubric_that_is_not_fit_is_not_published(item, content, message):
    publish(item)
    with pytest.raises(InputError, match=message):
        publish(item, content)


def test_a_scale_must_hold_the_scores_given(item, owner):
    with pytest.raises(InputError, match="from 0 to 2"):
        update_item(item=item, user=owner, title="", min_score=0, max_score=1, prompts={})


def test_held_out_figures_use_independent_ratings_only(item, owner):
    publish(item)
    decide(item, "r44", owner, 2)
    item.refresh_from_db()
    assert summary_of(item).figures.tally.n == 10


@pytest.mark.parametrize(("partition", "label"), [("development", 2), ("held_out", None)])
def test_a_decision_made_on_a_held_out_response_teaches_nothing(item, owner, partition, label):
    cluster = item.responses.get(key="r44").member.cluster
    item.responses.filter(pk=cluster.representative_id).update(partition=partition)
    decide(item, "r44", owner, 2)
    labelled = development_responses(item)
    assert {each.human for each in labelled if each.text.startswith("four")} == {label}
    assert not item.responses.filter(pk__in=[each.response_id for each in labelled], partition="held_out").exists()


def test_the_export_gives_each_score_with_its_source_and_explanation(client, project, item, owner):
    import_csv(project, "response_id,response,source,école\nminus,-48,=1+1,Léon\n", item="q")
    publish(item, rubric(trait("Method", ["2*16"], feedback="Show it."), trait("Answer", ["48"])))
    decide(item, "r44", owner, 0)
    client.force_login(owner)
    content = b"".join(client.get(f"/items/{item.pk}/scores.csv").streaming_content).decode()
    rows = {row["response_id"]: row for row in rows_of(content)}
    assert content.startswith("\ufeff")
    assert len(rows) == 53
    assert [(rows[key]["final_score"], rows[key]["source"]) for key in ("r0", "r40", "r44")] == [
        ("2", "imported"),
        ("2", "rubric"),
        ("0", "cluster"),
    ]
    assert rows["r44"]["explanation"].startswith("Cluster decision by owner")
    assert '"2*16" matched “2*16”' in rows["r40"]["explanation"]
    assert [
        rows["minus"][name]
        for name in ("response", "attribute:source", "école", "trait:Answer", "feedback", "rubric_version")
    ] == [
        "'-48",
        "'=1+1",
        "Léon",
        "0",
        "Show it.",
        "1",
    ]


def test_without_a_rubric_the_export_still_tells_the_truth(project):
    import_csv(
        project, "response,score,score2\nit is 48,1,0\nit is 48,,\npurple monkey,,\n ,,0\n<math><apply>,,\n", item="q"
    )
    run_jobs()
    rows = rows_of("".join(csv_chunks(export_rows(list(project.items.all())))))
    assert [(row["score"], row["score2"], row["flag"], row["explanation"][:14]) for row in rows] == [
        ("1", "0", "", "Imported score"),
        ("", "", "", "Inferred from "),
        ("", "", "", "A guess: nothi"),
        ("", "0", "blank", "It says nothin"),
        ("", "", "unreadable", "Not scored. Th"),
    ]
