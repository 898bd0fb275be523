import pytest
from lxml import html

from scoring.engine.prompts.drawing import draw_prompt
from scoring.engine.prompts.pictures import (
    MAX_PICTURE_BYTES,
    cut_to_length,
    length_problem,
    picture_address,
    with_full_addresses,
    with_short_addresses,
)
from scoring.engine.prompts.words import prompt_in_one_line, prompt_words


def picture(size=30_000):
    return f'<img src="{picture_address(b"GIF89a".ljust(size))}" alt="A bar">'


def drawn(text):
    return html.fragment_fromstring(draw_prompt(text, "en"), create_parent="div")


@pytest.mark.parametrize(
    "text", ["Is 3<x and x>1?", "If a<b and b>c, is a<c?", "R&D costs $5 or $6.\nWhy?", "a <!-- b"]
)
def test_plain_text_stays_text(text):
    assert drawn(text).text == text
    assert prompt_words(text) == text


@pytest.mark.parametrize(
    "formula",
    [
        r"\(\frac{1}{2}\)",
        "<math><mfrac><mn>1</mn><mn>2</mn></mfrac></math>",
        "<m:math><m:mfrac><m:mn>1</m:mn><m:mn>2</m:mn></m:mfrac></m:math>",
        r'<img src="/equation/1" data-equation-content="\frac{1}{2}">',
        r'<script type="math/tex">\frac{1}{2}</script>',
    ],
)
def test_math_is_drawn_inside_a_table(formula):
    prompt = f'<table><tr><td colspan="2">Take {formula} now</td></tr></table>'
    assert drawn(prompt).xpath("table//td[@colspan=2]/math//mfrac//mn/text()") == ["1", "2"]
    assert prompt_words(prompt) == "Take 1/2 now"


def test_a_formula_that_cannot_be_read_does_not_spoil_the_others():
    page = drawn(r"\(\frac{1\) and \(x^2\)")
    assert page.text == r"\(\frac{1\) and "
    assert page.xpath("math//msup")


@pytest.mark.parametrize(
    "markup",
    [
        "<script>alert(1)</script>",
        "<style>body { display: none }</style>",
        '<b onclick="alert(1)" id="rubric" class="notice" hx-get="/"></b>',
        '<a href="javascript:alert(1)"></a>',
        '<iframe src="/other"></iframe>',
        '<form action="/other"><input name="score"></form>',
        '<span style="position: fixed; background: url(/other)"></span>',
        '<math href="/other"><mi onclick="alert(1)"></mi></math>',
    ],
)
def test_nothing_runs_loads_or_takes_a_name_of_the_page(markup):
    page = drawn(f"<p>Why?</p>{markup}")
    assert page.text_content() == "Why?"
    assert {element.tag for element in page.iter()} <= {"div", "p", "b", "span", "math", "mi"}
    assert not any(page.xpath("//@*"))


@pytest.mark.parametrize("address", ["https://example.org/a.png", "//example.org/a.png", "a.png", "data:text/html,a"])
def test_a_picture_that_is_elsewhere_is_only_described(address):
    page = drawn(f'<img src="{address}" alt="A &lt;b&gt; bar">')
    assert page.text_content() == "[Missing picture: A <b> bar]"
    assert not page.xpath("//img")


def test_an_svg_is_drawn_only_as_a_picture():
    [image] = drawn('<svg viewBox="0 0 9 9"><script>alert(1)</script><circle r="3"/></svg>')
    assert image.get("src").startswith("data:image/svg+xml;base64,")


def test_the_words_of_a_prompt_have_no_tags_or_pictures():
    prompt = f"<p>(a) Is x<sup>2</sup> <b>even</b>?</p>{picture()}<p>(b) Why?</p>"
    assert prompt_words(prompt) == "(a) Is x^2 even?\n(b) Why?"
    assert prompt_in_one_line(prompt) == "(a) Is x^2 even? (b) Why?"


def test_pictures_have_a_limit_of_their_own():
    assert not length_problem(picture(MAX_PICTURE_BYTES))
    assert length_problem(picture(MAX_PICTURE_BYTES + 1)) == "has more than 1 MB of pictures"
    assert length_problem(picture() + "a" * 20_000) == "is longer than 20,000 characters"
    assert cut_to_length(picture() + "a" * 30_000).startswith(picture() + "a")


def test_a_prompt_is_edited_without_the_bytes_of_its_pictures():
    short = with_short_addresses(f"Look: {picture()}")
    assert len(short) < 60
    assert with_full_addresses(f"{short} Why?", picture()) == f"Look: {picture()} Why?"


@pytest.mark.parametrize(("environment", "drawn"), [("cases", "<mo>{</mo><mtable>"), ("rcases", "</mtable><mo>}</mo>")])
def test_cases_keep_their_brace(environment, drawn):
    assert drawn in draw_prompt(rf"\(\begin{{{environment}}}x+y=3\\x-y=1\end{{{environment}}}\)", "en")


def test_tags_that_a_prompt_quotes_are_shown_as_text():
    prompt = "<p>What do &lt;b&gt;7&lt;/b&gt; and &lt;script&gt;go()&lt;/script&gt; do?</p>"
    assert draw_prompt(prompt, "en") == prompt
