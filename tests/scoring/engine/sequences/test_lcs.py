import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring.engine.sequences.lcs import common_places, compare, length_difference, substring_dissimilarity
from scoring.engine.sequences.slips import AlignmentStep, align, as_text, slips
from scoring.engine.sequences.symbols import Keep, Symbols, uniform

SEQUENCES = st.lists(st.sampled_from(["a", "b", "ab", "é", "👩‍🔬", "\0"]), max_size=90)
TEXTS = st.text("abß É\u0301,.-4👩‍🔬", max_size=30)


def plain_lcs(first, second):
    row = [0] * (len(second) + 1)
    for symbol in first:
        above, row = row, [0]
        for at, other in enumerate(second):
            row.append(above[at] + 1 if symbol == other else max(above[at + 1], row[at]))
    return row[-1]


@given(SEQUENCES, SEQUENCES)
def test_the_lcs_is_that_of_plain_dynamic_programming(first, second):
    comparison, pairs = compare(first, second), common_places(first, second)
    assert comparison.length == len(pairs) == plain_lcs(first, second)
    assert all(first[one] == second[other] for one, other in pairs)
    assert all(list(side) == sorted(set(side)) for side in zip(*pairs, strict=True))
    assert comparison.dissimilarity == len(first) + len(second) - 2 * comparison.length
    assert comparison.ndissimilarity == pytest.approx(1 - 2 * comparison.nsimilarity)


@given(st.text("abc", max_size=20), st.text("abc", max_size=20), st.floats(0, 1))
def test_the_substring_baseline_is_that_of_trying_every_substring(first, second, below):
    parts = (first[start:end] for start in range(len(first) + 1) for end in range(start, len(first) + 1))
    longest = max(len(part) for part in parts if part in second)
    expected = 1 - 2 * longest / (len(first) + len(second)) if first or second else 0
    assert substring_dissimilarity(first, second, below=below) == pytest.approx(min(expected, below))


def test_worked_examples():
    assert compare("NAY", "NYA").length == 2
    assert compare("jjjsslpljppjppslppspjljj", "sjsssspjjllpjsspppllpps").length == 13
    assert length_difference("x" * 69, "y" * 42) == pytest.approx(0.24, abs=0.005)


@given(TEXTS, TEXTS, st.sampled_from(Symbols))
def test_an_alignment_draws_all_of_the_response(text, true, symbols):
    alignment = align(uniform(text, symbols), uniform(true, symbols))
    assert "".join(part for step, part in alignment if step is not AlignmentStep.OMISSION) == text


@given(st.text("aÉệ한が्क \u0301\u0323İß"), st.sampled_from(Symbols), st.sets(st.sampled_from(Keep)))
def test_composed_and_decomposed_text_are_equal(text, symbols, keep):
    composed, decomposed = (uniform(unicodedata.normalize(form, text), symbols, keep) for form in ("NFC", "NFD"))
    assert composed.symbols == decomposed.symbols


@pytest.mark.parametrize(
    ("text", "symbols", "keep", "expected"),
    [
        ("Hé, 👩‍🔬🇯🇵!", "graphemes", [], "h|é|👩‍🔬|🇯🇵"),
        ("Hé, x", "graphemes", ["case", "punctuation"], "H|é|,|x"),
        ("a b", "graphemes", ["spaces"], "a| |b"),
        ("\ufeffน้ำ हिंदी", "graphemes", [], "น้ำ|हिं|दी"),
        ("STRAßE İl", "graphemes", [], "s|t|r|a|s|s|e|i|l"),
        ("−4.8, .5 x-ray.", "graphemes", [], "-|4|.|8|.|5|x|r|a|y"),
        ("Don’t add -4.8, 東京!", "words", [], "dont|add|-4.8|東|京"),
        (" Reset  1_-2 ,", "actions", [], "Reset|1_-2|,"),
    ],
)
def test_uniform_forms(text, symbols, keep, expected):
    assert "|".join(uniform(text, Symbols(symbols), list(map(Keep, keep))).symbols) == expected


@pytest.mark.parametrize(
    ("response", "drawn", "named"),
    [
        ("by the stone terrace", "{+by+} the stone terrace", ["Prefix insertion “by”"]),
        ("e stone terrace", "[-th-]e stone terrace", ["Prefix omission “th”"]),
        ("the sto terrace", "the sto[-ne-] terrace", ["Infix omission “ne”"]),
        ("the big stone terrace", "the {+big+} stone terrace", ["Infix insertion “big”"]),
        ("the stone terrace is", "the stone terrace {+is+}", ["Suffix insertion “is”"]),
        ("stone te", "[-the -]stone te[-rrace-]", ["Prefix omission “the”", "Suffix omission “rrace”"]),
    ],
)
def test_slips_are_named_by_place_and_kind(response, drawn, named):
    alignment = align(uniform(response), uniform("the stone terrace"))
    assert as_text(alignment) == drawn
    assert list(map(str, slips(alignment))) == named
