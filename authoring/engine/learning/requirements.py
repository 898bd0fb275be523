"""Texts that a learned rubric must pass or fail, beside the scored responses."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import compress
from statistics import median_high, median_low
from typing import NamedTuple

import numpy as np

from authoring.engine.ideas.forms import Form
from authoring.engine.learning.candidates import Pool, presence
from authoring.engine.learning.data import TrainingData
from authoring.engine.learning.examples import Example
from authoring.engine.learning.objective import with_responses
from authoring.engine.learning.plan import TraitPlan
from authoring.engine.learning.search_space import SearchSpace
from authoring.engine.stress.frames import common_frames, split_frame
from authoring.engine.stress.gamed import GamingKind, make_gamed_responses
from scoring.engine.answer import Cells
from scoring.engine.filling.columns import columns_used
from scoring.engine.points import Score
from scoring.engine.reading.reader import Reading
from scoring.engine.rubric import Rubric
from scoring.engine.rule_kinds import MAX_RULE_LENGTH, MathRule
from scoring.engine.rules.checks import is_usable, math_or_phrase
from scoring.engine.scorer import Scorer, try_reading
from scoring.engine.text import shortened

_BINDING = 2.0
"""More than agreeing with every response is worth, so nothing outweighs it."""
_GAMED_WEIGHTS = {
    GamingKind.FILLER: 0.01,
    GamingKind.OFF_TOPIC: 0.01,
    GamingKind.OFF_TOPIC_WITH_KEYWORDS: 0.0005,
    GamingKind.PROMPT: 0.02,
    GamingKind.DENIAL: 0.0002,
}
"""For each text. The other kinds have the right words, and the test of word order answers them."""
_GAMED_OF_A_KIND = 30
_WEIGHT_OF_AN_IDEA = 0.1
"""An idea that does more than this for agreement is the answer, even if nobody writes it alone."""
_MOST_WORDS_IN_A_BARE_ANSWER = 4
_MOST_WORDS_ALONE = {Form.WORD: _MOST_WORDS_IN_A_BARE_ANSWER, Form.TERMS: 7}
"""In a response that says little besides one idea."""
_FEWEST_BARE_ANSWERS = 2
_SHARE_WITH_PART = 0.05
_MODEL_ANSWER = "The model answer"


class Requirement(NamedTuple):
    text: str
    language: str
    lowest: Score
    highest: Score
    weight: float
    """What each point outside those scores costs in the objective."""
    name: str = ""
    """For one that a person set, which is warned of if it is not met."""
    having: Sequence[int] = ()
    """The numbers of candidates that the text is taken to have, besides what it says."""
    traits: Mapping[str, bool] = {}
    """Whether it must earn each, by name."""
    cells: Cells = ()


def set_by_people(training: TrainingData, readings: Sequence[Reading], plan: TraitPlan) -> list[Requirement]:
    """Model answers get their scores, and pins their traits too. `readings` are those of the examples."""
    lowest, highest = plan.rubric.min_score, plan.rubric.max_score
    models = [
        Requirement(text, language, _worth(text, training.examples, readings, plan), highest, _BINDING, _MODEL_ANSWER)
        for language, texts in sorted(training.guidance.model_answers.items())
        for text in texts
        if not columns_used(plan.rubric)  # A model answer has no columns to say whose numbers it uses.
    ]
    pins = [
        Requirement(
            pin.text,
            pin.language,
            lowest if pin.at_most else pin.score,
            pin.score,
            _BINDING,
            "The pin",
            traits=pin.traits,
            cells=tuple(sorted(pin.cells.items())),
        )
        for pin in (training.start.pins if training.start else ())
    ]
    return models + pins


def _worth(model_answer: str, examples: Sequence[Example], readings: Sequence[Reading], plan: TraitPlan) -> Score:
    """Full marks, unless it is the bare final answer to an item on which people give only part of them for that.

    A platform's right answer is often so. To give it full marks would be to give them for no working at all.
    """
    lowest, highest = plan.rubric.min_score, plan.rubric.max_score
    rule = math_or_phrase(model_answer[:MAX_RULE_LENGTH])
    is_bare = "=" not in model_answer and (isinstance(rule, MathRule) or _is_bare(model_answer))
    if not (is_bare and is_usable(rule)):
        return highest
    giving = list(compress(examples, presence([rule], readings)[0]))
    alone = [example.score for example in giving if len(example.response.split()) <= len(model_answer.split())]
    partial = [example.score for example in giving if lowest < example.score < highest]
    if len(alone) >= _FEWEST_BARE_ANSWERS:
        return median_high(alone)
    return min(partial) if len(partial) >= max(_SHARE_WITH_PART * len(giving), _FEWEST_BARE_ANSWERS) else highest


def _is_bare(text: str) -> bool:
    return len(text.split()) <= _MOST_WORDS_IN_A_BARE_ANSWER


def against_gaming(training: TrainingData, plan: TraitPlan, pool: Pool, seed: int) -> list[Requirement]:
    """Filler, other topics, the prompt and denials earn nothing, and nor does one word unless it is the answer."""
    lowest = plan.rubric.min_score
    gamed = make_gamed_responses(
        training.examples,
        min_score=lowest,
        max_score=plan.rubric.max_score,
        prompts=training.guidance.prompts,
        model_answers=training.guidance.model_answers,
        kinds=_GAMED_WEIGHTS,
        per_kind=_GAMED_OF_A_KIND,
        seed=seed,
    )
    failing = [
        Requirement(made.text, made.language, lowest, made.at_most, _GAMED_WEIGHTS[made.kind], cells=made.cells)
        for made in gamed
    ]
    blank = Requirement("", training.examples[0].language, lowest, lowest, _WEIGHT_OF_AN_IDEA)
    return failing + list(_lone_ideas(training.examples, plan, pool, failing[0] if failing else blank))


def _lone_ideas(examples: Sequence[Example], plan: TraitPlan, pool: Pool, filler: Requirement) -> Iterator[Requirement]:
    """Added to filler, a word earns nothing and other terms earn one trait.

    Either may earn more if people give more to the responses that say little else.
    """
    frames = common_frames([example.response for example in examples])
    bodies = [split_frame(example.response, frames)[1] for example in examples]
    lengths = np.array([len(body.split()) for body in bodies])
    scores = np.array([example.score for example in examples])
    one_trait = filler.highest + max(trait.points for trait in plan.rubric.traits)
    most = {Form.WORD: filler.highest, Form.TERMS: one_trait}
    for number, rule in enumerate(pool.rules):
        if (idea := pool.ideas.get(rule)) and idea.form in most:
            given = scores[pool.present[number] & (lengths <= _MOST_WORDS_ALONE[idea.form])].tolist()
            highest = max(median_low(given), most[idea.form]) if len(given) >= _FEWEST_BARE_ANSWERS else most[idea.form]
            if highest < plan.rubric.max_score:
                yield filler._replace(highest=highest, weight=_WEIGHT_OF_AN_IDEA, having=_parts_of(number, pool))


def _parts_of(number: int, pool: Pool) -> list[int]:
    """A candidate, and those that are made of some of its terms."""
    own = pool.ideas[pool.rules[number]]
    ideas = ((at, pool.ideas.get(rule)) for at, rule in enumerate(pool.rules))
    parts = [at for at, idea in ideas if idea and idea.subjects and idea.subjects < own.subjects]
    return [number, *(at for at in parts if pool.present[at][pool.present[number]].all())]


def with_requirements(
    space: SearchSpace, pool: Pool, plan: TraitPlan, requirements: Sequence[Requirement]
) -> SearchSpace:
    """The space of the pool's responses, with each requirement as one more. One that cannot be read has no rules."""
    readings = [try_reading(required.text, required.language) for required in requirements]
    present = presence(pool.rules, readings, [required.cells for required in requirements])
    for column, required in enumerate(requirements):
        present[list(required.having), column] = True
    totals, traits = plan.totals, len(plan.rubric.traits)
    worth, gain = space.worth, space.gain[:, : pool.present.shape[1]]
    if not np.array_equal(worth[-1], totals.worth):  # Requirements are about the whole score.
        worth = np.vstack([worth, totals.worth])
        gain = np.pad(gain, ((0, 1), (0, 0), (0, max(len(totals.scores) - gain.shape[2], 0))))
    scores = np.pad(totals.scores, (0, gain.shape[2] - len(totals.scores)), "edge")
    losses = np.zeros((len(gain), len(requirements), len(scores)))
    for column, required in enumerate(requirements):
        losses[-1, column] = required.weight * np.abs(scores - scores.clip(required.lowest, required.highest))
    for number, trait in enumerate(plan.rubric.traits):
        if traits > 1 and any(trait.name in required.traits for required in requirements):
            worth = np.vstack([worth, np.eye(traits, dtype=np.int64)[number]])
            gain, losses = (np.pad(table, ((0, 1), (0, 0), (0, 0))) for table in (gain, losses))
            for column, required in enumerate(requirements):
                if trait.name in required.traits:
                    # More than the score's, which is wrong for a while as a point moves between traits.
                    losses[-1, column, int(not required.traits[trait.name])] = 2 * required.weight
    return with_responses(space._replace(worth=worth), np.hstack([pool.present, present]), np.hstack([gain, -losses]))


def unmet(requirements: Sequence[Requirement], rubric: Rubric) -> Iterator[str]:
    """A warning for each model answer and pin that does not get its score, or that is not a whole answer."""
    scorer = Scorer(rubric)
    for required in (required for required in requirements if required.name):
        result = scorer.score(required.text, required.language, required.cells)
        named = f"{required.name} “{shortened(required.text, 60)}”"
        wanted = f"{named} should score {required.lowest if required.name == _MODEL_ANSWER else required.highest}"
        if required.name == _MODEL_ANSWER and required.lowest < required.highest:
            yield f"{named} is only the final answer, for which people gave {required.lowest}. Add one with working."
        if result.score is None and required.lowest > rubric.min_score:
            yield f"{wanted}, and gets no score. {result.failure}."
        elif result.score is not None and not required.lowest <= result.score <= required.highest:
            yield f"{wanted}, and scores {result.score}. Give it a rule of your own, or lock less."
