import json
import re
from itertools import groupby
from random import Random

import pytest
from click.testing import CliRunner
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.test.utils import CaptureQueriesContext

from authoring.drafts.drafts import create_draft
from clustering.clusters import display
from clustering.clusters.decisions import decide_cluster
from clustering.clusters.display import contents_of
from clustering.models import Cluster, ReviewPlan
from clustering.review.progress import map_tiles
from mptsite.cli import main
from scoring.jobs.queue import start_job
from scoring.models import Item, Response
from scoring.scores.ratings import HumanScore
from tests.clustering.answers import ENDINGS, IDEAS, OPENINGS
from tests.clustering.steps import member_of, rate
from tests.pages import unwrapped
from tests.support import PIZZA, final, import_csv, publish, rows_of, rubric, run_jobs, trait


@pytest.mark.parametrize(
    ("kind", "text", "representative", "marked", "lacks"),
    [
        ("math", "so it is 16 times 2", "it is surely 16*2", ["so"], "surely"),
        ("sequence", "start 1_0 <b> end", "start 1_1 end", ["1_0 &lt;b&gt;"], ""),
    ],
)
def test_differences_are_marked(kind, text, representative, marked, lacks):
    compared = display.compared(
        Item(kind=kind), *(Response(text=each, language="en") for each in (text, representative))
    )
    assert [part.partition(">")[2].partition("</mark>")[0] for part in compared.shown.html.split("<mark")[1:]] == marked
    assert compared.lacks == lacks


def test_members_come_once_each_and_the_least_similar_first(project, unrated):
    import_csv(
        project, "response_id,response\nfar,the bills of a rite\nfurther,it is the bill of rights\n", item="civics"
    )
    run_jobs()
    copies, variants, _ = contents_of(member_of(unrated, "rights0").cluster)
    assert copies == 6
    assert [variant.copies for variant in variants] == [1, 2, 1]
    assert ">it is<" in variants[0].compared.shown.html


def test_the_overview_filters_by_language_and_keeps_text_out_of_the_maps_markup(client, project, unrated, owner):
    import_csv(project, "response_id,response,language\nodd,a &lt;b&gt;bold&lt;/b&gt; one,fr-CA\n", item="civics")
    run_jobs()
    client.force_login(owner)
    page = client.get(f"/items/{unrated.pk}/clusters/", {"language": "fr-CA", "colour": "yellow", "score": "x"}).context
    assert page["overall"].total == 4
    assert [cluster.size for cluster, _ in page["rows"]] == [3, 1]
    assert "<" not in json.dumps(page["map"])


def test_bad_settings_are_refused_and_keep_what_was_typed(client, unrated, owner):
    client.force_login(owner)
    url = f"/items/{unrated.pk}/review-settings/"
    fields = {"error_level": 0.01, "tolerance": 0.15, "second_share": 25, "audit_share": 5, "guidance": "Be kind"}
    assert "Be kind" in client.post(url, fields | {"second_share": 120}).text
    assert ReviewPlan.of(unrated).guidance == ""
    client.post(url, fields)
    assert ReviewPlan.of(unrated).error_level == 0.01
    assert ReviewPlan.of(unrated).second_share == 0.25


def test_a_language_that_is_none_is_refused(client, project, owner, ann):
    client.force_login(owner)
    url = f"/projects/{project.pk}/members/{ann.memberships.get().pk}/"
    client.post(url, {"role": "rater", "languages": "FR_ca, Spanish"})
    assert "is no language" in client.post(url, {"role": "author", "languages": "elvish"}, follow=True).text
    assert ann.memberships.values_list("role", "languages").get() == ("rater", ["fr-CA", "es"])


def test_a_turn_makes_as_many_queries_for_a_large_cluster_as_for_a_small_one(client, project, ann):
    def queries(size):
        import_csv(project, "response\n" + "gold\n" * size + "taxes\n", item=str(size))
        run_jobs()
        ReviewPlan.objects.update(second_share=0, audit_share=0)
        url = f"/items/{project.items.get(key=size).pk}/queue/turn/"
        task = client.post(url, {"action": "next"}).json()["task"]
        with CaptureQueriesContext(connection) as captured:
            assert (
                client.post(url, {"action": "score", "task": task, "human_score": 1})
                .json()["said"]
                .startswith("Scored")
            )
        return len(captured)

    client.force_login(ann)
    assert queries(3) == queries(1000)


def test_the_author_sees_what_raters_overruled_until_it_is_mended(client, item, owner):
    def listed(content):
        fields = {"rubric": content.to_json(), "only": "to_mend"}
        answer = client.post(f"/drafts/{draft.pk}/preview/", fields).json()
        return answer["responses"].count("<article"), "Raters overruled" in unwrapped(answer["figures"])

    publish(item)
    draft = create_draft(item=item, user=owner, rubric=PIZZA)
    client.force_login(owner)
    assert listed(PIZZA) == (0, False)
    cluster = member_of(item, "r44").cluster
    decide_cluster(cluster=cluster, revision=0, user=owner, human_score=HumanScore(2))
    assert listed(PIZZA) == (cluster.members.filter(response__partition="development").count(), True)
    assert listed(rubric(trait("Dozens", [{"regex": "dozen"}], points=2))) == (0, True)


def test_the_command_gives_the_scores_and_colours_of_the_export(client, project, owner, tmp_path):
    random, rows = Random(1), ["item,response,score,language", "q,,,en", "q,<math><mn>,,en"]
    for at in range(200):
        idea, score = random.choice(list(IDEAS.items()))
        text = f"{random.choice(OPENINGS)} {idea} {random.choice(ENDINGS)}"
        rows.append(f"q,{text},{'' if at % 12 else score + 1},{'en' if at % 5 else 'es'}")
    (tmp_path / "in.csv").write_text("\n".join(rows))
    import_csv(project, "\n".join(rows))
    run_jobs()
    client.force_login(owner)
    exported = rows_of(client.get(f"/projects/{project.pk}/scores.csv").getvalue().decode())
    clustered = rows_of(CliRunner().invoke(main, ["cluster", str(tmp_path / "in.csv")]).stdout)
    colours = dict(Cluster.objects.values_list("number", "colour"))
    assert [(row["final_score"], row["cluster"], colours[int(row["cluster"])]) for row in exported] == [
        (row["machine_score"], row["cluster"], row["colour"]) for row in clustered
    ]


def test_the_same_words_at_two_places_are_two_clusters(client, project, owner, tmp_path):
    table = "item,response,spans\nq,the dog,0-7\nq,the dog,40-47\nq,the dog.,0-8\n"
    (tmp_path / "in.csv").write_text(table)
    import_csv(project, table)
    run_jobs()
    clustered = rows_of(CliRunner().invoke(main, ["cluster", str(tmp_path / "in.csv")]).stdout)
    stored = Response.objects.order_by("pk").values_list("member__cluster__number", flat=True)
    assert [int(row["cluster"]) for row in clustered] == list(stored) == [1, 2, 1]
    item = project.items.get()
    item.texts.create(language="en", stimulus="the dog. <i>It barks.</i>")
    client.force_login(owner)
    html = unwrapped(client.post(f"/items/{item.pk}/queue/turn/", {"action": "next"}).json()["html"])
    assert "the dog</mark>" in html
    assert ". &lt;i&gt;It barks." in html


@pytest.mark.django_db(transaction=True)
@pytest.mark.slow
def test_decisions_made_before_the_queue_existed_are_whole(unrated, ann):
    rate(unrated, ann, 2)
    run_jobs()
    try:
        MigrationExecutor(connection).migrate([("clustering", "0002_second_opinion_reason")])
        MigrationExecutor(connection).migrate([("scoring", "0003_second_opinions")])
    finally:
        call_command("migrate", verbosity=0)
    cluster = member_of(unrated, "typo0").cluster
    assert sorted(variant.copies for variant in contents_of(cluster).variants) == [1, 2]
    start_job(item=unrated, kind="cluster", user=ann)
    run_jobs()
    assert cluster.decision().created_by == ann
    assert final(unrated, "typo0") == (2, "cluster", False)
    assert rate(unrated, ann, 0).cluster != cluster


def test_search_ignores_case_in_any_script_and_finds_highlights_that_came_as_spans(client, project, owner):
    import_csv(project, "response,spans,language\n,0-6,ru\n,7-12,ru\nСобака (1),0-6,ru\n", item="q", scale=(0, 1))
    item = project.items.get(key="q")
    item.texts.update_or_create(language="ru", defaults={"stimulus": "Собака бежит"})
    run_jobs()
    client.force_login(owner)

    def found(text):
        rows = client.get(f"/items/{item.pk}/clusters/", {"search": text}).context["rows"]
        return [cluster.representative.spans for cluster, _ in rows]

    assert found("БЕЖИТ") == [[[7, 12]]]
    assert found("собака (1") == [[[0, 6]]]
    assert found(".*") == []


def test_the_map_breaks_no_word(project):
    import_csv(project, "response\n" + "gold\n" * 60 + "independence\n", item="q", scale=(0, 1))
    run_jobs()
    item = project.items.get(key="q")
    assert [tile["lines"] for tile in map_tiles(item, item.clusters.all())["tiles"]] == [["gold"], ["independence"]]


@pytest.mark.parametrize("query", ["", "?order=use", "?colour=yellow", "?search=48"])
def test_the_map_accounts_for_every_listed_cluster(client, item, owner, monkeypatch, query):
    monkeypatch.setattr("clustering.review.progress._MOST_TILES", 1)
    client.force_login(owner)
    context = client.get(f"/items/{item.pk}/clusters/{query}").context
    [tile], rest, listed = context["map"]["tiles"], context["map"]["rest"], context["page"]
    assert 1 + sum(each["clusters"] for each in rest) == len(listed)
    assert tile["size"] + sum(each["responses"] for each in rest) == sum(cluster.size for cluster in listed)


def test_a_cluster_shows_no_second_opinion_where_there_is_none(client, item, owner):
    publish(item)
    client.force_login(owner)
    page = client.get(member_of(item, "r44").cluster.get_absolute_url())
    assert {member.response.final.source for member, _ in page.context["rows"]} == {"rubric"}
    assert "Second opinion" not in page.text


def test_the_overview_names_its_languages_in_order(client, project, unrated, owner):
    import_csv(project, "response_id,response,language\nde0,Rechte,de\n", item="civics")
    run_jobs()
    client.force_login(owner)
    page = client.get(f"/items/{unrated.pk}/clusters/?language=fr-CA").text
    assert "<h1>Clusters in French (Canada)</h1>" in page
    assert re.findall(r'aria-label="Settled in (.*?)"', page) == ["English", "French (Canada)", "German"]


def test_copies_stand_together_on_a_clusters_page(client, project, owner):
    import_csv(project, "response\n" + "capitalism\n" * 4 + "capitalsm\ncapitolism\n" * 2, item="q", scale=(0, 1))
    run_jobs()
    client.force_login(owner)
    rows = client.get(Cluster.objects.get().get_absolute_url()).context["rows"]
    assert [len(list(run)) for _, run in groupby(member.response.text for member, _ in rows)] == [2, 2, 4]
