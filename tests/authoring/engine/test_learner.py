import numpy as np
import pytest
from sklearn.metrics import accuracy_score, balanced_accuracy_score

from authoring.engine.learner import learn
from authoring.engine.learning.annealing import Restart, Search
from authoring.engine.learning.candidates import Pool, information_gain
from authoring.engine.learning.examples import Example
from authoring.engine.learning.objective import build_search_space
from authoring.engine.learning.plan import TraitTarget
from authoring.engine.learning.settings import PRESETS, Settings
from scoring.engine.errors import InputError
from scoring.engine.rule_kinds import MathRule
from tests.authoring.engine.support import QUICK, examples, machine_scores, plan_for


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("scores", [(0, 1, 2), (1, 2, 3), (0, 2, 4)])
def test_it_finds_a_rubric_that_holds_on_new_responses(preset, scores):
    rubric = learn(examples(200, 1, scores), QUICK[preset]).rubric
    unseen = examples(100, 2, scores)
    assert machine_scores(rubric, unseen) == [example.score for example in unseen]
    assert rubric.min_score == scores[0]
    assert rubric.max_score == scores[-1]


@pytest.mark.parametrize("preset", PRESETS)
def test_the_real_scorer_gives_the_scores_that_the_learner_saw(preset):
    settings = QUICK[preset].model_copy(update={"regularisation": 0, "uar_weight": 0.5, "distance_weight": 0})
    noisy = examples(150, 3, noise=0.3)
    learned = learn(noisy, settings)
    human, machine = [example.score for example in noisy], machine_scores(learned.rubric, noisy)
    assert learned.objective == pytest.approx(
        (balanced_accuracy_score(human, machine) + accuracy_score(human, machine)) / 2
    )


@pytest.mark.parametrize("traits", [1, 2, 4])
def test_the_fast_objective_equals_a_plain_one(traits):
    random = np.random.default_rng(traits)
    present, levels = random.random((30, 211)) < 0.4, random.integers(0, traits + 1, 211).tolist()
    pool = Pool([MathRule(math=str(n)) for n in range(30)], present, random.integers(1, 4, 30).astype(float))
    settings = Settings(iterations=5000, groups=3)
    target = TraitTarget(np.ones(traits, np.int64), np.array(levels))
    plan = plan_for([target])
    restart = Restart(Search(build_search_space(pool, plan, settings), settings), seed=0, number=0)
    assert len(list(restart.run())) == 5

    def found(evidence, response):
        return any(evidence) and all(present[group, response].any() for group in evidence if group)

    def earned(trait, response):
        return any(found(each, response) for each in trait[:3]) and not found(trait[3], response)

    machine = [sum(earned(trait, response) for trait in restart.encoded.structure) for response in range(211)]
    used = [evidence for trait in restart.encoded.structure for evidence in trait if any(evidence)]
    operands = sum(pool.operands[group].sum() for evidence in used for group in evidence)
    plain = (balanced_accuracy_score(levels, machine) + accuracy_score(levels, machine)) / 2 - 0.5 * (
        0.0025 * operands + 0.01 * len(used)
    )
    assert restart.best == pytest.approx(plain)


def test_the_seed_decides_the_rubric_and_the_number_of_threads_does_not():
    def outcome(seed, threads):
        steps = []
        options = {"seed": seed, "threads": threads, "keep_going": lambda step: not steps.append(step)}
        return learn(examples(150, 4, noise=0.4), PRESETS["paper"], **options), sorted(steps)

    assert outcome(7, 1) == outcome(7, 4) != outcome(8, 1)


def test_information_gain():
    gains = information_gain(np.array([[4, 0], [2, 2], [4, 2]]), np.array([4, 4]))
    assert gains == pytest.approx([1, 0, 0.311278], abs=1e-6)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (examples(5, 0), "at least 10"),
        (examples(20, 0, (1, 1, 1)), "two different scores"),
        (examples(20, 0, (0, 1, 99)), "mistyped"),
        ([Example("", n % 2) for n in range(20)], "nothing to make rules of"),
    ],
)
def test_data_that_cannot_teach_is_refused(data, message):
    with pytest.raises(InputError, match=message):
        learn(data)


def test_rare_scores_and_unreadable_responses_are_warned_of():
    data = [*examples(100, 0, (0, 0, 1)), *[Example("all of it", 2)] * 3, Example("<math> broken", 0)]
    assert learn(data, PRESETS["paper"]).warnings == [
        "Responses that could not be read were left out: 1.",
        "Score 2 has few examples (3), so the rubric may not give it reliably.",
    ]


def test_settings_that_can_learn_nothing_are_named():
    examples = [Example(text, score) for text, score in [("it is 48", 1), ("no idea", 0)] * 10]
    with pytest.raises(InputError, match="settings allow no candidate"):
        learn(examples, PRESETS["paper"].model_copy(update={"expressions": 0, "words": 0}))
    warnings = learn(examples, PRESETS["paper"].model_copy(update={"regularisation": 100})).warnings
    assert "The rubric never gives score 1, which people gave 10 times." in warnings
