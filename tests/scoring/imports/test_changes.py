"""A preview says all that an import will change, and the import does just that."""

import io

import pytest

from clustering.clusters.decisions import decide_cluster
from clustering.models import Member
from scoring.imports.options import Choices
from scoring.imports.preview import preview_import
from scoring.imports.reimport import changes
from scoring.models import Rating, Response
from scoring.scores.export import export_chunks
from scoring.scores.ratings import HumanScore, rate_response
from tests.previews import IMPORT, submit
from tests.support import final, import_csv, owner_of, publish, run_jobs

FIRST = "item,response_id,response,score,School\nq,a,it is 48,2,North\nq,b,32,0,North\nq,c,48,,South\n"


@pytest.fixture
def first(project):
    return import_csv(project, FIRST).items[0]


def previewed(project, text, user=None):
    file = io.BytesIO(text.encode())
    return preview_import(project=project, user=user or owner_of(project), file=file, file_name="q", choices=Choices())


def listed(preview):
    return [(change.kind, change.key, change.what, change.old, change.new) for change in preview.changes]


def verdict(page):
    return " ".join(page.text.partition('id="verdict">')[2].partition("</p>")[0].split())


def rate(item, key, score):
    response = item.current_responses().get(key=key)
    return rate_response(response=response, user=owner_of(item.project), human_score=HumanScore(score))


def decide(item, key):
    cluster = item.current_responses().get(key=key).member.cluster
    decide_cluster(cluster=cluster, revision=cluster.revision, user=owner_of(item.project), human_score=HumanScore(1))


def test_replaced_scores_are_not_counted_as_added(first, send):
    page = send("item,response_id,score\nq,a,1\nq,b,0\nq,c,2\n")
    assert "adds 0 responses and 1 human score. It replaces 1 score." in verdict(page)
    assert "No problems" not in page.text
    assert listed(page.context["preview"]) == [
        ("score", "a", "score", "2", "1"),
        ("score_added", "c", "score", "", "2"),
    ]
    assert "It replaces 1 score." in submit(page, **IMPORT).text


def test_a_file_that_only_adds_has_no_problems(first, send):
    page = send("item,response_id,response,score\nq,c,48,1\nq,d,7,0\n")
    assert "No problems.</b> Importing adds 1 response and 2 human scores." in verdict(page)


def test_a_revision_lists_its_text_and_the_ratings_that_it_sets_aside(project, first):
    rate(first, "a", 1)
    assert listed(previewed(project, "item,response_id,response\nq,a,\n")) == [
        ("set_aside", "a", "direct rating", "1", ""),
        ("set_aside", "a", "score", "2", ""),
        ("text", "a", "response", "it is 48", ""),
    ]


def test_a_score_below_a_raters_own_is_said_not_to_be_final(project, first):
    rate(first, "a", 1)
    text = "item,response_id,score\nq,a,0\n"
    assert ("not_final", "a", "direct rating", "1", "0") in listed(previewed(project, text))
    import_csv(project, text)
    assert final(first, "a")[:2] == (1, "direct")


def test_a_cluster_decision_that_gives_way_is_listed(project, first):
    run_jobs()
    decide(first, "c")
    scored, revised = "item,response_id,score\nq,c,0\n", "item,response_id,response\nq,c,9\n"
    assert ("decision", "c", "cluster decision", "1", "0") in listed(previewed(project, scored))
    assert ("set_aside", "c", "cluster decision", "1", "") in listed(previewed(project, revised))


def test_an_emptied_cell_is_listed_and_removes_nothing(project, first):
    text = FIRST.replace("2,North", ",")
    assert listed(previewed(project, text)) == [
        ("emptied", "a", "School", "North", ""),
        ("emptied", "a", "score", "2", ""),
    ]
    assert import_csv(project, text).batch.unchanged == 3
    assert final(first, "a")[0] == 2


def test_a_long_text_is_shown_where_it_differs(project):
    import_csv(project, f"item,response_id,response\nq,a,{'x' * 900} is 48\n")
    [change] = previewed(project, f"item,response_id,response\nq,a,{'x' * 900} is 84\n").changes
    assert (change.old[-5:], change.new[-5:]) == ("is 48", "is 84")


def test_changes_past_the_limit_are_counted(first, send, monkeypatch):
    monkeypatch.setattr(changes, "MOST_LISTED", 1)
    preview = send("item,response_id,score\nq,a,1\nq,b,1\n").context["preview"]
    assert len(preview.changes) == 1
    assert preview.change_counts == {"score": 2}


def test_an_author_is_shown_nothing_of_a_held_out_response(project, first, member):
    Response.objects.update(partition="development")
    Response.objects.filter(key="a").update(partition="held_out")
    preview = previewed(project, "item,response_id,response,School\nq,a,?,?\nq,c,?,South\n", member("author"))
    assert listed(preview) == [("text", "c", "response", "48", "?")]
    assert preview.change_counts["text"] == 2


def test_a_table_of_items_lists_what_it_replaces(project, first):
    preview = previewed(project, "item,max_score,prompt\nq,3,How many?\nnew,1,Why?\n")
    assert listed(preview) == [("item", "", "highest score", "2", "3"), ("item", "", "prompt in en", "", "How many?")]


def test_a_corrected_attribute_reaches_every_row_and_edits_no_response(project, first):
    stored = list(Response.objects.order_by("pk").values("pk", "text", "attributes", "revision"))
    text = FIRST.replace("North", "East").replace("32", "33").replace("School", "school")
    assert ("attribute", "a", "School", "North", "East") in listed(previewed(project, text))
    assert import_csv(project, text).corrected == 1
    assert dict(first.current_responses().values_list("key", "attributes")) == {
        "a": {"School": "East"},
        "b": {"School": "East"},
        "c": {"School": "South"},
    }
    assert list(Response.objects.order_by("pk").values("pk", "text", "attributes", "revision"))[:3] == stored
    assert import_csv(project, text).batch.unchanged == 3


@pytest.mark.parametrize(("column", "cell"), [("School", "West"), ("language", "fr"), ("student_id", "s")])
def test_a_correction_sets_no_rating_aside(project, first, column, cell):
    publish(first)
    rate(first, "b", 1)
    decide(first, "c")
    run_jobs()
    finals, ratings = [final(first, key) for key in "abc"], Rating.objects.count()
    rows = "".join(f"q,{key},,{cell}\n" for key in "abc")
    assert import_csv(project, f"item,response_id,score,{column}\n{rows}").corrected == 3
    assert [final(first, key) for key in "abc"] == finals
    run_jobs()
    assert [final(first, key)[:2] for key in "abc"] == [score[:2] for score in finals]
    assert Rating.objects.filter(response__is_current=True).count() == ratings
    assert first.current_responses().filter(final__machine=None).count() == 0
    members = Member.objects.values_list("response__is_current", "response__language", "cluster__language")
    assert list(members) == [(True, *["fr" if column == "language" else "en"] * 2)] * 3


def test_a_correction_may_replace_a_score_too(project, first):
    import_csv(project, FIRST.replace("2,North", "1,East"))
    assert final(first, "a")[:2] == (1, "imported")


def test_our_own_export_corrects_only_what_was_edited_in_it(project, first):
    import_csv(project, "item,response_id,score,Source\nq,a,,paper\n")
    publish(first)
    export = b"".join(export_chunks([first])).decode()
    assert listed(previewed(project, export)) == []
    assert listed(previewed(project, export.replace("paper", "tablet"))) == [
        ("attribute", "a", "Source", "paper", "tablet")
    ]
