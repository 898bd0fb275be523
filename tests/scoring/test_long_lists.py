import pytest


@pytest.mark.parametrize(
    "url", ["responses/", "responses/?page=2", "responses/?score=2", "clusters/", "clusters/?order=use"]
)
def test_a_long_list_has_the_pages_of_a_short_one(client, item, owner, monkeypatch, url):
    def listed():
        return list(client.get(f"/items/{item.pk}/{url}").context["page"])

    client.force_login(owner)
    short = listed()
    monkeypatch.setattr("scoring.counting.LARGE", 0)
    assert listed() == short != []
