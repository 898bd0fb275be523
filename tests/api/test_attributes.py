"""An author is shown no held-out answer to another item among a response's attributes."""

import pytest

from authoring.editor.sequence_trial import columns_of
from scoring.engine.tables.responses import Columns
from scoring.reports.options import subgroup_columns
from tests.api.calling import Caller
from tests.highlighting import reference_rubric
from tests.support import import_csv, publish, run_jobs


@pytest.fixture(params=["student_id", "response_id", "no id"])
def wide(project, request):
    """The first of three items that came from one file, with a column for each."""
    rows = [f"s{n},first {n},SECRET {n},{'yes' if n % 2 else 'no'},school {n % 2}" for n in range(24)]
    table = "\n".join([f"{request.param},q1,q2,q3,school", *rows])
    for key in ("q1", "q2", "q3"):
        import_csv(project, table, item=key, kind="short", scale=(0, 1), columns=Columns(response=key))
    run_jobs()
    return project.items.get(key="q1")


def test_the_page_and_the_api_show_an_author_only_the_other_attributes(client, wide, member, owner):
    author = member("author")
    listed = Caller(author).listed(f"items/{wide.pk}/responses/")
    assert {name for row in listed for name in row["attributes"]} - {"no id"} == {"school"}
    assert "q2" not in Caller(author).get(f"responses/{listed[0]['id']}/")["attributes"]
    for user, is_shown in ((author, False), (owner, True)):
        client.force_login(user)
        assert ("SECRET" in client.get(f"/responses/{listed[0]['id']}/").text) == is_shown


def test_the_editor_and_the_report_do_not_offer_answers_as_groups(wide):
    assert set(columns_of(wide)[1]) - {"no id"} == {"school"}
    assert subgroup_columns(wide) == ["school"]


def test_an_explanation_does_not_quote_a_column_that_the_author_names(client, wide, member):
    publish(wide, reference_rubric("first 1", earlier_column="q2"))
    response = wide.responses.filter(partition="development").first()
    author = member("author")
    assert response.flag == "bad_earlier"
    assert "SECRET" not in Caller(author).send("GET", f"responses/{response.pk}/").text


def test_a_held_out_answer_is_hidden_even_if_it_is_the_only_one_in_its_column(project, member):
    import_csv(project, "student_id,response\n" + "\n".join(f"s{n},{n}" for n in range(8)), item="q2", scale=(0, 1))
    held_out = project.items.get().responses.filter(partition="held_out").first()
    rows = [f"r{n},{held_out.student_id if n < 4 else n},text,{held_out.text}" for n in range(40)]
    [item] = import_csv(
        project, "response_id,student_id,response,note\n" + "\n".join(rows), item="q1", scale=(0, 1)
    ).items
    listed = Caller(member("author")).listed(f"items/{item.pk}/responses/")
    found = {(row["student_id"] == held_out.student_id, "note" in row["attributes"]) for row in listed}
    assert found == {(True, False), (False, True)}
