"""The traits for what a model answer says in words."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from authoring.engine.drafting.clauses import Clause, ClauseTerm, distinct, is_met
from authoring.engine.drafting.denials import denials_of
from authoring.engine.drafting.vocabulary import vocabulary_of
from scoring.engine.reading.reader import Reading
from scoring.engine.reading.tokens import STOPS
from scoring.engine.rubric import Evidence, Trait
from scoring.engine.rule_kinds import MAX_WORDINGS, NearRule, PhraseRule, RegexRule, Rule, TogetherRule
from scoring.engine.text import shortened

LONGEST_NAME = 120
_LONGEST_NAME_OF_A_THING = 3
"""An answer with so few terms, such as "the Bill of Rights", is a name, and no part of it will do."""
_MOST_OTHER_TERMS = 12
_FEW_TERMS = 2
"""A claim with more key terms beside its state or degree needs one of them, and no other word will do."""
_MOST_TERMS_OF_ONE_CLAIM = 6
"""In a longer clause, a word of degree such as "thick" may only describe a thing."""
_LETTER_A = r"(?-i:(?<=\w )A\b)|\ba\s*([.,)]|is\b|because\b|$)"
_SHARED_BEGINNING = 6
"""Letters, which make "economy" a repetition of the prompt's "economic"."""


class ItemWording(NamedTuple):
    """The texts that each drafted rule is tried on."""

    prompts: Sequence[Reading]
    model_answers: Sequence[Reading]


class DraftedIdea(NamedTuple):
    trait: Trait
    denial: tuple[Rule, ...]
    """Each is met by a student who denies the idea, and by no model answer."""
    mistakes: list[Trait]
    """Each is earned by a contrasting term in place of one of the idea's, or by its comparison in reverse."""


def key_terms(clause: Clause, item: ItemWording) -> list[ClauseTerm]:
    """Its terms, once each, but for those that merely repeat the prompt."""
    words = (lexeme.word for prompt in item.prompts for lexeme in prompt.lexemes)
    beginnings = {word[:_SHARED_BEGINNING] for word in words if len(word) > _SHARED_BEGINNING}

    def is_repeated(term: ClauseTerm) -> bool:
        is_other_form = term.text.lower()[:_SHARED_BEGINNING] in beginnings and not (
            term.meaning.contrasts or term.is_denied
        )
        return is_other_form or is_met(_phrase(term.text, term), item.prompts)

    return [term for term in distinct(clause.terms) if not is_repeated(term)]


def worded_ideas(clauses: Sequence[Clause], item: ItemWording, share: Fraction) -> list[DraftedIdea]:
    """An idea for each clause that has key terms, of which a response needs the given share."""
    keyed = [(clause, keys) for clause in clauses if (keys := key_terms(clause, item))]
    if len(clauses) == len(keyed) == 1 and _is_a_name(*keyed[0]):
        share = Fraction(1)
    said = [term for clause in clauses for term in clause.terms if not (term.is_general or term.is_denied)]
    ideas = []
    for clause, keys in keyed:
        telling = _telling(keys)
        groups = [_group(term, clause, telling, item) for term in telling]
        needed = math.ceil(share * len(groups))
        if share < 1:
            needed = min(needed, 2) if len(item.model_answers) == 1 else needed
            others = [term for term in distinct(said) if term.stems not in {key.stems for key in telling}]
            context: list[Rule] = [PhraseRule(phrase=term.text) for term in others[:_MOST_OTHER_TERMS]]
            groups, needed = _enough(telling, groups, needed, context, is_whole_answer=len(clauses) == 1)
        ideas.append(_idea(clause, telling, item, trait_of(clause.text, groups, needed)))
    return ideas


def repeated_ideas(clauses: Sequence[Clause], item: ItemWording) -> list[DraftedIdea]:
    """For an answer that is all in the prompt's words, as a choice is. A response needs every term."""
    any_wording = item._replace(prompts=())
    ideas = []
    for clause in clauses:
        if terms := distinct(clause.terms):
            groups = [_group(term, clause, terms, any_wording) for term in terms]
            numbers = [PhraseRule(phrase=number) for number in clause.numbers]
            groups += [[number] for number in numbers if is_met(number, item.model_answers)]
            ideas.append(_idea(clause, terms, any_wording, trait_of(clause.text, groups)))
    return ideas


def verdict_idea(answer: Reading) -> DraftedIdea | None:
    """For the "Yes" or "No" with which an answer opens. The "No" of "No gap" is none."""
    vocabulary = vocabulary_of(answer.lexicon)
    following = "|".join(vocabulary.after_verdict)
    traits = {}
    for side in vocabulary.verdicts:
        ending = "" if side is vocabulary.verdicts[0] else rf"(?! (?!({following})\b)\p{{L}})"
        rule = RegexRule(regex=rf"^\W*({'|'.join(side)})\b{ending}")
        traits[is_met(rule, [answer])] = trait_of(f"Answers “{side[0]}”", [[rule]])
    return DraftedIdea(traits[True], (), [traits[False]]) if True in traits else None


def letter_idea(answer: Reading, item: ItemWording) -> DraftedIdea | None:
    """For an answer that picks one of the things that the prompt tells apart by letters, such as "shape B"."""
    opening = answer.lexemes[0].text
    is_opening = opening in _letters(answer) and answer.lexemes[1].text in (".", ",", ":")
    picked = {opening} if is_opening else _letters(answer)
    offered = {letter for prompt in item.prompts for letter in _letters(prompt)}
    is_alone = answer.count_terms(0, len(answer.lexemes)) == 1
    if len(picked) != 1 or not (is_alone or picked < offered) or "=" in answer.plain.text:
        return None
    (letter,) = picked
    trait = trait_of(f"Picks {letter}", [[_letter_rule(letter)]])
    if not (others := sorted(offered - picked)):
        return DraftedIdea(trait, (), [])
    name = f"Picks {' or '.join(others)} in place of {letter}"
    return DraftedIdea(
        trait, (), [_in_place_of(name, [_letter_rule(other) for other in others], [_letter_rule(letter)])]
    )


def trait_of(name: str, groups: Sequence[Sequence[Rule]], at_least: int | None = None) -> Trait:
    """A trait with one piece of evidence."""
    needed = at_least if at_least and at_least < len(groups) else None
    evidence = Evidence(equations=tuple(tuple(dict.fromkeys(group)) for group in groups), at_least=needed)
    return Trait(name=shortened(name[:1].upper() + name[1:], LONGEST_NAME), positive_evidence=(evidence,))


def _idea(clause: Clause, keys: list[ClauseTerm], item: ItemWording, trait: Trait) -> DraftedIdea:
    mistakes = [*map(_contrast, keys), _reversal(clause, item)]
    return DraftedIdea(trait, denials_of(clause, keys, item.model_answers), list(filter(None, mistakes)))


def _enough(
    keys: list[ClauseTerm], groups: list[list[Rule]], needed: int, context: list[Rule], *, is_whole_answer: bool
) -> tuple[list[list[Rule]], int]:
    """The groups of a claim, and how many of them it takes, so that no stray word earns it.

    `context` has the other terms of the model answer, which together count as one. A claim turns on its states and
    degrees, so "circuit" says nothing of "the circuit is open".
    """
    is_short = len(keys) <= _MOST_TERMS_OF_ONE_CLAIM
    turning = [
        group
        for key, group in zip(keys, groups, strict=True)
        if key.meaning.opposites or (is_short and key.meaning.is_degree)
    ]
    is_a_state = any(key.meaning.opposites for key in keys)
    if needed == 1 and not is_a_state:
        if turning and is_whole_answer:
            return turning, 1  # "Higher" says all that "the pitch gets higher" does.
        if keys[0].is_denied or sum(not key.is_general for key in keys) + bool(turning) < 2:
            return groups, 1
    if turning and needed <= 2:
        rest = [rule for group in groups if group not in turning for rule in group]
        groups = [*turning, rest if len(keys) - len(turning) > _FEW_TERMS else rest + context]
    else:
        groups = [*groups, context]
    return list(filter(None, groups)), max(needed, 2)


def _reversal(clause: Clause, item: ItemWording) -> Trait | None:
    """For "wood is harder than iron", where the model answer has "iron is harder than wood"."""
    if not clause.compared:
        return None
    first, than, second = clause.compared
    degrees = [term for term in clause.terms if term.meaning.is_degree and term.text not in (first, second)]
    rules = [NearRule(near=(second, wording, than, first)) for term in degrees for wording in _same_as(term)]
    if not rules or any(is_met(rule, item.model_answers) for rule in rules):
        return None
    return trait_of(f"Compares “{first}” and “{second}” the wrong way round", [rules])


def _same_as(term: ClauseTerm) -> list[str]:
    return list(dict.fromkeys((term.text, *term.meaning.same)))


def _telling(keys: list[ClauseTerm]) -> list[ClauseTerm]:
    """Of "the circuit is not complete", only what is denied, since "circuit" alone says nothing of it."""
    return [term for term in keys if term.is_denied] or keys


def _is_a_name(clause: Clause, keys: list[ClauseTerm]) -> bool:
    """A few key terms and nothing else. With a word such as "higher" they make a claim."""
    is_claim = any(term.is_general or term.meaning.contrasts for term in keys)
    return len(keys) == len(clause.terms) <= _LONGEST_NAME_OF_A_THING and not is_claim


def _phrase(wording: str, term: ClauseTerm) -> PhraseRule:
    return PhraseRule(phrase=wording, negated=term.is_denied)


def _wordings(term: ClauseTerm, item: ItemWording) -> list[str]:
    """Its own wording, and then its synonyms, less any that is in the prompt or says less than it does."""
    vocabulary = vocabulary_of(item.model_answers[0].lexicon)
    synonyms = [
        wording
        for wording in term.meaning.same
        if vocabulary.stems(wording) != term.stems and (term.is_general or not vocabulary.is_general(wording))
    ]
    return [term.text, *(wording for wording in synonyms if not is_met(_phrase(wording, term), item.prompts))]


def _group(term: ClauseTerm, clause: Clause, keys: list[ClauseTerm], item: ItemWording) -> list[Rule]:
    wordings = _wordings(term, item)
    beside = clause.terms if all(key.is_general for key in keys) else keys
    subjects = tuple(dict.fromkeys(other.text for other in beside if not other.is_general))[:MAX_WORDINGS]
    rules: list[Rule] = [_phrase(wording, term) for wording in wordings]
    if term.is_general and subjects:
        together = TogetherRule(together=(tuple(wordings[:MAX_WORDINGS]), subjects), negated=term.is_denied)
        rules = [together] if is_met(together, item.model_answers) else rules
    opposites = [PhraseRule(phrase=wording, negated=not term.is_denied) for wording in term.meaning.opposites]
    return rules + [rule for rule in opposites if not is_met(rule, item.prompts)]


def _contrast(term: ClauseTerm) -> Trait | None:
    contrasts = [_phrase(wording, term) for wording in term.meaning.contrasts]
    if not contrasts or term.is_denied:
        return None
    meant: list[Rule] = [PhraseRule(phrase=wording) for wording in _same_as(term)]
    return _in_place_of(f"Says “{contrasts[0].phrase}” in place of “{term.text}”", contrasts, meant)


def _in_place_of(name: str, said: Sequence[Rule], meant: Sequence[Rule]) -> Trait:
    """A response that has both may be comparing them, so it does not earn this trait."""
    return trait_of(name, [said]).model_copy(update={"negative_evidence": (Evidence(equations=(tuple(meant),)),)})


def _letters(reading: Reading) -> set[str]:
    """Its capitals that stand alone. "I" is a word, and so is an "A" that begins a sentence."""
    lexemes = reading.lexemes
    letters = set()
    for at, lexeme in enumerate(lexemes):
        is_capital = len(lexeme.text) == 1 and "A" <= lexeme.text <= "Z" and lexeme.text != "I"
        is_article = lexeme.text == "A" and lexemes[at - 1].kind in STOPS and lexemes[at + 1].is_word
        if is_capital and not is_article and lexemes[at + 1].text != "-":
            letters.add(lexeme.text)
    return letters


def _letter_rule(letter: str) -> Rule:
    """A phrase rule would take the article for an "A"."""
    return RegexRule(regex=_LETTER_A) if letter == "A" else PhraseRule(phrase=letter)
