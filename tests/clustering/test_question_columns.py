"""Responses with different numbers are not settled by each other's ratings, whether or not there is a rubric."""

import pytest
from click.testing import CliRunner
from django.db.models import Q

import mpt_studio
from authoring.drafts.drafts import create_draft, discard_draft
from authoring.drafts.model_answers import draft_from_model_answers
from authoring.editor.sequence_trial import first_rubric
from authoring.engine.learning.settings import PRESETS
from authoring.learning.request import LearningRequest
from clustering.board.proposals import propose_for
from clustering.engine.linking.linker import link_responses
from clustering.engine.review import ClusterInput
from clustering.languages.links import decide_link
from clustering.models import ReviewPlan
from mptsite.cli.cluster import cluster
from scoring.display.rating import columns_kept_from, student_numbers
from scoring.engine.errors import InputError
from scoring.models import Item
from scoring.projects.access import Access
from scoring.projects.items import update_item
from scoring.scores.publish import check_fit
from scoring.scores.question_columns import columns_of_question
from scoring.signals import worker_started
from tests.clustering.steps import decide, member_of
from tests.support import final, import_csv, rows_of, rubric, run_jobs, trait

TWELVES = "response_id,response,price,age\na,12,6,11\nb,12,6,12\nc,12,5,13\nd,,5,11\ne,,6,11\n"
SETTLED, OPEN = (1, "cluster", False), (None, "none", True)


def imported(project, text=TWELVES, key="q"):
    import_csv(project, text, item=key, scale=(0, 1))
    run_jobs()
    return Item.objects.get(project=project, key=key)


@pytest.fixture
def decided_across(project, owner, client):
    """The price was said not to matter, and one decision has settled a, b and c."""
    item = imported(project)
    client.force_login(owner)
    client.post(f"/projects/{project.pk}/columns/untick/", {"column": "price"})
    run_jobs()
    decide(item, "a", owner, 1)
    run_jobs()
    assert final(item, "c") == SETTLED
    return Item.objects.get()


def test_with_no_rubric_a_rating_settles_only_the_same_numbers(project, owner, client):
    item = imported(project)
    decide(item, "a", owner, 1)
    run_jobs()
    assert [final(item, key) for key in "bc"] == [SETTLED, OPEN]
    assert member_of(item, "d").cluster == member_of(item, "e").cluster
    other = member_of(item, "c").cluster
    assert [proposal.chances for proposal in propose_for(item, [other], Q(pk=0))] == [()]
    with pytest.raises(InputError, match="different numbers"):
        decide_link(cluster=other, partner=member_of(item, "a").cluster, is_together=True, user=owner)
    client.force_login(owner)
    assert "<bdi>price</bdi> = <bdi>5</bdi>" in client.get(other.get_absolute_url()).content.decode()


def test_one_click_holds_for_later_items_unless_their_answers_follow_the_column(project, decided_across):
    doubled = "response,price\n" + "".join(f"{2 * price},{price}\n" for price in range(3, 12))
    assert columns_of_question(imported(project, key="later")) == ()
    assert columns_of_question(imported(project, doubled, "doubled")) == ("price",)


def test_a_tick_reopens_scores_after_a_preview(decided_across, client):
    address, ticks = f"/items/{decided_across.pk}/columns/", {"offered": ["price", "age"], "ticked": "price"}
    assert "1 score is reopened" in client.get(address, ticks).content.decode()
    assert final(decided_across, "c") == SETTLED
    client.post(address, ticks)
    run_jobs()
    assert [final(decided_across, key) for key in "bc"] == [SETTLED, OPEN]


def test_a_draft_or_a_prompt_names_a_column_and_reopens_nothing_unasked(decided_across, owner, client):
    item = decided_across
    draft = create_draft(item=item, user=owner, rubric=rubric(trait("Cost", [{"value": "2*[[price]]"}])))
    assert columns_of_question(Item.objects.get()) == ("price",)
    assert "Publishing reopens 1 score" in client.get(f"{draft.get_absolute_url()}publish/").content.decode()
    discard_draft(draft=draft, user=owner)
    assert columns_of_question(Item.objects.get()) == ()
    update_item(item=item, user=owner, title="", min_score=0, max_score=1, prompts={"en": "Double {price}."})
    run_jobs()
    assert final(item, "c") == SETTLED
    assert 'id="decided-across"' in client.get(item.get_absolute_url()).content.decode()


def test_a_stored_cluster_of_mixed_numbers_is_split_by_its_first_decision(project, owner):
    project.unticked_columns = ["price"]
    project.save()
    imported(project)
    project.unticked_columns = []
    project.save()
    Item.objects.update(column_grounds=None)
    decide(item := Item.objects.get(), "a", owner, 1)
    assert [final(item, key) for key in "bc"] == [SETTLED, OPEN]


def test_learning_starts_from_a_formula_or_says_why_it_cannot(project):
    request = LearningRequest(preset="best", learner=PRESETS["best"])
    rows = "".join(f"{3 * n + n % 2},{n},{1 - n % 2}\n" for n in range(5, 45))
    start = request.training(imported(project, "response,n,score\n" + rows)).start
    assert [rule.value for _, rule in start.rubric.rules()] == ["3*[[n]]"]
    rows = "".join(f"yes,{n},{int(n % 3 == 0)}\n" for n in range(5, 45))
    with pytest.raises(InputError, match="No simple formula"):
        request.training(imported(project, "response,n,score\n" + rows, "divisible"))


def test_links_join_only_the_same_numbers():
    given = [("en", "2.5"), ("de", "2,5"), ("de", "3")]
    links = link_responses([ClusterInput("12", language, variant=(price,)) for language, price in given])
    assert [number for number, _ in links] == [1, 1, 2]


@pytest.mark.parametrize(("options", "homes"), [([], "11322"), (["--other-column", "price"], "11122")])
def test_the_command(tmp_path, options, homes):
    (tmp_path / "a.csv").write_text(TWELVES)
    result = CliRunner().invoke(cluster, [str(tmp_path / "a.csv"), *options])
    assert "".join(row["cluster"] for row in rows_of(result.stdout)) == homes


def test_notebooks():
    with pytest.warns(match="may be part of the question: price"):
        apart = mpt_studio.cluster(["12", "12"], [1, None], columns={"price": [6, 5]})
    together = mpt_studio.cluster(["12", "12"], [1, None], columns={"price": [6, 5]}, question_columns=[])
    assert [apart[1].score, together[1].score] == [None, 1]


def test_no_rubric_is_made_of_one_students_answer(project, owner):
    item = imported(project)
    with pytest.raises(InputError, match="different numbers"):
        draft_from_model_answers(item=item, user=owner)
    item.kind = Item.Kind.SHORT
    item.save()
    first = first_rubric(item)
    assert not first.use_human_scores
    with pytest.raises(InputError, match="different numbers"):
        check_fit(first.changed(use_human_scores=True), item)


def test_the_job_after_an_upgrade_changes_no_score(project):
    project.unticked_columns = ["price"]
    project.save()
    item = imported(project, "response_id,response,price,score\na,12,6,1\nb,12,5,\n")
    assert final(item, "b") == (1, "inferred", False)
    project.unticked_columns = []
    project.save()
    Item.objects.update(column_grounds=None)
    ReviewPlan.objects.update(basis="")
    worker_started.send(None)
    run_jobs()
    assert final(item, "b") == (1, "inferred", False)
    assert columns_of_question(Item.objects.get()) == ("price",)


def test_a_shielded_rater_sees_a_price_but_no_column_that_may_describe_the_student(project, member):
    project.raters_see_all = False
    project.save()
    item = imported(project, "response,price,lexile\n12,6,875\n12,5,935\n")
    access = Access(member("rater"), project, "rater")
    assert student_numbers(item.responses.earliest("pk"), item, access) == [("price", "6")]


def test_a_shielded_rater_sees_numbers_in_doubt_without_learning_who_wrote_the_response(project, member):
    project.raters_see_all = False
    project.save()
    rows = ["12,a,815,3,41,7700123", "13,b,260,3,17,7700123", "15,c,499,5,98,7700871", "11,d,702,5,60,7700871"]
    item = imported(project, "response,student_id,crate_litres,lexile,locker,kennung\n" + "\n".join(rows))
    item.texts.update_or_create(language="en", defaults={"prompt": "A crate takes some litres. How many are needed?"})
    access = Access(member("rater"), project, "rater")
    assert student_numbers(item.responses.earliest("pk"), item, access) == [("crate_litres", "815"), ("number 1", "3")]
    assert columns_kept_from(access, item) == {"locker", "kennung"}
