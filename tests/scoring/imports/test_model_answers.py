"""An item's model answers and guide, by each way that they come in."""

import io

import pytest

from scoring.imports.run import import_items
from scoring.imports.undo import undo_import
from scoring.models import Item, Response
from tests import qti
from tests.api.calling import Caller
from tests.scoring.imports.test_platforms import accept
from tests.support import owner_of

ITEMS = 'item,language,model_answers,guide\nq,en,"48\r\n\r\n 3 x 16 ",One point for 48.\nq,fr,quarante-huit,\n'


def import_item_file(project, text):
    file = io.BytesIO(text.encode())
    return import_items(project=project, user=owner_of(project), file=file, file_name="items.csv")


def test_an_items_file_gives_one_model_answer_for_each_line(send):
    accept(send(ITEMS))
    item = Item.objects.get()
    assert item.model_answers == {"en": ["48", "3 x 16"], "fr": ["quarante-huit"]}
    assert item.guides == {"en": "One point for 48."}


def test_the_columns_may_have_their_usual_names_in_another_language(send):
    accept(send("Aufgabe;Musterlösung;Erwartungshorizont\n1;48;Ein Punkt\n"))
    assert list(Item.objects.values_list("texts__model_answers", "texts__guide")) == [(["48"], "Ein Punkt")]


def test_the_preview_lists_the_model_answers_and_the_guide_that_would_be_replaced(project, send):
    import_item_file(project, ITEMS)
    page = send("item,model_answers,guide\nq,49,One point for 49.\n")
    assert [(change.old, change.new) for change in page.context["preview"].changes] == [
        ("48\n3 x 16", "49"),
        ("One point for 48.", "One point for 49."),
    ]
    assert "No problems" not in page.text


def test_an_undo_takes_them_away_again(project, item, owner):
    undo_import(batch=import_item_file(project, ITEMS.replace("\nq,", f"\n{item.key},")).batch, user=owner)
    assert not item.texts.exists()


def test_an_item_without_them_is_recorded_as_earlier_releases_did(project):
    state = import_item_file(project, "item,prompt\nq,Why?\n").batch.item_changes["q"]["after"]
    assert state.keys() == {"title", "kind", "min_score", "max_score", "prompts", "stimuli"}


def test_a_qti_package_gives_its_correct_responses_and_rubric_blocks(send):
    accept(send(qti.package()))
    item = Item.objects.get(key="sum")
    assert item.model_answers == {"en": ["3/4", "0.75"]}
    assert item.guides == {"en": "Accept any equal number."}


def test_a_right_answer_is_the_items_only_if_all_students_have_the_same(send):
    header = "Surname,First name,State,Response 1,Right answer 1,Response 2,Right answer 2\n"
    accept(send(header + "Quill,Ada,Finished,48,48,7,7\nMarsh,Ben,Finished,47,48,9,8\n"))
    assert [item.model_answers for item in Item.objects.all()] == [{"en": ["48"]}, {}]
    assert Response.objects.get(text="9").attributes["right_answer"] == "8"


@pytest.fixture
def saved(client, owner, item):
    """The item's page, after its settings are saved with model answers and a guide."""
    client.force_login(owner)
    texts = {"model_answers_en": "48\r\n<script>3 x 16", "guide_en": "Give 1\r\nfor 48."}
    return client.post(f"/items/{item.pk}/settings/", {"min_score": 0, "max_score": 2, **texts}, follow=True)


def test_the_settings_store_them(saved, item):
    assert item.model_answers == {"en": ["48", "<script>3 x 16"]}
    assert item.guides == {"en": "Give 1\nfor 48."}


def test_the_items_page_shows_them_as_text(saved):
    assert "for 48." in saved.text
    assert "<script>3" not in saved.text


def test_the_api_changes_only_what_it_is_given(saved, item, owner):
    texts = [{"language": "en", "model_answers": ["49\n50", ""]}]
    [text] = Caller(owner).send("PATCH", f"items/{item.pk}/", {"texts": texts}).json()["texts"]
    assert text["model_answers"] == ["49", "50"]
    assert text["guide"] == "Give 1\nfor 48."
