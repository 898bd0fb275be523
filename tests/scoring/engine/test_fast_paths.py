"""Each shortcut gives what the plain way gives, on seeded random responses."""

import random
import re

import pytest

from scoring.engine import scorer as scorer_module
from scoring.engine.reading import parts, stretches
from scoring.engine.reading.lexicon import Lexicon, lexicon_for
from scoring.engine.reading.normalising import NormalisedText
from scoring.engine.reading.reader import Reading
from scoring.engine.reading.stretches import STRETCH, Stretch
from scoring.engine.reading.tokens import Habit
from scoring.engine.scorer import Scorer
from tests.support import rubric, trait

NUMBERS = "1 2 3 5 12 250 000 0.5 2,5 3/4 1/3 ½ one three half fifths drei deux dos"
SIGNS = "+ - * x ÷ / = = < : ^ ( ) , . % $ ! | ² a y m"
WORDS = "cat is is of and and so then by to the it which get times divide add from not or squared th kg step und et mal"
SPACES = [" "] * 30 + [""] * 12 + ["  ", "\n", "\t", "\u00a0"]


def responses(count=1500):
    draw = random.Random(0)
    stocks = [NUMBERS.split(), SIGNS.split(), WORDS.split()]
    for _ in range(count):
        pieces = [draw.choice(stock) for stock in draw.choices(stocks, (4, 3, 3), k=draw.randint(0, 12))]
        yield "".join(piece + draw.choice(SPACES) for piece in pieces), draw.choice(["en", "en", "de", "fr", "es"])


def described(statements):
    return [
        (each.is_whole, [(n.key, n.unit, n.is_literal, start + n.first, start + n.last) for n in each.node.walk()])
        for start, each in statements
    ]


def test_cutting_by_chunks_is_cutting_the_whole_text():
    for text, language in responses():
        lexicon = lexicon_for(language)
        assert lexicon.read(text) == [lexicon.lexemes[piece] for piece in lexicon.cut(text)], text


def test_the_shortcuts_in_the_stretch_pattern_change_no_stretch():
    lead, operand, gap, trail = stretches._LEAD, stretches._OPERAND, stretches._GAP, stretches._TRAIL
    plain = re.compile(f"{lead} {operand} (?>(?:{gap}{operand})*) {trail}", re.VERBOSE)
    draw = random.Random(0)
    for _ in range(5000):
        kinds = "".join(draw.choices("nnnwwwwjjjsscf1dvaihpu()|,r!.", k=draw.randint(0, 15))) + "."
        assert [m.span() for m in STRETCH.finditer(kinds)] == [m.span() for m in plain.finditer(kinds)], kinds


@pytest.mark.parametrize("size", [5, 10_000])
def test_remembered_runs_read_as_their_whole_stretches_do(size, monkeypatch):
    monkeypatch.setattr(parts, "_MOST_CACHED", size)
    for text, language in responses():
        reading = Reading(text, language)
        in_math = [lexeme.in_math for lexeme in reading.lexemes]
        whole = [
            (found.start(), statement)
            for found in STRETCH.finditer(reading.kinds)
            for statement in Stretch(in_math[found.start() : found.end()], reading.lexicon).statements
        ]
        assert described(reading.statements()) == described(whole), text
        assert reading.normalised.text == NormalisedText(reading.plain.text, whole, reading.span).text, text


def test_habits_and_lone_numbers_read_as_a_close_look_does():
    careful = {language: Lexicon(language) for language in ("en", "de", "fr", "es")}
    for text, language in responses():
        lexemes = careful[language].read(text)
        for lexeme in lexemes:
            lexeme.habit, lexeme.may_extend_number = Habit(is_steady=False), True
        lexicon = lexicon_for(language)
        quick, slow = Stretch(lexicon.read(text), lexicon), Stretch(lexemes, careful[language])
        assert described((0, each) for each in quick.statements) == described((0, each) for each in slow.statements)


def test_terms_are_counted_alike_over_any_distance():
    reading = Reading("one, two; (3) " * 20)
    for end in range(2, len(reading.lexemes)):
        assert reading.count_terms(2, end) == sum(bool(lexeme.term) for lexeme in reading.lexemes[2:end])


def test_scoring_in_bulk_is_scoring_one_by_one(monkeypatch):
    monkeypatch.setattr(scorer_module, "_BATCH_CHARACTERS", 1000)
    rules = ["3/4", {"value": "0.5"}, {"near": ["is", "2"]}, {"phrase": "the cat"}, {"math": "12", "final": True}]
    scorer = Scorer(rubric(*(trait(f"T{at}", [rule]) for at, rule in enumerate(rules))))
    failures = [("<math>", "en"), ("(" * 101 + "1", "en"), ("1" * 20_001, "en")]
    texts = [*responses(300), *failures, *responses(20)]

    def outcome(result):
        return result.flags, result.explanation_text, result.explanation and result.explanation.as_data()

    assert list(map(outcome, scorer.score_many(iter(texts)))) == [outcome(scorer.score(*each)) for each in texts]
    assert list(scorer.score_many([])) == []
