import pytest
from django.utils.html import escape

from authoring.drafts.drafts import create_draft, pins_of
from authoring.drafts.publish import publish_draft
from authoring.engine.editor.diff import differences
from authoring.engine.names import evidence_name
from authoring.engine.pins import Pin, check_pin
from authoring.templatetags.rubrics import in_sections
from scoring.engine.errors import InputError
from scoring.engine.scorer import Scorer
from scoring.models import User
from scoring.projects.items import create_item
from scoring.projects.members import create_project
from tests.support import PIZZA, final, publish, rubric, run_jobs, trait

CHANGED = "The traits have changed since it was pinned."
POINTS_CHANGED = "It should score 1, and scores 2. The points have changed since it was pinned."
PIN = Pin(text="2 x 16 is 32", traits={"Method": True, "Answer": False}, score=1)


@pytest.mark.parametrize(
    ("content", "failures"),
    [
        (PIZZA, []),
        (rubric(trait("Answer", ["32"]), trait("New", ["16"])), ["It should not earn “Answer”, and does."]),
        (rubric(trait("Learned", ["32"])), []),
        (rubric(trait("Learned", ["33"])), ["It should score 1, and scores 0. " + CHANGED]),
        (rubric(trait("Answer", ["48"])), ["It should score 1, and scores 0. " + CHANGED]),
        (rubric(trait("Method", ["2*16"], points=2), trait("Answer", ["48"])), [POINTS_CHANGED]),
        (PIZZA.model_copy(update={"min_score": 1}), [POINTS_CHANGED]),
        (rubric(trait("Method", ["2*16"]), trait("Answer", ["48"], points=2)), []),
    ],
)
def test_a_pin_is_checked_by_its_traits_and_by_its_score(content, failures):
    assert check_pin(PIN, Scorer(content)).failures == failures


def test_pins_outlive_a_save_without_them_and_guard_later_drafts(client, draft, item, owner):
    changes = {"name": "Mine", "revision": 1, "rubric": PIZZA.to_data()}
    client.put(f"/api/v1/drafts/{draft.pk}/", changes | {"pins": [PIN.model_dump()]}, "application/json")
    client.put(f"/api/v1/drafts/{draft.pk}/", changes | {"revision": 2}, "application/json")
    client.post(f"/drafts/{draft.pk}/publish/", {"revision": 3})
    later = create_draft(item=item, user=owner, rubric=rubric(trait("Method", ["3*16"])))
    refused = client.post(f"/drafts/{later.pk}/publish/", {"revision": 1})
    assert later.pins == [PIN]
    assert item.versions.count() == 1
    assert "It should earn “Method”, and does not." in refused.text
    client.post(f"/drafts/{later.pk}/publish/", {"revision": 1, "despite_pins": "on"})
    assert item.versions.count() == 2


@pytest.mark.parametrize(("ticks", "kept"), [({}, None), ({"despite_pins": "on"}, [PIN]), ({"drop_pins": "on"}, [])])
def test_a_draft_older_than_a_pin_is_held_to_it(client, draft, item, owner, ticks, kept):
    older = create_draft(item=item, user=owner, rubric=rubric(trait("Method", ["3*16"])))
    pinned = create_draft(item=item, user=owner, rubric=draft.rubric, pins=[PIN])
    publish_draft(draft=pinned, user=owner, revision=1)
    client.post(f"/drafts/{older.pk}/publish/", {"revision": 1, "take_back": "on", **ticks})
    second = item.versions.filter(number=2).first()
    assert (second and pins_of(second)) == kept


def test_a_version_published_meanwhile_is_not_overruled_unseen(client, draft, item):
    assert 'name="after" value="0"' in client.get(f"/drafts/{draft.pk}/publish/").text
    publish(item, rubric(trait("Theirs", ["48"])))
    page = client.post(f"/drafts/{draft.pk}/publish/", {"revision": 1, "after": 0}).text
    assert item.versions.count() == 1
    assert "has just published version 1" in page
    assert "Theirs" in page
    client.post(f"/drafts/{draft.pk}/publish/", {"revision": 1, "after": 1, "take_back": "on"})
    assert item.versions.count() == 2


def test_the_same_rubric_is_published_again_only_for_a_newer_engine(item):
    first = publish(item)
    with pytest.raises(InputError, match="Nothing has changed"):
        publish(item)
    first.machine_scores.update(engine_version=1)
    assert publish(item).number == 2


def test_restoring_twice_leaves_one_draft(client, draft, item):
    publish(item)
    assert len({client.post(f"/items/{item.pk}/versions/1/restore/").url for _ in range(2)}) == 1


def test_the_changes_shown_are_those_that_publishing_makes(client, draft, item, owner):
    first = publish(item)
    later = create_draft(item=item, user=owner, rubric=rubric(trait("Answer", [{"phrase": "dozen"}, "48"])))
    shown = client.get(f"/drafts/{later.pk}/publish/").context["moves"]
    second = publish_draft(draft=later, user=owner, revision=1)
    run_jobs()
    old, new = (
        dict(version.machine_scores.filter(response__partition="development").values_list("response", "score"))
        for version in (first, second)
    )
    made = [(old[pk], new[pk]) for pk in old if old[pk] != new[pk]]
    assert {(int(before), int(after)): count for _, before, after, count in shown} == {
        move: made.count(move) for move in made
    }
    assert made
    assert final(item, "r0") == (2, "imported", False)


def test_a_rubric_is_copied_only_where_its_author_may_write(client, draft, item, project):
    elsewhere = create_project(name="Other", owner=User.objects.create_user("stranger"))
    own, foreign = (create_item(project=each, key="b", min_score=0, max_score=2) for each in (project, elsewhere))
    for target in (foreign, own):
        client.post(f"/items/{item.pk}/rubrics/copy/", {"rubric": f"d{draft.pk}", "to_item": target.pk})
    assert foreign.drafts.count() == 0
    assert own.drafts.get().rubric == PIZZA
    assert (
        "Select a valid choice"
        in client.get(f"/items/{item.pk}/rubrics/compare/?old=d{own.drafts.get().pk}&new=v9")
        .context["form"]
        .errors["old"][0]
    )


def test_a_guide_tells_a_pattern_by_what_it_matched(client, draft, item, owner):
    patterned = create_draft(item=item, user=owner, rubric=rubric(trait("Honest <i>", [{"regex": r"no\w+ kn\w+"}])))
    page = client.get(f"/drafts/{patterned.pk}/guide/").text
    assert "such as “not know”" in page
    assert "Honest &lt;i&gt;" in page


def test_a_guide_gives_only_the_names_that_an_author_chose(client, draft, item, owner):
    def is_shown(name):
        evidence = {"name": name, "equations": [["48"]]}
        named = create_draft(item=item, user=owner, rubric=rubric({"name": "T", "positive_evidence": [evidence]}))
        return f"({escape(name)})" in client.get(f"/drafts/{named.pk}/guide/").text

    generated = evidence_name(rubric(trait("T", ["48"])).traits[0].positive_evidence[0].equations, None)
    assert is_shown("The total")
    assert not is_shown(generated)


def test_each_traits_differences_stand_under_its_own_heading():
    old = rubric(trait("Gone", ["1"]), trait("Answer", ["48"]))
    new = rubric(trait("New", ["2"]), trait("Answer", ["48", "49"], points=2))
    sections = in_sections(differences(old, new))
    assert [(each.kind, each.title, [part.place for part in each.parts]) for each in sections] == [
        ("removed", "Trait “Gone”", [""]),
        ("added", "Trait “New”", [""]),
        ("changed", "Answer", ["", "Evidence “Answer”"]),
    ]


def test_publishing_warns_of_a_rule_that_does_more_harm_than_good(client, item, owner):
    def warnings(*rules, more=(), against=()):
        answer = trait("Answer", rules)
        answer["positive_evidence"] += more
        answer["negative_evidence"] = against
        content = rubric(trait("Method", ["2*16"]), answer)
        draft = create_draft(item=item, user=owner, rubric=content)
        return client.get(f"/drafts/{draft.pk}/publish/").context["warnings"]

    client.force_login(owner)
    assert warnings("48") == []
    [warning] = warnings("48", {"phrase": "not know"})
    assert all(words in warning for words in ("“Answer”", "know", "9 of the scores right and 0 wrong"))
    doubt = {"name": "Doubt", "equations": [[{"phrase": "not know"}, {"phrase": "do not"}]]}
    [warning] = warnings("48", more=[doubt])
    assert all(words in warning for words in ("know", "do not", "make 9 of the scores"))
    negative = {"name": "Veto", "equations": [[{"phrase": "it is"}, "32"]]}
    whole, *parts = warnings("48", against=[negative])
    assert all(words in whole for words in ("it is", "32", "make 21"))
    assert [("32" in part, "in the negative evidence “Veto”" in part) for part in parts] == [
        (True, True),
        (False, True),
    ]
