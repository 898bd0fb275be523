"""Puts learned ideas into a teacher's words: a short name for each, and no wording that nobody used."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from authoring.engine.ideas.forms import Form
from authoring.engine.ideas.words import words_of
from scoring.engine.plain_words import opening_word
from scoring.engine.reading.lexicon import Lexicon
from scoring.engine.reading.reader import Reading
from scoring.engine.rubric import Evidence, Rubric, Trait, parts_named
from scoring.engine.rule_kinds import (
    Locatable,
    MathRule,
    NearRule,
    PhraseRule,
    RegexRule,
    Rule,
    TogetherRule,
    ValueRule,
)
from scoring.engine.rules.matcher import Matcher
from scoring.engine.rules.phrases import phrase_words
from scoring.engine.text import shortened

_FEWEST_WRITERS = 2
"""A name never quotes what only one student wrote."""
_LONGEST_QUOTE = 50
_LONGEST_NAME = 120
_LONGEST_IN_A_TRAIT = 60
_BREAK = re.compile(r'[;"“”]|:(?! ?\d)')
_IDEAS_NAME = re.compile(
    r"(?:‘.*’|The (?:stated )?answer |Any \d+ ideas, such as |[^a-zA-Z]*\d[^a-zA-Z]*(?:$|, with )).*"
)


class WordedIdea(NamedTuple):
    title: str
    rules: tuple[Rule, ...]
    """Alternatives. Together they are found in the same responses as the idea's own rule."""


def word_ideas(
    forms: Mapping[Rule, Form], responses: Sequence[Reading], models: Sequence[Reading]
) -> dict[Rule, WordedIdea]:
    narrowed = [narrower for rule in forms for *_, narrower in _with_one_wording(rule)]
    parts = parts_named(forms)
    matcher = Matcher(narrowed, parts=parts)
    in_use = {narrowed[number] for reading in (*responses, *models) for number in matcher.find(reading)}
    quotes = _quotes([rule for rule, form in forms.items() if form == Form.TERMS], parts, responses, models)
    return {
        rule: WordedIdea(_title(rule, form, quotes[rule]) + _place(rule), _as_used(rule, in_use))
        for rule, form in forms.items()
    }


def word_earlier_ideas(
    rubric: Rubric, responses: Sequence[Reading], models: Sequence[Reading]
) -> dict[Rule, WordedIdea]:
    """Gives a title to each idea that an earlier run put in the rubric. Its rule stays as it is."""
    learned = (evidence for trait in rubric.traits for *_, evidence in trait.evidence() if is_learned(evidence))
    alone = (group[0] for evidence in learned for group in evidence.equations if len(group) == 1)
    forms = {rule: form for rule in alone if (form := _form_of(rule))}
    return {rule: WordedIdea(idea.title, (rule,)) for rule, idea in word_ideas(forms, responses, models).items()}


def _form_of(rule: Rule) -> Form | None:
    """As far as a title depends on it. None for a rule that no idea has."""
    match rule:
        case MathRule() | ValueRule() if not (rule.placeholders or rule.negated):
            return Form.FINAL if rule.final else Form.MATH
        case NearRule(near=(_, _), within=0):
            return Form.CALLED
        case RegexRule() if opening_word(rule.regex):
            return Form.VERDICT
        case TogetherRule() | PhraseRule() if not rule.placeholders:
            return Form.TERMS
    return None


def _with_one_wording(rule: Rule) -> Iterator[tuple[int, str, Rule]]:
    """The rule with one term cut down to one wording, in each way. Each comes with that term's place and wording."""
    if isinstance(rule, TogetherRule):
        for at, term in enumerate(rule.together):
            for wording in term:
                terms = (*rule.together[:at], (wording,), *rule.together[at + 1 :])
                yield at, wording, rule.model_copy(update={"together": terms})


def _as_used(rule: Rule, in_use: set[Rule]) -> tuple[Rule, ...]:
    """Words are synonyms in some senses only, so one stays only if somebody has used it in this idea."""
    if not isinstance(rule, TogetherRule):
        return (rule,)
    used = [(at, wording) for at, wording, narrower in _with_one_wording(rule) if narrower in in_use]
    terms = [
        tuple(wording for wording in term if (at, wording) in used) or term for at, term in enumerate(rule.together)
    ]
    if len(terms) == 1:
        return tuple(PhraseRule(phrase=wording, negated=rule.negated, part=rule.part) for wording in terms[0])
    return (rule.model_copy(update={"together": tuple(terms)}),)


def _quotes(
    rules: Sequence[Rule], parts: Sequence[str], responses: Sequence[Reading], models: Sequence[Reading]
) -> dict[Rule, Counter[str]]:
    """How many responses word each rule in each way. A denied one is quoted with the words that deny it."""
    is_denied = [isinstance(rule, Locatable) and rule.negated for rule in rules]
    matcher = Matcher([rule.model_copy(update={"negated": False}) for rule in rules], parts=parts)
    quotes: dict[Rule, Counter[str]] = defaultdict(Counter)
    for reading in (*responses, *models):
        found = matcher.find_all(reading)
        spans = {number: span for number, span in found.denied.items() if is_denied[number]}
        spans |= {number: places[0] for number, places in found.matches.items() if not is_denied[number]}
        for number, (start, end) in spans.items():
            quote = " ".join(reading.plain.text[start:end].lower().split())
            if not _says_more(quote, rules[number], reading.lexicon):
                quotes[rules[number]][quote] += _FEWEST_WRITERS if reading in models else 1
    return quotes


def _says_more(quote: str, rule: Rule, lexicon: Lexicon) -> bool:
    """Whether it has a word of substance that the rule does not ask for, and so would be an untrue name for it."""
    if not isinstance(rule, TogetherRule):
        return False
    asked = {word.term for term in rule.together for wording in term for word in phrase_words(wording, lexicon)}
    words = (word for word in phrase_words(quote, lexicon) if word.is_word and word.term not in asked)
    return not all(map(words_of(lexicon).is_small, words))


def _place(rule: Rule) -> str:
    return f" in part {rule.part}" if rule.part else ""


def _reads_well(quote: str) -> bool:
    """It is short, and was not cut out from the middle of a bracket or across a heading."""
    return len(quote) <= _LONGEST_QUOTE and quote.count("(") == quote.count(")") and not _BREAK.search(quote)


def _title(rule: Rule, form: Form, quotes: Counter[str]) -> str:
    shared = [quote for quote, count in quotes.most_common() if count >= _FEWEST_WRITERS and _reads_well(quote)]
    if shared:
        return f"‘{shared[0]}’"
    match rule:
        case MathRule():
            return "the answer " * (form == Form.FINAL) + rule.math.replace("*", " × ")
        case ValueRule():
            return "the answer " * (form == Form.FINAL) + f"{rule.value} in any form"
        case RegexRule():
            return f"the answer ‘{opening_word(rule.regex)}’"
        case NearRule():
            return f"the stated answer {rule.near[1].replace('*', ' × ')}"
        case TogetherRule():
            return f"‘{' … '.join(term[0] for term in rule.together)}’" + " denied" * rule.negated
        case PhraseRule():
            return f"‘{rule.phrase}’" + " denied" * rule.negated
    return str(rule)


def ideas_name(titles: Sequence[str], at_least: int | None) -> str:
    """For evidence with one idea in each group."""
    first, *others = dict.fromkeys(titles)
    if at_least:
        name = f"Any {at_least} ideas, such as {' and '.join([first, *others[:1]])}"
    else:
        name = first + (f", with {' and '.join(others)}" if others else "")
    return shortened(name[0].upper() + name[1:] if name.startswith("the ") else name, _LONGEST_NAME)


def is_ideas_name(name: str) -> bool:
    """Whether it has the shape that `ideas_name` gives, so that it would be untrue of other rules."""
    return bool(_IDEAS_NAME.fullmatch(name))


def is_learned(evidence: Evidence) -> bool:
    """Whether it is as a run named it, with no words of an author's."""
    return is_ideas_name(evidence.name) and not evidence.feedback


def ideas_trait_name(trait: Trait) -> str:
    """It also heads a column of the export, so it is short."""
    if not trait.positive_evidence:
        return "No rules found"
    first, *others = trait.positive_evidence
    name = first.name.partition(", with ")[0] if others else first.name
    return shortened(name, _LONGEST_IN_A_TRAIT) + ", or another idea" * bool(others)
