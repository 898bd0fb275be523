import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from authoring.engine.drafting.drafter import DraftingBasis, draft_rubric
from authoring.engine.drafting.suggestions import suggest_wordings
from authoring.engine.drafting.wordings import with_wording, without_wording
from scoring.engine.errors import InputError
from scoring.engine.points import scale_of
from scoring.engine.reading.reader import Reading
from scoring.engine.rubric_files import parse_rubric, require_usable
from scoring.engine.scorer import Scorer

FILLER = "I think it is this way because that is what we did and it makes more sense to use it all the time"
CASES = [
    (
        "A jar has 80 beads, and 3/4 of them are blue. How many are blue?",
        ["80 ÷ 4 = 20, and 20 × 3 = 60 blue beads."],
        {"20+20+20 = 60": 3, "80/4=20*3=60": 3, "80/4=20 so 40": 1, "60": 1, "80/4=20 but it is not 60": 0},
    ),
    ("Solve 3x + 1 = 13.", ["3x = 12 so x = 4"], {"3x=12, x=4": 2, "x = 4": 1, "x = 5": 0}),
    ("Expand 3(x+2).", ["3x+6"], {"6 + 3x": 1, "3(x+2)": 0}),
    ("Write 6/8 in its simplest form.", ["3/4"], {"three quarters": 1, "6/8": 0, "9/12": 0}),
    ("How long is the film?", ["2.5 hours"], {"150 minutes": 1, "2.5": 1, "2.5 minutes": 0}),
    ("Is the angle acute or obtuse?", ["acute"], {"It is acute": 1, "obtuse": 0, "not acute": 0}),
    ("Which is bigger, A or B? Why?", ["A, since it covers nine tiles"], {"B, since it covers nine tiles": 0}),
    (
        "Which cup stays warm, A or B? Why?",
        ["A. Its thick wool traps air and slows heat loss (for 20 minutes), unlike B."],
        {"A, the wool traps air": 1, "B, the wool traps air": 0, "20 minutes": 0},
    ),
    ("Why is the motor still?", ["The circuit is not complete."], {"an open circuit": 1, "open": 0, "the circuit": 0}),
    ("Is 9 prime? Explain.", ["No, because 9 = 3 × 3."], {"no, 3x3=9": 2, "No": 1, "Yes 3x3=9": 0}),
    ("Why is the lamp lit?", ["There is no gap."], {"no break in the wire": 1, "There is a gap.": 0}),
    ("What slows the sledge?", ["Friction slows the sledge."], {"friction": 1, "Friction does not slow the sledge": 0}),
    ("How does the sound change?", ["The pitch gets higher."], {"a higher note": 1, "The pitch gets lower": 0}),
    (
        "Why does the bell ring?",
        ["The loop is closed.", "The wire is connected to the cell.", "The wire is not connected to the wall."],
        {
            "the loop is not open": 1,
            "The wire is not connected to the cell.": 0,
            "The wire is connected to the wall": 0,
        },
    ),
    (
        "Why do plants need light?",
        ["Light gives energy for photosynthesis, which makes glucose."],
        {
            "light for photosynthesis": 1,
            "energy": 0,
            "energy to make glucose": 2,
            "It is not true that light gives energy, which makes glucose": 0,
        },
    ),
    ("Why is the lamp off?", ["The circuit is open."], {"an open circuit": 1, "circuit": 0, "the door is open": 0}),
    (
        "Why does the pan burn you first?",
        ["Iron conducts heat better than clay."],
        {"iron conducts better": 1, "Clay conducts heat better than iron": 0, "better": 0, "heat": 0},
    ),
    ("Why does iron feel cold?", ["Iron draws warmth from skin faster."], {"Iron rusts faster": 0}),
    ("Which grain goes furthest, and why?", ["The clay is lighter."], {"it is lightest": 1, "it is heaviest": 0}),
    ("Which of these four is hardest: flint, chalk, clay or coal?", ["Flint is hardest of the 4 rocks."], {"4": 0}),
    ("How is it wired?", ["She should clip one end of the red lead to the buzzer and then press it."], {"1": 0}),
    ("Who leads the meeting?", ["the Clerk of the Council"], {"council clerk": 1, "the council": 0}),
]


def drafted(answers, prompt="", highest=1, language="en", **more):
    return draft_rubric(DraftingBasis(scale_of(0, highest), {language: answers}, {language: prompt}, **more))


@pytest.mark.parametrize(("prompt", "answers", "scores"), CASES)
def test_a_draft_scores_as_its_model_answers_imply(prompt, answers, scores):
    highest = max(1, *scores.values())
    scorer = Scorer(drafted(answers, prompt, highest).rubric)
    expected = scores | dict.fromkeys(answers, highest) | {prompt: 0, FILLER: 0}
    assert {text: scorer.score(text).score for text in expected} == expected


def test_traits_are_named_for_their_steps():
    rubric = drafted(["80 ÷ 4 = 20, and 20 × 3 = 60"], highest=3).rubric
    assert [trait.name for trait in rubric.traits[:3]] == [
        "Works out 80 ÷ 4",
        "Works out 20 × 3",
        "Gives the answer 60",
    ]


def test_the_guide_gives_descriptors_and_the_answers_that_it_quotes():
    guide = '1 point: names the force.\nAccept "drag", but not "gravity". Accept any sensible reason.'
    rubric = drafted(["Friction"], guides={"en": guide}).rubric
    scores = [Scorer(rubric).score(text).score for text in ("drag", "friction and gravity", "a sensible reason")]
    assert scores == [1, 0, 0]
    assert rubric.levels[0].descriptor == "names the force."


def test_another_language_keeps_its_contrasts():
    scorer = Scorer(drafted(["Es menos denso que el agua."], "¿Por qué flota el hielo?", language="es").rubric)
    texts = ("es menos denso", "es más denso que el agua", "es muy denso", "igual de denso que el agua")
    assert [scorer.score(text, "es").score for text in texts] == [1, 0, 0, 0]


def test_a_scale_with_no_partial_credit_is_warned_of():
    assert "no partial credit" in drafted(["12"], highest=2).warnings[0]


@pytest.mark.parametrize("answers", [[], ["?!"]])
def test_an_item_with_nothing_to_draft_from_is_refused(answers):
    with pytest.raises(InputError, match="model answer"):
        drafted(answers)


PIECES = 'the gap is not no open closed more water because so , . ( ) 3 12 1/2 x = + × kg A B Yes - % [[ ]] \\ "'


@settings(max_examples=120)
@given(
    st.lists(st.lists(st.sampled_from(PIECES.split()), min_size=1, max_size=9).map(" ".join), min_size=1, max_size=2),
    st.integers(1, 3),
)
def test_any_model_answers_give_a_usable_rubric_or_a_clear_refusal(answers, highest):
    try:
        rubric, warnings = drafted(answers, "Why is the water open? Use 3 kg.", highest)
    except InputError as error:
        assert str(error).startswith("No words or math")  # noqa: PT017 (Either outcome is right.)
        return
    require_usable(parse_rubric(rubric.to_data()))
    missed = [answer for answer in answers if Scorer(rubric).score(answer).score != highest]
    assert len(missed) == sum("does not get" in warning for warning in warnings)


def all_alike(texts):
    """A sentence model that takes every text for every other."""
    return np.ones((len(texts), 1), np.float32) if texts else None


def suggested(answer, responses, **more):
    rubric = drafted([answer]).rubric
    return suggest_wordings(rubric, [Reading(text) for text in responses], **more)


def test_a_suggestion_counts_the_responses_that_it_would_change():
    responses = ["capitalism", "It is capitalism", "not capitalism", "communism"]
    (suggestion,) = suggested("capitalist", responses)
    assert (suggestion.term, suggestion.wording, suggestion.rescored) == ("capitalist", "capitalism", 2)
    assert suggested("capitalist", responses, rejected={("capitalist", "capitalism")}) == []


@pytest.mark.parametrize(
    ("answer", "response", "wordings"),
    [
        ("It is dense", "because of its density", {"density"}),
        ("The particles vibrate", "the molecules shake", {"molecules", "shake"}),
    ],
)
def test_other_forms_and_related_words_are_suggested_even_if_it_takes_two(answer, response, wordings):
    assert {suggestion.wording for suggestion in suggested(answer, [response])} == wordings


def test_the_model_suggests_what_no_list_has():
    assert suggested("It bubbles", ["it froths"]) == []
    assert [suggestion.wording for suggestion in suggested("It bubbles", ["it froths"], embed=all_alike)] == ["froths"]


@pytest.mark.parametrize(
    ("term", "other"),
    [
        ("closed", "open"),
        ("conduction", "convection"),
        ("conduction", "conductor"),
        ("stable", "unstable"),
        ("hydrophilic", "hydrophobic"),
        ("sulfate", "sulfite"),
        ("harmful", "harmless"),
        ("power", "powerless"),
        ("bubbles", "no bubbles"),
    ],
)
def test_a_contrast_is_never_suggested_however_close_the_model_finds_it(term, other):
    assert suggested(f"It is {term}", [f"it is {other}"], embed=all_alike) == []


def test_an_accepted_wording_can_be_denied_and_withdrawn():
    rubric = drafted(["More bubbles rise in the jar"]).rubric
    wider = with_wording(rubric, "bubbles", "fizz")
    assert Scorer(wider).score("more fizz in the jar").score == 1
    assert Scorer(wider).score("There is no fizz. It rises in the jar").score == 0
    assert without_wording(wider, "fizz") == rubric
