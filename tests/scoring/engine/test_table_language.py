import io

import pytest

from scoring.engine.tables.items import ItemTable
from scoring.engine.tables.language.finding import StoredTexts, WhichLanguageError
from scoring.engine.tables.responses import ResponseTable
from tests import qti
from tests.tables import xlsx

FRENCH = "Je divise 27 par deux et je trouve 13,5 pour chaque enfant"
ENGLISH = "I share the sweets and then each child has 3,4 or more"


def table_of(content):
    return ResponseTable(io.BytesIO(content.encode() if isinstance(content, str) else content), language="")


def languages_in(content, stored=None):
    table = table_of(content)
    table.stored_texts = stored or StoredTexts()
    return {row.language for row in table}


@pytest.mark.parametrize(
    ("content", "language"),
    [
        ("Élève;Réponse;Note\nA;13,5;1\n", "fr"),
        ("Name;Aufgabe 1;Aufgabe 2\nA;13,5;1.250\n", "de"),
        ("Alumno;Respuesta\nA;13,5\nB;1.250\n", "es"),
        ('Horodateur,Q1,Q2\n1,"13,5",2\n', "fr"),
        (f'Student,Answer\nA,"{FRENCH}"\nB,"1,125"\n', "fr"),
        ('Name,Q1: Wie viel ist die Hälfte von 27?,Q2: Wie lang ist der Weg?\nA,"13,5",3\n', "de"),
        (xlsx([["Schüler", "Antwort"], ["A", 1.125], ["B", 13.5], ["C", "1,250"]]), "de"),
        ("Alumno,Respuesta\nA,13.5\n", "es"),
        ('response\n"1,2,3"\n"1,000"\n"3,4"\n', "en"),
        ('response\n"(3,4)"\n"1,125"\n', "en"),
        ('Student,Answer\nA,"2,3"\n', "en"),
        (f'response\n"{ENGLISH}"\n"2,3"\n', "en"),
        ("Schüler;Antwort;Punkte\nA;It is about 1,000 in the end;1,5\n", "en"),
        ("response\nLa Paz\nBuenos Aires\nSantiago De Chile\nSan José\n", "en"),
        ('response\n"2,5"\ndeux tiers\n', "fr"),
        ('response\n"2,5"\ntwo roots\n', "en"),
        ('response,language\n"13,5",fr\n', "fr"),
    ],
)
def test_the_language_is_found_with_no_question(content, language):
    assert languages_in(content) == {language}


@pytest.mark.parametrize(
    "content",
    [
        'response\n27\n"13,5"\n',
        "Student;Answer\nA;13,5\n",
        'Student,Q1,Q1 score,Q2,Q2 score\nA,"1,125","1,5",3,1\n',
        f'response\n"{FRENCH}"\n"{ENGLISH}"\n',
        f"Schüler;Antwort\nA;{ENGLISH}\n",
        'Alumno,Respuesta\nA,"1,250"\n',
        'Student,Answer\nA,"Ho diviso ventisette per due e ho ottenuto 13,5 per ogni bambino"\n',
        'part a,part b\n3,"13,5"\n',
        "response\n" + "7\n" * 2_500 + '"13,5"\n',
    ],
)
def test_a_doubt_that_changes_an_answer_stops_the_reading(content):
    with pytest.raises(WhichLanguageError, match="--language"):
        languages_in(content)


def test_items_that_exist_give_their_language_and_its_region():
    assert languages_in("Student;Answer\nA;13,5\n", StoredTexts(["fr-CA"])) == {"fr-CA"}
    assert languages_in('Alumno,Respuesta\nA,"1,250"\n', StoredTexts(["es-MX"])) == {"es-MX"}


def test_items_that_are_english_only_by_default_settle_no_doubt():
    with pytest.raises(WhichLanguageError):
        languages_in('response\n"13,5"\n', StoredTexts(["en"], ["12", "14"]))
    assert languages_in('response\n"2,3"\n', StoredTexts(["en"], ["What are the roots?"])) == {"en"}


def test_a_package_has_the_language_of_its_tag():
    body = '<itemBody xml:lang="de-AT"><p>27 : 2 = <textEntryInteraction responseIdentifier="R"/></p></itemBody>'
    [item] = ItemTable(io.BytesIO(qti.item("q", body).encode()), language="").read().values()
    assert list(item.prompts) == ["de-AT"]


def test_a_table_of_items_has_the_language_of_its_header():
    table = ItemTable(io.BytesIO("Exercice;Énoncé;Bonne réponse\n1;27 : 2;13,5\n".encode()), language="")
    assert table.read()["1"].model_answers == {"fr": ["13,5"]}
