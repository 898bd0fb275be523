from scoring.models import ItemText
from tests.support import final, import_csv, run_jobs


def test_the_site_starts_from_model_answers_and_says_that_the_model_is_missing(
    project, owner, client, settings, tmp_path
):
    settings.MPT_EMBEDDING_MODEL = str(tmp_path)
    rows = (
        "response_id,response\na,The water evaporated.\nb,all the water evaporated away\nc,with a magnet\nd,I shook it"
    )
    import_csv(project, rows, item="q", scale=(0, 2))
    item = project.items.get()
    ItemText.objects.update_or_create(item=item, language="en", defaults={"model_answers": ["the water evaporated"]})
    run_jobs()
    assert [final(item, key)[::2] for key in "abc"] == [(2, False), (2, True), (0, True)]
    client.force_login(owner)
    assert "compared by their wording alone" in client.get(f"/items/{item.pk}/clusters/").content.decode()
