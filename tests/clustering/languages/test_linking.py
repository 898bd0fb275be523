import pytest
from click.testing import CliRunner

from clustering.engine.linking.linker import link_responses
from clustering.engine.linking.texts import read
from clustering.engine.review import ClusterInput
from mptsite.cli import main
from mptsite.demo.highlighting import NamedStimulus
from scoring.engine.sentence_model.model import DEFAULT_MODEL, sentence_model
from scoring.engine.sequences.symbols import Symbols
from scoring.engine.spans import written_spans
from scoring.engine.tables.writing import csv_chunks
from tests.support import rows_of

STIMULI = {
    "en": "The ferry was built in {year:1924} by {maker:Marta Lindqvist}. It carries {load:sheep and bicycles} "
    "across the lake. In winter {winter:the crew repairs the engine}, and nobody may come aboard.",
    "de": "Die Fähre wurde {year:1924} von {maker:Marta Lindqvist} gebaut. Sie bringt {load:Schafe und Fahrräder} "
    "über den See. Im Winter {winter:repariert die Mannschaft den Motor}, und niemand darf an Bord kommen.",
    "ru": "Паром построила {maker:Марта Линдквист} в {year:1924} году. Он перевозит через озеро "
    "{load:овец и велосипеды}. Зимой {winter:команда чинит двигатель}, и на борт никого не пускают.",
    "ja": "渡し船は{year:1924}年に{maker:マルタ・リンドクヴィスト}が造った。{load:羊と自転車}を湖の向こうへ運ぶ。"
    "冬には{winter:乗組員がエンジンを修理し}、誰も乗ることはできない。",
}
NAMED = {language: NamedStimulus(text) for language, text in STIMULI.items()}
TEXTS = {language: own.text for language, own in NAMED.items()}
PARTS = ["year", "maker", "load", "winter"]


def highlight(language, part):
    return ClusterInput("", language, spans=tuple(NAMED[language].spans([part])))


def links(*entries, **options):
    """Numbered in the order of the entries."""
    numbers = [number for number, _ in link_responses([ClusterInput(*each) for each in entries], **options)]
    return [list(dict.fromkeys(numbers)).index(number) for number in numbers]


def test_highlights_link_through_their_stimuli_whatever_the_script_and_word_order():
    assert (
        links(*(highlight(language, part) for language in NAMED for part in PARTS), stimuli=TEXTS) == [0, 1, 2, 3] * 4
    )


def test_a_highlight_with_no_partner_is_left_alone():
    entries = [highlight("en", "year"), highlight("en", "load"), highlight("de", "year"), highlight("de", "winter")]
    assert links(*entries, stimuli=TEXTS) == [0, 1, 0, 2]


def test_text_alone_is_located_and_a_variant_uses_its_languages_stimulus():
    entries = [("sheep and bicycles", "en"), ("Schafe und Fahrräder", "de-AT"), ("", "de"), (" ", "en")]
    assert links(*entries, stimuli=TEXTS) == [0, 0, 1, 1]


def test_spans_with_no_stimulus_are_no_blanks_and_stay_apart():
    entries = [highlight("en", "year"), highlight("en", "load"), highlight("de", "year"), ClusterInput("", "de")]
    found = link_responses(entries, stimuli={"de": TEXTS["de"]})
    assert [part.ground for _, part in found] == ["none", "none", "place", "blank"]
    assert len({number for number, _ in found}) == 4


def test_a_few_slips_go_with_the_cluster_that_they_missed():
    [(start, end)] = NAMED["en"].spans(["load"])
    entries = [highlight("en", "load")] * 10 + [
        ClusterInput("", "en", spans=((start + 6, end),)),
        highlight("de", "load"),
    ]
    found = link_responses(entries, stimuli=TEXTS)
    assert {number for number, _ in found} == {1}
    assert [part.ground for _, part in found[-3:]] == ["place", "variant", "place"]


def test_math_links_however_it_is_written_and_never_with_other_math_or_its_negation():
    same = [("6 times 14 is 84", "en"), ("14 por 6 son 84", "es"), (r"\(6\times14=84\)", "ja")]
    others = [("6 + 14 = 20", "es"), ("no es 84", "es"), ("84", "de"), ("-84", "en"), ("2,5", "fr"), ("2.5", "en")]
    assert links(*same, *others) == [0, 0, 0, 1, 2, 3, 4, 5, 5]


def test_a_result_may_be_stated_again_but_another_answer_may_not():
    work = "6*14=84, 84+27=111"
    assert links((work, "en"), (f"Son 111 porque {work}", "es"), (f"{work}. It is 84", "en")) == [0, 0, 1]


def test_a_word_that_reads_as_algebra_does_not_make_prose_math():
    prose = ["the pH of the water in each of the jars", "how long to wait and which pH to use"]
    assert links(*((text, "en") for text in prose), ("it is x + y", "en"), ("es y + x", "de")) == [0, 1, 2, 2]


@pytest.mark.parametrize(
    ("text", "language", "numbers"),
    [
        ("1) Salz; 2) Wasser; 3) Zeit", "de", 0),
        ("We need: 1. salt, 2. water", "en", 0),
        ("答：（1）盐（2）水（3）时间", "zh", 0),
        ("1.- sal 2.- agua", "es", 0),
        ("1、塩 2、水", "ja", 0),
        ("(1) take 3 cups (2) stir", "en", 1),
        ("I had 1. Then I had 2. Done", "en", 2),
        ("1. That is all", "en", 1),
        ("1.5 or 2.5 cups", "en", 2),
    ],
)
def test_the_numbers_of_a_list_are_no_math(text, language, numbers):
    assert len(read(text, language).key.math) == numbers


def test_prose_links_by_spelling_but_not_with_its_opposite():
    entries = [("Marta Lindqvist", "en"), ("Марта Линдqвист", "ru"), ("improbable", "fr-FR"), ("probable", "fr-CA")]
    assert links(*entries) == [0, 0, 1, 2]


def test_actions_link_directly():
    entries = [("open pay card close", "en"), ("open pay card close", "ja"), ("open close", "ja")]
    assert links(*entries, symbols=Symbols.ACTIONS) == [0, 0, 1]


def test_the_real_embeddings_link_translations_and_never_a_negation():
    entries = [
        ("The plant needs sunlight to grow.", "en"),
        ("La planta necesita luz solar para crecer.", "es"),
        ("Die Pflanze braucht Sonnenlicht zum Wachsen.", "de"),
        ("La planta no necesita luz solar para crecer.", "es"),
        ("Le vinaigre a dissous le marbre.", "fr"),
    ]
    assert links(*entries, embed=sentence_model(DEFAULT_MODEL).embed) == [0, 0, 0, 1, 2]
    assert links(*entries) == [0, 1, 2, 3, 4]


def test_the_command(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = [
        [item, language, written_spans(NAMED[language].spans([part]))]
        for item in "ab"
        for language in ("en", "ja")
        for part in PARTS[2:]
    ]
    (tmp_path / "a.csv").write_text("".join(csv_chunks([["item", "language", "spans"], *rows])))
    items = [[item, language, text] for item in "ab" for language, text in TEXTS.items()]

    def run(listed):
        (tmp_path / "items.csv").write_text("".join(csv_chunks([["item", "language", "stimulus"], *listed])))
        return CliRunner().invoke(main, ["link", "a.csv", "--items", "items.csv"], catch_exceptions=False)

    assert [row["link"] for row in rows_of(run(items).stdout)] == list("12123434")
    refused = run(items[:-1])
    assert refused.exit_code == 1
    assert refused.stdout == ""
    assert 'Row 8, column "spans": The item "b" has no stimulus in ja' in refused.stderr
    assert "has no stimulus in en" in run([["a", "en", ""]]).stderr
