"""Publishing loses nothing unasked: no later version's changes, no pin and no stimulus."""

import pytest

from authoring.drafts.drafts import create_draft, draft_of_version, pins_of, restoring_draft, save_draft
from authoring.drafts.later_versions import changes_taken_back
from authoring.drafts.publish import publish_draft
from authoring.engine.pins import Pin
from authoring.models import Draft
from scoring.engine.errors import InputError
from scoring.engine.sequences.rubric import LanguageSettings
from scoring.projects.items import create_item, update_item
from tests.highlighting import PASSAGE, highlight_rubric, span
from tests.support import PIZZA, publish, rubric, trait

PIN = Pin(text="2 x 16 is 32", traits={"Method": True, "Answer": False}, score=1)
THEIRS = rubric(trait("Method", ["2*16", "16+16"]), trait("Answer", ["48"]))
MINE = rubric(trait("Method", ["2*16"]), trait("Answer", ["48", {"phrase": "four dozen"}]))
BOTH = rubric(trait("Method", ["2*16", "16+16"]), trait("Answer", ["48", {"phrase": "four dozen"}]))
OWN_PASSAGE = "At dawn we walked over the old stone bridge."


@pytest.fixture
def client(client, owner):
    client.force_login(owner)
    return client


def post(client, draft, **ticks):
    return client.post(f"/drafts/{draft.pk}/publish/", {"revision": draft.revision, **ticks})


def post_to_api(client, draft, **choices):
    body = {"revision": draft.revision, **choices}
    return client.post(f"/api/v1/drafts/{draft.pk}/publish/", body, "application/json")


def edit(draft, content, **more):
    user = draft.updated_by
    return save_draft(draft=draft, user=user, revision=draft.revision, name=draft.name, rubric=content, **more)


@pytest.fixture
def overtaken(item, owner):
    """A draft of version 1, after which version 2 added a rule."""
    draft = edit(draft_of_version(version=publish(item), user=owner), MINE)
    publish(item, THEIRS)
    return draft


def test_a_later_version_is_taken_back_only_with_a_tick(client, item, overtaken):
    page = post(client, overtaken)
    assert item.versions.count() == 2
    [change] = page.context["taken_back"]
    assert "16 + 16" in change.text
    post(client, overtaken, take_back="on")
    assert item.versions.count() == 3


def test_the_api_takes_a_later_version_back_only_if_told_to(client, overtaken):
    assert "16 + 16" in post_to_api(client, overtaken).text
    assert post_to_api(client, overtaken, take_back=True).status_code == 201


def test_a_draft_that_has_made_the_later_changes_too_takes_nothing_back(overtaken):
    assert changes_taken_back(edit(overtaken, BOTH)) == []


def test_the_editor_and_the_list_say_that_a_draft_is_behind(client, item, overtaken):
    assert "was published after this draft was begun" in client.get(overtaken.get_absolute_url()).text
    assert "Begun before version 2" in client.get(f"/items/{item.pk}/rubrics/").text


def test_a_copy_of_an_old_version_is_behind_and_a_restored_one_is_not(item, owner, overtaken):
    first = item.versions.get(number=1)
    assert changes_taken_back(draft_of_version(version=first, user=owner))
    assert not changes_taken_back(restoring_draft(version=first, user=owner))


def test_a_restored_draft_is_not_used_again_after_another_version(item, owner, overtaken):
    first = item.versions.get(number=1)
    earlier = restoring_draft(version=first, user=owner)
    publish(item, BOTH)
    assert changes_taken_back(earlier)
    assert restoring_draft(version=first, user=owner) != earlier


def test_changes_kept_as_a_new_draft_are_as_far_behind(client, item, overtaken):
    stored = client.get(f"/api/v1/drafts/{overtaken.pk}/").json()
    copy = client.post(f"/api/v1/items/{item.pk}/drafts/", stored, "application/json").json()
    assert changes_taken_back(Draft.objects.get(pk=copy["id"]))


def test_a_draft_does_not_take_back_its_own_version(client, item, draft):
    post(client, draft)
    assert post_to_api(client, edit(draft, MINE)).status_code == 201


def test_a_draft_of_an_earlier_release_is_held_to_all_that_the_latest_version_has(item, draft):
    publish(item, THEIRS)
    draft.base_version = None
    assert len(changes_taken_back(draft)) == 1
    assert changes_taken_back(edit(draft, BOTH)) == []


def test_a_later_change_to_a_pin_is_not_taken_back_unasked(item, owner):
    first = publish_draft(draft=create_draft(item=item, user=owner, rubric=PIZZA, pins=[PIN]), user=owner, revision=1)
    older = draft_of_version(version=first, user=owner)
    unpinned = create_draft(item=item, user=owner, rubric=PIZZA, pins=[])
    publish_draft(draft=unpinned, user=owner, revision=1, drop_pins=True)
    assert [(change.kind, change.place) for change in changes_taken_back(older)] == [("removed", "Pins")]


def test_pins_are_published_with_no_change_to_the_rules(client, item, draft):
    publish_draft(draft=draft, user=draft.updated_by, revision=1)
    pinned = edit(draft, PIZZA, pins=[PIN])
    assert "should score 1, for “Method”" in client.get(f"/drafts/{draft.pk}/publish/").text
    second = publish_draft(draft=pinned, user=draft.updated_by, revision=2)
    assert pins_of(second) == [PIN]
    with pytest.raises(InputError, match="Nothing has changed"):
        publish_draft(draft=pinned, user=draft.updated_by, revision=2)


@pytest.mark.parametrize("evidence", [{}, {"negative_evidence": [{"equations": [["1"]]}]}, trait("Method", [""])])
def test_publishing_names_a_trait_that_no_rule_earns(client, item, owner, evidence):
    draft = create_draft(item=item, user=owner, rubric=rubric({"name": "Method", **evidence}, trait("Answer", ["48"])))
    assert "“Method” has no rule that earns it" in client.get(f"/drafts/{draft.pk}/publish/").text
    assert "“Method” has no rule that earns it" in post_to_api(client, draft).json()["warnings"][0]


def highlight_item(project, owner, key, stimuli):
    item = create_item(project=project, key=key, min_score=0, max_score=1, kind="highlight")
    update_item(item=item, user=owner, title="", min_score=0, max_score=1, prompts={}, stimuli=stimuli)
    return item


@pytest.fixture
def walk(project, owner):
    return highlight_item(project, owner, "walk", {"en": OWN_PASSAGE})


def copied(client, walk, owner, content):
    ferry = highlight_item(walk.project, owner, "ferry", {})
    source = create_draft(item=ferry, user=owner, rubric=content)
    return client.post(f"/items/{ferry.pk}/rubrics/copy/", {"rubric": f"d{source.pk}", "to_item": walk.pk}, follow=True)


def test_a_copied_rubric_marks_the_same_words_in_the_items_own_stimulus(client, walk, owner):
    foreign = highlight_rubric("old stone bridge")
    french = LanguageSettings(stimulus="Le vieux pont", minimum=((3, 13),))
    page = copied(client, walk, owner, foreign.changed(languages=foreign.languages | {"fr": french}))
    assert "no stimulus in them: fr" in page.text
    post(client, walk.drafts.get())
    assert walk.versions.get().any_rubric.languages["en"].minimum == (span("old stone bridge", OWN_PASSAGE),)
    assert walk.texts.get().stimulus == OWN_PASSAGE


def test_a_copied_rubric_whose_words_are_not_there_is_left_to_be_marked(client, walk, owner):
    assert "Mark it afresh" in copied(client, walk, owner, highlight_rubric("ferry", "old stone bridge")).text
    assert walk.drafts.get().any_rubric.languages == {"en": LanguageSettings(stimulus=OWN_PASSAGE)}


@pytest.mark.parametrize("language", ["en", "en-GB"])
def test_a_stimulus_is_not_replaced_unasked(client, walk, owner, language):
    draft = create_draft(item=walk, user=owner, rubric=highlight_rubric("ferry", language=language))
    assert OWN_PASSAGE in post(client, draft).text
    assert "replace_stimulus" in post_to_api(client, draft).text
    assert walk.texts.get().stimulus == OWN_PASSAGE


def test_a_stimulus_that_was_replaced_can_be_published_again(client, walk, owner):
    post(client, create_draft(item=walk, user=owner, rubric=highlight_rubric("ferry")), replace_stimulus="on")
    assert walk.texts.get().stimulus == PASSAGE
    kept = walk.drafts.get(name="The stimulus before version 1")
    marked = highlight_rubric("bridge", passage=kept.any_rubric.languages["en"].stimulus)
    post(client, edit(kept, marked), replace_stimulus="on", take_back="on")
    assert walk.texts.get().stimulus == OWN_PASSAGE
    assert walk.drafts.count() == 2
