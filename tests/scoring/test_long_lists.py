import pytest
from django.core.cache import cache
from lxml import html

from tests.support import import_csv


@pytest.mark.parametrize(
    "url", ["responses/", "responses/?page=2", "responses/?score=2", "clusters/", "clusters/?order=use"]
)
def test_a_long_list_has_the_pages_of_a_short_one(client, item, owner, monkeypatch, url):
    def listed():
        return list(client.get(f"/items/{item.pk}/{url}").context["page"])

    client.force_login(owner)
    short = listed()
    monkeypatch.setattr("scoring.db.cache.LARGE", 0)
    assert listed() == short != []


@pytest.mark.parametrize(
    ("query", "is_counting"),
    [
        ("", True),
        ("?page=2", True),
        ("?page=words", True),
        ("?state=rated&page=3", True),
        ("?state=rated&page=4", False),
        ("?state=rated&page=5", False),
        ("?page=0", False),
        (f"?page={10**30}", False),
    ],
)
def test_a_very_large_item_lists_the_same_rows_before_it_is_counted(
    client, item, owner, monkeypatch, query, is_counting
):
    url = f"/items/{item.pk}/responses/{query}"

    def seen(**headers):
        reply = client.get(url, headers=headers)
        page, heading = reply.context["page"], html.fromstring(reply.text).find(".//h1")
        return (list(page), page.number, page.has_next()), heading.text, heading.get("hx-get")

    client.force_login(owner)
    monkeypatch.setattr("scoring.views.responses.PAGE_SIZE", 10)
    rows, heading, _ = counted = seen()
    cache.clear()
    monkeypatch.setattr("scoring.db.cache.LARGE", 15)
    monkeypatch.setattr("scoring.db.cache.AT_ONCE", 20)
    early = (rows, f"More than {rows[1] * 10} responses", url) if is_counting else (rows, heading, None)
    assert seen() == early
    assert seen(hx_request="true") == seen() == counted


@pytest.mark.parametrize(("words", "early", "whole"), [("zqzq", 0, 0), ("dozen", 0, 8), ("it is", 5, 12)])
def test_a_search_of_a_very_large_item_shows_its_first_finds_and_then_the_rest(
    client, item, owner, monkeypatch, words, early, whole
):
    def seen(**headers):
        reply = client.get(f"/items/{item.pk}/responses/", {"search": words}, headers=headers)
        page = html.fromstring(reply.text)
        heading, listed = page.get_element_by_id("found"), page.get_element_by_id("listed")
        is_in_vain = "No response fits" in listed.text_content()
        return heading.text, heading.get("hx-select-oob"), len(listed.findall(".//tbody/tr")), is_in_vain

    client.force_login(owner)
    monkeypatch.setattr("scoring.views.responses.PAGE_SIZE", 15)
    monkeypatch.setattr("scoring.db.cache.LARGE", 5)
    monkeypatch.setattr("scoring.db.cache.AT_ONCE", 20)
    assert seen() == ("Searching…", "#listed,#languages", early, False)
    assert seen(hx_request="true") == (f"{whole} responses", None, whole, not whole)


def test_two_languages_make_a_filter_that_a_very_large_item_does_not_wait_for(client, item, owner, monkeypatch):
    def seen(query="", **headers):
        reply = client.get(f"/items/{item.pk}/responses/{query}", headers=headers)
        field = html.fromstring(reply.text).get_element_by_id("languages")
        offered = [] if "hidden" in field.attrib else [option.text for option in field.iter("option")]
        return offered, {each.language for each in reply.context["page"]}

    client.force_login(owner)
    assert seen() == ([], {"en"})
    assert seen("?language=fr") == (["Any", "English", "French"], set())
    import_csv(item.project, "response_id,response,language\nnew,zwölf,de\n", item=item.key)
    both = ["Any", "English", "German"]
    assert seen("?language=de") == (both, {"de"})
    cache.clear()
    monkeypatch.setattr("scoring.db.cache.LARGE", 5)
    monkeypatch.setattr("scoring.db.cache.AT_ONCE", 20)
    assert [seen()[0], seen(hx_request="true")[0], seen("?page=1&score=2")[0]] == [[], both, both]
