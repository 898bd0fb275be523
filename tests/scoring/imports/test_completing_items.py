"""A platform's later file gives an item what it lacks, and replaces nothing that a person wrote."""

import pytest

from scoring.imports.undo import undo_import
from scoring.models import Item
from tests.previews import IMPORT, submit
from tests.support import import_csv

ROW = "Last name,First name,Status,{}\nQuill,Ada,Finished,{}\n"
WITH_TEXTS = ROW.format("Question 1,Response 1,Right answer 1", "How many?,48,48")
GRADES = ROW.format("Q. 1 /3.00", "2.00")


@pytest.fixture
def answered(project):
    return import_csv(project, ROW.format("Response 1", "48")).items[0]


def test_the_grades_report_raises_the_highest_score_and_says_so(answered, send):
    page = submit(send(GRADES), test="1")
    assert ("highest score", "1", "3") in [change[4:7] for change in page.context["preview"].changes]
    submit(page, **IMPORT)
    assert list(Item.objects.values_list("max_score", "responses__final__score")) == [(3, 2)]


def test_a_scale_that_has_scores_stays(project, answered):
    import_csv(project, ROW.format("Q. 1 /1.00", "1.00"), test="1")
    import_csv(project, ROW.format("Q. 1 /3.00", "0.00"), test="1")
    assert Item.objects.get().max_score == 1


def test_only_missing_texts_are_filled_in(project, answered):
    answered.texts.create(language="en", prompt="In my own words")
    import_csv(project, WITH_TEXTS, test="1")
    assert list(answered.texts.values_list("prompt", "model_answers")) == [("In my own words", ["48"])]


@pytest.mark.parametrize("later", [WITH_TEXTS, GRADES])
def test_an_undo_takes_it_back(project, answered, owner, later):
    undo_import(batch=import_csv(project, later, test="1").batch, user=owner)
    assert list(Item.objects.values_list("max_score", "texts")) == [(1, None)]


def test_new_model_answers_start_clustering(project, answered, send):
    answered.jobs.all().delete()
    submit(send("item,model_answers\n1,48\n"), **IMPORT)
    assert answered.jobs.filter(kind="cluster").exists()
