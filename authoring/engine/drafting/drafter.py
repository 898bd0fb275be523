"""Drafts a rubric from an item's model answers."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from authoring.engine.drafting.clauses import clauses_of, is_met
from authoring.engine.drafting.denials import denials_of, disbelief_in
from authoring.engine.drafting.guide import read_guide
from authoring.engine.drafting.levels import Alternative, levels_for
from authoring.engine.drafting.math_ideas import worked_math
from authoring.engine.drafting.vocabulary import vocabulary_of
from authoring.engine.drafting.worded_ideas import (
    DraftedIdea,
    ItemWording,
    key_terms,
    letter_idea,
    repeated_ideas,
    trait_of,
    verdict_idea,
    worded_ideas,
)
from scoring.engine.errors import InputError
from scoring.engine.points import Scale, Score, is_on_step, scale_of, step_of
from scoring.engine.reading.reader import Reading
from scoring.engine.rubric import MAX_LEVELS, MAX_POINTS, MAX_RULES, Evidence, Rubric, Trait
from scoring.engine.rule_kinds import PhraseRule, Rule
from scoring.engine.rules.checks import is_usable, math_or_phrase
from scoring.engine.scorer import Scorer, try_reading
from scoring.engine.text import shortened
from scoring.engine.word_order.fitting import fit_word_order, with_word_order

_SHARES = (Fraction(1, 3), Fraction(1, 2), Fraction(2, 3))
"""The share of an idea's key terms that a response needs, with one model answer, with two, and with more.

The more ways of being right the author has listed, the closer a right answer comes to one of them.
"""
_FEWEST_TERMS_BESIDE_MATH = 3
"""With fewer key terms, the words in a clause of math only say what is being worked out."""
_WORDS_OF_A_COPY = 5


class DraftingBasis(NamedTuple):
    """All that a draft is made from. The texts are by language."""

    scale: Scale
    model_answers: Mapping[str, Sequence[str]]
    prompts: Mapping[str, str] = {}
    guides: Mapping[str, str] = {}
    responses: Sequence[tuple[str, str]] = ()
    """Texts with their languages, for the test of word order."""
    students: Sequence[Hashable] | None = None


class Drafted(NamedTuple):
    rubric: Rubric
    warnings: list[str]


def draft_rubric(basis: DraftingBasis) -> Drafted:
    """A rubric with a trait for each idea or step of each model answer. Raises `InputError` if they have none."""
    if not any(basis.model_answers.values()):
        raise InputError("The item has no model answer to draft from. Add an answer that earns the highest score.")
    if basis.scale[0] % 1:
        raise InputError("A rubric's lowest score is a whole number. Change the item's scale.")
    guides = {language: read_guide(guide, language) for language, guide in basis.guides.items()}
    texts = [(text, language) for language, answers in basis.model_answers.items() for text in answers]
    accepted = [(text, language) for language, guide in guides.items() for text in guide.accepted]
    item = ItemWording(_read([(text, language) for language, text in basis.prompts.items()]), _read(texts + accepted))
    traits = _Traits(item, is_right_or_wrong=len(basis.scale) == 2)
    traits.add_rejected([text for guide in guides.values() for text in guide.rejected])
    for answer in item.model_answers:
        listed = {text for text, language in texts if language == answer.lexicon.tag}
        traits.add_answer(answer, _share(answer, len(listed)))
    if not traits.alternatives:
        raise InputError("No words or math to look for were found in the model answers.")
    descriptors = {score: text for guide in reversed(guides.values()) for score, text in guide.descriptors.items()}
    rubric = _rubric(traits, basis, descriptors)
    rubric = with_word_order(
        rubric, fit_word_order(basis.responses, basis.students, basis.model_answers, rubric.prompts)
    )
    return Drafted(rubric, list(_warnings(rubric, texts, basis.scale)))


def scale_between(lowest: Score, highest: Score) -> Scale:
    """The scale with the largest step that has both ends. Raises `InputError` if no rubric can have it."""
    if not -MAX_POINTS <= lowest < highest <= MAX_POINTS or not (is_on_step(lowest) and is_on_step(highest)):
        raise InputError(
            f"The highest score must be above the lowest, and both must be multiples of 0.25 up to {MAX_POINTS}."
        )
    return scale_of(lowest, highest, step_of([lowest, highest]))


class _Traits:
    """Gathers the traits of all model answers. Ideas with the same rules become one trait."""

    def __init__(self, item: ItemWording, *, is_right_or_wrong: bool) -> None:
        self._item = item
        self._is_right_or_wrong = is_right_or_wrong
        self._ideas: dict[object, Trait] = {}
        self._mistakes: dict[object, Trait] = {}
        self._denials: dict[Rule, str] = {}
        """Each with the name of the idea that it denies."""
        self._barred: list[str] = []
        """The mistakes that take credit away whichever model answer a response follows."""
        self.alternatives: list[Alternative] = []

    def add_rejected(self, texts: Sequence[str]) -> None:
        rules = [rule for rule in map(math_or_phrase, texts) if is_usable(rule)]
        if rules := [rule for rule in rules if not is_met(rule, self._item.model_answers)]:
            self._barred.append(self._add(trait_of("Gives an answer that the guide rejects", [rules]), self._mistakes))

    def add_answer(self, answer: Reading, share: Fraction) -> None:
        item = self._item
        all_keys = [term for clause in clauses_of(answer) for term in key_terms(clause, item)]
        verdict = verdict_idea(answer)
        choices = list(filter(None, [verdict, letter_idea(answer, item)]))
        math = worked_math(answer, item, key_terms=len(all_keys), is_reason=bool(choices))
        if not math.places and all(term.is_general for term in all_keys):
            # The answer is among what the prompt tells, so only the question's own words say nothing.
            item = item._replace(prompts=_read([(_question(prompt), prompt.lexicon.tag) for prompt in item.prompts]))
        clauses = [
            clause
            for clause in clauses_of(answer, math.places | ({0} if verdict else set()))
            if math.places.isdisjoint(clause.places) or len(key_terms(clause, item)) >= _FEWEST_TERMS_BESIDE_MATH
        ]
        ideas = worded_ideas(clauses, item, share)
        mistakes = [mistake for idea in ideas + choices for mistake in idea.mistakes]
        if not (ideas or math.steps or math.final):
            ideas = choices or repeated_ideas(clauses, item) or _as_written(answer)
            mistakes = [mistake for idea in ideas for mistake in idea.mistakes]
        elif not self._is_right_or_wrong:
            ideas += choices
        if not (ideas or math.steps or math.final):
            return
        names = [self._add(step, self._ideas) for step in math.steps]
        names += [self._add_idea(idea, is_main=idea is ideas[0] and not math.final) for idea in ideas]
        final = self._add(math.final, self._ideas) if math.final else ""
        if ideas and not math.final:
            main = names[len(math.steps)]
            unkeyed = [clause for clause in clauses if not key_terms(clause, item)]
            denials = [rule for clause in unkeyed for rule in denials_of(clause, (), item.model_answers)]
            for rule in (*denials, *disbelief_in(answer, clauses, item.model_answers)):
                self._denials.setdefault(rule, main)
        if names:
            self._denials |= dict.fromkeys(math.denial, final)
        unless = [self._add(mistake, self._mistakes) for mistake in mistakes if not _is_earned(mistake, answer)]
        self.alternatives.append(Alternative(tuple(dict.fromkeys(names)), final, tuple(sorted(set(unless)))))

    def bar_copies(self) -> None:
        """For an answer in the prompt's own words, which a copy of the prompt would meet."""
        rules = [rule for prompt in self._item.prompts for rule in _passage_of(prompt, self._item)]
        if rules:
            self._barred.append(self._add(trait_of("Repeats the question", [rules]), self._mistakes))

    def finished(self) -> tuple[list[Trait], list[Alternative]]:
        traits = [*self._ideas.values(), *self._mistakes.values()]
        barred = list(self._barred)
        if self._denials:
            evidence = [
                Evidence(name=name, equations=(tuple(rule for rule, of in self._denials.items() if of == name),))
                for name in dict.fromkeys(self._denials.values())
            ]
            traits.append(Trait(name=self._free_name("Denies a model answer"), positive_evidence=tuple(evidence)))
            barred.append(traits[-1].name)
        return traits, [way._replace(unless=(*way.unless, *barred)) for way in self.alternatives]

    def _add_idea(self, idea: DraftedIdea, *, is_main: bool) -> str:
        """To deny the main claim costs all credit. Where there is partial credit, any other denial costs its idea."""
        if is_main or self._is_right_or_wrong:
            name = self._add(idea.trait, self._ideas)
            for rule in idea.denial:
                self._denials.setdefault(rule, name)
            return name
        denial = (Evidence(name="Denies it", equations=(idea.denial,)),) if idea.denial else ()
        return self._add(idea.trait.model_copy(update={"negative_evidence": denial}), self._ideas)

    def _add(self, trait: Trait, kept: dict[object, Trait]) -> str:
        key = tuple(
            (side, frozenset(map(frozenset, evidence.equations)), evidence.at_least)
            for side, _, evidence in trait.evidence()
        )
        if key not in kept:
            kept[key] = trait.model_copy(update={"name": self._free_name(trait.name)})
        return kept[key].name

    def _free_name(self, wanted: str) -> str:
        taken = {trait.name.casefold() for trait in (*self._ideas.values(), *self._mistakes.values())}
        names = (f"{wanted} ({number})" if number > 1 else wanted for number in count(1))
        return next(name for name in names if name.casefold() not in taken)


def _read(texts: Sequence[tuple[str, str]]) -> list[Reading]:
    readings = (try_reading(text, language) for text, language in dict.fromkeys(texts))
    return [reading for reading in readings if isinstance(reading, Reading) and not reading.is_blank]


def _question(prompt: Reading) -> str:
    """The prompt from its first question on, or else its last sentence."""
    sentences = [sentence for sentence in prompt.sentences() if prompt.count_terms(sentence.start, sentence.stop) > 1]
    asking = [sentence for sentence in sentences if prompt.lexemes[sentence.stop].text == "?"]
    first = (asking or sentences[-1:] or [range(1)])[0].start
    return prompt.plain.text[prompt.span(first, first)[0] :]


def _share(answer: Reading, answers: int) -> Fraction:
    """In a language with no lists, small words pass for terms, so a third of the terms may say nothing."""
    is_known = vocabulary_of(answer.lexicon).is_known
    return _SHARES[min(max(answers, 1), len(_SHARES)) - 1] if is_known else _SHARES[-1]


def _as_written(answer: Reading) -> list[DraftedIdea]:
    """For an answer of small words alone, such as "none"."""
    text = shortened(answer.plain.text.strip(), 200)
    rule = PhraseRule(phrase=text)
    return [DraftedIdea(trait_of(text, [[rule]]), (), [])] if is_usable(rule) and is_met(rule, [answer]) else []


def _is_earned(trait: Trait, reading: Reading) -> bool:
    explanation = Scorer(Rubric(traits=(trait,))).score_reading(reading).explanation
    return explanation is not None and explanation.rubric_result.score > 0


def _passage_of(prompt: Reading, item: ItemWording) -> list[Rule]:
    """The first few words of its question that no model answer has."""
    sentences = sorted(prompt.sentences(), key=lambda sentence: prompt.lexemes[sentence.stop].text != "?")
    for sentence in sentences:
        words = [prompt.lexemes[at].text for at in sentence if prompt.lexemes[at].term]
        for start in range(max(len(words) - _WORDS_OF_A_COPY, 0) + 1):
            rule = PhraseRule(phrase=" ".join(words[start : start + _WORDS_OF_A_COPY]))
            if is_usable(rule) and is_met(rule, [prompt]) and not is_met(rule, item.model_answers):
                return [rule]
    return []


def _rubric(traits: _Traits, basis: DraftingBasis, descriptors: Mapping[Score, str]) -> Rubric:
    prompts = {language: prompt for language, prompt in basis.prompts.items() if prompt.strip()}

    def assembled() -> Rubric:
        finished, alternatives = traits.finished()
        levels = levels_for(alternatives, basis.scale, descriptors)
        groups = [group for trait in finished for *_, evidence in trait.evidence() for group in evidence.equations]
        if len(levels) > MAX_LEVELS or sum(map(len, groups)) > MAX_RULES:
            raise InputError("The model answers are too many or too long for one rubric. Keep the best of them.")
        return Rubric(min_score=int(basis.scale[0]), traits=tuple(finished), levels=tuple(levels))

    rubric = assembled()
    copies = Scorer(rubric).score_many((prompt, language) for language, prompt in prompts.items())
    if any(copy.explanation and copy.explanation.rubric_result.score > rubric.min_score for copy in copies):
        traits.bar_copies()
        rubric = assembled()
    return rubric.model_copy(update={"prompts": prompts})


def _warnings(rubric: Rubric, answers: Sequence[tuple[str, str]], scale: Scale) -> Iterator[str]:
    for (text, _), result in zip(answers, Scorer(rubric).score_many(answers), strict=True):
        if result.score != scale[-1]:
            reason = f" {result.failure}." if result.failure else ""
            yield f"The model answer “{shortened(text)}” does not get the highest score.{reason}"
    given = {level.score for level in rubric.levels}
    if len(given) == 1 and len(scale) > 2:
        yield "The draft gives no partial credit, since each model answer has one idea. Add the steps that earn it."
