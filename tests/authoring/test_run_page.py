"""What a teacher is shown of a learned rubric, and of the item beside it."""

from django.urls import reverse

from authoring.drafts.drafts import create_draft
from authoring.drafts.guide import write_guide
from authoring.editor.math_trial import try_math_rubric
from authoring.engine.pins import Pin
from authoring.learning.runs import start_learning
from tests.support import rubric, run_jobs, trait


def test_an_example_marks_only_the_evidence_that_it_stands_for(item):
    guide = write_guide(try_math_rubric(item, rubric(trait("Answer", ["48"]), trait("Method", ["2*16"]))), [])
    [(_, [answer]), (_, [method])] = guide.traits
    assert "traits.0." in answer.example.html
    assert "traits.1." in method.example.html
    assert "traits.0." not in method.example.html


def test_a_runs_page_shows_the_pins_that_fail_and_the_stress_test(item, owner, client):
    pin = Pin(text="it is 48", score=1, traits={"Answer": False, "Method": True})
    content = rubric(trait("Answer", ["48"]), trait("Method", ["2*16"]))
    draft = create_draft(item=item, user=owner, rubric=content, pins=[pin])
    job = start_learning(
        item=item, user=owner, preset="paper", seed=1, draft=draft, locks=[("traits", 0)], changes={"iterations": 200}
    )
    run_jobs()
    client.force_login(owner)
    page = client.get(reverse("learning-run", args=[job.pk])).text
    assert "It should not earn “Answer”, and does." in page
    assert "gamed responses earn" in page


def test_the_editor_shows_the_model_answers_and_the_guide(item, owner, client):
    item.texts.update_or_create(language="en", defaults={"model_answers": ["three pizzas"], "guide": "Be <kind>"})
    client.force_login(owner)
    page = client.get(create_draft(item=item, user=owner).get_absolute_url()).text
    assert "three pizzas" in page
    assert "Be &lt;kind&gt;" in page
