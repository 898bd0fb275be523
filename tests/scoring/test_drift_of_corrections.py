"""A file that corrects responses brings no new batch of them."""

from scoring.reports.dashboard import batches_of
from tests.support import import_csv


def table(keys, text):
    return "item,response_id,response\n" + "".join(f"q,r{key},{text} {key}\n" for key in keys)


def test_a_corrected_import_is_not_drift(project):
    item = import_csv(project, table(range(80), "it is")).items[0]
    import_csv(project, table(range(40), "it really is"))
    assert batches_of(item) is None


def test_a_corrected_response_stays_in_the_batch_that_it_came_with(client, owner, project):
    item = import_csv(project, table(range(40), "it is")).items[0]
    second = import_csv(project, table(range(40, 75), "we got")).batch
    import_csv(project, table(range(30, 50), "corrected to"))
    batches = batches_of(item)
    assert batches.size == 40
    assert [(later.batch, later.size) for later in batches.later] == [(second, 35)]
    client.force_login(owner)
    assert len(client.get(f"/items/{item.pk}/drift/?batch={second.pk}&share=new").context["rows"]) == 35


def test_one_late_response_hides_no_drift(client, owner, project):
    def answers(keys, text):
        return "item,response_id,response\n" + "".join(f"q,r{key},{text}\n" for key in keys)

    import_csv(project, answers(range(40), "it is 48"))
    import_csv(project, answers(range(40, 80), "no idea at all"))
    import_csv(project, answers([80], "it is 48"))
    client.force_login(owner)
    assert "Unlike the first" in client.get(project.get_absolute_url()).text
