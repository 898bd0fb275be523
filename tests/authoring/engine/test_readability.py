"""What a learned rubric must not say, however well it would score."""

import numpy as np
import pytest

from authoring.engine.ideas.forms import Form
from authoring.engine.ideas.selection import Candidate
from authoring.engine.ideas.titles import WordedIdea
from authoring.engine.learning.candidates import Pool
from authoring.engine.learning.data import TrainingData
from authoring.engine.learning.examples import Example
from authoring.engine.learning.objective import build_search_space
from authoring.engine.learning.plan import TraitTarget
from authoring.engine.learning.prepare import PreparedSearch
from authoring.engine.learning.prune import without_duplicates
from authoring.engine.learning.settings import PRESETS
from authoring.engine.learning.to_rubric import write_rubric
from scoring.engine.rule_kinds import MathRule, PhraseRule
from tests.authoring.engine.support import plan_for

SIGNS = np.random.default_rng(0).random((4, 400)) < 0.4
PRESENT = np.vstack([SIGNS, SIGNS[0] & (np.arange(400) > 10)])
"""Rule 4 is nearly rule 0."""
POOL = Pool([MathRule(math=str(number)) for number in range(5)], PRESENT, np.ones(5))


def laid_out(blank, *evidence):
    encoded = blank.copy()
    for place, (needed, groups) in zip((2, 1, 0), evidence, strict=False):  # Only the last place may count.
        encoded.needed[0, place] = needed
        for at, group in enumerate(groups):
            encoded.members[0, place, at, : len(group)], encoded.sizes[0, place, at] = group, len(group)
    return encoded


def search_that_found(*evidence):
    """People's scores are those of the evidence."""
    plan = plan_for([TraitTarget(np.ones(1, np.int64), SIGNS[0] * 1)])
    encoded = laid_out(build_search_space(POOL, plan, PRESETS["best"]).start, *evidence)
    plan = plan._replace(targets=[plan.targets[0]._replace(levels=encoded.earned(PRESENT, 3)[0] * 1)])
    return encoded, build_search_space(POOL, plan, PRESETS["best"]), plan


def written(encoded, plan):
    (trait,) = write_rubric(encoded, POOL, plan, positives=3).traits
    return {
        (each.at_least, *sorted("".join(sorted(rule.math for rule in group)) for group in each.equations))
        for each in trait.positive_evidence
    }


@pytest.mark.parametrize(
    ("evidence", "expected"),
    [
        ((2, [[0], [0], [1], [2], [3]]), {(None, "0"), (2, "1", "2", "3")}),
        ((2, [[0, 1], [4, 2], [3]]), {(None, "0"), (2, "1", "2", "3")}),
        ((0, [[0, 1], [0, 2]]), {(None, "0"), (None, "1", "2")}),
        ((3, [[0], [0], [1], [2]]), {(2, "0", "1", "2")}),
        ((0, [[0], [4, 1]]), {(None, "0", "14")}),
    ],
)
def test_no_idea_counts_twice_in_one_evidence(evidence, expected):
    encoded, space, plan = search_that_found(evidence)
    assert written(without_duplicates(encoded, space, 0.5, PRESENT), plan) == expected


def test_twins_that_are_locked_stay():
    encoded, space, _ = search_that_found((2, [[0], [0], [1]]))
    assert without_duplicates(encoded, space._replace(locked=encoded.sizes), 0.5, PRESENT) is encoded


@pytest.mark.parametrize(
    ("evidence", "expected"),
    [
        ([(0, [[0, 0], [1], [1]])], {(None, "0", "1")}),
        ([(2, [[0], [1]]), (0, [[1], [0]])], {(None, "0", "1")}),
        ([(1, [[0], [1]]), (0, [[2, 0]]), (0, [[3], [3]])], {(None, "0123")}),
    ],
)
def test_repeats_are_written_once(evidence, expected):
    encoded, _, plan = search_that_found(*evidence)
    assert written(encoded, plan) == expected
    assert len(write_rubric(encoded, POOL, plan, positives=3).traits[0].positive_evidence) == 1


def test_best_ends_by_mending_twins():
    texts = [" ".join(np.array(["apple", "pear", "plum", "fig"])[row]) for row in SIGNS.T]
    scores = SIGNS[0] | (SIGNS[1:].sum(axis=0) >= 2)
    settings = PRESETS["best"].model_copy(update={"ideas": 0, "words": 4})
    prepared = PreparedSearch(
        TrainingData([Example(text, int(score)) for text, score in zip(texts, scores, strict=True)]), settings
    )
    numbers = {str(rule): number for number, rule in enumerate(prepared.pool.rules)}
    groups = [[numbers[rf"pattern /\b{word}\b/"]] for word in ("apple", "apple", "pear", "plum", "fig")]
    learned = prepared.to_rubric(laid_out(prepared.space.start, (2, groups))).rubric
    assert sorted(rule.regex[2:-2] for _, rule in learned.rules()) == ["apple", "fig", "pear", "plum"]


def test_evidence_does_not_ask_again_for_a_word_of_its_own_idea():
    ideas = {"z test": Form.TERMS, "hypothesis": Form.WORD, "test": Form.WORD}
    rules = [PhraseRule(phrase=text) for text in ideas]
    candidates = [Candidate(form, np.ones((1, 2), bool), frozenset([text])) for text, form in ideas.items()]
    present = np.vstack([SIGNS[0] & SIGNS[2], SIGNS[1], SIGNS[2]])
    pool = Pool(rules, present, np.ones(3), dict(zip(rules, candidates, strict=True)))
    encoded, _, plan = search_that_found((0, [[0, 1], [2]]))
    worded = {rule: WordedIdea(rule.phrase, (rule,)) for rule in rules}
    (trait,) = write_rubric(encoded, pool, plan, positives=3, worded=worded).traits
    assert {each.name for each in trait.positive_evidence} == {"z test", "hypothesis, with test"}
