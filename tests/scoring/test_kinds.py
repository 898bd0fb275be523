import re
from urllib.parse import urljoin, urlsplit

import pytest

from authoring.drafts.drafts import create_draft
from authoring.drafts.model_answers import draft_from_model_answers
from authoring.drafts.publish import publish_draft
from scoring.engine.any_rubric import parse_any_rubric
from scoring.models import Item, Rating
from scoring.projects.kinds import change_kind
from tests.support import PIZZA, final, import_csv, publish, run_jobs

LETTERS = parse_any_rubric({"kind": "reference", "references": [{"response": "it is 48", "score": 1}]})


@pytest.fixture
def small_item(project, owner, client):
    rows = ["it is 48,1", "2*16=32 so 48,2", "no idea,0", "48 slices,", "forty-eight,", "it is 48,"]
    import_csv(
        project, "response_id,response,score\n" + "\n".join(f"r{n},{row}" for n, row in enumerate(rows)), item="q"
    )
    run_jobs()
    client.force_login(owner)
    item = project.items.get()
    item.texts.update_or_create(language="en", defaults={"model_answers": ["2 x 16 = 32, so 32 + 16 = 48"]})
    return item


def broken_pages(client, item):
    """Follows the links from the item's page, to one page of each sort, and gives those that fail."""
    waiting = [item.get_absolute_url(), *(f"/drafts/{draft.pk}/publish/" for draft in item.drafts.all())]
    seen = set()
    broken = []
    while waiting:
        url = waiting.pop(0)
        sort = re.sub(r"responses/\d+|clusters/\d+", "", urlsplit(url).path) + "draft" * ("draft=" in url)
        if sort not in seen and url.startswith(("/items/", "/drafts/", "/responses/", "/clusters/")):
            seen.add(sort)
            page = client.get(url, follow=True)
            broken += [url] * (page.status_code != 200)
            if not page.streaming:
                waiting += [urljoin(url, link) for link in re.findall(r'<a [^>]*href="([^"#]+)', page.text)]
    assert len(seen) > 15
    return broken


def test_the_settings_show_what_a_change_of_kind_will_do_before_it_is_made(small_item, client, owner):
    publish(small_item)
    create_draft(item=small_item, user=owner, name="Mine")
    details = {"title": "New", "kind": "short", "min_score": 0, "max_score": 2}
    page = client.post(f"/items/{small_item.pk}/settings/", details, follow=True)
    assert "The draft “Mine” is set aside" in page.text
    assert "goes on scoring" in page.text
    assert Item.objects.values_list("title", "kind").get() == ("New", "math")
    client.post(page.redirect_chain[-1][0])
    assert Item.objects.get().kind == "short"


def test_a_short_answer_item_with_a_published_rubric_can_move_to_a_drafted_one(small_item, client, owner):
    change_kind(item=small_item, user=owner, kind=Item.Kind.SHORT)
    publish(small_item, LETTERS)
    create_draft(item=small_item, user=owner, rubric=LETTERS)
    ratings = Rating.objects.active().count()
    change_kind(item=small_item, user=owner, kind=Item.Kind.MATH)
    run_jobs()
    assert final(small_item, "r5")[0] == 1
    draft = draft_from_model_answers(item=small_item, user=owner).draft
    assert broken_pages(client, small_item) == []
    publish_draft(draft=draft, user=owner, revision=1)
    run_jobs()
    assert final(small_item, "r4")[:2] == (1, "rubric")
    assert Rating.objects.active().count() == ratings
    assert "The kind of rubric" in client.get(f"/items/{small_item.pk}/rubrics/compare/?old=v1&new=v2").text


def test_a_draft_that_was_set_aside_comes_back_with_its_kind(small_item, client, owner):
    publish(small_item)
    draft = create_draft(item=small_item, user=owner, rubric=PIZZA)
    change_kind(item=small_item, user=owner, kind=Item.Kind.SHORT)
    run_jobs()
    create_draft(item=small_item, user=owner, rubric=LETTERS)
    assert broken_pages(client, small_item) == []
    assert client.get(draft.get_absolute_url()).status_code == 302
    change_kind(item=small_item, user=owner, kind=Item.Kind.MATH)
    assert client.get(draft.get_absolute_url()).status_code == 200
