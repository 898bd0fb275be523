"""How the editor tells of denials, exact spelling and withheld credit."""

import json

import pytest

from authoring.drafts.drafts import create_draft
from authoring.engine.editor.diff import differences
from authoring.engine.names import trait_name
from tests.support import PIZZA, import_csv, publish, rubric, trait

GUESSES = "46 or 47 or 48 or 49"
OPTIONS = [
    ({"math": "48"}, "negated"),
    ({"phrase": "gap"}, "negated"),
    ({"near": ["same", "size"]}, "negated"),
    ({"value": "48"}, "negated"),
    ({"equivalent": "2x"}, "negated"),
    ({"phrase": "gap"}, "exact"),
    ({"value": "48", "unit": "cm"}, "convert"),
]


@pytest.mark.parametrize(("rule", "option"), OPTIONS)
def test_a_diff_and_a_generated_name_tell_an_option(rule, option):
    plain, changed = rubric(trait("T", [rule])), rubric(trait("T", [rule | {option: True}]))
    removed, added = differences(plain, changed)
    assert removed.text != added.text
    assert trait_name(plain.traits[0]) != trait_name(changed.traits[0])


def preview(client, draft, content=PIZZA, **fields):
    return client.post(f"/drafts/{draft.pk}/preview/", {"rubric": content.to_json(), **fields}).json()


@pytest.mark.parametrize(("text", "words"), [("it is not 48", "found, but denied"), (GUESSES, "withheld")])
def test_the_list_an_attempt_and_a_pin_say_why_there_is_no_credit(client, draft, project, text, words):
    import_csv(project, "response_id,response,score\n" + "".join(f"x{n},{text},0\n" for n in range(8)), item="q")
    pin = {"text": text, "traits": {"Method": False, "Answer": True}, "score": 1}
    answer = preview(client, draft, search=text, attempt=text, pins=json.dumps([pin]))
    assert [part for part in ("responses", "attempt", "pins") if words not in answer[part]] == []
    assert "differs from" not in answer["responses"]


def test_the_list_drops_a_denial_with_the_rule_that_was_denied(client, draft, project):
    import_csv(project, "response_id,response\n" + "".join(f"x{n},never 48\n" for n in range(8)), item="q")
    assert "but denied" in preview(client, draft, search="never")["responses"]
    other = rubric(trait("Method", ["2*16"]), trait("Answer", ["47"]))
    assert "but denied" not in preview(client, draft, other, search="never")["responses"]


def test_publishing_gives_the_reason_for_withheld_credit(client, draft, item, owner, project):
    import_csv(project, "response_id,response\n" + "".join(f"x{n},{GUESSES}\n" for n in range(8)), item="q")
    publish(item, rubric(trait("Answer", ["99"])))
    later = create_draft(item=item, user=owner, rubric=rubric(trait("Answer", ["47"])))
    change = client.get(f"/drafts/{later.pk}/publish/").context["changes"][0]
    assert "a person decides" in change.reasons[-1]
