"""The functions of `static/js/sequences/spans.js`, run in the browser."""

import pytest

CALL = """async ([name, values]) => (await import("/static/js/sequences/spans.js"))[name](...values)"""
FOLLOW = """async ([before, after, spans]) => {
    const { following } = await import("/static/js/sequences/spans.js");
    return following(before, after)(spans);
}"""


@pytest.fixture(scope="module")
def home(open_page):
    with open_page() as page:
        page.goto("/")
        yield page


@pytest.fixture
def call(home):
    return lambda name, *values: home.evaluate(CALL, [name, list(values)])


def span_of(words, text):
    return [text.index(words), text.index(words) + len(words)]


def test_the_text_at_a_span_is_counted_in_code_points(call):
    assert call("textAt", "𠮷田 🐝 bee", [3, 6]) == "🐝 b"


@pytest.mark.parametrize(("spans", "text"), [([], ""), ([[0, 4]], "0-4"), ([[10, 27], [40, 66]], "10-27;40-66")])
def test_spans_are_written_and_parsed_as_in_a_file(call, spans, text):
    assert call("written", spans) == text
    assert call("parsed", text) == spans


@pytest.mark.parametrize(
    ("text", "start", "end", "span"),
    [
        pytest.param("old bridge", 4, 10, [4, 10], id="plain"),
        pytest.param("🐝 bee", 3, 6, [2, 5], id="after a surrogate pair"),
        pytest.param("a🐝b", 2, 3, [1, 2], id="half a surrogate pair"),
        pytest.param("Cafe\u0301 au", 0, 4, [0, 5], id="before a combining accent"),
        pytest.param("👩‍🔬 lab", 0, 2, [0, 3], id="part of a joined emoji"),
        pytest.param("Cafe\u0301", 4, 4, None, id="a caret within a grapheme"),
        pytest.param("", 0, 0, None, id="no text"),
    ],
)
def test_a_selection_becomes_a_span_of_whole_graphemes(call, text, start, end, span):
    assert call("spanOf", text, start, end, False) == span


@pytest.mark.parametrize(
    ("start", "end", "trim", "span"),
    [(3, 9, False, [3, 9]), (3, 9, True, [4, 7]), (7, 9, False, [7, 9]), (7, 9, True, None)],
)
def test_space_at_the_ends_of_a_selection_is_trimmed_if_asked(call, start, end, trim, span):
    assert call("spanOf", "the old \nbridge", start, end, trim) == span


@pytest.mark.parametrize(
    ("spans", "united"),
    [
        pytest.param([[10, 12], [2, 4]], [[2, 4], [10, 12]], id="apart"),
        pytest.param([[0, 4], [4, 6]], [[0, 6]], id="touching"),
        pytest.param([[3, 8], [0, 5]], [[0, 8]], id="overlapping"),
        pytest.param([[0, 9], [2, 3]], [[0, 9]], id="nested"),
        pytest.param([], [], id="none"),
    ],
)
def test_spans_are_sorted_and_united_where_they_meet(call, spans, united):
    assert call("united", spans) == united


@pytest.mark.parametrize(
    ("span", "result"),
    [
        pytest.param([8, 9], [[2, 6], [8, 9], [10, 12]], id="new"),
        pytest.param([4, 8], [[2, 8], [10, 12]], id="partly new"),
        pytest.param([2, 6], [[10, 12]], id="a whole span"),
        pytest.param([2, 3], [[3, 6], [10, 12]], id="its start"),
        pytest.param([3, 5], [[2, 3], [5, 6], [10, 12]], id="its middle"),
    ],
)
def test_a_span_is_taken_off_if_all_of_it_is_there_and_otherwise_added(call, span, result):
    assert call("toggled", [[2, 6], [10, 12]], span) == result


@pytest.mark.parametrize(
    ("after", "words"),
    [
        pytest.param("At the old bridge now.", "old bridge", id="unchanged"),
        pytest.param("🐝 At the old bridge now.", "old bridge", id="added before"),
        pytest.param("the old bridge now.", "old bridge", id="removed before"),
        pytest.param("At the old bridges now.", "old bridge", id="added at its end"),
        pytest.param("At the bold bridge now.", "old bridge", id="added at its start"),
        pytest.param("At the old stone bridge now.", "old stone bridge", id="added within"),
        pytest.param("At the old br now.", "old br", id="cut short"),
        pytest.param("𠮷 waits by an old bridge today!", "old bridge", id="changed at both ends"),
    ],
)
def test_a_span_follows_its_words_through_an_edit(home, after, words):
    before = "At the old bridge now."
    assert home.evaluate(FOLLOW, [before, after, [span_of("old bridge", before)]]) == [span_of(words, after)]


def test_a_span_goes_to_the_nearest_of_several_places_with_its_words(home):
    assert home.evaluate(FOLLOW, ["a bee, a bee.", "My bee, my bee!", [[9, 12]]]) == [[11, 14]]


def test_a_span_whose_words_are_gone_is_dropped(home):
    assert home.evaluate(FOLLOW, ["the old bridge", "the bridge", [[4, 7], [8, 14]]]) == [[4, 10]]
