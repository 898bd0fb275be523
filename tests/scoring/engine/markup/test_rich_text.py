import html
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from scoring.engine.flags import Flag, UnscorableError
from scoring.engine.markup.drawing import ColouredSpan, draw
from scoring.engine.markup.plain import PlainText
from tests.support import score

WRAPPERS = [
    ("<b>", "</b>"),
    ("<SPAN lang=EN-GB style='color:red'>", "</SPAN>"),
    ('<em title="1 > 0">', "</em>"),
    ("<o:p>", "</o:p>"),
    ("<!-- 12 <s> -->", ""),
    ("<font size=3>", "</font>"),
]
FRAGMENTS = [
    *"48 x<>&{}^_$?\n\0\u0336\u0338\ufdd0\ufdd2\ufdd3", "~~", "<s>", "</s>", "<del>", "</del>", "<sup>", "</sup>",
    "<sub>", "<p>", "</p>", "<td>", "<table>", "</html>", "<style>", "<!--", "-->", "<script>", "&lt;", "&lt;/",
    "&#822;", "\\(", "\\)", "\\frac", "\\text{", "\\cancel", "\\placeholder", "\\log_", "\\not", "\\overline",
    "\\operatorname", '\\char"D800', "<mrow>", "</mrow>", "<mn>2</mn>", "<msup>", "</msup>", '<b onclick="x">',
    "<img data-latex='x^2'>", "<math-field>",
]  # fmt: skip
DRAWN_TAGS = {
    "html", "body", "div", "mark", "s", "sup", "sub", "math", "mi", "mn", "mo", "mtext", "mrow", "mfrac", "msup",
    "msub", "msqrt", "mroot", "mover", "mtable", "mtr", "mtd",
}  # fmt: skip


def plain_text(response):
    return PlainText(response, lambda *_: False)


def drawn(response, marks=()):
    return etree.HTML(
        f"<div>{draw(plain_text(response), marks)}</div>".replace("\0", "").encode(errors="replace").decode()
    )


@given(st.lists(st.tuples(st.sampled_from("48+=x <&é"), st.lists(st.sampled_from(WRAPPERS), max_size=3)), max_size=12))
def test_formatting_changes_nothing_and_each_character_keeps_its_place(characters):
    response, places = "<div>", []
    for character, wrappers in characters:
        response += "".join(opening for opening, _ in wrappers)
        places.append((len(response), len(response + html.escape(character))))
        response += html.escape(character) + "".join(closing for _, closing in reversed(wrappers))
    plain = plain_text(response + "</div>")
    assert plain.text == "\n" + "".join(character for character, _ in characters) + "\n"
    assert [plain.in_original(at, at + 1) for at in range(1, len(characters) + 1)] == places


@pytest.mark.parametrize(
    ("response", "marked"),
    [
        ("<p><s>48</s> so <b>48</b></p>", "48"),
        (r"<p>&lt; \(2+48\)</p>", "48"),
        ("4̶8̶ &#52;8", "&#52;8"),
        ('<img alt="" data-latex="2+48">', "48"),
        ("&lt;b&gt;48&lt;/b&gt;", "48"),
    ],
)
def test_a_match_is_marked_in_the_original_and_in_the_drawing(response, marked):
    (mark,) = score("48", response).explanation.marks()
    assert response[mark.start : mark.end] == marked
    assert ["".join(node.itertext()) for node in drawn(response, [mark]).iterfind(".//*[@class]")] == ["48"]


@pytest.mark.parametrize("entity", ["&shy;", "&#173;", "&lrm;", "&rlm;", "&#x200F;", "&zwnj;"])
def test_an_invisible_entity_is_read_as_its_character(entity):
    assert plain_text(f"<p>evapo{entity}ration</p>").text.strip() == f"evapo{html.unescape(entity)}ration"


def test_a_line_break_in_the_source_of_a_paragraph_is_a_space():
    assert plain_text("<p class=MsoNormal>32 +\r\n16</p>").text.strip() == "32 + 16"
    assert plain_text("<b>32</b>\n16").text == "32\n16"


@pytest.mark.parametrize(
    "struck",
    [
        "<del><b>48</b></del>",
        "4̶8̶",
        "~~48~~",
        r"\xcancel{48}",
        r"<s>\(\frac{4}{8}\)</s>",
        "<s>4<sup>8</sup></s>",
        '<math><menclose notation="horizontalstrike"><mn>48</mn></menclose></math>',
    ],
)
def test_struck_out_work_is_drawn_as_struck_out(struck):
    page = drawn(f"{struck} 50")
    assert "".join(page.xpath("//text()[ancestor::s]")) == "48"
    assert "".join(page.xpath("//text()[not(ancestor::s)]")).strip() == "50"


def test_an_empty_box_is_drawn():
    assert "".join(drawn(r"\frac{3}{ }+4^{}").itertext()) == "3□+4□"


@given(st.lists(st.sampled_from(FRAGMENTS), max_size=14).map("".join))
def test_any_markup_is_flagged_or_drawn_with_known_tags(response):
    try:
        plain = plain_text(response)
    except UnscorableError:
        return
    start, end = plain.in_original(0, len(plain.text))
    page = drawn(response, [ColouredSpan(start, end)])
    assert 0 <= start <= end <= len(response)
    assert {node.tag for node in page.iter()} <= DRAWN_TAGS
    assert {name for node in page.iter() for name in node.attrib} <= {"class", "data-rules", "title", "dir", "stretchy"}


@pytest.mark.parametrize(
    "response",
    [
        "<sup>" * 300 + "48",
        "\\text{" * 101 + "48" + "}" * 101,
        "\\cancel{" * 101 + "48" + "}" * 101,
        "\\(" + "2^{" * 40 + "1" + ("}" + "^2" * 10) * 40 + "\\)",
        "\\sout" * 300 + "{48}",
        "\\log_{" + "_{" * 300,
    ],
    ids=lambda response: response[:12],
)
def test_deep_markup_is_flagged(response):
    assert score("48", response).flags == (Flag.TOO_DEEP,)


def test_the_deepest_markup_allowed_is_read_and_drawn():
    page = drawn("2<sup>" * 10 + "\\cancel{" * 99 + "48" + "}" * 99)
    assert "".join(page.xpath("//text()[ancestor::s]")) == "48"


@pytest.mark.parametrize(
    "unit",
    [
        "<s>4</s>",
        "<b>4</b>",
        "<p>4",
        "2<sup>3</sup>",
        "a<b ",
        "&lt;",
        "4̶ ",
        "~~4 ",
        r"\cancel{4}2",
        r"\placeholder{}2",
        "<mn>2</mn>",
    ],
)
def test_work_grows_in_proportion_to_length(unit):
    def calls(repeats):
        events = []
        sys.setprofile(lambda *_: events.append(None))
        try:
            draw(plain_text(unit * repeats))
        finally:
            sys.setprofile(None)
        return len(events)

    assert calls(400) < 4.4 * calls(100)
