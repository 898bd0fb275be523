"""A project that gets its responses both from files and through the API."""

import pytest

from api.models import Change
from scoring.engine.errors import InputError
from scoring.imports.undo import undo_import
from scoring.projects.deletion import delete_student
from scoring.projects.items import create_item
from scoring.reports.dashboard import batches_of
from tests.api.calling import Follower
from tests.support import import_csv

HEADER = "response_id,student_id,response,score\n"


def imported(item, rows, header=HEADER):
    return import_csv(item.project, header + rows, item=item.key)


def test_an_undo_leaves_a_response_that_was_also_posted(caller, scored, owner, client):
    follower = Follower(caller, scored.project)
    batch = imported(scored, "a,s1,48,0\nb,s2,12,0").batch
    assert caller.deliver(scored, "a", "48")["outcome"] == "unchanged"
    follower.catch_up()
    client.force_login(owner)
    assert "1 response is deleted" in client.get(f"/imports/{batch.pk}/undo/").text
    undo_import(batch=batch, user=owner)
    news = {each["response_id"]: (each["status"], each["source"]) for each in follower.catch_up()}
    assert news == {"a": ("scored", "rubric"), "b": ("deleted", "none")}


def test_other_line_ends_keep_the_human_score_and_spans_fit_the_text_as_posted(caller, scored):
    imported(scored, 'a,s1,"well\r\nthen\r\n48",0')
    answer = caller.deliver(scored, "a", text := "well\nthen\n48")
    assert answer["outcome"] == "unchanged"
    assert answer["final"]["source"] == "imported"
    assert [text[span["start"] : span["end"]] for span in answer["explanation"]["spans"]] == ["48"]


@pytest.mark.parametrize("rows", ["a,s9,12,0", "a,s9,48,2", "b,s1,48,1\nb,s2,48,1"])
def test_a_file_cannot_give_one_students_id_to_another(caller, scored, rows):
    caller.deliver(scored, "a", "48", student_id="s1")
    with pytest.raises(InputError, match=r"another student's response|also in row 2"):
        imported(scored, rows)


def test_a_student_whose_zeros_were_dropped_is_the_same_student(caller, scored):
    caller.deliver(scored, "a", "48", student_id="007")
    assert imported(scored, "a,7,12,0").batch.revised == 1
    assert scored.current_responses().get(key="a").student_id == "007"


def test_a_file_that_names_only_students_finds_their_posted_responses(caller, scored):
    for key, student in (("a", "s1"), ("b", "s2"), ("c", "s2")):
        caller.deliver(scored, key, "48", student_id=student)
    header = "student_id,response,score\n"
    batch = imported(scored, "s1,48,2\ns3,48,2", header).batch
    assert batch.added == 1
    assert batch.unchanged == 1
    assert scored.responses.get(key="a").final.score == 2
    assert imported(scored, "s1,48,2\ns3,48,2", header).batch.unchanged == 2
    with pytest.raises(InputError, match="several responses"):
        imported(scored, "s2,48,2", header)


def test_an_old_export_does_not_take_back_a_posted_revision(caller, scored):
    caller.deliver(scored, "a", "12")
    caller.deliver(scored, "a", "48")
    result = imported(scored, "a,,12,0")
    assert result.batch.revised == 0
    assert result.batch.ratings_added == 0
    assert result.warnings[0].startswith('Row 2: the response "a" has been revised since')
    assert imported(scored, "a,,13,0").batch.revised == 1


def test_the_same_file_adds_nothing_after_another_has_revised_it(scored):
    assert [imported(scored, rows).batch.revised for rows in ("a,,12,0", "a,,48,1", "a,,12,0")] == [0, 1, 0]
    assert imported(scored, "a,,12,1").batch.revised == 1


@pytest.mark.parametrize(("posted", "written"), [("007", "7"), ("7", "007")])
def test_an_id_that_differs_only_by_zeros_gets_a_warning(caller, scored, posted, written):
    caller.deliver(scored, posted, "48")
    [warning] = imported(scored, f"8,,48,1\n{written},,48,1").warnings
    assert warning.startswith(f'Row 3: the id "{written}" is taken as a new response, but the item has "{posted}".')


def test_posted_responses_are_watched_for_drift(caller, scored, owner, client):
    posted = [{"item": scored.key, "response_id": f"p{n}", "text": f"no idea {n}000"} for n in range(30)]
    caller.post(f"projects/{scored.project_id}/responses/", {"responses": posted})
    [later] = batches_of(scored).later
    assert later.batch is None
    assert later.size == 30
    share = next(share for share in later.drift.shares if share.has_drifted and len(share.ids) == 30)
    client.force_login(owner)
    page = client.get(f"/items/{scored.pk}/drift/", {"batch": later.key, "share": share.key})
    assert "in API deliveries: 30 responses" in page.text


def test_a_deleted_student_is_not_kept_in_the_feed_by_an_undone_import(caller, scored, owner):
    caller.deliver(scored, "a", "48", student_id="s1")
    batch = imported(scored, "b,s1,12,0").batch
    Follower(caller, scored.project).catch_up()
    undo_import(batch=batch, user=owner)
    delete_student(project=scored.project, student_id="s1", user=owner)
    assert not Change.objects.filter(student_id="s1").exists()


def test_the_same_spans_in_another_order_or_without_their_text_are_no_revision(caller, project):
    item = create_item(project=project, key="bees", kind="highlight", min_score=0, max_score=1)
    caller.deliver(item, "a", "hives Bees", spans=[[13, 18], [0, 4]])
    assert imported(item, "a,0-4;13-18,1", "response_id,spans,score\n").batch.unchanged == 1
    assert caller.deliver(item, "a", spans=[[0, 4], [13, 18]])["outcome"] == "unchanged"
    assert caller.deliver(item, "a", spans=[[0, 4]])["outcome"] == "revised"
