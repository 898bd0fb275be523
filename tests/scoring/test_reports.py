import io
import json
import re
from zipfile import ZipFile

import pytest

from clustering.clusters.decisions import decide_cluster
from scoring.engine.evaluation.checks import CheckOutcome, Profile
from scoring.models import Opening, Rating
from scoring.reports.dashboard import dashboard
from scoring.reports.options import Options, subgroup_columns
from scoring.reports.report import build_report, summary_of
from scoring.scores.ratings import HumanScore, rate_response, undo_rating
from tests.highlighting import reference_rubric
from tests.support import import_csv, publish, rows_of, rubric, run_jobs, trait

ANSWER_ONLY = rubric(trait("Answer", ["48"]))
SCHOOL = "</script><b>=North"


def imported(project, header, rows, **options):
    lines = [f"{len(rows)}-{number},{row}" for number, row in enumerate(rows)]
    item = import_csv(project, "\n".join([f"response_id,{header}", *lines]), item="q", **options).items[0]
    run_jobs()
    item.refresh_from_db()
    return item


@pytest.fixture
def rated(project):
    """Sixty held-out responses, all scored twice. The rubric misses the method in words."""
    kinds = ["2 x 16 so 48,2,2,1"] * 3 + ["double and add: 48,2,2,1"] + ["it is 48,1,1,0", "no idea,0,0,0"] * 4
    rows = [f"{kind},{school}" for kind in kinds * 10 for school in (SCHOOL, "South")]
    item = imported(project, "response,score,score2,method,school", rows)
    publish(item)
    return item


def report_on(item, number=1):
    return build_report(item=item, version=item.versions.get(number=number), options=Options())


def held_out(item):
    return item.current_responses().filter(partition="held_out").order_by("pk")


def test_a_report_is_on_held_out_responses_with_second_ratings_and_traits(rated):
    evaluation = report_on(rated).evaluation
    missed = held_out(rated).filter(text__startswith="double").count()
    assert evaluation.figures.tally.n == 60
    assert evaluation.figures.double_scored == 60
    assert evaluation.figures.confusion[2, 1] == missed > 0
    assert {name: own.confusion[1, 0] for name, own in evaluation.traits.items()} == {"Method": missed}


def test_an_earlier_version_is_judged_on_later_responses_too(item):
    publish(item, ANSWER_ONLY)
    publish(item)
    imported(item.project, "response,score", ["48 it is,1"] * 6 + ["<math>48,1"] * 40)
    report = report_on(item, 1)
    assert report.evaluation.figures.confusion[2, 1] == 4
    assert report.evaluation.figures.tally.total == held_out(item).filter(final__source="imported").count()
    assert "it leaves too many responses unscored" in report.evaluation.verdict.failures
    assert report.exposure.versions == 2


def test_cluster_decisions_codes_and_undone_ratings_are_no_truth(item, owner):
    publish(item)
    first, second, third = held_out(item).filter(final__source="rubric")
    cluster = first.member.cluster
    decide_cluster(cluster=cluster, user=owner, human_score=HumanScore(1), revision=cluster.revision)
    undo_rating(rating=rate_response(response=second, user=owner, human_score=HumanScore(1)), user=owner)
    rate_response(response=third, user=owner, human_score=HumanScore(code="blank"))
    report = report_on(item)
    assert report.evaluation.figures.tally.total == 10
    assert report.sample.ratings.coded == 1


def test_an_adjudication_is_the_truth_and_no_part_of_the_raters_agreement(item, owner):
    publish(item)
    response = held_out(item).filter(final__source="imported", final__score=0).first()
    before = summary_of(item).figures.metrics["accuracy"].value
    Rating.objects.create(response=response, source="direct", is_second=True, score=1, created_by=owner)
    Rating.objects.create(response=response, source="adjudication", score=1, created_by=owner)
    [case] = [case for case in report_on(item).sample.cases if case.id == response.pk]
    assert case.human == 1
    assert case.pair == (0, 1)
    assert before == 1
    assert summary_of(item).figures.metrics["accuracy"].value == 0.9


def test_ratings_from_review_are_called_biased_until_a_random_sample_is_rated(client, project, owner, monkeypatch):
    monkeypatch.setattr("scoring.reports.fair_sample.FEWEST", 3)
    item = imported(project, "response", ["it is 48"] * 40, scale=(0, 2))
    publish(item)
    client.force_login(owner)
    responses = [item.responses.get(pk=pk) for pk in report_on(item).sample.ratings.unrated]
    for response in responses[-2:]:
        rate_response(response=response, user=owner, human_score=HumanScore(0))
    assert "The sample may be biased" in client.get(project.get_absolute_url()).text
    assert "The sample may be biased" in client.get(f"/items/{item.pk}/evaluation/").text
    for response in responses[:3]:
        rate_response(response=response, user=owner, human_score=HumanScore(1))
    report = report_on(item)
    assert not report.sample.ratings.is_biased
    assert report.evaluation.figures.confusion == {(1, 1): 3}


def test_a_machine_s_trait_columns_are_no_truth(project):
    item = imported(project, "response,score,machine_score,trait:Answer", ["48,1,1,1", "no,0,0,0"] * 8)
    publish(item, ANSWER_ONLY)
    assert report_on(item).evaluation.traits == {}
    assert subgroup_columns(item) == []


def test_opening_a_cell_is_deliberate_and_recorded(client, rated, member):
    client.force_login(member("author"))
    cell = f"/items/{rated.pk}/evaluation/1/responses/?human=2&machine=1"
    assert "double and add" not in client.get(cell).text
    assert not Opening.objects.exists()
    assert "double and add" in client.post(cell, follow=True).text
    client.post(cell)
    missed = held_out(rated).filter(text__startswith="double")
    assert [each.response for each in Opening.objects.order_by("response")] == list(missed)
    assert f"{len(missed)} by author" in client.get(f"/items/{rated.pk}/evaluation/").text
    assert "no idea" not in client.get(cell.replace("human=2&machine=1", "human=0")).text
    publish(rated, ANSWER_ONLY)
    assert [report_on(rated, number).exposure.opened_before_publishing for number in (1, 2)] == [0, len(missed)]


def test_each_count_links_to_that_many_responses(client, rated, owner):
    imported(rated.project, "response,score,method,school", ["<math>48,1,0,South"] * 8)
    client.force_login(owner)
    page = client.get(f"/items/{rated.pk}/evaluation/?by=school").text
    counts = dict(re.findall(r'href="([^"]*/1/responses/[^"]*)">(\d+)<', page))
    assert len(counts) > 20
    listed = {link: str(client.get(link.replace("&amp;", "&")).context["page"].paginator.count) for link in counts}
    assert listed == counts


@pytest.mark.parametrize("query", ["human=x", "sent=101", "column=response_id&group=1", "kind=all"])
def test_a_bad_cell_is_refused(client, item, owner, query):
    publish(item)
    client.force_login(owner)
    assert client.post(f"/items/{item.pk}/evaluation/1/responses/?{query}").status_code == 400
    assert not Opening.objects.exists()


def test_the_project_s_defaults_reach_the_dashboard(client, rated, owner):
    client.force_login(owner)
    assert "valid choice" in client.get(f"/items/{rated.pk}/evaluation/?profile=lax").text
    client.post(f"/items/{rated.pk}/evaluation/defaults/", {"profile": "naep", "by": "school"})
    verdict = dashboard(rated.project)[0].report.verdict
    assert verdict.profile == Profile.NAEP
    assert verdict.checks[1].key == "subgroup:school"


def test_the_downloads_are_whole_and_keep_text_as_text(client, rated, owner):
    client.force_login(owner)
    page = client.get(f"/items/{rated.pk}/evaluation/1/report.html?by=school").text
    content = page[: page.index("</main>")]
    assert "North" in content
    assert [each for each in (SCHOOL, "\\u003Cb\\u003E", "href=", "src=", "it is 48") if each in content] == []

    archive = ZipFile(io.BytesIO(client.get(f"/items/{rated.pk}/evaluation/1/rsmtool.zip?by=school").content))
    config = json.loads(archive.read("rsmeval.json"))
    rows = rows_of(archive.read(config["predictions_file"]).decode())
    assert config["exclude_zero_scores"] is False
    assert config["trim_max"] == 2
    assert len(rows) == 60
    assert {row[config["subgroups"][0]] for row in rows} == {SCHOOL, "South"}
    assert sum(row["sc1"] == row["sc2"] == row["system"] == "0" for row in rows) == 20


def test_groups_with_no_name_are_not_judged_and_none_is_a_missing_value_to_rsmtool(client, project, owner):
    kinds = [f"{answer},{aid}" for answer in ("48,1", "no,0") for aid in ("", "", "", "None", "NA")]
    item = imported(project, "response,score,aid", kinds * 50)
    publish(item, ANSWER_ONLY)
    client.force_login(owner)
    [shown] = client.get(f"/items/{item.pk}/evaluation/?by=aid").context["subgroups"]
    assert shown["rows"][0][0].tally.n > 50
    assert shown["chart"].traces[0]["marker"]["symbol"][0] == "diamond"
    archive = ZipFile(io.BytesIO(client.get(f"/items/{item.pk}/evaluation/1/rsmtool.zip?by=aid").content))
    assert {row["group1_aid"] for row in rows_of(archive.read("scores.csv").decode())} == {"", "[None]", "[NA]"}


def test_a_reference_rubric_gets_a_report_and_its_cells_open(client, project, owner):
    item = imported(
        project, "response,score", ["the bridge,1", "the brigde,1", "a ferry,0", "noon,0"] * 4, kind="short"
    )
    publish(item, reference_rubric("the bridge"))
    assert summary_of(item).values["accuracy"] == 1
    assert summary_of(item).verdict.outcome == CheckOutcome.TOO_LITTLE_DATA
    client.force_login(owner)
    assert "The closest right answer" in client.post(f"/items/{item.pk}/evaluation/1/responses/", follow=True).text


def test_highlights_drift_by_their_words_and_not_their_offsets(project):
    item = imported(project, "response,spans", [",4-9"] * 30)
    item.texts.create(language="en", stimulus="The ferry is a ferry")
    imported(project, "response,spans", [",15-20"] * 31)
    assert dashboard(project)[0].batches.later[0].drift.drifted == []


def test_a_report_with_nothing_held_out_asks_for_responses(client, project, owner):
    item = imported(project, "response,score", ["48,1", "no,0"])
    publish(item, ANSWER_ONLY)
    client.force_login(owner)
    page = client.get(f"/items/{item.pk}/evaluation/").text
    assert "there are 0 to judge by. Add more responses" in page
    assert "could not score" not in page


def test_the_charts_of_a_few_right_scores_claim_no_more_than_is_known(client, item, owner):
    publish(item)
    client.force_login(owner)
    charts = client.get(f"/items/{item.pk}/evaluation/").context["charts"]
    assert charts["review"].layout["yaxis"]["range"] == pytest.approx([0.9, 1], abs=0.01)
    assert charts["recall"].traces[0]["error_y"]["array"] == [None] * 3


def test_the_dashboard_describes_responses_and_finds_a_drifted_batch(client, project, member):
    item = imported(project, "response,score", ["ab\\(48\\),1", "nope,0", "none,0", "nada,0"] * 10)
    publish(item, ANSWER_ONLY)
    [row] = dashboard(project)
    assert row.total == 40
    assert row.lowest_share == 0.75
    assert row.texts == (0.75 / 4, 5)
    assert row.batches is None
    imported(project, "response", [f"48 or {number}" for number in range(36)])
    [later] = dashboard(project)[0].batches.later
    assert {"scores", "responses not seen before"} <= set(later.drift.drifted)
    client.force_login(member("author"))
    listed = client.get(f"/items/{item.pk}/drift/?batch={later.batch.pk}&share=new").context["rows"]
    assert [response.partition for response, _ in listed] == ["development"] * 27
