from scoring.engine.rubric import Rubric
from scoring.models import ItemText
from tests.clustering.steps import decide, member_of
from tests.support import final, import_csv, publish, run_jobs

DOUBLED = {"traits": [{"name": "Cost", "positive_evidence": [{"equations": [[{"value": "2*[[price]]"}]]}]}]}
HEADER = "response_id,response,price\n"


def test_a_decision_stops_covering_other_numbers_once_the_rubric_uses_them(project, owner):
    project.unticked_columns = ["price"]
    project.save()
    import_csv(project, HEADER + "a,it is 48,24\nb,it is 48,24\nc,it is 48,25\nd,it is 48,25", item="q", scale=(0, 1))
    run_jobs()
    item = project.items.get()
    decide(item, "a", owner, 1)
    publish(item, Rubric.model_validate(DOUBLED))
    import_csv(project, HEADER + "e,it is 48,24\nf,it is 48,25\ng,it is 48,26", item="q")
    run_jobs()
    homes = [member_of(item, key).cluster_id for key in "abcdefg"]
    assert [list(dict.fromkeys(homes)).index(home) for home in homes] == [0, 0, 1, 1, 0, 1, 2]
    assert [final(item, key)[::2] for key in "becfg"] == [(1, False), (1, False), (0, True), (0, True), (0, True)]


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
