"""The cases are model-labelled."""

import pytest
from unicode_rbnf import RbnfEngine

from scoring.engine.sequences.words.guard_words import guard_words
from tests.highlighting import highlight_rubric, lit, outcome, reference_rubric, scorer, span

ARABIC = "عاد الصياد إلى الميناء القديم {} بعد رحلة طويلة"
HEBREW = "הדייג חזר אל הנמל הישן {} אחרי מסע ארוך"


def typed(reference, response, language="en", **more):
    return outcome(scorer(reference_rubric(reference, **more)).score(response, language))


@pytest.mark.parametrize(
    ("language", "frame", "right", "wrong"),
    [
        ("ar", ARABIC, "بسبعة", "بتسعة"),
        ("ar", ARABIC, "وسبعة", "وتسعة"),
        ("ar", ARABIC, "السبعة", "التسعة"),
        ("ar", ARABIC, "وبالسبعين", "وبالتسعين"),
        ("ar", ARABIC, "للسبع", "للتسع"),
        ("ar", ARABIC, "السابع", "التاسع"),
        ("ar", ARABIC, "والثانية", "والثامنة"),
        ("ar", ARABIC, "سابعاً", "تاسعاً"),
        ("ar", ARABIC, "بِسَبْعَةِ", "بِتِسْعَةِ"),
        ("ar", ARABIC, "الأول", "الرابع"),
        ("ar", ARABIC, "بسبعمائة", "بتسعمائة"),
        ("ar", ARABIC, "باربعه", "بسبعه"),
        ("he", HEBREW, "שבעה", "תשעה"),
        ("he", HEBREW, "בשבע", "בתשע"),
        ("he", HEBREW, "והשביעי", "והתשיעי"),
        ("he", HEBREW, "כשלושים", "כשישים"),
        ("ru", "рыбак вернулся на {} день плавания", "седьмой", "восьмой"),
        ("fi", "kalastaja palasi {} päivän jälkeen", "kahdeksan", "yhdeksän"),
        ("th", "ชาวประมงกลับมาหลังจาก{}วันในทะเล", "เจ็ด", "แปด"),
    ],
)
def test_another_number_word_is_not_rescued(language, frame, right, wrong):
    answer = frame.format(right)
    assert typed(answer, frame.format(wrong), language) == (0, "number")
    rubric = highlight_rubric(answer, passage=f"{answer}. ... ... ...", language=language)
    assert outcome(scorer(rubric).score(frame.format(wrong), language)) == (0, "number")


@pytest.mark.parametrize(("language", "frame", "number"), [("ar", ARABIC, "بسبعة"), ("he", HEBREW, "בשבע")])
def test_a_highlight_that_loses_a_number_word_is_not_rescued(language, frame, number):
    passage = frame.format(number)
    start, end = span(number, passage)
    rubric = highlight_rubric(passage[:end], passage=passage, language=language)
    assert outcome(lit(rubric, (0, start))) == (0, "number")
    assert outcome(lit(rubric, (1, end))) == (1, "")


def test_every_language_of_the_spelling_rules_has_number_words():
    languages = {code.partition("_")[0] for code in RbnfEngine.get_supported_languages()}
    assert [language for language in sorted(languages) if not guard_words(language).knows_numbers] == []


@pytest.mark.parametrize(
    ("language", "reference", "response", "expected"),
    [
        ("en", "conduction", "convection", (0, "other_word")),
        ("en", "by heat conduction", "by heat convecton", (0, "other_word")),
        ("en", "about eight birds", "about light birds", (0, "number")),
        ("en", "conduction", "conducton", (1, "")),
        ("en", "heat moves by conduction", "heat moves by convection", (0, "other_word")),
        ("en", "it turns clockwise", "it turns anticlockwise", (0, "other_word")),
        ("en", "shape A is bigger", "shape B is bigger", (0, "other_word")),
        ("en", "A is heavier than B", "B is heavier than A", (0, "other_word")),
        ("en", "heat flows to the cold water", "heat flows from the cold water", (0, "other_word")),
        ("en", "the cell membrane", "a cell membrane", (1, "")),
        ("en", "the cell membrane", "the cell membranes", (1, "")),
        ("en", "the cell membrane", "the cellmembrane", (1, "")),
        ("en", "by photosynthesis", "by photo synthesis", (1, "")),
        ("es", "por conducción", "por convección", (0, "other_word")),
        ("es", "por conducción", "por conduccion", (1, "")),
        ("de", "die Lösung ist sauer", "die Lösung ist sauber", (0, "other_word")),
        ("zh", "这个反应是放热反应", "这个反应是吸热反应", (0, "other_word")),
    ],
)
def test_a_real_word_is_no_misspelling_of_another(language, reference, response, expected):
    assert typed(reference, response, language) == expected


def test_the_guard_of_whole_words_can_be_turned_off():
    assert typed("conduction", "convection", guards_off=["other_word"]) == (1, "")


def test_a_real_word_is_no_misspelling_among_extra_words():
    assert typed("conduction", "surely by convection", extra_words=True) == (0, "other_word")
    assert typed("heat conduction", "surely heat conducton here", extra_words=True) == (1, "")


def test_a_known_wrong_answer_blocks_a_rescue_though_it_differs_by_a_word():
    rubric = reference_rubric("the old grey stone bridge", {"response": "the odd stone bridge", "score": 0})
    assert scorer(rubric).score("the old stone bridge").score == 0


def test_a_highlight_with_another_word_from_nearby_is_not_rescued():
    passage = "In a metal spoon the heat travels by conduction, convection being for liquids."
    rubric = highlight_rubric("In a metal spoon the heat travels by conduction", passage=passage)
    assert outcome(lit(rubric, "In a metal spoon the heat travels by", "convection")) == (0, "other_word")


@pytest.mark.parametrize(
    ("language", "answer", "word"),
    [("hu", "nem a régi kőhídról indul a komp délben", "nem "), ("so", "ma doonta ka baxdo buundada hore", "ma ")],
)
def test_where_numbers_or_negations_are_unknown_only_a_cut_word_is_rescued(language, answer, word):
    rubric = highlight_rubric(answer, passage=f"{answer}. {'x ' * 20}", language=language)
    assert outcome(lit(rubric, (len(word), len(answer)))) == (0, "other_word")
    assert outcome(lit(rubric, (0, len(answer) - 1))) == (1, "")
    assert typed(answer, answer.removeprefix(word), language) == (0, "other_word")
