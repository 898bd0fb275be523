from datetime import timedelta

from django.utils import timezone

from authoring.models import Draft
from scoring.engine.sequences.rubric import Reference, SequenceRubric
from scoring.models import BlindTurn
from scoring.projects.items import create_item
from tests.gradebook.steps import rate, response_of
from tests.support import import_csv, publish

STUDENTS = 60


def test_the_page_finds_a_refused_answer_and_drafts_a_tolerance(client, project, owner):
    """A third of the strong students misspell the key, which the rubric refuses."""
    item = create_item(project=project, key="word", min_score=0, max_score=1, kind="short")
    answers = ["photosynthesis", "photosinthesis", "photosynthesis", "breathing", "breathing"]
    rows = [f"word,s{n},{answers[n % 5]}," for n in range(STUDENTS)]
    for other in range(3):
        is_right = [(n % 5 < 3) != (n % 11 == other) for n in range(STUDENTS)]
        rows += [f"q{other},s{n},{7 if right else 9},{int(right)}" for n, right in enumerate(is_right)]
    import_csv(project, "item,student_id,response,score\n" + "\n".join(rows))
    publish(item, SequenceRubric(kind="reference", references=(Reference(response="photosynthesis"),)))
    client.force_login(owner)

    page = client.get(f"/projects/{project.pk}/analysis/")
    assert [wrong["answer"].students for wrong in page.context["rows"][0].wrong_answers] == [24, 12]
    assert [finding["shown"].html for finding in page.context["findings"]] == ["photosinthesis"]
    assert "A rescue tolerance of 8%" in page.text
    client.post(f"/items/{item.pk}/proposed-tolerance/")
    assert Draft.objects.get().content["tolerance"] == 0.08


def test_the_page_follows_a_new_score_and_leaves_out_an_item_with_a_hidden_one(client, quiz, owner):
    def difficulties():
        return [row.difficulty for row in client.get(f"/projects/{quiz.pk}/analysis/").context["rows"]]

    client.force_login(owner)
    assert difficulties() == [2 / 3, 0.75]
    rate(quiz, "cy", "why", 0)
    assert difficulties() == [2 / 3, 0.5]
    response = response_of(quiz, "ada", "why")
    BlindTurn.objects.create(response=response, rater=owner, expires_at=timezone.now() + timedelta(hours=1))
    assert difficulties() == [2 / 3]


def test_a_project_with_no_items_has_pages_that_say_so(client, project, owner):
    client.force_login(owner)
    for page in ("students", "analysis", "release", "send"):
        assert 'class="card empty"' in client.get(f"/projects/{project.pk}/{page}/").text
