from collections import Counter

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from scoring.engine.errors import InputError
from scoring.models import Import, Item, Job, Rating, Response
from tests.support import final, import_csv, publish, run_jobs


def test_many_items_import_from_one_file(project):
    import_csv(
        project,
        "item,response_id,response,score,score2,language,country\na,01,x,1,2,FR_ca,CA\na,02,y,3,,,\nb,01, z ,,,de,DE\n",
    )
    assert [(item.key, item.min_score, item.max_score) for item in project.items.all()] == [("a", 0, 3), ("b", 0, 1)]
    assert list(Response.objects.order_by("pk").values_list("key", "text", "language", "attributes")) == [
        ("01", "x", "fr-CA", {"country": "CA"}),
        ("02", "y", "en", {}),
        ("01", " z ", "de", {"country": "DE"}),
    ]
    assert final(project.items.first(), "01") == (1, "imported", False)


@pytest.mark.parametrize("text", ["response_id,response,score\n1,a,1\n2,a,0\n", "response,score\na,1\na,0\n"])
def test_the_same_file_twice_adds_nothing(project, text):
    import_csv(project, text, item="q")
    again = import_csv(project, text, item="q").batch
    assert again.added == 0
    assert again.unchanged == 2
    assert Response.objects.count() == 2
    assert Rating.objects.count() == 2


def test_other_text_is_a_revision_that_is_scored_afresh(project, item):
    publish(item)
    old = item.responses.get(key="r0")
    import_csv(project, "response_id,response\nr0,just 48\n", item="q")
    run_jobs()
    new = item.current_responses().get(key="r0")
    assert new.revision == 2
    assert new.partition == old.partition
    assert final(item, "r0")[:2] == (1, "rubric")
    assert item.responses.get(pk=old.pk).text == "2 x 16 = 32 so 48"


def test_a_later_file_can_bring_scores(project, item):
    import_csv(project, "response_id,response,score\nr44,four dozen less none,1\n", item="q")
    assert final(item, "r44") == (1, "imported", False)


def test_a_quarter_of_each_score_is_held_out_even_over_small_imports(project):
    for batch in range(8):
        rows = "".join(f"{batch}-{n},text,{int(n == 0)}\n" for n in range(5))
        import_csv(project, "response_id,response,score\n" + rows, item="q")
    held_out = Response.objects.filter(partition="held_out").values_list("final__score", flat=True)
    assert Counter(held_out) == {0: 8, 1: 2}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "item,response_id,response,score\nnew,1,a,1\nq,x,b,3\n",
            'Row 3, column "score": 3 is off the scale of the item "q", 0 to 2.',
        ),
        ("item,response,score\nnew,a,0\nnew,b,1\nnew,c,99\n", 'Row 4, column "score": 99 is far from'),
        ("item,response,score\nnew,a,-99\nnew,b,1\nnew,c,0\n", 'Row 2, column "score": -99 is far from'),
        ("item,response,score\n" + "".join(f"new,a,{score}\n" for score in "012349"), "Row 7"),
        ("item,response_id,response\nnew,1,a\nnew,1,b\n", "is also in row 2"),
        ("item,response_id,response\nnew,,a\n", 'Row 2, column "response_id": it is empty.'),
        ("item,response\nnew,a\0b\n", "NUL"),
        ("response\na\n", "Name the item"),
        ("item,response\n", "no responses"),
    ],
)
def test_a_bad_file_imports_nothing(project, item, text, message):
    tables = (Item, Response, Rating, Import, Job)
    before = [table.objects.count() for table in tables]
    with pytest.raises(InputError) as refusal:
        import_csv(project, text)
    assert message in str(refusal.value)
    assert [table.objects.count() for table in tables] == before


def test_the_page_shows_the_problem_and_keeps_what_was_typed(client, owner, project):
    client.force_login(owner)
    file = SimpleUploadedFile("a.csv", b"response,score\n<b>x</b>,<i>\n")
    page = client.post(f"/projects/{project.pk}/import/", {"file": file, "item": "typed-item"}).text
    assert "Row 2, column &quot;score&quot;: &quot;&lt;i&gt;&quot; is not a whole number" in page
    assert 'value="typed-item"' in page


def test_a_file_past_the_limit_is_refused(client, owner, project, settings):
    settings.MPT_MAX_UPLOAD_BYTES = 10
    client.force_login(owner)
    page = client.post(
        f"/projects/{project.pk}/import/", {"file": SimpleUploadedFile("a.csv", b"response\nforty-eight"), "item": "q"}
    )
    assert "A file may be at most" in page.text
    assert not Item.objects.exists()
