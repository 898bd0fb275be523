import pytest
from click.testing import CliRunner

import mpt_studio
from authoring.drafts.model_answers import draft_from_model_answers
from authoring.drafts.wordings import wording_suggestions
from clustering.clusters.decisions import decide_cluster
from mptsite.cli import main
from scoring.models import Response
from scoring.scores.ratings import HumanScore
from tests.support import import_csv, run_jobs

PROMPT = "What sort of economy is it?"
ITEMS = f"item,prompt,max_score,model_answers\nq,{PROMPT},1,capitalist\nr,What is 6 x 7?,1,42\n"


@pytest.fixture
def unscored(project, owner, client):
    import_csv(project, "response_id,response\na,capitalism\nb,It is capitalism\nc,capitalists\nd,no idea", item="q")
    item = project.items.get()
    item.responses.update(partition=Response.Partition.DEVELOPMENT)
    client.force_login(owner)
    return item


@pytest.fixture
def with_answer(unscored):
    unscored.texts.update_or_create(language="en", defaults={"prompt": PROMPT, "model_answers": ["capitalist"]})
    return unscored


def test_an_item_with_no_model_answer_says_to_add_one(unscored, client):
    assert "Add model answers" in client.get(unscored.get_absolute_url()).text
    page = client.post(f"/items/{unscored.pk}/drafts/from-model-answers/", follow=True)
    assert "has no model answer to draft from" in page.text
    assert client.post(f"/api/v1/items/{unscored.pk}/drafts/from-model-answers/").status_code == 422


def test_an_item_is_no_longer_called_unscored_once_a_rater_has_decided(unscored, owner, client):
    run_jobs()
    cluster = unscored.clusters.first()
    decide_cluster(cluster=cluster, revision=cluster.revision, user=owner, human_score=HumanScore(1))
    page = client.get(unscored.get_absolute_url()).text
    assert "no human scores yet" not in page
    assert "learn one" in page


def test_a_wording_is_accepted_rejected_and_undone(with_answer, client):
    page = client.post(f"/items/{with_answer.pk}/drafts/from-model-answers/", follow=True)
    assert "Should “capitalism” count as “capitalist”?" in page.text
    assert "The sentence model is turned off" in page.text
    first = with_answer.drafts.get()

    def decide(action, revision):
        data = {"action": action, "revision": revision, "term": "capitalist", "wording": "capitalism"}
        return client.post(f"/drafts/{first.pk}/wordings/", data, follow=True).text

    assert "No more wordings" in decide("accept", 1)
    assert "capitalism" in with_answer.drafts.get().rubric.to_json()
    assert "Nothing was changed" in decide("undo", 7)
    assert "Should “capitalism”" in decide("undo", 2)
    assert "No more wordings" in decide("reject", 3)
    assert with_answer.drafts.get().content == first.content


def test_held_out_responses_suggest_nothing(with_answer, owner):
    with_answer.responses.filter(text__contains="capitalism").update(partition=Response.Partition.HELD_OUT)
    draft = draft_from_model_answers(item=with_answer, user=owner).draft
    assert wording_suggestions(draft).suggestions == []


def test_the_api_drafts_once_for_two_requests(with_answer, client):
    replies = [client.post(f"/api/v1/items/{with_answer.pk}/drafts/from-model-answers/") for _ in range(2)]
    assert [reply.json()["draft"]["id"] for reply in replies] == [with_answer.drafts.get().pk] * 2


def test_a_rater_cannot_draft(with_answer, client, member):
    client.force_login(member("rater"))
    assert client.post(f"/items/{with_answer.pk}/drafts/from-model-answers/").status_code == 403


def test_the_command_reads_no_score_and_agrees_with_python(tmp_path):
    texts = [f"It is capitalist, says person {number}" for number in range(12)]
    (tmp_path / "items.csv").write_text(ITEMS)
    (tmp_path / "r.csv").write_text("item,response,score\n" + "".join(f'q,"{text}",no score\n' for text in texts))
    arguments = ["draft", str(tmp_path / "items.csv"), "-o", str(tmp_path / "out.json")]
    assert "Choose one with --item: q, r" in CliRunner().invoke(main, arguments).output
    result = CliRunner().invoke(main, [*arguments, "--item", "q", "--responses", str(tmp_path / "r.csv")])
    assert result.exit_code == 0, result.output
    rubric = mpt_studio.load_rubric(tmp_path / "out.json")
    assert rubric.word_order is not None
    assert rubric == mpt_studio.draft(["capitalist"], prompt=PROMPT, responses=texts)
