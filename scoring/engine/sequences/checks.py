"""What stops a highlight or reference rubric from being used."""

from collections.abc import Iterator
from typing import NamedTuple

from scoring.engine.errors import InputError
from scoring.engine.flags import Flag
from scoring.engine.sequences.conditions import OUTSIDE, Condition, parse_condition
from scoring.engine.sequences.highlights import Highlights
from scoring.engine.sequences.rubric import LanguageSettings, SequenceRubric
from scoring.engine.sequences.symbols import Symbols, uniform
from scoring.engine.spans import Span


class SequenceProblem(NamedTuple):
    message: str
    language: str = ""
    """The one language that it spoils, if it leaves the others usable."""
    rule: int | None = None
    reference: int | None = None


def find_problems(rubric: SequenceRubric) -> list[SequenceProblem]:
    problems = [*_in_whole(rubric), *_in_references(rubric)]
    conditions: dict[int, Condition] = {}
    for at, rule in enumerate(rubric.rules_in_use):
        try:
            conditions[at] = parse_condition(rule.when)
            if not conditions[at].alternatives:
                raise InputError("It contradicts itself, so it never holds.")
            if rule.score < rubric.min_score:
                raise InputError(f"Its score, {rule.score}, is below the lowest, {rubric.min_score}.")
        except InputError as error:
            problems.append(SequenceProblem(f"Rule {at + 1}: {error}", rule=at))
    for tag, in_language in rubric.languages.items():
        own = [*_in_language(in_language, needs_stimulus=rubric.is_highlight), *_missing_parts(in_language, conditions)]
        own = own or list(_impossible(rubric, tag, conditions))
        problems += [SequenceProblem(f"Language {tag}: {message}", tag) for message in own]
    return problems


def usable_part(rubric: SequenceRubric) -> SequenceRubric:
    """Without the rules, languages and references that have problems, so that a draft can be tried as it stands."""
    problems = find_problems(rubric)
    rules, references = {each.rule for each in problems}, {each.reference for each in problems}
    rubric = rubric.changed(
        rules=tuple(rule for at, rule in enumerate(rubric.rules) if at not in rules),
        references=tuple(each for at, each in enumerate(rubric.references) if at not in references),
    )
    # Emptied and not removed, or fr-CA would be scored against the stimulus of fr.
    spoilt = {each.language: LanguageSettings() for each in find_problems(rubric) if each.language}
    return rubric.changed(languages=rubric.languages | spoilt)


def find_warnings(rubric: SequenceRubric, languages: list[str]) -> list[str]:
    """`languages` are those of the responses."""
    rules = usable_part(rubric).rules_in_use
    named = {each.number for rule in rules for each in parse_condition(rule.when).predicates if not each.is_match}
    regions = max((len(each.forbidden) for each in rubric.languages.values()), default=0) if rules else 0
    warnings = [
        f"No rule names forbidden region {number}, so it has no effect."
        for number in range(1, regions + 1)
        if number not in named
    ]
    for language in languages:
        tag = rubric.settings_language(language)
        if rubric.is_highlight and not tag:
            warnings.append(f"Responses in {language} will not be scored: the rubric has no stimulus in that language.")
        elif rubric.guards(Flag.NEGATION) and not rubric.guard_words(language).knows_negations:
            warnings.append(f"No negations are known in {language}. List them, so that the guard can act.")
    return warnings


def _in_whole(rubric: SequenceRubric) -> Iterator[SequenceProblem]:
    if rubric.is_highlight:
        if not rubric.rules:
            yield SequenceProblem("The rubric has no rule yet.")
        if not rubric.languages:
            yield SequenceProblem("The rubric has no stimulus in any language.")
        if rubric.symbols is Symbols.ACTIONS:
            yield SequenceProblem("A highlight is compared by graphemes or words, and not by actions.")
    elif rubric.max_score == rubric.min_score:
        yield SequenceProblem("The rubric has no reference answer with credit yet.")


def _in_references(rubric: SequenceRubric) -> Iterator[SequenceProblem]:
    for at, reference in enumerate(rubric.references):
        tag = rubric.settings_language(reference.language) if reference.spans else None
        stimulus = rubric.languages[tag].stimulus if tag else ""
        messages = [
            message for span in reference.spans if stimulus and (message := _misfit("Its span", span, stimulus))
        ]
        if reference.score < rubric.min_score:
            messages.append(f"Its score, {reference.score}, is below the lowest, {rubric.min_score}.")
        if not stimulus and not (reference.seen or uniform(reference.response, rubric.symbols, rubric.keep).symbols):
            messages.append("It is empty.")
        yield from (SequenceProblem(f"Reference answer {at + 1}: {message}", reference=at) for message in messages[:1])


def _in_language(in_language: LanguageSettings, *, needs_stimulus: bool) -> Iterator[str]:
    if not in_language.stimulus.strip():
        if needs_stimulus or in_language.minimum or in_language.maximum or in_language.forbidden:
            yield "It has no stimulus."
        return
    parts = {
        "Minimum piece": in_language.minimum,
        "Maximum part": in_language.maximum,
        "Forbidden region": in_language.forbidden,
    }
    for noun, spans in parts.items():
        for number, span in enumerate(spans, 1):
            if message := _misfit(f"{noun} {number}", span, in_language.stimulus):
                yield message


def _misfit(name: str, span: Span, stimulus: str) -> str:
    start, end = span
    if start >= end:
        return f"{name}, {start}-{end}, does not end after it starts."
    if start < 0 or end > len(stimulus):
        return f"{name}, {start}-{end}, lies outside the stimulus, which has 0-{len(stimulus)}."
    return "" if stimulus[start:end].strip() else f"{name}, {start}-{end}, holds nothing but space."


def _missing_parts(in_language: LanguageSettings, conditions: dict[int, Condition]) -> Iterator[str]:
    for at, condition in conditions.items() if in_language.stimulus.strip() else ():
        for predicate in sorted(condition.predicates):
            noun, spans = (
                ("minimum piece", in_language.minimum)
                if predicate.is_match
                else ("forbidden region", in_language.forbidden)
            )
            if predicate.number > len(spans):
                yield f"Rule {at + 1} names {predicate}, and there is no {noun} {predicate.number}."


def _impossible(rubric: SequenceRubric, tag: str, conditions: dict[int, Condition]) -> Iterator[str]:
    """A piece that a rule asks for, and that cannot be highlighted without breaking the same rule."""
    masks = Highlights(rubric.changed(rules=()), tag).masks
    for at, condition in conditions.items():
        clashes = {
            (piece.number, region)
            for alternative in condition.alternatives
            for piece, is_needed in alternative
            for region, is_allowed in alternative
            if piece.is_match and is_needed and not region.is_match and not is_allowed and masks[piece] & masks[region]
        }
        for number, region in sorted(clashes):
            where = "outside the maximum" if region == OUTSIDE else f"into forbidden region {region.number}"
            yield f"Minimum piece {number} reaches {where}, so it can never meet rule {at + 1}."
