"""Credit that rests on a sentence about something else goes to a person."""

import pytest

from scoring.engine.flags import Flag
from scoring.engine.rubric_files import parse_rubric, read_rubric
from scoring.engine.scorer import Scorer
from scoring.engine.word_order.fitting import fit_word_order
from tests.sentences import GOOD, POOR, RUBRIC

SEEN, UNSEEN = GOOD[::2] + POOR, GOOD[1::2]


def asking_for(*rules):
    return {"traits": [{"name": "Idea", "positive_evidence": [{"equations": [list(rules)]}]}]}


DIVIDING = asking_for({"together": [["divided", "share"], ["5"]], "within": 6})


def scorer_for(texts, rubric=RUBRIC, language="en", **more):
    order = fit_word_order([(text, language) for text in texts], **more)
    fitted = parse_rubric(rubric).model_copy(update={"word_order": order})
    return Scorer(read_rubric(fitted.to_json().encode()))


@pytest.fixture(scope="module")
def scorer():
    return scorer_for(SEEN)


@pytest.fixture(scope="module")
def dividing():
    return scorer_for(SEEN, DIVIDING)


@pytest.mark.parametrize(
    "text", ["My cat is called 72.", "We painted 72 on our bus. A fifth of the moon is purple cheese."]
)
def test_an_answer_in_a_sentence_about_something_else_goes_to_a_person(scorer, text):
    result = scorer.score(text)
    assert result.score is None
    assert result.flags == (Flag.UNRELATED,)


@pytest.mark.parametrize(
    "text",
    [
        "my gran divided the roses by 5",
        "we share 5 pizzas",
        "The empire was divided by 5 generals in the war.",
        "The red team divided 5 of the groups in the stadium.",
        "share share share share share 5 counters counters counters in the zoo",
    ],
)
def test_several_keywords_do_not_make_up_for_the_rest_of_their_sentence(dividing, text):
    assert dividing.score(text).flags == (Flag.UNRELATED,)


def test_a_sound_sentence_that_earns_nothing_does_not_hide_one_that_is_off_topic(dividing):
    assert dividing.score(f"{POOR[0]} My aunt divided her cake by 5.").flags == (Flag.UNRELATED,)


@pytest.mark.parametrize(
    "remark",
    ["My cat sleeps on our sofa.", "Thank you very much for reading this.", "My gran is 72 and her dog is 24."],
)
def test_a_remark_beside_a_sound_answer_does_no_harm(scorer, remark):
    assert scorer.score(f"{UNSEEN[0]}. {remark}").score == 2
    assert Flag.UNRELATED not in scorer.score(f"It is 72. {remark.replace('24', 'old')}").flags


def test_a_full_answer_may_have_a_comparison_in_it(scorer):
    assert scorer.score("you share the counters into 5 groups of 24 like pizza and 24 times 3 is 72").score == 2


@pytest.mark.parametrize(
    "text",
    [
        "Honestly I am fairly sure that it would be 72.",
        "Sorry for my English, result is 72.",
        "I reckon it's 72 lol",
        "the countrs r 72 becuse of fiths",
        "the total is 72",
    ],
)
def test_hedges_misspellings_and_one_unusual_word_are_not_off_topic(scorer, text):
    assert Flag.UNRELATED not in scorer.score(text).flags


def test_the_words_of_a_model_answer_are_on_topic():
    model = "Splitting evenly yields 72."
    assert scorer_for(SEEN).score(model).flags == (Flag.UNRELATED,)
    assert scorer_for(SEEN, model_answers={"en": [model]}).score(model).score == 1


def test_the_words_of_the_rules_and_the_prompt_are_on_topic():
    text = "Gran has 72 biscuits"
    assert scorer_for(SEEN).score(text).flags == (Flag.UNRELATED,)
    assert scorer_for(SEEN, asking_for({"phrase": "72 biscuits"}, {"phrase": "gran"})).score(text).score == 1
    prompts = {"en": "<p>Gran bakes 120 <b>biscuits</b> and gives away two fifths. How many are left?</p>"}
    assert scorer_for(SEEN, RUBRIC | {"prompts": prompts}).score(text).score == 1


def test_everyday_words_are_on_topic_where_students_use_them():
    about_pizza = [text.replace("counters", "pizzas") for text in SEEN]
    assert scorer_for(about_pizza, DIVIDING).score("we share 5 pizzas").score == 1


def test_a_class_with_few_different_answers_has_a_topic_too():
    scorer = scorer_for(["72"] * 20 + ["48"] * 6 + ["24", "it is 72"])
    assert scorer.score("My cat is called 72.").flags == (Flag.UNRELATED,)
    assert scorer.score("I think that the answer is 72").score == 1


@pytest.mark.parametrize(
    ("language", "sound", "unrelated"),
    [
        ("es", "Creo que hay {} fichas rojas", "Mi abuela tiene 72 gatos"),
        ("fr", "Je pense qu'il y a {} jetons rouges", "Ma mamie a 72 chats"),
        ("de", "Ich glaube, es sind {} rote Plättchen", "Meine Oma hat 72 Katzen"),
    ],
)
def test_it_knows_other_languages(language, sound, unrelated):
    scorer = scorer_for([sound.format(number) for number in range(40, 70)], language=language)
    assert scorer.score(unrelated, language).flags == (Flag.UNRELATED,)
    assert scorer.score(sound.format(72), language).score == 1


def test_a_stored_test_that_has_no_topic_objects_to_none():
    stored = {"languages": {"en": {"lowest": -9, "longest_list": 4, "after": {"divided": "by +24"}}}}
    assert Scorer(parse_rubric(RUBRIC | {"word_order": stored})).score("My cat is called 72.").score == 1


def test_a_stored_topic_needs_no_weights():
    stored = {"languages": {"en": {"most_strange": 2, "topic": "counter red there are"}}}
    scorer = Scorer(parse_rubric(RUBRIC | {"word_order": stored}))
    assert scorer.score("My cat is called 72.").flags == (Flag.UNRELATED,)
    assert scorer.score("There are 72 red counters altogether.").score == 1


def test_the_explanation_names_the_strange_words(scorer):
    assert "about something else (“cat”, “My”, “called”)" in scorer.score("My cat is called 72.").explanation_text


def test_a_few_who_game_it_do_not_raise_the_limit_for_all():
    gamers = ["My dad is 72", "72 is my favourite football shirt", "I ate 72 pizzas"]
    scorer = scorer_for(["72"] * 18 + ["48"] * 5 + ["it is 72", "24", *gamers])
    assert {scorer.score(text).flags for text in gamers} == {(Flag.UNRELATED,)}


def test_an_answer_that_many_give_in_the_same_words_passes():
    assert scorer_for(["72 apples"] * 4 + ["48"] * 20).score("72 apples").score == 1


def test_the_words_of_the_prompt_do_not_raise_the_limit():
    prompts = {"en": "Gran bakes 120 biscuits and gives away two fifths. How many are left?"}
    scorer = scorer_for(["72 biscuits"] * 10 + ["48"] * 10, RUBRIC | {"prompts": prompts}, prompts=prompts)
    assert scorer.score("72 biscuits").score == 1
    assert scorer.score("72 puppies").flags == (Flag.UNRELATED,)


def test_a_calculation_is_working_in_any_story(scorer):
    assert Flag.UNRELATED not in scorer.score("my friends ate 24 x 3 = 72 sweets at the party").flags


def test_a_remark_in_one_part_does_no_harm_to_another():
    parts = [asking_for({"value": value, "part": part})["traits"][0] for part, value in (("a", "24"), ("b", "72"))]
    rubric = {"traits": [trait | {"name": str(number)} for number, trait in enumerate(parts)]}
    scorer = scorer_for([f"(a) {number} (b) {3 * number}" for number in range(15, 30)], rubric)
    assert scorer.score("(a) 24 (b) I love shopping with my mum. 72").score == 2
    assert scorer.score("(a) 24 (b) my mum is 72").flags == (Flag.UNRELATED,)
