"""The rules that can be made of some text: a piece of a response, or what an author types."""

from functools import lru_cache

from authoring.engine import proposals
from authoring.engine.editor.suggestions import math_rule
from scoring.engine.filling.placeholders import PLACEHOLDER
from scoring.engine.markup.layout import FUNCTION_APPLICATION, SURE_POINT
from scoring.engine.reading.expressions import Op
from scoring.engine.reading.printing import to_text
from scoring.engine.reading.reader import Reading
from scoring.engine.reading.tokens import LexemeKind
from scoring.engine.rule_kinds import MAX_RULE_LENGTH, EquivalentRule, NearRule, PhraseRule, Rule, ValueRule
from scoring.engine.rules.checks import is_usable
from scoring.engine.rules.formulas import is_formula
from scoring.engine.rules.matcher import Matcher
from scoring.engine.scorer import try_reading

MOST_RULES = 8
_LONGEST_PHRASE = 8
_UNTYPED = str.maketrans({SURE_POINT: ".", FUNCTION_APPLICATION: ""})


def rules_from(selection: str, language: str) -> list[Rule]:
    """Those that say all of it come first, then its parts. Each matches the selection."""
    reading = try_reading(selection, language)
    if not isinstance(reading, Reading):
        return []
    nodes = [statement.node for _, statement in reading.statements()]
    parts = sorted(proposals.expressions(reading), key=lambda node: -proposals.count_operands(node))
    nodes, parts = ([node for node in own if len(to_text(node)) <= MAX_RULE_LENGTH] for own in (nodes, parts))
    math: list[Rule] = [math_rule(node) for node in nodes if node.op != Op.VARIABLE or len(nodes) == 1]
    for node in nodes[:1] if len(nodes) == 1 else ():
        text = to_text(node)
        if node.is_literal:
            math.append(ValueRule(value=text))
            math += [ValueRule(value=text, unit=node.unit)] if node.unit not in ("", "%") else []
        elif any(part.op == Op.VARIABLE for part in node.walk()):
            math.append(EquivalentRule(equivalent=text))
    words = _in_words(reading)
    is_prose = any(lexeme.is_ordinary for lexeme in reading.lexemes) or not any(n.args or n.unit for n in nodes)
    rules = [*(words + math if is_prose else math + words), *(math_rule(node) for node in parts if node.args)]
    rules = list(filter(is_usable, dict.fromkeys(rules)))
    found = Matcher(rules).find(reading)
    return [rule for number, rule in enumerate(rules) if number in found][:MOST_RULES]


def as_typed(selection: str, language: str) -> str:
    """With its markup written out as plain text."""
    reading = try_reading(selection, language)
    return " ".join(reading.plain.text.translate(_UNTYPED).split()) if isinstance(reading, Reading) else ""


@lru_cache(maxsize=4096)
def kind_of_text(text: str) -> str:
    """Whether what an author has typed is "math" or a "phrase". Empty for math that is not finished yet."""
    text = PLACEHOLDER.sub("(7)", text)
    if is_formula(text.strip()):
        return "math"
    reading = try_reading(text)
    if not isinstance(reading, Reading):
        return ""
    words = [lexeme for lexeme in reading.lexemes if lexeme.is_word and lexeme.kind != LexemeKind.LETTERS]
    has_symbols = any(kind in reading.kinds for kind in (LexemeKind.SYMBOL, LexemeKind.OPEN))
    is_calculation = has_symbols or reading.kinds.startswith(LexemeKind.NUMBER)
    return (
        "phrase"
        if any((word.kind == LexemeKind.WORD and not word.phrases) or not is_calculation for word in words)
        else ""
    )


def _in_words(reading: Reading) -> list[Rule]:
    terms = [at for at, lexeme in enumerate(reading.lexemes) if lexeme.term]
    if not any(lexeme.is_word and len(lexeme.text) > 1 for lexeme in reading.lexemes) or not terms:
        return []
    text = " ".join(reading.plain.text[slice(*reading.span(terms[0], terms[-1]))].split())
    if len(text) > MAX_RULE_LENGTH or len(terms) > 2 * _LONGEST_PHRASE:
        return []
    rules: list[Rule] = [PhraseRule(phrase=text)] if len(terms) <= _LONGEST_PHRASE else []
    if len(terms) > 1:
        ends = (_end(reading, terms[0]), _end(reading, terms[-1]))
        rules.append(NearRule(near=ends, within=max(len(terms) - 2, proposals.NEAR_WITHIN)))
    return rules


def _end(reading: Reading, at: int) -> str:
    """The word at a place, or the whole of the number that it is part of."""
    for start, stretch in reading.stretches:
        for node in stretch.nodes:
            if node.is_literal and node.first <= at - start <= node.last:
                return math_rule(node).math
    return reading.lexemes[at].text
