"""An expression is a number, a letter, or a tuple of an operator and its operands."""

from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from scoring.engine.markup.drawing import draw
from scoring.engine.reading.printing import to_text
from scoring.engine.reading.reader import Reading
from scoring.engine.rules.formulas import parse_formula
from scoring.engine.scorer import Scorer
from tests.support import holds, rubric, trait

LEAVES = st.integers(1, 500).map(str) | st.sampled_from(["0.5", "12.25", "n", "k", "y"])
EXPRESSIONS = st.recursive(
    LEAVES,
    lambda parts: (
        st.tuples(st.sampled_from("+-*/^"), parts, parts) | st.tuples(st.sampled_from(["neg", "sqrt", "sin"]), parts)
    ),
    max_leaves=7,
)
STATEMENTS = EXPRESSIONS.filter(lambda tree: isinstance(tree, tuple)) | st.tuples(
    st.sampled_from("=<"), EXPRESSIONS, EXPRESSIONS
)


def written(tree, leaf, bracket, forms):
    if isinstance(tree, str):
        return leaf(tree)
    operator, *operands = tree
    parts = [written(operand, leaf, bracket, forms) for operand in operands]
    closed = [
        part if isinstance(operand, str) else bracket.format(part)
        for part, operand in zip(parts, operands, strict=True)
    ]
    return forms[operator].format(*closed, *parts)


def as_text(tree):
    forms = {sign: f"{{0}} {sign} {{1}}" for sign in "+-*/^"}
    return written(
        tree,
        str,
        "({})",
        forms | {"=": "{2} = {3}", "<": "{2} < {3}", "neg": "-{0}", "sqrt": "sqrt({1})", "sin": "sin({1})"},
    )


def as_latex(tree):
    forms = {"+": "{0}+{1}", "-": "{0}-{1}", "*": r"{0}\cdot {1}", "/": r"\frac{{{2}}}{{{3}}}", "^": "{0}^{{{3}}}"}
    forms |= {
        "=": "{2}={3}",
        "<": r"{2}\lt {3}",
        "neg": "-{0}",
        "sqrt": r"\sqrt{{{1}}}",
        "sin": r"\sin\left({1}\right)",
    }
    return written(tree, str, r"\left({}\right)", forms)


def as_presentation(tree):
    forms = {sign: f"<mrow>{{0}}<mo>{glyph}</mo>{{1}}</mrow>" for sign, glyph in zip("+-*", "+−×", strict=True)}
    forms |= {
        "/": "<mfrac>{2}{3}</mfrac>",
        "^": "<msup>{0}{3}</msup>",
        "=": "{2}<mo>=</mo>{3}",
        "<": "{2}<mo>&lt;</mo>{3}",
    }
    forms |= {
        "neg": "<mrow><mo>-</mo>{0}</mrow>",
        "sqrt": "<msqrt>{1}</msqrt>",
        "sin": "<mrow><mi>sin</mi><mfenced>{1}</mfenced></mrow>",
    }
    inner = written(tree, lambda x: f"<mi>{x}</mi>" if x.isalpha() else f"<mn>{x}</mn>", "<mfenced>{}</mfenced>", forms)
    return f"<math>{inner}</math>"


def as_content(tree):
    names = {"+": "plus", "-": "minus", "*": "times", "/": "divide", "^": "power", "=": "eq", "<": "lt"}
    forms = {sign: f"<apply><{name}/>{{0}}{{1}}</apply>" for sign, name in names.items()}
    forms |= {
        sign: f"<apply><{name}/>{{0}}</apply>" for sign, name in {"neg": "minus", "sqrt": "root", "sin": "sin"}.items()
    }
    return f"<math>{written(tree, lambda x: f'<ci>{x}</ci>' if x.isalpha() else f'<cn>{x}</cn>', '{}', forms)}</math>"


def keys(response):
    return [statement.node.key for _, statement in Reading(response).statements()]


def reordered(tree, random):
    if isinstance(tree, str):
        return tree
    operator, *operands = tree
    operands = [reordered(operand, random) for operand in operands]
    return (operator, *(operands[::-1] if operator in ("+", "*", "=") and random.random() < 0.7 else operands))


@given(STATEMENTS)
def test_every_notation_reads_the_same(tree):
    expected = [parse_formula(as_text(tree)).node.key]
    for response in (as_text(tree), rf"\({as_latex(tree)}\)", as_presentation(tree), as_content(tree)):
        assert keys(f"We found: {response}.") == expected, response


@given(STATEMENTS)
def test_printed_math_reads_back_the_same(tree):
    node = parse_formula(as_text(tree)).node
    assert parse_formula(to_text(node)).node.key == node.key


@given(STATEMENTS, STATEMENTS, st.randoms(use_true_random=False))
def test_reordering_never_changes_a_match(tree, other, random):
    response = as_text(reordered(tree, random))
    assert holds(as_text(tree), response)
    for rule in (other, *tree[1:]):
        assert holds(as_text(rule), response) == holds(as_text(rule), as_text(tree))


FRAGMENTS = st.sampled_from([
    *"0123456789 .,+-*/=^_()[]{}<>&$\\|!%:xam\n²½√−٤。😀\0", "48", "2*16", "th", " log",
    "<math>", "</math>", "<mn>2</mn>", "<math><apply><times/><cn>2</cn><cn>16</cn></apply></math>",
    "\\(", "\\)", "\\frac", "\\sqrt", "&lt;", "<sup>", "</sup>", "<script>",
    " times ", " by ", " and ", " half ", " is ", " one ", " divide ", " of ", " sin ", " third ", " point ", " or ",
])  # fmt: skip
DRAWN_TAGS = {"html", "body", "div", "s", "sup", "sub"}
EVERY_KIND = [
    "2*16", "48", {"math": "2", "final": True}, {"value": "1/2"}, {"regex": "[a-z]+|\\d\\*"}, {"phrase": "times"},
    {"near": ["is", "48"]}, {"equivalent": "2x"}, {"min_words": 1},
]  # fmt: skip


@given(st.lists(FRAGMENTS | st.text(max_size=2), max_size=25).map("".join), st.sampled_from(["en", "de", "fr", "ar"]))
def test_any_text_is_read_or_flagged_and_spans_lie_inside_it(response, language):
    result = Scorer(rubric(trait("T", EVERY_KIND))).score(response, language)
    assert result.explanation_text
    if result.explanation is None:
        assert result.flags
        return
    marks = result.explanation.marks()
    assert all(0 <= mark.start <= mark.end <= len(response) for mark in marks)
    page = etree.HTML(f"<div>{draw(result.explanation.reading.plain, marks)}</div>".replace("\0", ""))
    assert {node.tag for node in page.iter() if not node.tag.startswith("m")} <= DRAWN_TAGS
