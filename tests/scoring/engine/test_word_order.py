import json
from itertools import product

import pytest

from scoring.engine.errors import InputError
from scoring.engine.flags import Flag
from scoring.engine.reading.reader import Reading
from scoring.engine.rubric_files import parse_rubric, read_rubric
from scoring.engine.scorer import Scorer
from scoring.engine.word_order.fitting import fit_word_order
from scoring.engine.word_order.judge import WordOrderJudge
from scoring.engine.word_order.stored import read_weights
from tests.sentences import GOOD, POOR, RUBRIC, SCRAMBLED, shuffled

SEEN, UNSEEN = GOOD[::2] + POOR, GOOD[1::2]


def english(texts):
    return [(text, "en") for text in texts]


def scorer_for(responses, students=None):
    order = fit_word_order(responses, students)
    return Scorer(parse_rubric(RUBRIC).model_copy(update={"word_order": order}))


@pytest.fixture(scope="module")
def scorer():
    return scorer_for(english(SEEN))


def test_credit_for_scrambled_text_is_withheld_and_still_explained(scorer):
    result = scorer.score(SCRAMBLED)
    assert result.score is None
    assert result.flags == (Flag.SCRAMBLED,)
    assert '"Answer" would score 1' in result.explanation_text


def test_new_responses_keep_their_credit_and_their_shuffles_do_not(scorer):
    assert {scorer.score(text).score for text in UNSEEN} == {2}
    assert {scorer.score(shuffled(text, seed)).score for seed, text in enumerate(UNSEEN)} == {None}


@pytest.mark.parametrize(
    "text",
    [
        "counters fifth 24 multiply red groups 72 divided",
        "counters, fifth, 24, multiply, red, groups, 72",
        "counters,fifth,multiply,red,groups,share 72",
        "counters-fifth-multiply-red-groups-share 72",
        "counters and fifth and multiply and red and share and 72",
        "Red: 72. 5 120 24 3 60 48",
        f"It is 72. {SCRAMBLED}",
    ],
)
def test_lists_and_nonsense_after_a_sound_opening_are_withheld(scorer, text):
    assert scorer.score(text).flags == (Flag.SCRAMBLED,)


@pytest.mark.parametrize(
    "text", ["72, 24", "120/5=24 24x3=72", "120 / 5 = 24\n24 * 3 = 72", "becuz 1 fith of the cownters is 24 so its 72"]
)
def test_terse_math_and_weak_spelling_keep_their_credit(scorer, text):
    assert scorer.score(text).score == 2


def test_nonsense_that_earns_nothing_simply_scores_nothing(scorer):
    result = scorer.score("of the is the counters by and in of so groups divided the")
    assert (result.score, result.flags) == (0, ())


def test_a_language_without_responses_is_tested_for_lists_alone(scorer):
    assert scorer.score("de 72 la es las fichas por 24 y en de", "es").score == 2
    assert scorer.score("fichas quinto rojo grupos caja dividir multiplicar parte 72 24", "es").score is None
    assert scorer.score("sayaç beşte kırmızı grup kutu bölü çarpı parça 72 24", "tr").score == 2


def test_a_region_shares_its_language_s_test(scorer):
    assert scorer.score(SCRAMBLED, "en-GB").score is None


def test_an_item_that_asks_for_a_list_accepts_one():
    factors = ["1", "2", "3", "4", "6", "8", "9", "12", "18", "24", "36", "72"]
    lists = [f"Factors: {' '.join(factors[:at] + factors[at + 1 :])}" for at in range(12)]
    assert Flag.SCRAMBLED not in scorer_for(english(lists)).score(f"Factors: {' '.join(factors)}").flags


def test_too_few_responses_give_no_test():
    assert fit_word_order(english(GOOD[:9])) is None


def test_blank_and_unreadable_responses_do_not_stop_the_fit():
    assert fit_word_order(english(["", " ", "...", "x" * 30_000] * 5)).languages == {}


def test_the_order_of_characters_is_judged_in_a_language_without_spaces():
    clauses = product(
        ("我们先把", "老师说要把", "应该把"),
        ("红色的球", "全部的糖果", "盒子里的笔"),
        ("分成五份", "平均分开", "数一遍"),
    )
    texts = ["".join(parts) + "再取出其中的三份。" for parts in clauses]
    judge = WordOrderJudge(fit_word_order([(text, "zh") for text in texts[1:]]))
    assert not judge.is_scrambled(Reading(texts[0], "zh"))
    assert judge.is_scrambled(Reading("三份的把其中再球五份我们取出红色先的分成", "zh"))


def test_characters_are_no_list_of_words_in_another_language():
    judge = WordOrderJudge(fit_word_order(english(SEEN)))
    assert not judge.is_scrambled(Reading("我们先把红色的球分成五份再取出其中的三份"))


def test_the_order_of_the_responses_does_not_matter():
    assert fit_word_order(english(SEEN)) == fit_word_order(english(SEEN[::-1]))


def stored_pairs(order):
    return {(word, after) for word, line in order.languages["en"].after.items() for after in read_weights(line)}


def test_nothing_is_stored_that_one_student_alone_wrote():
    private = [f"my brother zebulon {ending} red box counters" for ending in ("stole", "hid", "ate", "sold")]
    students = [*range(len(SEEN)), *["one"] * len(private)]
    pairs = stored_pairs(fit_word_order(english(SEEN + private), students))
    assert ("divided", "by") in pairs
    assert not {"zebulon", "brother"} & {word for pair in pairs for word in pair}
    assert ("red", "box") not in pairs


def test_copies_of_one_response_count_once():
    copies = ["ask zebulon please", "Ask Zebulon please.", "ask  zebulon, please", "ask zebulon please"]
    assert "zebulon" not in fit_word_order(english(SEEN + copies)).model_dump_json()


def test_a_rubric_file_carries_the_test(scorer):
    assert Scorer(read_rubric(scorer.rubric.to_json().encode())).score(SCRAMBLED).score is None


def test_it_can_be_turned_off(scorer):
    data = scorer.rubric.to_data()
    data["word_order"]["off"] = True
    assert Scorer(parse_rubric(data)).score(SCRAMBLED).score == 2


def test_damaged_weights_are_refused():
    order = {"languages": {"en": {"lowest": -5, "longest_list": 4, "after": {"the": "box often"}}}}
    with pytest.raises(InputError, match="must be words with their weights"):
        read_rubric(json.dumps(RUBRIC | {"word_order": order}).encode())


def test_a_model_answer_is_never_withheld():
    answer = "fifth 24, triple 72, share, multiply, red, counters"
    order = fit_word_order(english(SEEN), model_answers={"en": [answer]})
    assert scorer_for(english(SEEN)).score(answer).score is None
    assert Scorer(parse_rubric(RUBRIC).model_copy(update={"word_order": order})).score(answer).score == 2
