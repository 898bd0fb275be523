"""What comes before and after annealing: making the search space, and turning the result into a rubric."""

from collections import Counter
from collections.abc import Iterable
from itertools import starmap
from statistics import fmean
from typing import NamedTuple

import numpy as np

from authoring.engine.ideas.selection import IdeaSources
from authoring.engine.ideas.titles import word_earlier_ideas, word_ideas
from authoring.engine.learning._loop import objective_of
from authoring.engine.learning.candidates import gather, presence
from authoring.engine.learning.data import TrainingData
from authoring.engine.learning.objective import build_search_space, human_gains, with_responses
from authoring.engine.learning.plan import TraitTarget, check_candidates, make_plan
from authoring.engine.learning.progress import Progress, counted, ignore_progress, part
from authoring.engine.learning.prune import pruned, without_duplicates
from authoring.engine.learning.requirements import against_gaming, set_by_people, unmet, with_requirements
from authoring.engine.learning.search_space import EncodedRubric, SearchSpace
from authoring.engine.learning.settings import Settings
from authoring.engine.learning.to_rubric import write_rubric
from authoring.engine.learning.totals import common_unit
from authoring.engine.learning.warnings import learning_warnings
from authoring.engine.pins import letting_pins_pass
from scoring.engine.errors import InputError
from scoring.engine.filling.columns import columns_used
from scoring.engine.points import Score, as_score
from scoring.engine.prompts.words import prompt_words
from scoring.engine.reading.reader import Reading
from scoring.engine.rubric import Rubric
from scoring.engine.rules.matcher import count_words
from scoring.engine.scorer import Scorer, try_reading
from scoring.engine.second_opinion import SecondOpinion, fit_second_opinion
from scoring.engine.sentence_model.model import Embed, no_model
from scoring.engine.word_order.fitting import fit_word_order, with_word_order

_FEW_EXAMPLES = 10
_FEW_IN_ALL = 100
_RULES_A_TRAIT = 15
_READ = 0.2
"""About how far preparing has come when the responses are read."""


class Learned(NamedTuple):
    rubric: Rubric
    objective: float
    """On the examples alone."""
    warnings: list[str]


class PreparedSearch:
    def __init__(
        self,
        training: TrainingData,
        settings: Settings,
        *,
        seed: int = 0,
        progress: Progress = ignore_progress,
    ) -> None:
        if any(len(column.scores) != len(training.examples) for column in training.columns):
            raise InputError("A trait column must have one entry for each example.")
        examples = counted(training.examples, part(progress, 0, _READ))
        tried = [try_reading(example.response, example.language) for example in examples]
        self.readings = readings = [reading for reading in tried if isinstance(reading, Reading)]
        self.training = training.only([at for at, reading in enumerate(tried) if isinstance(reading, Reading)])
        """The examples that could be read."""
        self.settings, self._unread = settings, len(tried) - len(readings)
        self._scores = scores = [example.score for example in self.training.examples]
        self.plan = plan = make_plan(scores, training.min_score, training.start, self.training.columns)
        check_candidates(plan, settings)
        ranks = np.unique(scores, return_inverse=True)[1].tolist()
        drafted = [rule for _, rule in plan.rules()]
        self._required = set_by_people(self.training, readings, plan)
        credited = (required for required in self._required if required.lowest > plan.rubric.min_score)
        self._models = models = _readable((required.text, required.language) for required in credited if settings.ideas)
        prompts, guides = (
            _readable((prompt_words(text, language), language) for language, text in sorted(texts.items()))
            for texts in (training.guidance.prompts, training.guidance.guides)
        )
        sources = IdeaSources(readings, ranks, models, prompts, guides, bool(columns_used(plan.rubric)))
        self.pool = pool = gather(sources, settings, drafted, self.training.cells, part(progress, _READ, 1))
        if not pool.rules:
            raise InputError("No word or math goes with the scores, so there is nothing to make rules of.")
        space = build_search_space(pool, plan, settings)
        self._on_examples = self._unbiased = build_search_space(
            pool, plan, settings.model_copy(update={"spread_weight": 0})
        )
        if settings.ideas:
            # It loads SciPy's optimisers, which the paper's method does without.
            from authoring.engine.learning.extra_costs import extra_costs

            requirements = self._required + against_gaming(self.training, plan, pool, seed)
            space = with_requirements(space, pool, plan, requirements)
            space = space._replace(rule_costs=space.rule_costs + space.scale * extra_costs(pool, plan, settings))
            self._unbiased = with_requirements(self._on_examples, pool, plan, requirements)
        if settings.brevity:
            allowed = _rules_allowed(fmean(map(count_words, readings)), len(plan.rubric.traits))
            space = space._replace(most_rules=min(allowed, settings.most_rules) + len(models) * len(plan.rubric.traits))
        self.space = space
        """What restarts search."""

    def to_rubric(self, encoded: EncodedRubric, settings: Settings | None = None) -> Learned:
        """`settings` are those that the encoded rubric was found with, if a grid search changed them."""
        strictness = float((settings or self.settings).regularisation)
        if self.settings.tidy:
            encoded = pruned(encoded, self._unbiased, 0.0)
            while (mended := without_duplicates(encoded, self.space, strictness, self.pool.present)) is not encoded:
                encoded = pruned(mended, self._unbiased, 0.0)
        drafted = {rule for _, rule in self.plan.rules()}
        used = (self.pool.rules[number] for number in encoded.rules_used())
        forms = {rule: self.pool.ideas[rule].form for rule in used if rule in self.pool.ideas and rule not in drafted}
        worded = word_ideas(forms, self.readings, self._models)
        if self.settings.ideas:
            worded |= word_earlier_ideas(self.plan.rubric, self.readings, self._models)
        rubric = write_rubric(
            encoded,
            self.pool,
            self.plan,
            positives=self.space.positives,
            worded=worded,
            fixed_names=self._names_referred_to(),
        )
        if self.settings.ideas:
            rubric = self._guarded(rubric)
        warnings = [*unmet(self._required, rubric), *self._warnings(given=set(self.scores_of(encoded)))]
        warnings += learning_warnings(rubric, self.plan, self.readings, self.training)
        return Learned(rubric, objective_of(self._on_examples, encoded, strictness), warnings)

    def _names_referred_to(self) -> set[str]:
        names = {name for level in self.plan.rubric.levels for name in (*level.traits, *level.unless)}
        names.update(name for required in self._required for name in required.traits)
        return names | {column.trait for column in self.training.columns}

    def _guarded(self, rubric: Rubric) -> Rubric:
        """With what it needs to withhold credit from nonsense and from copies of the prompt."""
        prompts, model_answers, _ = self.training.guidance
        texts = [(example.response, example.language) for example in self.training.examples]
        kept = {"prompts": rubric.prompts | dict(prompts), "word_order": self.plan.rubric.word_order}
        rubric = with_word_order(rubric.model_copy(update=kept), fit_word_order(texts, None, model_answers, prompts))
        return letting_pins_pass(Scorer(rubric), self.training.start.pins) if self.training.start else rubric

    def second_opinion(self, embed: Embed = no_model) -> SecondOpinion:
        languages = [example.language for example in self.training.examples]
        return fit_second_opinion(self.readings, self._scores, languages, embed)

    def space_on(self, others: TrainingData) -> SearchSpace:
        """The same candidates, on examples that had no part in choosing them. Only their total scores count."""
        tried = [(try_reading(example.response, example.language), example) for example in others.examples]
        pairs = [(reading, example) for reading, example in tried if isinstance(reading, Reading)]
        present = presence(self.pool.rules, [reading for reading, _ in pairs], [example.cells for _, example in pairs])
        totals, lowest = self.plan.totals, self.plan.rubric.min_score
        above = np.maximum(np.array([example.score for _, example in pairs]) - lowest, 0)
        unit = common_unit([*above, *(totals.scores - lowest)])
        levels, outcomes = ((points // unit).astype(np.int64) for points in (above, totals.scores - lowest))
        target = TraitTarget(totals.worth, levels, outcomes=outcomes)
        gain = human_gains([target], self.settings.model_copy(update={"spread_weight": 0}))
        return with_responses(self._on_examples._replace(worth=target.worth[None]), present, gain)

    def scores_of(self, encoded: EncodedRubric) -> list[Score]:
        """What an encoded rubric gives the examples, by the bit vectors."""
        totals, earned = self.plan.totals, encoded.earned(self.pool.present, self.space.positives)
        return list(map(as_score, totals.scores[totals.worth @ earned]))

    def _warnings(self, given: set[Score]) -> list[str]:
        counts, possible = Counter(self._scores), self.plan.totals.possible
        warnings = [f"Responses that could not be read were left out: {self._unread}."] if self._unread else []
        if len(self._scores) < _FEW_IN_ALL:
            warnings.append(f"{len(self._scores)} responses are few to learn from. Check each rule against the item.")
        warnings += [
            f"Score {score} has few examples ({counts[score]}), so the rubric may not give it reliably."
            for score in sorted(possible)
            if counts[score] < _FEW_EXAMPLES
        ]
        warnings += [
            f"The rubric never gives score {score}, which people gave {counts[score]} times."
            for score in sorted(counts.keys() - given)
            if counts[score] >= _FEW_EXAMPLES
        ]
        return warnings + self.plan.warnings


def _readable(texts: Iterable[tuple[str, str]]) -> list[Reading]:
    return [reading for reading in starmap(try_reading, texts) if isinstance(reading, Reading)]


def _rules_allowed(words: float, traits: int) -> int:
    """More where the average response is longer than a sentence or two."""
    return max(traits, 2) * max(_RULES_A_TRAIT, round(words) - _RULES_A_TRAIT)
