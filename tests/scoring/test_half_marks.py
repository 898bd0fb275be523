"""Half and quarter marks, from a rating to the figures and the files."""

import io
import json
from random import Random
from zipfile import ZipFile

import pytest
from sklearn.metrics import accuracy_score, cohen_kappa_score, recall_score

from scoring.engine.errors import InputError
from scoring.engine.evaluation.cases import Case
from scoring.engine.evaluation.figures import measure
from scoring.engine.evaluation.rsmtool import rsmtool_archive
from scoring.engine.points import scale_of
from scoring.projects.items import update_item
from scoring.scores.export import export_chunks
from scoring.scores.ratings import parse_human_score, rate_response, undo_rating
from tests.support import import_csv, owner_of, rows_of


@pytest.mark.parametrize("step", [1, 0.5, 0.25])
def test_the_figures_are_those_of_the_places_on_the_scale(step):
    scale, random = scale_of(-1, 3, step), Random(0)
    human = random.choices(range(len(scale)), k=200)
    machine = [min(max(place + random.choice([-2, -1, 0, 0, 1]), 0), len(scale) - 1) for place in human]
    metrics = measure([Case(scale[h], scale[m]) for h, m in zip(human, machine, strict=True)], scale).metrics
    expected = {
        "qwk": cohen_kappa_score(human, machine, weights="quadratic", labels=range(len(scale))),
        "kappa": cohen_kappa_score(human, machine),
        "accuracy": accuracy_score(human, machine),
        "uar": recall_score(human, machine, average="macro"),
        "adjacent": sum(abs(h - m) <= 1 for h, m in zip(human, machine, strict=True)) / 200,
    }
    assert {name: metrics[name].value for name in expected} == pytest.approx(expected)


def test_rsmtool_gets_whole_numbers_of_steps():
    archive = ZipFile(io.BytesIO(rsmtool_archive("a", {"r": Case(1.5, 2)}, scale_of(0, 2.5, 0.5), [])))
    [row] = rows_of(archive.read("scores.csv").decode())
    assert (row["sc1"], row["system"]) == ("3", "4")
    assert json.loads(archive.read("rsmeval.json"))["trim_max"] == 5


def set_scale(item, highest, step):
    update_item(item=item, user=owner_of(item.project), title="", min_score=0, max_score=highest, step=step, prompts={})


@pytest.fixture
def halves(project):
    import_csv(project, "item,response_id,response\nq,a,one\nq,b,two\n", scale=(0, 2))
    item = project.items.get(key="q")
    set_scale(item, 2.5, 0.5)
    return item


def rate(item, key, text):
    response = item.responses.get(key=key)
    return rate_response(response=response, user=owner_of(item.project), human_score=parse_human_score(text, item))


def test_ratings_are_exported_exactly(halves):
    rate(halves, "a", "1,5")
    rate(halves, "b", "2.0")
    assert [row["final_score"] for row in rows_of(b"".join(export_chunks([halves])).decode())] == ["1.5", "2"]


def test_a_score_between_steps_is_refused(halves):
    with pytest.raises(InputError, match=r"0 to 2\.5 in half points"):
        rate(halves, "a", "1.25")


def test_a_step_never_leaves_out_a_stored_score_or_an_end(halves):
    with pytest.raises(InputError, match=r"cannot end at 2\.5"):
        set_scale(halves, 2.5, 1)
    rating = rate(halves, "a", "½")
    with pytest.raises(InputError, match=r"given the score 0\.5"):
        set_scale(halves, 2, 1)
    undo_rating(rating=rating, user=owner_of(halves.project))
    set_scale(halves, 2, 1)
    assert halves.scale == (0, 1, 2)


def test_pages_filter_by_a_half_mark(halves, client):
    rate(halves, "a", "1.5")
    client.force_login(owner_of(halves.project))
    page = client.get(f"/items/{halves.pk}/responses/", {"score": "1.5"}).context["page"]
    assert [response.key for response in page] == ["a"]
