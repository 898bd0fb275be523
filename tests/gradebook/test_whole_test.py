import pytest
from django.urls import reverse

from authoring.drafts.drafts import create_draft, save_draft
from authoring.engine.pins import parse_pins
from clustering.models import ReviewPlan
from gradebook.releases import release_scores
from scoring.jobs.runner import run_job
from scoring.models import FinalScore, Job
from scoring.scores.ratings import HumanScore, rate_response
from tests.support import PIZZA, import_csv, publish, rubric, run_jobs, trait

UNSCORED = "item,student_id,response\n" + "".join(
    f"{item},{student},{text}\n" for item in "za" for student, text in (("ada", 48), ("ben", 20), ("cy", 48))
)


@pytest.fixture
def browser(client, owner):
    client.force_login(owner)
    return client


@pytest.fixture
def items(project):
    import_csv(project, UNSCORED)
    project.items.update(max_score=2)
    run_jobs()
    return list(project.items.all())


def preview(browser, project, name, **query):
    return browser.get(reverse("bulk-step", args=[project.pk, name]), query)


def ticked(page):
    changes = [(row["item"], row["change"]) for row in page.context["rows"] if "change" in row]
    return [":".join(map(str, [item.pk, *change.seen])) for item, change in changes if change.is_ticked]


def confirm(browser, page):
    return browser.post(page.wsgi_request.get_full_path(), {"item": ticked(page)})


def reasons(page):
    return {row["item"].key: row["reason"] for row in page.context["rows"] if "reason" in row}


def answers_of(item, text, max_score=2):
    typed = {f"{item.pk}-model_answers_en": text, f"{item.pk}-max_score": max_score}
    return typed | {f"initial-{item.pk}-model_answers_en": "", f"initial-{item.pk}-max_score": 2}


def advice(browser, project):
    return browser.get(project.get_absolute_url()).context["step"].links[0].label


def test_the_projects_page_leads_from_model_answers_to_sending(browser, project, owner, items):
    assert advice(browser, project) == "Write the model answers"
    browser.post(reverse("model-answers", args=[project.pk]), answers_of(items[0], "48") | answers_of(items[1], "48"))
    for label, name in (("Draft the rubrics", "draft"), ("Check and publish", "publish")):
        assert advice(browser, project) == label
        page = preview(browser, project, name)
        assert [row["item"].key for row in page.context["rows"]] == ["z", "a"]
        confirm(browser, page)
        run_jobs()
    assert [item.version.number for item in project.items.all()] == [1, 1]
    assert set(reasons(preview(browser, project, "publish"))) == {"z", "a"}
    for item in items:
        for response in item.responses.all():
            rate_response(response=response, user=owner, human_score=HumanScore(0))
    run_jobs()
    assert advice(browser, project) == "Release the scores"
    release_scores(project=project, user=owner)
    assert advice(browser, project) == "Send the scores"


def test_one_bad_item_keeps_its_typing_and_the_others_are_saved(browser, project, items):
    typed = answers_of(items[0], "48\r\nforty-eight", 3) | answers_of(items[1], "keep me", 0)
    page = browser.post(reverse("model-answers", args=[project.pk]), typed)
    assert "keep me" in page.text
    saved = [(item.max_score, item.model_answers) for item in project.items.all()]
    assert saved == [(3, {"en": ["48", "forty-eight"]}), (2, {})]


def test_a_box_that_was_left_alone_does_not_undo_a_colleagues_change(browser, project, items):
    items[0].texts.update_or_create(language="en", defaults={"model_answers": ["theirs"]})
    browser.post(reverse("model-answers", args=[project.pk]), answers_of(items[0], "", 3))
    assert items[0].model_answers == {"en": ["theirs"]}


def test_a_failing_pin_stops_the_preview_and_the_job(browser, project, owner, items):
    pins = parse_pins([{"text": "I do not know", "score": 2}])
    draft = create_draft(item=items[0], user=owner, rubric=PIZZA, pins=pins)
    assert "fails 1 of its pins" in reasons(preview(browser, project, "publish"))["z"]
    browser.post(reverse("bulk-step", args=[project.pk, "publish"]), {"item": f"{items[0].pk}:{draft.pk}:1:0"})
    run_job(items[0].jobs.get(kind=Job.Kind.PUBLISH).pk)
    assert not items[0].versions.exists()
    page = browser.get(reverse("all-items", args=[project.pk]))
    assert "Publishing failed" in page.text
    assert "Publish the drafts…" in page.text


def test_a_draft_that_changed_after_its_warning_was_shown_is_not_published(browser, project, owner, items):
    draft = create_draft(item=items[0], user=owner, rubric=rubric(trait("Answer", ["48"])))
    page = preview(browser, project, "publish")
    assert "It gives scores from 0 to 1" in page.text
    save_draft(draft=draft, user=owner, revision=1, name="Other", rubric=PIZZA)
    confirm(browser, page)
    run_job(items[0].jobs.get(kind=Job.Kind.PUBLISH).pk)
    assert not items[0].versions.exists()


def test_a_slow_preview_comes_in_parts_and_its_button_comes_last(browser, project, items, monkeypatch):
    monkeypatch.setattr("gradebook.views.all_items.PREVIEW_SECONDS", 0)
    first = preview(browser, project, "cluster")
    assert f"?after={items[0].pk}&amp;offered=1" in first.text
    assert "Cluster again</button>" not in first.text
    assert "Cluster again</button>" in preview(browser, project, "cluster", after=items[0].pk).text


def test_setting_one_check_keeps_the_rest_of_each_plan(browser, project, items):
    ReviewPlan.objects.filter(item=items[0]).update(guidance="Be kind", audit_share=0.3)
    ReviewPlan.objects.filter(item=items[1]).update(second_share=0)
    page = preview(browser, project, "checks", second_share=0)
    assert list(reasons(page)) == ["a"]
    confirm(browser, page)
    plan = ReviewPlan.of(items[0])
    assert (plan.second_share, plan.audit_share, plan.guidance) == (0, 0.3, "Be kind")


@pytest.mark.parametrize("name", ["checks", "cluster"])
def test_only_owners_change_the_review(client, project, member, name):
    client.force_login(member("author", "ann"))
    assert client.post(reverse("bulk-step", args=[project.pk, name])).status_code == 403


def test_runs_are_started_and_made_drafts_for_the_items_with_enough_scores(browser, project):
    import_csv(project, "item,response,score\n" + "a,2 x 16 so 48,2\na,no idea,0\n" * 10 + "b,48,1\n")
    page = preview(browser, project, "learn")
    assert reasons(page) == {"b": "Learning needs 10 scored development responses, and it has 1."}
    confirm(browser, page)
    assert reasons(preview(browser, project, "learn"))["a"] == "It is being learned already."
    runs = Job.objects.filter(kind=Job.Kind.LEARN)
    runs.update(state=Job.State.DONE, result={"rubric": PIZZA.to_data()})
    confirm(browser, preview(browser, project, "take"))
    assert [draft.item.key for draft in runs.get().drafts.all()] == ["a"]


def test_half_marks_are_chosen_with_the_model_answers(browser, project, items):
    steps = {f"{item.pk}-step": step for item, step in zip(items, ("0.5", "1"), strict=True)}
    steps |= {f"initial-{item.pk}-step": "1" for item in items}
    typed = answers_of(items[0], "48") | answers_of(items[1], "48") | steps
    browser.post(reverse("model-answers", args=[project.pk]), typed)
    assert [item.step for item in project.items.all()] == [0.5, 1]


def test_a_step_takes_thousands_of_ticks(browser, project, items):
    url = reverse("bulk-step", args=[project.pk, "checks"])
    page = browser.post(f"{url}?audit_share=7", {"item": [items[0].pk, *range(10_000, 13_000)]}, follow=True)
    assert "for 1 item." in page.text


def test_the_projects_page_offers_adjudication_once_a_score_is_flagged(browser, project, owner, items):
    for item in items:
        publish(item, rubric(trait("Answer", ["7"], points=2)))
    FinalScore.objects.update(is_provisional=True)
    labels = []
    for _ in range(2):
        labels.append([link.label for link in browser.get(project.get_absolute_url()).context["step"].links])
        items[0].responses.first().checks.get_or_create(item=items[0], kind="flag", is_disputed=True, created_by=owner)
    assert labels == [["Rate the responses"], ["Rate the responses", "Adjudicate"]]
