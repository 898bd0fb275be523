import json

import pytest

from authoring.drafts.diff import rubric_diff, side_of
from authoring.drafts.drafts import create_draft, draft_of_version, pins_of
from authoring.drafts.publish import UnconfirmedError, publish_draft
from authoring.editor.math_trial import try_math_rubric
from authoring.editor.stress import stress_report, stress_test_version
from authoring.engine.pins import Pin
from scoring.engine.errors import InputError
from scoring.engine.evaluation.checks import check_gaming
from scoring.engine.evaluation.gaming import GamingTally
from scoring.engine.flags import Flag
from scoring.engine.rubric_files import parse_rubric
from scoring.engine.word_order.fitting import with_word_order
from scoring.engine.word_order.stored import WordOrder
from scoring.models import MachineScore
from scoring.projects.deletion import delete_student
from scoring.reports.options import options_for
from scoring.reports.report import build_report
from tests.sentences import GOOD, POOR, RUBRIC, SCRAMBLED
from tests.support import import_csv, rubric, run_jobs, trait

COUNTERS = parse_rubric(RUBRIC)
WORDY = rubric(trait("Length", [{"min_words": 3}], points=2))


def add(project, rows, partition="development"):
    lines = [f'{student},"{text}",{score}' for student, text, score in rows]
    import_csv(project, "student_id,response,score\n" + "\n".join(lines), item="q")
    project.items.get().responses.filter(student_id__in=[row[0] for row in rows]).update(partition=partition)
    run_jobs()
    return project.items.get()


@pytest.fixture
def item(project):
    rows = [(text, 2) for text in GOOD[::2]] + [(text, 0) for text in POOR] + [(SCRAMBLED, 0)]
    return add(project, [(f"s{number}", *row) for number, row in enumerate(rows)])


def published(item, owner, content=COUNTERS, **options):
    draft = create_draft(item=item, user=owner, rubric=content, **options)
    version = publish_draft(draft=draft, user=owner, revision=1)
    run_jobs()
    item.refresh_from_db()
    return version


def test_publishing_fits_the_word_order_and_scores_as_the_editor_did(item, owner):
    trial = try_math_rubric(item, COUNTERS)
    version = published(item, owner)
    stored = MachineScore.objects.filter(version=version).order_by("response")
    assert version.rubric == trial.scorer.rubric
    assert [score.score for score in stored] == trial.scores
    assert [score.flag == "scrambled" for score in stored] == trial.flags[Flag.SCRAMBLED].tolist()
    assert stored.get(response__text=SCRAMBLED).score is None


def test_the_editor_withholds_only_the_credit_that_rests_on_another_subject(project, item, owner):
    texts = ["My cat is called 72.", f"{GOOD[1]} My gran is 72.", "My cat sleeps on our sofa."]
    item = add(project, [(f"t{number}", text, 0) for number, text in enumerate(texts)])
    trial = try_math_rubric(item, COUNTERS)
    stored = MachineScore.objects.filter(version=published(item, owner)).order_by("response")
    assert [score.score for score in stored] == trial.scores
    assert trial.scores[-3:] == [None, 2, 0]
    assert [score.flag == "unrelated" for score in stored] == trial.flags[Flag.UNRELATED].tolist()


def test_a_draft_of_a_version_holds_no_fitted_test_and_changes_nothing(item, owner):
    version = published(item, owner)
    draft = draft_of_version(version=version, user=owner)
    assert "word_order" not in draft.content
    assert rubric_diff(side_of(version), side_of(draft), {})["differences"] == []
    with pytest.raises(InputError, match="Nothing has changed"):
        publish_draft(draft=draft, user=owner, revision=1)


def test_new_responses_change_the_draft_s_test_and_not_the_version_s(item, owner):
    version = published(item, owner)
    item = add(item.project, [(f"t{number}", text, 2) for number, text in enumerate(GOOD[1::2])])
    version = item.versions.get()
    draft = draft_of_version(version=version, user=owner)
    [difference] = rubric_diff(side_of(version), side_of(draft), {})["differences"]
    assert "word order" in difference.text
    assert side_of(version).trial.scorer.rubric.word_order == version.rubric.word_order


def test_turning_the_test_off_is_published_and_shown_in_the_diff(item, owner):
    first = published(item, owner)
    second = published(item, owner, COUNTERS.model_copy(update={"word_order": WordOrder(off=True)}))
    diff = rubric_diff(side_of(first), side_of(second), {})
    assert second.content["word_order"] == {"off": True}
    assert [difference.text for difference in diff["differences"]] == ["The test of word order, turned off"]
    assert diff["changes"][0].reasons == ["The test of word order no longer withholds its credit."]


def test_held_out_responses_play_no_part(item, owner):
    secret = [(f"h{number}", f"the zebra has 72 or so {text}", 2) for number, text in enumerate(GOOD)]
    item = add(item.project, secret, "held_out")
    assert item.responses.filter(partition="held_out").count() == len(GOOD)
    version = published(item, owner)
    report = stress_report(item, try_math_rubric(item, COUNTERS))
    assert "zebra" not in json.dumps(version.content)
    assert not any("zebra" in attempt.gamed.text for kind in report.kinds for attempt in kind.attempts)
    assert stress_test_version(item, version) == [kind.tally for kind in report.kinds]


def test_the_editor_shows_what_gets_through_and_how(client, item, owner):
    client.force_login(owner)
    draft = create_draft(item=item, user=owner)
    html = client.post(f"/drafts/{draft.pk}/stress/", {"rubric": WORDY.to_json()}).json()["html"]
    assert "through “Length”: at least 3 words" in html
    assert "Pin at 0" in html


def test_a_rater_may_not_run_it(client, item, owner, member):
    client.force_login(member("rater"))
    draft = create_draft(item=item, user=owner)
    assert client.post(f"/drafts/{draft.pk}/stress/", {"rubric": WORDY.to_json()}).status_code == 403


def test_publish_warns_of_what_gets_through(client, item, owner):
    client.force_login(owner)
    draft = create_draft(item=item, user=owner, rubric=WORDY)
    assert "credit that they do not deserve: filler" in client.get(f"/drafts/{draft.pk}/publish/").text


@pytest.mark.parametrize(("content", "outcome"), [(COUNTERS, "pass"), (WORDY, "fail")])
def test_the_verdict_has_a_check_of_gaming(item, owner, content, outcome):
    version = published(item, owner, content)
    report = build_report(item=item, version=version, options=options_for(item))
    assert {check.key: check.outcome for check in report.evaluation.verdict.checks}["gaming"] == outcome


def test_a_gamed_pin_holds_if_its_credit_is_withheld_and_fails_if_it_is_given(item, owner):
    pins = [Pin(text=SCRAMBLED, score=0, at_most=True), Pin(text="no idea, sorry", score=0, at_most=True)]
    assert pins_of(published(item, owner, pins=pins)) == pins
    with pytest.raises(UnconfirmedError, match="It deserves at most 0, and scores 2"):
        published(item, owner, WORDY)


def test_a_deleted_student_s_words_leave_the_gamed_pins(item, owner):
    item = add(item.project, [("gone", "my aunt zelda counted 72 for me", 1)])
    texts = ["for 72 me zelda my counted aunt", "counters zelda red 72", "counters red 72 box"]
    draft = create_draft(item=item, user=owner, pins=[Pin(text=text, score=0, at_most=True) for text in texts])
    delete_student(project=item.project, student_id="gone", user=owner)
    draft.refresh_from_db()
    assert [pin.text for pin in draft.pins] == ["counters red 72 box"]


@pytest.mark.parametrize("text", [SCRAMBLED, "My cat is called 72."])
def test_a_pin_gets_the_score_that_the_word_order_would_withhold(project, item, owner, text):
    item = add(project, [("copy", text.upper(), 0), ("other", "My gran is called 72.", 0)])
    withheld = try_math_rubric(item, COUNTERS).scorer.score(text)
    assert withheld.score is None
    score = withheld.explanation.rubric_result.score
    pins = [Pin(text=text, score=score)]
    trial = try_math_rubric(item, COUNTERS, pins)
    version = published(item, owner, pins=pins)
    stored = MachineScore.objects.filter(version=version).order_by("response")
    assert version.rubric == trial.scorer.rubric
    assert [each.score for each in stored] == trial.scores
    assert trial.scores[-2:] == [score, None]
    assert "cat" not in version.rubric.word_order.languages["en"].topic.split()


@pytest.mark.parametrize("pin", [{"score": 0}, {"score": 1, "at_most": True}, {"score": 2, "at_most": True}])
def test_a_pin_that_asks_for_no_such_credit_leaves_it_withheld(item, pin):
    trial = try_math_rubric(item, COUNTERS, [Pin(text=SCRAMBLED, **pin)])
    assert trial.scorer.score(SCRAMBLED).flag == "scrambled"


def test_a_passed_check_names_the_kinds_that_get_through_without_counting():
    tallies = [GamingTally("Filler", 30, 0, 0, 0.0), GamingTally("Shuffled words", 30, 20, 20, None)]
    [check] = check_gaming(tallies)
    assert check.advice.endswith("often get full marks: shuffled words.")
    assert check_gaming(tallies[:1])[0].advice == ""


def test_a_pin_is_named_in_the_explanation_and_before_it_is_dropped(client, item, owner):
    version = published(item, owner, pins=[Pin(text=SCRAMBLED, score=2)])
    assert "An author pinned" in MachineScore.objects.get(response__text=SCRAMBLED).explanation
    assert with_word_order(version.rubric, WordOrder(most_numbers=9)).word_order.pinned
    draft = create_draft(item=item, user=owner, rubric=COUNTERS, pins=[])
    client.force_login(owner)
    assert "loses its score of" in client.get(f"{draft.get_absolute_url()}publish/").text


def test_a_pin_below_the_withheld_score_says_what_the_rules_give(item):
    [check] = try_math_rubric(item, COUNTERS).check_pins([Pin(text=SCRAMBLED, score=0)])
    assert check.failures == ["It should score 0, and the rules give 2, which is withheld."]


def test_the_editor_leaves_to_a_person_the_credit_that_a_gloss_puts_in_doubt(project, item, owner):
    item = add(project, [("gloss", "It is not the red ones (counters)", 0)])
    counters = rubric(trait("Counters", [{"phrase": "counters"}], points=2))
    trial = try_math_rubric(item, counters)
    stored = MachineScore.objects.filter(version=published(item, owner, counters)).order_by("response")
    assert [score.score for score in stored] == trial.scores
    assert stored.last().flag == "ambiguous"
