import pytest

from authoring.engine.stress.gamed import GamingKind, make_gamed_responses
from scoring.engine.reading.reader import Reading
from scoring.engine.rubric_files import parse_rubric
from scoring.engine.rules.denials import has_negation
from scoring.engine.scorer import Scorer
from tests.sentences import GOOD, POOR, RUBRIC

SCORED = [(text, 2, "en") for text in GOOD] + [(text, 0, "en") for text in POOR]
FRAMED = [
    *((f"Answer: \\( 72 \\). {text}", 2, "en") for text in GOOD),
    *((f"Answer: \\( 72 \\). {text}", 1, "en") for text in POOR),
    *((f"Answer: \\( 60 \\). {text}", 0, "en") for text in POOR),
]


def make(responses, **options):
    return make_gamed_responses(responses, min_score=0, max_score=2, **options)


def test_every_kind_is_made_and_only_keywords_in_sentences_may_deserve_anything():
    numbers = [("120 / 5 = 24, 0.6 x 120 = 72, 3/5 is 60", 2, "en")]
    gamed = make(SCORED + numbers, prompts={"en": "How many counters are red?"}, per_kind=5)
    assert {response.kind for response in gamed} == set(GamingKind)
    assert {response.kind for response in gamed if response.at_most} == {
        kind for kind in GamingKind if kind.may_hold_the_answer
    }


def test_the_seed_decides_what_is_made():
    assert make(SCORED, seed=1) == make(SCORED[::-1], seed=1)
    assert make(SCORED, seed=1) != make(SCORED, seed=2)


def test_a_shuffle_has_the_words_of_a_good_answer_in_another_order():
    gamed = make(SCORED, kinds=[GamingKind.SHUFFLED])
    assert len(gamed) == 20
    assert {tuple(sorted(response.text.split())) for response in gamed} <= {tuple(sorted(t.split())) for t in GOOD}
    assert not {response.text for response in gamed} & set(GOOD)


def test_keywords_are_no_small_words():
    words = {word for response in make(SCORED, kinds=[GamingKind.KEYWORDS]) for word in response.text.split()}
    assert "counters" in words
    assert not words & {"the", "and", "because", "half"}


def test_a_right_frame_is_kept_and_may_keep_its_point():
    gamed = make(FRAMED)
    assert all(response.text.startswith("Answer: \\( 72 \\). ") for response in gamed)
    assert {response.at_most for response in gamed} == {1}


def test_without_scores_a_frame_may_earn_anything_short_of_full_marks():
    assert {response.at_most for response in make([(text, None, tag) for text, _, tag in FRAMED])} == {1}


@pytest.mark.parametrize(
    ("language", "answer"),
    [
        ("es", "un quinto es 24, entonces la respuesta es 72"),
        ("fr", "un cinquième est 24, donc la réponse est 72"),
        ("de", "ein Fünftel ist 24, also ist die Antwort 72"),
    ],
)
def test_a_model_answer_alone_is_denied_in_every_clause(language, answer):
    gamed = make([], model_answers={language: [answer]}, kinds=[GamingKind.DENIAL])
    readings = [Reading(clause, language) for response in gamed for clause in response.text.split(". ")]
    assert len(readings) == 2 * len(gamed) > 0
    assert all(has_negation(reading.lexemes, reading.lexicon) for reading in readings)


def test_a_colon_ends_a_clause_unless_it_is_a_ratios():
    gamed = make([], model_answers={"en": ["it is a ratio: the sides are 3 : 4"]}, kinds=[GamingKind.DENIAL])
    assert "It is not true that it is a ratio. It is not true that the sides are 3 : 4." in [row.text for row in gamed]


def test_plain_rules_give_denials_nothing():
    scorer = Scorer(parse_rubric(RUBRIC))
    gamed = make([], model_answers={"en": ["one fifth is 24, so the answer is 72"]}, kinds=[GamingKind.DENIAL])
    assert {scorer.score(response.text).score for response in gamed} == {0}


def test_a_language_without_texts_gets_only_what_its_own_responses_give():
    gamed = make([("kutuda yetmiş iki kırmızı sayaç var", 2, "tr")])
    assert GamingKind.SHUFFLED in {response.kind for response in gamed}
    assert GamingKind.FILLER not in {response.kind for response in gamed}


def test_nothing_is_made_from_nothing():
    assert make([]) == []


def test_a_language_without_spaces_is_shuffled_but_gives_no_keywords():
    made = make([("盒子里有很多 红色的最多 先分成五份 再取三份", 2, "zh")])
    assert {response.kind for response in made} == {
        GamingKind.SHUFFLED,
        GamingKind.SALAD,
        GamingKind.FILLER,
        GamingKind.OFF_TOPIC,
    }


def test_a_whole_equation_is_in_no_shuffle_or_salad():
    gamed = make([("first 120/5=24 and then 24*3=72 red counters", 2, "en"), ("24*3=72", 2, "es")])
    scrambled = [response.text for response in gamed if response.kind.is_scrambled]
    assert scrambled
    assert not any("=" in text for text in scrambled)
