import re
import unicodedata
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.engine.any_rubric import parse_any_rubric
from scoring.engine.errors import InputError
from scoring.engine.sequences.conditions import parse_condition
from scoring.engine.sequences.lcs import compare
from tests.highlighting import PASSAGE, highlight_rubric, lit, outcome, scorer, span

BRIDGE = highlight_rubric("the old stone bridge", maximum=["from the old stone bridge at noon"])
TWO = {
    "maximum": [PASSAGE[:87]],
    "rules": [
        {"score": 1, "when": "(match(1) OR match(2)) AND NOT mismatch"},
        {"score": 2, "when": "match(1) AND match(2) AND NOT mismatch"},
    ],
}
FORMULAS = st.recursive(
    st.sampled_from(["match(1)", "match(2)", "mismatch(1)", "mismatch"]),
    lambda part: (
        st.builds("NOT {}".format, part)
        | st.builds("({})".format, part)
        | st.builds("{} {} {}".format, part, st.sampled_from(["AND", "or"]), part)
    ),
    max_leaves=7,
)


@given(FORMULAS)
def test_a_formula_means_what_it_does_in_python(formula):
    for truths in product((False, True), repeat=4):
        values = dict(zip(["match(1)", "match(2)", "mismatch(1)", "mismatch"], truths, strict=True))
        python = re.sub(r"(mis)?match(\(\d\))?", lambda found, values=values: str(values[found[0]]), formula.lower())
        assert parse_condition(formula).holds(lambda predicate, values=values: values[str(predicate)]) == eval(python)


@pytest.mark.parametrize(
    ("parts", "expected"),
    [
        (["the old stone bridge"], 1),
        (["from the old stone bridge at noon"], 1),
        (["the old", " stone bridge", "noon"], 1),
        (["he old stone bridge"], 0),
        (["the old", "stone bridge"], 0),
        (["the old stone bridge at noon."], 0),
        (["The ferry"], 0),
    ],
)
def test_without_a_tolerance_the_rule_is_strict(parts, expected):
    assert outcome(lit(BRIDGE.with_tolerances(None), *parts)) == (expected, "")


@pytest.mark.parametrize(
    ("parts", "slips"),
    [
        (["e old stone bridge"], ["Prefix omission “th”"]),
        (["es from the old stone bri"], ["Prefix insertion “es”", "Suffix omission “dge”"]),
        (["the old st", "e bridge at noon. Ti"], ["Infix omission “on”", "Suffix insertion “. Ti”"]),
        (["the old", "stone bridge"], []),
    ],
)
def test_near_misses_are_rescued_and_their_slips_named(parts, slips):
    result = lit(BRIDGE, *parts)
    assert (*outcome(result), result.is_rescued, list(map(str, result.slips))) == (1, "", True, slips)
    assert all(slip.sentence in result.explanation_text for slip in result.slips)


def test_slips_are_explained_in_plain_words():
    assert lit(BRIDGE, "the old st", "e bridge at noon. Ti").slip_lines == [
        "It leaves out “on” in the middle.",
        "It adds “. Ti” at the end.",
    ]


def test_the_tolerance_is_inclusive_and_a_language_may_have_its_own():
    assert lit(BRIDGE, "old stone bridge").delta == 3 / 31
    assert lit(BRIDGE.with_tolerances(0, {"en": 3 / 31}), "old stone bridge").score == 1
    assert outcome(lit(BRIDGE.with_tolerances(1, {"en": 0.09}), "old stone bridge")) == (0, "")


@given(st.sets(st.integers(0, 8), min_size=1))
def test_the_nearest_true_response_is_the_nearest_of_all_that_the_rule_implies(chosen):
    letters = "abcdefghi"
    rubric = highlight_rubric(
        "bc",
        "ef",
        "h",
        when="match(1) AND (match(2) OR match(3)) AND NOT mismatch",
        maximum=["bcdefgh"],
        passage=letters,
    )
    subsets = (
        "".join(own for own, is_in in zip(letters, bits, strict=True) if is_in) for bits in product((0, 1), repeat=9)
    )
    trues = [text for text in subsets if re.fullmatch("bcd?(efg?h?|e?f?g?h)", text)]
    least = min(compare([letters[at] for at in sorted(chosen)], true).ndissimilarity for true in trues)
    assert (lit(rubric, *((at, at + 1) for at in chosen)).delta or 0) == pytest.approx(least)


@pytest.mark.parametrize(
    ("rubric", "part", "flag", "reason"),
    [
        (highlight_rubric("Tickets cost 351"), "Tickets cost 35", "number", "“351” is cut"),
        (highlight_rubric("351"), "35", "number", "“351” is cut"),
        (highlight_rubric("crowns for adults"), "1 crowns for adults", "number", "“351” is cut"),
        (highlight_rubric("not heated in winter"), "heated in winter", "negation", "“not” is lost"),
        (highlight_rubric("heated"), "not heated", "negation", "“not” is added"),
        (BRIDGE, span("the old stone bridge", nth=1), "elsewhere", "at another place than piece 1"),
        (highlight_rubric("ferry", maximum=[PASSAGE[:150]]), PASSAGE, "whole_passage", "whole passage"),
        (highlight_rubric("ferry", maximum=[PASSAGE[:87]]), PASSAGE[10:87], "piece", "All of piece 1 is missing"),
        (
            highlight_rubric(PASSAGE[:42], forbidden=["noon"], when="match(1) AND NOT mismatch(1)"),
            PASSAGE[:50],
            "piece",
            "forbidden region 1",
        ),
    ],
)
def test_a_guard_sends_it_to_a_rater_and_says_why_unless_it_is_off(rubric, part, flag, reason):
    result = lit(rubric, part)
    assert outcome(result) == (0, flag)
    assert reason in result.explanation_text
    assert outcome(lit(rubric.changed(guards_off=(flag,), tolerance=0.21), part)) == (1, "")


@pytest.mark.parametrize(
    ("language", "piece", "cut", "flag"),
    [
        ("en", "the cold was -12 degrees", (0, -9), "number"),
        ("en", "-12 degrees in the valley", (1, None), "number"),
        ("en", "the herd grew to seventy", (0, -2), "number"),
        ("en", "the herd grew to seventy", (0, -1), ""),
        ("en", "the throne passed to Henry VIII", (0, -1), "number"),
        ("en", "the throne passed to Henry II", (0, -1), "number"),
        ("en", "unlikely to be finished", (2, None), "negation"),
        ("en", "swimmers here mustn’t", (0, -2), "negation"),
        ("es", "jamás cierran la puerta", (2, None), "negation"),
        ("de", "der Eintritt bleibt folgenlos", (0, -3), "negation"),
        ("ja", "この橋は冬には渡れない", (0, -2), "negation"),
        ("ja", "三十人が橋の上に集まった", (1, None), "number"),
        ("zh", "不可以在桥上骑自行车", (1, None), "negation"),
        ("ar", "لا يفتح الجسر في الشتاء", (2, None), "negation"),
        ("ar", "عدد الركاب في العبارة ٣٥١", (0, -1), "number"),
        ("hi", "सर्दियों में पुल खुला नहीं", (0, -3), "negation"),
        ("th", "ไม่เปิดสะพานในฤดูหนาว", (3, None), "negation"),
        ("th", "เปิดสะพานในฤดูหนาว", (1, None), ""),
        ("tr", "köprü kışın hiç açılmaz", (0, -2), "negation"),
        ("ru", "невозможно пройти зимой", (2, None), "negation"),
    ],
)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_numbers_and_negations_in_many_scripts(language, piece, cut, flag, form):
    piece, part = (unicodedata.normalize(form, text) for text in (piece, piece[slice(*cut)]))
    rubric = highlight_rubric(
        piece, passage=f"👩‍🔬 {piece} · other words follow here", language=language, tolerance=0.3
    )
    assert outcome(lit(rubric, part)) == (0 if flag else 1, flag)


def test_an_author_can_add_negations():
    rubric = highlight_rubric("si sahihi kabisa leo", passage="Jibu si sahihi kabisa leo hapa mjini", language="sw")
    own = {"sw": rubric.languages["sw"].model_copy(update={"negations": ("si",)})}
    flags = [lit(each, "sahihi kabisa leo").flag for each in (rubric, rubric.changed(languages=own))]
    assert flags == ["other_word", "negation"]


def test_a_known_wrong_answer_blocks_a_rescue_by_the_rule():
    rubric = parse_any_rubric(BRIDGE.to_data() | {"references": [{"response": "old stone bridge", "score": 0}]})
    assert [lit(rubric, words).score for words in ("old stone bridge", "the old stone bridg")] == [0, 1]


def test_partial_credit():
    rubric = highlight_rubric("old stone bridge", "crowns for adults", **TWO)
    assert outcome(lit(rubric, "old stone bridge", "crowns for adults")) == (2, "")
    assert outcome(lit(rubric, PASSAGE[:68])) == (1, "")
    assert outcome(lit(rubric, "ld stone bridge")) == (1, "")
    assert outcome(lit(rubric, "old stone bridge", "crowns for adults. T")) == (2, "")
    assert outcome(lit(rubric, "old stone bridge", "crowns for adult")) == (1, "near_higher")
    assert outcome(lit(rubric.changed(raise_partial=True), "ld stone bridge", "crowns for adult")) == (2, "")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("old stone bridge at noon. Tickets cost 351 crowns for adults", (2, "")),
        ("from the old stone bridge | crowns for adults", (2, "")),
        ("crowns for adults\nfrom the old stone bridge", (2, "")),
        ("from the old stone bridgecrowns for adults", (2, "")),
        ("FROM THE OLD STONE BRIDGE", (1, "")),
        ("from the old st ne bridge", (1, "")),
        ("crowns for adolts", (1, "")),
        ("cross the old stone bridge", (0, "elsewhere")),
        ("in winter", (0, "")),
        ("old stone bridge", (None, "ambiguous")),
        ("a banana and the rest", (None, "not_found")),
        ("  ", (0, "blank")),
    ],
)
def test_text_alone_is_located(text, expected):
    assert outcome(scorer(highlight_rubric("old stone bridge", "crowns for adults", **TWO)).score(text)) == expected


def test_an_ambiguous_place_is_no_matter_if_all_places_score_alike():
    assert outcome(scorer(highlight_rubric("in winter")).score("the old stone bridge")) == (0, "")
    assert outcome(scorer(highlight_rubric("art", passage="art is a start")).score("art")) == (1, "")


def test_a_span_inside_a_grapheme_takes_all_of_it():
    rubric = highlight_rubric("cafe\u0301", passage="👩‍🔬 cafe\u0301 noir", tolerance=None)
    assert lit(rubric, (4, 8)).score == 1
    assert [scorer(rubric).score(text).score for text in ("café", "cafe")] == [1, 1]
    assert scorer(highlight_rubric("İSTANBUL ILICA", passage="İSTANBUL ILICA yolu")).score("istanbul ılıca").score == 1


def test_what_cannot_be_scored_is_named_and_gets_no_score():
    results = [scorer(BRIDGE).score("", "en", [(10, 999)]), scorer(BRIDGE).score("le pont", "fr-CA")]
    assert list(map(outcome, results)) == [(None, "bad_span"), (None, "no_stimulus")]
    assert "10-999" in results[0].explanation_text
    assert "fr-CA" in results[1].explanation_text


def test_a_variant_takes_its_language_and_never_another_variant():
    general, french = (scorer(highlight_rubric("in winter", language=tag)) for tag in ("fr", "FR_fr"))
    assert [general.score("in winter", "fr-CA").score, french.score("in winter", "fr").score] == [1, 1]
    assert french.score("in winter", "fr-CA").flag == "no_stimulus"


def test_text_that_its_spans_do_not_mark_is_flagged():
    spans = [span("the old stone bridge")]
    assert outcome(scorer(BRIDGE).score("The old | stone bridge", "en", spans)) == (1, "")
    assert outcome(scorer(BRIDGE).score("e old stone bridge a", "en", spans)) == (1, "spans_differ")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"rules": [{"score": 1, "when": "match(1) AND match(4)"}]}, "Language en: Rule 1 names match(4)"),
        ({"rules": [{"score": 1, "when": "NOT mismatch(2)"}]}, "no forbidden region 2"),
        ({"rules": [{"score": 1, "when": "match(1) AND (match(1)"}]}, "Rule 1: A bracket is never closed"),
        ({"rules": [{"score": 1, "when": "match(1) XOR match(1)"}]}, "“XOR”"),
        ({"rules": [{"score": 1, "when": "match(1) AND NOT match(1)"}]}, "never holds"),
        ({"rules": [{"score": 1, "when": "(" * 400}]}, "nested"),
        ({"rules": []}, "no rule"),
        ({"languages": {"en": {"stimulus": "short", "minimum": [[2, 27]]}}}, "2-27, lies outside the stimulus"),
        ({"languages": {"es": {"minimum": [[2, 7]]}}}, "Language es: It has no stimulus"),
        (
            {"languages": {"en": {"stimulus": "a short one", "minimum": [[2, 7]], "maximum": [[3, 9]]}}},
            "outside the max",
        ),
        ({"languages": {"klingonese": {}}}, '"klingonese" is no language'),
        ({"tolerance": 15}, "tolerance"),
        ({"kind": "essay"}, '"essay"'),
    ],
)
def test_a_bad_rubric_is_refused_with_the_cause(change, message):
    with pytest.raises(InputError, match=re.escape(message)):
        scorer(parse_any_rubric(BRIDGE.to_data() | change))
