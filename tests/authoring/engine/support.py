"""Made-up responses to learn from."""

from random import Random

from authoring.engine.learning.examples import Example
from authoring.engine.learning.plan import TraitPlan
from authoring.engine.learning.settings import PRESETS
from authoring.engine.learning.totals import totals_of
from scoring.engine.rubric import Rubric, Trait
from scoring.engine.rubric_files import read_rubric
from scoring.engine.scorer import Scorer

QUICK = {
    "best": PRESETS["best"].model_copy(update={"iterations": 3000, "iterations_per_temperature": 100, "restarts": 2}),
    "paper": PRESETS["paper"],
}


def examples(count, seed, scores=(0, 1, 2), noise=0.0):
    random = Random(seed)
    made = []
    for _ in range(count):
        method = random.choice(["2 x 16", "16 times 2", "2 + 16", "12 x 16"])
        total = random.choice(["48", "forty-eight", "480", "-48"])
        level = (method in ("2 x 16", "16 times 2")) + (total in ("48", "forty-eight"))
        text = f"{random.choice(['first', 'well', 'we think'])} {method}. {random.choice(['Total', 'Result'])}: {total}"
        made.append(Example(text, random.choice(scores) if random.random() < noise else scores[level]))
    return made


def machine_scores(rubric, responses):
    scorer = Scorer(read_rubric(rubric.to_json().encode()))
    return [scorer.score(example.response).score for example in responses]


def plan_for(targets):
    """With empty traits, as many as the targets speak of."""
    rubric = Rubric(traits=(Trait(name=""),) * len(targets[0].worth))
    return TraitPlan(rubric, frozenset(), targets, [], totals_of(rubric, 1))
