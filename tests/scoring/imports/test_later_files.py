"""Scores alone, codes, items, and large files."""

import io
from collections import Counter, defaultdict

import pytest
from django.db import connection

from scoring.engine.errors import InputError
from scoring.imports.options import ImportOptions
from scoring.imports.run import import_items, import_responses
from scoring.models import FinalScore, Item, Rating, Response
from scoring.projects.items import create_item
from scoring.scores.final import refresh_finals
from scoring.scores.held_out import draw_of, places_to_hold_out
from scoring.scores.ratings import HumanScore, rate_response
from tests.support import final, import_csv, owner_of, publish
from tests.tables import xlsx


def import_bytes(project, content, watcher=None, **options):
    file, user = io.BytesIO(content), owner_of(project)
    return import_responses(
        project=project, user=user, file=file, file_name="a", options=ImportOptions(**options), watcher=watcher
    )


def import_item_csv(project, text):
    return import_items(project=project, user=owner_of(project), file=io.BytesIO(text.encode()), file_name="items.csv")


def test_a_file_of_scores_alone_gives_the_finals_that_the_slow_way_gives(project, item, owner):
    publish(item)
    rate_response(response=item.responses.get(key="r45"), user=owner, human_score=HumanScore(2))
    text = "response_id,score,score2\nr0,1,0\nr44,blank,\nr45,0,\nr46,,1\nr16,1,\nelsewhere,,\n"
    batch = import_csv(project, text, item="q", codes={"blank": "blank"}).batch
    assert batch.added == 0
    assert batch.unchanged == 5
    assert batch.ratings_added == 5
    assert [final(item, key)[:2] for key in ("r0", "r44", "r45")] == [
        (1, "imported"),
        (None, "imported"),
        (2, "direct"),
    ]
    before = list(FinalScore.objects.order_by("pk").values())
    refresh_finals(item)
    assert list(FinalScore.objects.order_by("pk").values()) == before
    assert import_csv(project, text, item="q", codes={"blank": "blank"}).batch.ratings_added == 0


def test_scores_can_name_the_student(project):
    import_csv(project, "response_id,student_id,response\n1,007,a\n2,008,b\n3,008,c\n", item="q")
    import_csv(project, "student_id,score\n007,1\n", item="q")
    assert final(project.items.get(), "1") == (1, "imported", False)
    with pytest.raises(InputError, match="this student has several responses"):
        import_csv(project, "student_id,score\n008,1\n", item="q")


def test_a_score_for_no_response_is_refused_with_the_likely_cause(project):
    import_csv(project, "response_id,response\n007,a\n", item="q")
    with pytest.raises(InputError, match=r'Row 2.*has no response "7".*It has "007"'):
        import_csv(project, "response_id,score\n7,1\n", item="q")


@pytest.mark.parametrize("header", [["response", "score"], ["response", "score", "response_id"]])
def test_the_same_table_saved_another_way_adds_nothing(project, header):
    rows = [header, ["two\nlines", 1, "a"][: len(header)], ["é", 0, "b"][: len(header)]]
    import_bytes(project, xlsx(rows), item="q")
    text = "".join(";".join(f'"{cell}"' for cell in row) + "\n" for row in rows).replace("\n", "\r\n")
    again = import_bytes(project, text.encode("cp1252"), item="q").batch
    assert again.added == 0
    assert again.revised == 0
    assert again.ratings_added == 0


def test_rows_that_an_earlier_release_knew_by_the_bytes_of_their_file_are_still_known(project):
    batch = import_csv(project, "response\na\n", item="q").batch
    Response.objects.update(key=f"{batch.digest[:8]}-1")
    assert import_csv(project, "response\na\n", item="q").batch.added == 0


def test_the_held_out_responses_are_those_of_the_plain_draw(project):
    scores = {f"r{n}": (None, 0, 1, 1)[n % 4] for n in range(101)}
    expected = choose_held_out(Item(project=project, key="q"), scores)
    import_csv(project, "response_id,response,score\n" + "".join(f"{k},x,{s}\n" for k, s in scores.items()), item="q")
    assert set(Response.objects.filter(partition="held_out").values_list("key", flat=True)) == expected


def test_items_import_from_a_table_and_an_empty_cell_changes_nothing(project, item):
    text = (
        'Item,Language,Title,Max score,Prompt,Stimulus\nq,en,Pizza,,How many?,\np,en,Bees,2,,"a\r\nb"\np,French,,,,c\n'
    )
    batch = import_item_csv(project, text).batch
    assert batch.added == 1
    assert batch.revised == 1
    assert [(each.title, each.kind, each.max_score, each.stimuli) for each in project.items.order_by("key")] == [
        ("Bees", "highlight", 2, {"en": "a\nb", "fr": "c"}),
        ("Pizza", "math", 2, {}),
    ]
    assert import_item_csv(project, text).batch.unchanged == 2


def test_a_bad_table_of_items_changes_none(project, item):
    with pytest.raises(InputError) as refusal:
        import_item_csv(project, "item,max_score,kind\nnew,3,\nq,1,\nother,2,essay\nnew,4,\n")
    assert [problem.split(": ")[1][:20] for problem in refusal.value.problems] == [
        "People have given sc", '"essay" is no kind o', "this item has 3 abov",
    ]  # fmt: skip
    assert project.items.get().max_score == 2


def test_the_ratings_of_a_few_responses_are_found_without_reading_all(item):
    """SQLite would search by this condition, which nearly every rating meets."""
    active = Rating.objects.active().filter(response__in=range(900))
    assert '"scoring_rating"."supersedes_id" IS NULL' not in str(active.query)
    assert connection.vendor != "sqlite" or "response_id" in active.explain().splitlines()[0]


@pytest.mark.parametrize(("first", "other"), [("r\u00e9cit", "re\u0301cit"), ("re\u0301cit", "r\u00e9cit")])
def test_an_item_is_the_same_however_the_accents_of_its_id_were_saved(project, first, other):
    import_csv(project, f"item,response_id,response\n{first},1,a\n{other},2,b\n")
    import_csv(project, f"item,response_id,response\n{first},3,c\nelse,4,d\n", item=other)
    import_item_csv(project, f"item,title\n{other},A tale\n")
    with pytest.raises(InputError, match="already"):
        create_item(project=project, key=other, min_score=0, max_score=1)
    item = project.items.get()
    assert item.key == first
    assert item.title == "A tale"
    assert item.responses.count() == 3


@pytest.mark.parametrize(("first", "other"), [("Zo\u00eb", "Zoe\u0308"), ("Zoe\u0308", "Zo\u00eb")])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("response_id", "response_id"),
        ("student_id", "student_id"),
        ("response_id,student_id", "response_id,student_id"),
        ("response_id,student_id", "student_id"),
    ],
)
def test_a_response_is_the_same_however_the_accents_of_its_ids_were_saved(
    project, client, owner, first, other, before, after
):
    def table(columns, *names, text):
        ids = [",".join(name + "#" * (column == "response_id") for column in columns.split(",")) for name in names]
        return f"{columns},response\n" + "".join(f"{each},{text}\n" for each in ids)

    import_csv(project, table(before, first, other, text="48"), item="q")
    batch = import_csv(project, table(after, other, text="49"), item="q").batch
    response = Response.objects.get(is_current=True)
    assert batch.added == 0
    assert batch.revised == 1
    assert response.text == "49"
    assert response.key.rstrip("#") == first
    client.force_login(owner)
    found = client.get(f"/items/{response.item_id}/responses/", {"search": response.key.replace(first, other)})
    assert list(found.context["page"]) == [response]


def choose_held_out(item, scores):
    """The plain way, with all the rows in memory."""
    strata = defaultdict(list)
    for key in sorted(scores, key=lambda key: draw_of(item, key)):
        strata[scores[key]].append(key)
    places = places_to_hold_out(item, Counter(scores.values()))
    return {key for stratum, keys in strata.items() for key in keys[: places[stratum]]}
