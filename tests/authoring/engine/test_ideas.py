"""What the method `best` takes for evidence, and what it must pass and fail."""

from random import Random

import pytest

from authoring.engine.ideas.forms import Form, ideas_in
from authoring.engine.ideas.selection import IdeaSources, choose_ideas
from authoring.engine.ideas.terms import Terms
from authoring.engine.ideas.titles import word_ideas
from authoring.engine.ideas.words import _lists, words_of
from authoring.engine.learner import learn
from authoring.engine.learning.examples import Example, Guidance, Start
from authoring.engine.learning.progress import ignore_progress
from authoring.engine.learning.settings import PRESETS, stored_settings
from authoring.engine.pins import Pin, check_pin
from scoring.engine.reading.lexicon import lexicon_for
from scoring.engine.reading.reader import Reading
from scoring.engine.rule_kinds import MinWordsRule, RegexRule, TogetherRule
from scoring.engine.scorer import Scorer
from tests.authoring.engine.support import QUICK
from tests.support import rubric, trait

BEST = QUICK["best"]
PROMPT = "A puddle on the path is gone by noon. Explain what has happened to the puddle."
RIGHT = ["the sun heats the water", "the water is heated by the sun", "heat from the sun dries the water up"]
WRONG = ["the path drinks it all", "a dog runs through the puddle", "the sun is out by noon", "the water is dirty"]
OPENINGS = ["", "I think that ", "It is gone because ", "Well, "]


def puddles(count=240, seed=0):
    """Right answers are long more often, and end with thanks, so that length and courtesy both go with the score."""
    random = Random(seed)
    made = []
    for _ in range(count):
        score = random.randrange(2)
        ending = ". That is all that I have to say about it. Thanks" if random.random() < (0.1, 0.9)[score] else ""
        made.append(Example(random.choice(OPENINGS) + random.choice((WRONG, RIGHT)[score]) + ending, score))
    return made


def framed(count=300, seed=0):
    """One point for the answer, and one for a reason. Good reasons often say "fraction", and so do a few poor ones."""
    random = Random(seed)
    reasons = {
        0: ["I added them", "it is 40 + 3"],
        1: ["I just knew", "it looked right", "I did it in my head"],
        2: ["40 / 5 = 8 as a fraction", "the fraction means that 8 x 3 = 24", "I divided 40 by 5 for the fraction"],
    }
    scores = [random.randrange(3) for _ in range(count)]
    return [Example(f"Answer: {24 if score else 43}. {random.choice(reasons[score])}", score) for score in scores]


def scores(learned, *texts):
    scorer = Scorer(learned.rubric)
    return [scorer.score(text).score for text in texts]


def ideas(text, language="en"):
    reading = Reading(text, language)
    terms = Terms([reading])
    return list(ideas_in(reading, terms.uses[0], terms))


@pytest.fixture(scope="module")
def learned():
    return learn(puddles(), BEST, guidance=Guidance({"en": PROMPT}))


def test_evidence_is_terms_together_and_never_length_or_courtesy(learned):
    assert {type(rule) for _, rule in learned.rubric.rules()}.isdisjoint({MinWordsRule, RegexRule})
    assert scores(learned, "the water gets heated by the sun", "the sun heats up the water") == [1, 1]
    assert scores(learned, "That is all that I have to say about it. Thanks", "no one knows") == [0, 0]


def test_the_prompt_and_a_denial_earn_nothing(learned):
    assert scores(learned, PROMPT, "the sun does not heat the water") == [0, 0]


def test_evidence_is_named_in_words_that_several_students_wrote(learned):
    names = [evidence.name.strip("‘’") for evidence in learned.rubric.traits[0].positive_evidence]
    assert names
    assert all(sum(name in example.response for example in puddles()) > 1 for name in names)


def test_one_ordinary_word_does_not_earn_the_point_for_reasoning():
    texts = ("Answer: 24. fraction", "Answer: 24. Thanks", "Answer: 24. 40 / 5 = 8", "Answer: 43. I added them")
    assert scores(learn(framed(), BEST), *texts) == [1, 1, 2, 0]


def test_one_word_earns_a_trait_where_it_is_the_answer():
    rows = [("evaporation", 1), ("it is evaporation", 1), ("condensation", 0), ("it is melting", 0)] * 10
    assert scores(learn([Example(*row) for row in rows], BEST), "by evaporation", "by melting") == [1, 0]


def test_a_model_answer_gets_full_marks_though_no_student_put_it_so():
    model = "The liquid turns into vapour."
    assert scores(learn(puddles(), BEST), model) == [0]
    learned = learn(puddles(), BEST, guidance=Guidance(model_answers={"en": [model]}))
    assert scores(learned, model, *RIGHT, *WRONG) == [1, 1, 1, 1, 0, 0, 0, 0]
    assert learned.warnings == []


@pytest.mark.parametrize("bare_answers", [0, 5])
def test_a_bare_right_answer_does_not_earn_the_point_for_reasoning(bare_answers):
    examples = framed() + [Example("24", 1)] * bare_answers
    learned = learn(examples, BEST, guidance=Guidance(model_answers={"en": [r"\( 24 \)"]}))
    assert scores(learned, "24", "Answer: 24. Thanks", "Answer: 24. 40 / 5 = 8") == [1, 1, 2]
    assert "is only the final answer, for which people gave 1" in learned.warnings[0]


def test_pins_get_their_scores():
    pins = [Pin(text="it becomes a gas in the air", score=1), Pin(text="the sun heats the path", score=0)]
    learned = learn(puddles(), BEST, start=Start(rubric(trait("Reason", ["1"])), pins=pins))
    assert scores(learned, *(pin.text for pin in pins), *RIGHT) == [1, 0, 1, 1, 1]


@pytest.mark.parametrize("earned", ["First", "Second"])
def test_pins_get_their_traits(earned):
    pin = Pin(text="Answer: 24. I just knew", score=1, traits={name: name == earned for name in ("First", "Second")})
    start = Start(rubric(trait("First", ["24"]), trait("Second", ["40/5"])), pins=[pin])
    assert check_pin(pin, Scorer(learn(framed(), BEST, start=start).rubric)).failures == []


def test_a_model_answer_that_a_lock_keeps_from_its_score_is_warned_of():
    start = Start(rubric(trait("Answer", ["24"])), frozenset({("traits", 0)}))
    learned = learn(framed(), BEST, start=start, guidance=Guidance(model_answers={"en": ["40 / 5 = 8"]}))
    assert learned.warnings[0].startswith("The model answer “40 / 5 = 8” should score 2, and scores 1.")


def test_synonyms_and_common_misspellings_are_alternatives_only_where_they_were_used():
    right = ["the amount of salt", "the quantity of salt", "how much salt to use", "the amount of sallte"]
    wrong = ["the colour of salt", "the amount of time", "the volume of the radio", "no salt was left over"]
    learned = learn(
        [Example(text, int(text in right)) for text in (right * 3 + ["amount of salt"] + wrong) * 5][1:], BEST
    )
    terms = {term for _, rule in learned.rubric.rules() if isinstance(rule, TogetherRule) for term in rule.together}
    assert {frozenset(term) for term in terms} >= {frozenset({"amount", "quantity", "how much"})}
    assert scores(learned, "what quantity of salt", "the volume of the radio") == [1, 0]


def test_a_number_counts_in_any_form_if_people_scored_it_so():
    rows = [("it is 1/2", 1), ("it is 0.5", 1), ("I got 2/4", 1), ("it is 3", 0), ("I got 1/3", 0)] * 12
    assert scores(learn([Example(*row) for row in rows], BEST), "it is 3/6", "it is 3/7") == [1, 0]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("and then when it is not what I think, a b", "en"),
        ("porque es lo que creo y no sé", "es"),
        ("parce que je pense que ce n est pas ça", "fr"),
        ("weil ich das nicht weiß", "de"),
        ("per che non lo so", "it"),
    ],
)
def test_small_words_and_letters_are_no_ideas(text, language):
    assert ideas(text, language) == []


def test_terms_of_two_clauses_or_only_general_words_are_no_idea():
    pairs = {idea.parts for idea in ideas("more people use salt, and sugar melts. Ice") if idea.form == Form.TERMS}
    assert {("melt", "sugar"), ("more", "salt")} <= pairs
    assert not {("salt", "sugar"), ("ice", "melt"), ("more", "use")} & pairs


@pytest.mark.parametrize("language", [language for language, lists in _lists().items() if "synonyms" in lists])
def test_no_wording_has_the_stem_of_one_on_another_line(language):
    lines = [line.split(", ") for line in _lists()[language]["synonyms"].strip().splitlines()]
    kept = {wording: first for first, wording in words_of(lexicon_for(language)).synonyms.values()}
    assert [line for line in lines if not set(line) & kept.keys()] == []
    assert all(kept.get(wording, line[0]) == line[0] for line in lines for wording in line)


def test_the_settings_of_an_earlier_run_are_read():
    settings = stored_settings("best", {"committee": 16, "phrases": 2100, "iterations": 50})
    assert settings == PRESETS["best"].model_copy(update={"iterations": 50})


def test_the_last_number_of_prose_is_no_answer():
    numbered = [Example(f"{RIGHT[at % 3]}. That was my point 3", 1) for at in range(30)]
    learned = learn([*puddles(), *numbered, *[Example("it warms up and rises, which is my point 3", 1)] * 9], BEST)
    assert not any(rule.final for _, rule in learned.rubric.rules())


def test_each_of_several_right_numbers_is_learned():
    rows = [(str(number), int(number in (2, 3, 5, 7))) for number in range(1, 10)] * 8
    assert scores(learn([Example(*row) for row in rows], BEST), "2", "it is 7", "9") == [1, 1, 0]


def test_an_opening_no_is_an_answer():
    rows = [("No, it floats", 1), ("no it will stay up", 1), ("Yes, it has no air in it", 0), ("yes it sinks", 0)] * 10
    learned = learn([Example(*row) for row in rows], BEST)
    assert learned.rubric.traits[0].name == "1. The answer ‘no’"
    assert scores(learned, "No.", "It has no air") == [1, 0]


@pytest.mark.parametrize(
    ("right", "wrong"), [("bulb B is the brightest", "bulb A is the brightest"), ("on the x-axis", "on the y axis")]
)
def test_a_letter_tells_which_thing_is_meant(right, wrong):
    rows = [(f"{opening}{text}", int(text == right)) for opening in OPENINGS for text in (right, wrong)] * 5
    assert scores(learn([Example(*row) for row in rows], BEST), right.replace("-", " "), wrong) == [1, 0]


def test_numbers_in_a_remark_are_no_working():
    reasons = ["40 / 5 = 8", "one part is 8, so 3 parts are 24", "I shared 40 into 5 groups", "half of 48"]
    examples = [*framed(), *(Example(f"Answer: 24. {reason}", 2) for reason in reasons * 10)]
    remarks = ("Answer: 24. I am 8 years old", "Answer: 24. My mother is 48", "Answer: 24. Bus 40 comes at 5")
    assert scores(learn(examples, BEST), *remarks, "Answer: 24. 40 / 5 = 8") == [1, 1, 1, 2]


def test_new_ideas_do_not_join_the_evidence_of_a_draft():
    drafted = rubric({"name": "Reason", "positive_evidence": [{"name": "Dries", "equations": [[{"phrase": "dries"}]]}]})
    learned = learn(puddles(), BEST, start=Start(drafted))
    kept = [evidence for evidence in learned.rubric.traits[0].positive_evidence if evidence.name == "Dries"]
    assert kept in ([], list(drafted.traits[0].positive_evidence))
    assert scores(learned, *RIGHT) == [1, 1, 1]


def test_a_false_equation_earns_nothing_and_a_percentage_keeps_its_sign():
    reasons = ["so 5 = 40", "60% x 40"]
    learned = learn([*framed(), *(Example(f"Answer: 24. {reason}", 2) for reason in reasons * 10)], BEST)
    assert scores(learned, *(f"Answer: 24. {reason}" for reason in (*reasons, "60 x 40"))) == [1, 2, 1]


def test_a_term_that_the_word_list_lacks_is_no_misspelling():
    readings = [Reading(text) for text in ["the mRNA leaves"] * 30 + ["the tRNA leaves", "the protien leaves"] * 3]
    terms = Terms([*readings, *[Reading("the protein leaves")] * 10])
    assert terms.uses[0][0].term != terms.uses[30][0].term
    assert terms.uses[31][0].term == terms.uses[-1][0].term


@pytest.mark.parametrize(("wordings", "is_an_idea"), [(1, True), (10, False)])
def test_terms_are_an_idea_only_if_several_students_word_them_alike(wordings, is_an_idea):
    between = ["very", "also", "just", "now", "still", "again", "quite", "really", "even", "rather"][:wordings]
    good = [f"sun {between[at % wordings]} steam" for at in range(20)] + ["the heat dries it"] * 130
    readings = [Reading(text) for text in good + WRONG * 40]
    chosen = choose_ideas(IdeaSources(readings, [1] * 150 + [0] * 160), BEST, ignore_progress)
    assert (frozenset({"sun", "steam"}) in {idea.subjects for idea in chosen.values()}) == is_an_idea


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("the metal in my hand", "‘metal in my hand’"),
        ("the metal cools my hand", "‘metal … hand’"),
        ("the metal (in my hand)", "‘metal … hand’"),
        ("metal: my hand", "‘metal … hand’"),
    ],
)
def test_a_name_claims_no_more_than_its_rule(text, title):
    rule = TogetherRule(together=(("metal",), ("hand",)), within=6)
    assert word_ideas({rule: Form.TERMS}, [Reading(text), Reading(text)], [])[rule].title == title
