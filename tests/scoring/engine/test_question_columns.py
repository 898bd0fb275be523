from fractions import Fraction
from random import Random

import pytest

from scoring.engine.filling.columns import number_in_cell
from scoring.engine.question_columns.evidence import Row
from scoring.engine.question_columns.formulas import find_formula
from scoring.engine.question_columns.grounds import Ground, question_columns
from scoring.engine.question_columns.names import named_in_prompts
from scoring.engine.question_columns.survey import survey_columns


def ground_of(name, cells, texts=None, scores=None):
    texts, scores = texts or ["12"] * len(cells), scores or [None] * len(cells)
    rows = [Row(text, {name: str(cell)}, "en", score) for text, cell, score in zip(texts, cells, scores, strict=True)]
    [ground] = survey_columns(rows).values()
    return ground


@pytest.mark.parametrize(
    "name",
    [
        "price",
        "n",
        "x",
        "a1",
        "Unit price",
        "total_cost",
        "hours",
        "rate",
        "number",
        "seat_price",
        "class_size",
        "min",
        "travel_time",
        "Preis",
        "цена",
    ],
)
def test_an_unknown_column_of_numbers_is_in_doubt(name):
    assert ground_of(name, [3, 4]) is Ground.DOUBT


@pytest.mark.parametrize(
    "name",
    [
        "id",
        "SIS User ID",
        "section_id",
        "Time taken",
        "Duration (in seconds)",
        "response_time_ms",
        "numAttempts",
        "Total",
        "n correct",
        "rater_a",
        "Grade/4.00",
        "age",
        "age_years",
        "Year group",
        "class",
        "Klasse",
        "LocationLatitude",
        "word_count",
        "roll_no",
        "Unnamed: 0",
        "Q2",
    ],
)
def test_the_columns_of_ordinary_files_are_not(name):
    assert ground_of(name, [3, 4]) is Ground.USUAL


@pytest.mark.parametrize(
    ("cells", "ground"),
    [
        (["$2.50", "$3"], Ground.DOUBT),
        (["15%", "20%"], Ground.DOUBT),
        (["12 cm", "13 cm"], Ground.DOUBT),
        (["3, 5, 8", "2, 4, 9"], Ground.DOUBT),
        (["2x+1", "3x-4"], Ground.DOUBT),
        ([r"\( 12 \)", r"\( \frac{1}{3} \)"], Ground.DOUBT),
        (["<math><mn>12</mn></math>", "<math><msup><mn>2</mn><mn>3</mn></msup></math>"], Ground.DOUBT),
        (["<p>Paris</p>", r"C:\work\2"], Ground.WORDS),
        (["2026-03-04", "2026-03-05"], Ground.WORDS),
        (["7A", "7B", "8C", "8D"], Ground.WORDS),
        (["s1", "s2"], Ground.WORDS),
        ([5, 5], Ground.CONSTANT),
        ([0, 1], Ground.USUAL),
        (range(1, 13), Ground.USUAL),
    ],
)
def test_what_the_cells_say(cells, ground):
    assert ground_of("given", cells) is ground


def test_a_column_that_repeats_the_score_is_no_number_of_the_question():
    assert ground_of("gold", [0, 1, 2, 2, 1, 0], scores=[0, 1, 2, 2, 1, 0]) is Ground.USUAL


def test_a_question_that_differs_counts_but_not_the_order_of_its_options():
    assert ground_of("question_text", ["What is 3 x 4?", "What is 2 x 5?"]) is Ground.WORDING
    assert ground_of("question_text", ["Which is prime?: 4; 7", "Which is prime?: 7; 4"]) is Ground.CONSTANT


def test_answers_that_follow_from_a_usual_column_overrule_its_name():
    random = Random(0)
    pairs = [(random.randint(2, 9), random.randint(30, 90)) for _ in range(12)]
    rows = [
        Row(f"{time * speed} km", {"time": str(time), "speed": str(speed), "age": str(random.randint(11, 14))})
        for time, speed in pairs
    ]
    assert question_columns(survey_columns(rows)) == ("speed", "time")


@pytest.mark.parametrize("values", [range(100, 900), range(2, 6)])
def test_answers_that_are_the_same_whatever_a_column_holds_clear_it(values):
    random = Random(1)
    texts = random.choices(["48", "it is 48", "32", "no idea"], [5, 2, 2, 1], k=120)
    assert ground_of("lexile", random.choices(values, k=120), texts) is Ground.UNRELATED


@pytest.mark.parametrize("values", [range(2, 900), (3, 5, 7, 9, 11)])
@pytest.mark.parametrize(
    "answer",
    [lambda n: "no" if n % 3 else "yes", lambda n: str(n % 3), lambda n: str(sum(n % d == 0 for d in range(1, n + 1)))],
)
def test_few_different_answers_do_not_clear_a_column(values, answer):
    cells = Random(2).choices(values, k=120)
    assert ground_of("drawn", cells, [answer(cell) for cell in cells]).is_of_question


@pytest.mark.parametrize(
    "written",
    ["[[Price]]", "[price]", "{price}", "{={price}*2}", "{@price@}", "{{params.price}}", "`price`", "$price",
     "${e://Field/price}", r"\var{price}"],
)  # fmt: skip
def test_the_placeholders_of_platforms(written):
    assert named_in_prompts([rf"A pen costs {written}. Find the \text{{total}}."]) == {"price"}


@pytest.mark.parametrize(
    ("answer", "text"),
    [
        (lambda a, b: a * b, "[[a]]*[[b]]"),
        (lambda a, b: 50 - a * b, "50-[[a]]*[[b]]"),
        (lambda a, b: 2 * (a + b), "2*([[a]]+[[b]])"),
        (lambda a, b: round(b / a, 2), "[[b]]/[[a]]"),
        (lambda a, b: 3 * a + 2, "3*[[a]]+2"),
    ],
)
def test_a_formula_is_found_among_wrong_answers(answer, text):
    random = Random(3)
    pairs = [(random.randint(2, 12), random.randint(2, 30)) for _ in range(40)]
    samples = [({"a": a, "b": b}, answer(a, b) + (random.random() < 0.25)) for a, b in pairs]
    assert find_formula(samples, ["a", "b"]).text == text


def test_one_common_answer_does_not_clear_a_column_against_other_signs():
    cells = Random(4).choices(range(7, 60), k=60)
    some_right = [str(2 * cell) if place % 4 == 0 else "12" for place, cell in enumerate(cells)]
    assert ground_of("drawn", cells, some_right) is Ground.FORMULA
    assert ground_of("drawn", cells, scores=[int(cell < 20) for cell in cells]) is Ground.DOUBT
    assert ground_of("price", cells) is Ground.DOUBT
    assert ground_of("drawn", cells) is Ground.UNRELATED


@pytest.mark.parametrize(
    ("cell", "language", "value"),
    [
        (r"\( -12 \)", "en", -12),
        (r"\( 2\frac{1}{3} \)", "en", Fraction(7, 3)),
        (r"\( 2{,}5 \)", "de", Fraction(5, 2)),
        ("<math><mfrac><mn>1</mn><mn>250</mn></mfrac></math>", "en", Fraction(1, 250)),
        ("<math><mfrac><mn>1</mn><mn>250</mn>", "en", None),
        ("<p>1</p><p>250</p>", "en", None),
        ("2<sup>3</sup>", "en", None),
        (r"\( 2 \times 3 \)", "en", None),
    ],
)
def test_a_cell_s_number_may_be_in_markup(cell, language, value):
    assert number_in_cell(cell, language) == value
