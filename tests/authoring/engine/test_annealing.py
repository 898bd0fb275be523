"""The compiled loops against plain Python, and what is built on them."""

import numpy as np
import pytest
from sklearn.metrics import accuracy_score

from authoring.engine.learner import learn
from authoring.engine.learning import grid
from authoring.engine.learning.annealing import Restart, Search
from authoring.engine.learning.candidates import Pool
from authoring.engine.learning.data import TrainingData
from authoring.engine.learning.objective import build_search_space
from authoring.engine.learning.plan import UNKNOWN, TraitTarget
from authoring.engine.learning.prepare import PreparedSearch
from authoring.engine.learning.search_space import from_bytes, to_bytes
from authoring.engine.learning.settings import PRESETS, Settings
from scoring.engine.rubric import Rubric
from scoring.engine.rule_kinds import MathRule
from tests.authoring.engine.support import QUICK, examples, machine_scores, plan_for


@pytest.mark.parametrize("sweeps", [False, True])
@pytest.mark.parametrize("seed", range(3))
def test_the_running_objective_equals_a_plain_one_with_points_counting_and_two_targets(sweeps, seed):
    random = np.random.default_rng(seed)
    pool = Pool([MathRule(math=str(n)) for n in range(40)], random.random((40, 150)) < 0.4, np.ones(40))
    targets = [
        TraitTarget(np.array([1, 2, 0]), random.integers(0, 4, 150)),
        TraitTarget(np.array([0, 1, 1]), random.integers(UNKNOWN, 3, 150)),
    ]
    settings = Settings(sweeps=sweeps, counting=True, iterations=3000, first_temperature=0.003, regularisation=0.2)
    space = build_search_space(pool, plan_for(targets), settings)
    restart = Restart(Search(space, settings), seed, 0)
    *_, last = restart.run()

    def found(trait, evidence, response):
        groups = [pool.present[group, response].any() for group in restart.encoded.structure[trait][evidence] if group]
        return bool(groups) and sum(groups) >= min(restart.encoded.needed[trait, evidence] or 99, len(groups))

    plain = 0
    for response in range(150):
        earned = [any(found(t, e, response) for e in range(3)) and not found(t, 3, response) for t in range(3)]
        plain += sum(space.gain[at, response, each.worth @ earned] for at, each in enumerate(targets))
    used = [evidence for own in restart.encoded.structure for evidence in own if any(evidence)]
    plain -= 0.2 * (0.0025 * sum(len(group) for evidence in used for group in evidence) + 0.01 * len(used))
    assert last.best == pytest.approx(plain)
    assert len(used) > 3


@pytest.mark.parametrize("preset", PRESETS)
def test_the_real_scorer_gives_each_response_the_score_of_its_bits(preset):
    settings, noisy = QUICK[preset].model_copy(update={"regularisation": 0.02}), examples(300, 5, noise=0.5)
    prepared = PreparedSearch(TrainingData(noisy), settings.model_copy(update={"tidy": False}))
    restart = Restart(Search(prepared.space, settings), 0, 0)
    for _ in restart.run():
        assert (
            machine_scores(prepared.to_rubric(restart.encoded).rubric, noisy[:60])
            == prepared.scores_of(restart.encoded)[:60]
        )
    assert restart.encoded.sizes.sum() > {"best": 1, "paper": 5}[preset]  # Few ideas go with noise.


def test_every_rule_of_a_best_rubric_earns_something():
    noisy = examples(200, 6, noise=0.3)
    settings = QUICK["best"].model_copy(update={"regularisation": 0.05, "uar_weight": 0, "distance_weight": 0})
    learned, human = (
        learn(noisy, settings.model_copy(update={"counting": False})).rubric,
        [example.score for example in noisy],
    )
    whole = accuracy_score(human, machine_scores(learned, noisy))
    for (_, number, side, place, _, group, slot), _ in learned.rules():
        data = learned.to_data()
        del data["traits"][number][side][place]["equations"][group][slot]
        assert accuracy_score(human, machine_scores(Rubric.model_validate(data), noisy)) < whole


def test_best_gives_the_same_rubric_on_any_number_of_threads():
    noisy = examples(150, 4, noise=0.4)
    assert learn(noisy, QUICK["best"], seed=7, threads=1) == learn(noisy, QUICK["best"], seed=7, threads=3)


def test_a_stored_terrain_anneals_the_same():
    space = PreparedSearch(TrainingData(examples(100, 0, noise=0.3)), QUICK["best"]).space
    paths = [list(Restart(Search(own, QUICK["best"]), 0, 0).run()) for own in (space, *from_bytes(to_bytes([space])))]
    assert paths[0] == paths[1]


def test_the_grid_drops_a_regularisation_that_allows_no_rule():
    settings = Settings(iterations=2000, regularisation=40)
    assert grid.search_grid(TrainingData(examples(120, 0)), settings).regularisation == 20
