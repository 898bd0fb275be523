"""Highlighting and reference rubrics from import to export."""

import io
import re

import pytest

from authoring.drafts.drafts import create_draft
from authoring.editor.sequence_trial import try_sequence_rubric
from authoring.templatetags.rubrics import marked_parts
from scoring.engine.errors import InputError
from scoring.engine.tables.writing import csv_chunks
from scoring.projects.items import update_item
from scoring.scores.export import export_rows
from tests.highlighting import PASSAGE, highlight_rubric, reference_rubric, span
from tests.pages import unwrapped
from tests.support import PIZZA, import_csv, publish, rows_of, run_jobs

BRIDGE = highlight_rubric("the old stone bridge")
HIGHLIGHTS = {"the old stone bridge": 1, "he old stone bridg": 1, "leaves from the old": 1, "in winter": 0}


@pytest.fixture
def item(project):
    """Eight of each highlight, as spans alone."""
    rows = [
        "{}-{},{},{}".format(*span(words), score, country)
        for words, score in HIGHLIGHTS.items()
        for country in ["IE", "GB"] * 4
    ]
    import_csv(project, "spans,score,country\n" + "\n".join(rows), item="ferry")
    run_jobs()
    return project.items.get()


@pytest.fixture
def client(client, owner):
    client.force_login(owner)
    return client


def exported(item):
    return rows_of("".join(csv_chunks(export_rows([item]))))


def preview(client, draft, rubric, **fields):
    return client.post(f"/drafts/{draft.pk}/preview/", {"rubric": rubric.to_json(), **fields})


def test_spans_are_scored_explained_and_exported(item, client):
    assert item.kind == "highlight"
    publish(item, BRIDGE)
    rows = exported(item)[::8]
    assert [(row["spans"], row["machine_score"]) for row in rows] == [
        ("22-42", "1"),
        ("23-41", "1"),
        ("10-29", "0"),
        ("111-120", "0"),
    ]
    assert "It leaves out “t” at the start." in rows[1]["explanation"]
    page = client.get(item.responses.order_by("pk")[8].get_absolute_url()).text
    assert "<del>t</del>he old stone bridg<del>e</del>" in page
    assert item.texts.get().stimulus == PASSAGE


def test_only_development_responses_are_frozen_and_later_scores_change_nothing(item, project):
    version = publish(item, BRIDGE.changed(use_human_scores=True))
    frozen = [each for each in version.any_rubric.references if each.score]
    assert {each.response for each in frozen} == {"he old stone bridg", "leaves from the old"}
    development = item.responses.filter(partition="development", spans__in=[[[23, 41]], [[10, 29]]])
    assert sum(each.seen for each in frozen) == development.count() < 16
    import_csv(project, "response_id,spans,score\n" + "".join(f"n{n},111-120,1\n" for n in range(30)), item="ferry")
    run_jobs()
    assert {row["machine_score"] for row in exported(item) if row["spans"] == "111-120"} == {"0"}


def test_the_preview_agrees_with_scoring_and_leaves_out_what_is_unfinished(item, client, owner):
    draft, count = (
        create_draft(item=item, user=owner),
        item.responses.filter(partition="development", spans=[[23, 41]]).count(),
    )
    answer = preview(
        client, draft, BRIDGE, only="rescued", language="en", heat_by="human", attempt_spans="24-42"
    ).json()
    assert f"{count} responses, 1 distinct" in unwrapped(answer["responses"])
    assert "It leaves out “th” at the start." in unwrapped(answer["attempt"])
    assert [(each["score"], each["stretches"][0]) for each in answer["heat"]] == [(1, [0, 10]), (0, [0, 111])]
    assert answer["learned"]["tolerance"] == 0.0625
    unfinished = BRIDGE.changed(rules=(*BRIDGE.rules, BRIDGE.rules[0].model_copy(update={"when": "match("})))
    answer = preview(client, draft, unfinished).json()
    assert [each["rule"] for each in answer["problems"]] == [1]
    assert f"{count} rescued" in unwrapped(answer["figures"])
    assert preview(client, draft, PIZZA).status_code == 400


def test_publishing_shows_whose_score_changes(item, client, owner):
    publish(item, BRIDGE.with_tolerances(None))
    draft = create_draft(item=item, user=owner, rubric=BRIDGE)
    page = client.get(f"/drafts/{draft.pk}/publish/")
    assert [each.text for each in page.context["differences"]] == ["The tolerance, from none to 0.15"]
    assert page.context["counts"]["changed"] == page.context["counts"]["mended"] > 0
    client.post(f"/drafts/{draft.pk}/publish/", {"revision": 1, "after": 1})
    assert client.get(f"/items/{item.pk}/rubrics/compare/?old=v2&new=v1").context["counts"]["broken"] > 0
    assert b'data-number="1">the old stone bridge' in client.get(f"/items/{item.pk}/versions/2/guide/").content


def test_a_tolerance_learned_on_one_country_can_be_used(item, client, owner):
    draft = create_draft(item=item, user=owner, rubric=BRIDGE)
    page = client.get(f"/drafts/{draft.pk}/study/?train_on=IE")
    assert [(name, is_training) for name, _, is_training in page.context["tallies"]] == [
        ("GB · en", False),
        ("IE · en", True),
    ]
    assert page.context["overall"].precision == 1
    for revision, tolerance in ((1, page.context["rubric"].tolerance), (1, 0.9)):  # The second is stale.
        client.post(f"/drafts/{draft.pk}/study/", {"revision": revision, "tolerance": tolerance})
    assert item.drafts.get().any_rubric.tolerance == 0.0625
    assert "No response belongs to" in client.get(f"/drafts/{draft.pk}/study/?train_on=XX").text


def test_markup_in_a_stimulus_stays_text(project, client):
    import_csv(project, "spans\n" + "0-11\n" * 4, item="q")
    item = project.items.get()
    publish(item, highlight_rubric("<b>bold</b>!", passage="<b>bold</b>! and more words"))
    for url in (
        f"/items/{item.pk}/responses/",
        f"/items/{item.pk}/versions/1/guide/",
        item.responses.first().get_absolute_url(),
    ):
        page = client.get(url).text
        assert "&lt;b&gt;bold" in page
        assert "<b>bold" not in page


def test_a_rubric_must_be_of_its_items_kind(item, client):
    file = io.BytesIO(PIZZA.to_json().encode())
    assert "cannot score ferry" in client.post(f"/items/{item.pk}/rubrics/", {"file": file}).text
    data = {"name": "Math", "rubric": PIZZA.to_data()}
    assert client.post(f"/api/v1/items/{item.pk}/drafts/", data, content_type="application/json").status_code == 400


def test_a_stimulus_keeps_its_offsets_through_the_settings(item, client):
    data = {"kind": "highlight", "min_score": 0, "max_score": 1, "stimulus_en": " One\r\ntwo"}
    client.post(f"/items/{item.pk}/settings/", data)
    assert item.texts.get().stimulus == " One\ntwo"


def test_a_log_gives_each_students_latest_response(project):
    imported = import_csv(project, "student_id,spans\na,1-4\nb,2-5\na,22-42\n", item="q")
    assert imported.replaced == 1
    assert project.items.get().responses.get(key="a").spans == [[22, 42]]
    with pytest.raises(InputError, match="also in row 2"):
        import_csv(project, "response_id,spans\na,1-4\na,22-42\n", item="q")


def test_earlier_scores_come_from_a_column_and_a_bad_one_is_no_score(project):
    rows = ["open pay close,1"] * 4 + ["open pay back close,0", "open,0", "open pay,9"]
    import_csv(project, "response,Auto Score\n" + "\n".join(rows), item="q", kind="sequence")
    item = project.items.get()
    publish(item, reference_rubric(symbols="actions", earlier_column="auto_score"))
    assert [(row["machine_score"], row["flag"]) for row in exported(item)[3:]] == [
        ("1", ""),
        ("1", ""),
        ("0", ""),
        ("", "bad_earlier"),
    ]


def test_a_wider_scale_lets_a_draft_take_higher_earlier_scores(project, owner):
    import_csv(project, "response,auto\n" + "open pay,2\n" * 8, item="q", kind="sequence", scale=(0, 1))
    item, rubric = project.items.get(), reference_rubric(symbols="actions", earlier_column="auto")
    assert try_sequence_rubric(item, rubric).rubric.references == ()
    update_item(item=item, user=owner, title="", min_score=0, max_score=2, prompts={})
    assert [each.score for each in try_sequence_rubric(item, rubric).rubric.references] == [2]


def test_a_stimulus_that_is_not_marked_yet_is_not_said_to_be_missing(item, client, owner):
    draft = create_draft(item=item, user=owner)
    listed = unwrapped(preview(client, draft, highlight_rubric()).json()["responses"])
    assert "not ready in its language" in listed
    assert "no stimulus" not in listed.lower()
    assert "not ready" not in unwrapped(preview(client, draft, BRIDGE).json()["responses"])


def test_a_rater_reads_the_rule_in_words_and_an_author_its_formula_too(item, client):
    publish(item, BRIDGE)
    queue, guide = (client.get(f"/items/{item.pk}/{page}/").text for page in ("queue", "versions/1/guide"))
    assert all("all of piece 1 and nothing outside the maximum" in page for page in (queue, guide))
    assert "match(1)" not in queue
    assert "match(1)" in guide


def test_a_rater_is_given_the_words_of_every_part_that_a_rule_names():
    in_language = highlight_rubric("stone", maximum=["old stone bridge"], forbidden=["in winter"]).languages["en"]
    assert marked_parts(in_language) == [
        ("Piece 1", "stone"),
        ("Maximum", "old stone bridge"),
        ("Forbidden region 1", "in winter"),
    ]
    assert marked_parts(BRIDGE.languages["en"])[1] == ("Maximum", "the old stone bridge")


@pytest.mark.parametrize("kind", ["short", "math"])
def test_an_editor_shows_the_english_prompt_of_several(project, client, owner, kind):
    import_csv(project, "response\ngold\n", item="q", kind=kind)
    item = project.items.get()
    update_item(item=item, user=owner, title="", min_score=0, max_score=1, prompts={"de": "Warum?", "en": "Why so?"})
    page = client.get(create_draft(item=item, user=owner).get_absolute_url()).text
    assert re.findall(r'class="prompt.*lang="(\w+)"', page) == ["en"]


def test_a_drafts_guide_lists_the_true_responses_that_it_takes_from_the_data(project, client, owner):
    import_csv(project, "response,score\n" + "open close,1\nopen,0\n" * 8, item="door", kind="sequence")
    guide = client.get(f"/drafts/{create_draft(item=project.items.get(), user=owner).pk}/guide/").text
    assert "taken from the imported scores" in guide
    assert ">open close<" in guide


def test_an_unfinished_drafts_guide_says_what_it_lacks(project, client, owner):
    import_csv(project, "spans\n0-3\n", item="bridge")
    item = project.items.get()
    update_item(item=item, user=owner, title="", min_score=0, max_score=1, prompts={}, stimuli={"en": "The bridge"})
    guide = client.get(f"/drafts/{create_draft(item=project.items.get(), user=owner).pk}/guide/").text
    assert "there is no minimum piece 1" in guide
