"""The traits for a model answer's math: its steps, and its final answer."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from authoring.engine.drafting.clauses import is_met
from authoring.engine.drafting.vocabulary import vocabulary_of
from authoring.engine.drafting.worded_ideas import ItemWording, trait_of
from authoring.engine.ideas.words import words_of
from scoring.engine.reading.arithmetic import value_of
from scoring.engine.reading.expressions import Node, Op
from scoring.engine.reading.printing import to_text
from scoring.engine.reading.reader import Reading
from scoring.engine.reading.tokens import LexemeKind
from scoring.engine.rubric import Evidence, Trait
from scoring.engine.rule_kinds import EquivalentRule, MathRule, Rule, ValueRule
from scoring.engine.rules.checks import is_usable
from scoring.engine.rules.denials import find_denials
from scoring.engine.rules.final_answer import final_answer
from scoring.engine.rules.hedges import Stated, result_of, stated_math
from scoring.engine.rules.steps import run_on_result, written_steps

_UNITS_OF_A_KIND = (
    ("s", "min", "h", "day"),
    ("mm", "cm", "m", "km"),
    ("mg", "g", "kg"),
    ("ml", "l"),
)
_UNWRITTEN_TIMES = re.compile(r" × (?=[^\W\d]|\()")
_MOST_TERMS_BESIDE_A_RESULT = 6
"""In an answer with more key terms and no working, a number is one idea among others."""
_MOST_WORDS_BESIDE_ONE = 10
_MOST_REPEATS = 4
"""A product is also written as a sum of so many equal terms."""


class WorkedMath(NamedTuple):
    steps: list[Trait]
    final: Trait | None
    denial: tuple[Rule, ...]
    """Met by a student who rejects the final answer."""
    places: set[int]
    """Of the lexemes that these traits account for."""


def worked_math(answer: Reading, item: ItemWording, *, key_terms: int, is_reason: bool) -> WorkedMath:
    """Beside key terms, a number counts only if it is no label, as in "terminal 2", and is not from the prompt.

    Math that `is_reason` for a choice, as in "No, because 9 = 3 × 3", has steps and no final answer.
    """
    denials = find_denials(answer)
    stated = [math for math in stated_math(answer) if _is_math(math.node) and math.end - 1 not in denials]
    stated = [math for math in stated if not _only_points(math, answer)]
    if key_terms > _MOST_TERMS_BESIDE_A_RESULT and not any(_is_worked(math.node) for math in stated):
        is_reason = True
        stated = [math for math in stated if not _is_bracketed(math, answer)]
    unlabelled = list(_unlabelled(stated, answer))
    if key_terms:
        stated = [math for math in unlabelled if _is_worked(math.node) or _is_new(math.node, item)]
    else:
        stated = [math for math in stated if math in unlabelled or _is_new(math.node, item)]
    result = final_answer(answer, denials).result
    last = next((math for math in stated if result and math.first <= result[0] < math.end), None)
    last = last or next(reversed(stated), None)
    if last is None:
        return WorkedMath([], None, (), set())
    final = None if is_reason else result_of(last.node)
    steps: dict[str, Trait] = {}
    for math in stated:
        for name, rules in _steps(math.node, final, is_last=math is last and not is_reason):
            usable = [rule for rule in rules if is_usable(rule) and not is_met(rule, item.prompts)]
            if rules[0] in usable and is_met(rules[0], [answer]) and not _is_found(rules[0], steps):
                steps.setdefault(name, trait_of(name, [usable]))
    places = {place for math in stated for place in range(math.first, math.end)}
    if final is None:
        return WorkedMath(list(steps.values()), None, (), places)
    trait = _final_trait(last.node, answer, item)
    denial = ValueRule(value=to_text(final), negated=True)
    is_deniable = final.is_literal and is_usable(denial) and not is_met(denial, item.model_answers)
    return WorkedMath(list(steps.values()), trait, (denial,) * is_deniable, places)


def _is_math(node: Node) -> bool:
    """Letters are not, even where they read as a product or a difference, as "D-cell" might."""
    has_number = any(part.is_literal for part in node.walk())
    return has_number or node.op in (Op.RELATION, Op.CALL)


def _is_worked(node: Node) -> bool:
    return not node.is_literal and node.op not in (Op.NEGATION, Op.MIXED, Op.MEASURE, Op.AND, Op.OR)


def _only_points(math: Stated, answer: Reading) -> bool:
    """As the numbers do in "the 4 rocks", and in "one end" where much else is said."""
    after = answer.lexemes[math.end]
    if not (math.node.text.isdecimal() and after.is_word) or math.node.unit:
        return False
    if answer.lexemes[math.first].kind == LexemeKind.ONE:
        return answer.count_terms(0, len(answer.lexemes)) > _MOST_WORDS_BESIDE_ONE
    is_known = answer.lexemes[math.first - 1].word in vocabulary_of(answer.lexicon).articles
    return is_known and not words_of(answer.lexicon).is_small(after)


def _is_bracketed(math: Stated, answer: Reading) -> bool:
    before = answer.kinds[: math.first]
    return before.count(LexemeKind.OPEN) > before.count(LexemeKind.CLOSE)


def _is_new(node: Node, item: ItemWording) -> bool:
    rule = MathRule(math=to_text(node))
    return is_usable(rule) and not is_met(rule, item.prompts)


def _unlabelled(stated: list[Stated], answer: Reading) -> Iterator[Stated]:
    """Without the numbers that name things, such as all three in "terminals 4, 5 and 6"."""
    words = words_of(answer.lexicon)
    label_end = None
    for math in stated:
        before = answer.lexemes[math.first - 1]
        follows_name = before.is_word and before.is_ordinary and not words.is_small(before)
        after = answer.lexemes[math.end]
        counts_things = bool(math.node.unit) or (after.is_word and not words.is_small(after))
        follows_label = label_end is not None and math.first - label_end <= 1
        if math.node.text.isdecimal() and ((follows_name and not counts_things) or follows_label):
            label_end = math.end
        else:
            yield math


def _is_found(rule: Rule, steps: dict[str, Trait]) -> bool:
    """Whether an earlier step has it already, as its result."""
    return any(rule in trait.positive_evidence[0].equations[0] for trait in steps.values())


def _steps(node: Node, final: Node | None, *, is_last: bool) -> Iterator[tuple[str, list[Rule]]]:
    """Each step's name, with its math as written and then the other ways of showing it."""
    if node.op != Op.RELATION:
        if not is_last and (final is None or node.key != final.key):
            yield _lone_step(node)
        return
    if all(value_of(side) is None or side.is_literal for side in node.args) and len(node.args) == 2:
        is_named_value = node.text == "=" and node.args[0].op == Op.VARIABLE and node.args[1].is_literal
        if is_named_value and not is_last:
            yield f"Finds {_shown(node)}", [ValueRule(value=to_text(node.args[1]))]
        elif not is_last:
            yield f"Writes {_shown(node)}", [MathRule(math=to_text(node))]
        return
    for step in written_steps(node):
        is_turned = step.left.is_literal and len(node.args) == 2
        work, result = (step.right, step.left) if is_turned else (step.left, run_on_result(step) or step.right)
        if _is_worked(work) and work.op != Op.VARIABLE:
            rules: list[Rule] = [MathRule(math=text) for text in _ways_to_write(work, result)]
            if result.is_literal and (final is None or value_of(result) != value_of(final)):
                rules.append(ValueRule(value=to_text(result)))
            yield f"Works out {_shown(work)}", rules


def _lone_step(node: Node) -> tuple[str, list[Rule]]:
    if node.is_literal:
        return f"Gives {_shown(node)} {_unit(node)}".strip(), [ValueRule(value=to_text(node))]
    return f"Writes {_shown(node)}", [MathRule(math=to_text(node))]


def _ways_to_write(node: Node, result: Node) -> Iterator[str]:
    """As it is written, as a repeated sum, and as the inverse that checks it."""
    yield to_text(node)
    parts = [part.args[0] if part.op == Op.SUBTRACTED else part for part in node.args]
    if len(parts) != 2 or not all(part.op == Op.NUMBER for part in (*parts, result)):
        return
    first, second = map(to_text, parts)
    if node.op == Op.PRODUCT:
        for count, term in ((first, second), (second, first)):
            if count.isdecimal() and 1 < int(count) <= _MOST_REPEATS:
                yield "+".join([term] * int(count))
    elif node.op == Op.QUOTIENT:
        yield f"{second}*{to_text(result)}"
    elif node.op == Op.SUM and node.args[1].op == Op.SUBTRACTED:
        yield f"{second}+{to_text(result)}"


def _final_trait(statement: Node, answer: Reading, item: ItemWording) -> Trait | None:
    """It asks for the final answer, unless the model answer itself ends on something else."""
    final = result_of(statement)
    for is_final in (True, False):
        rules = [rule for rule in _final_rules(final, item.prompts, is_final=is_final) if is_usable(rule)]
        if rules and is_met(rules[0], [answer]):
            is_named = statement.op == Op.RELATION and statement.args[0].op == Op.VARIABLE and len(statement.args) == 2
            trait = trait_of(
                f"Gives the answer {_shown(statement if is_named else final)} {_unit(final)}".strip(), [rules]
            )
            return trait.model_copy(update={"negative_evidence": _in_other_units(final, answer)})
    written = MathRule(math=to_text(statement))
    is_sound = is_usable(written) and is_met(written, [answer])
    return trait_of(f"Gives the answer {_shown(statement)}", [[written]]) if is_sound else None


def _final_rules(final: Node, prompts: Sequence[Reading], *, is_final: bool) -> list[Rule]:
    """Any equal form will do, unless the form is the point, as it is where the prompt has another."""
    text = to_text(final)
    written = MathRule(math=text, final=is_final)
    is_value = not _is_worked(final) and value_of(final) is not None
    equal = ValueRule(value=text) if is_value else EquivalentRule(equivalent=text)
    if not is_usable(equal):
        return [written]
    is_reworded = is_met(equal, prompts) and not is_met(MathRule(math=text), prompts)
    is_calculation = not is_value and value_of(final) is not None
    if is_reworded or is_calculation or (final.op != Op.NUMBER and any(map(_asks_for_a_form, prompts))):
        return [written]
    rules: list[Rule] = [equal.model_copy(update={"final": is_final})]
    if is_value and (unit := _unit(final)):
        rules.append(ValueRule(value=text, unit=unit, convert=True, final=is_final))
    return rules


def _in_other_units(final: Node, answer: Reading) -> tuple[Evidence, ...]:
    """A student may leave the unit out, but "2.5 minutes" is not "2.5 hours"."""
    others = [unit for units in _UNITS_OF_A_KIND if final.unit in units for unit in units if unit != final.unit]
    rules = [ValueRule(value=to_text(final), unit=unit, final=True) for unit in others]
    usable = tuple(rule for rule in rules if is_usable(rule) and not is_met(rule, [answer]))
    return (Evidence(name="Has the wrong unit", equations=(usable,)),) if usable else ()


def _asks_for_a_form(prompt: Reading) -> bool:
    return not vocabulary_of(prompt.lexicon).reducing.isdisjoint(lexeme.term for lexeme in prompt.lexemes)


def _unit(node: Node) -> str:
    return "" if node.unit in to_text(node) else node.unit


def _shown(node: Node) -> str:
    return _UNWRITTEN_TIMES.sub("", to_text(node, " ").replace("*", "×").replace(" / ", " ÷ "))
