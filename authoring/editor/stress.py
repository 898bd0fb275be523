"""The stress test of a math rubric on an item's development responses."""

from typing import NamedTuple

from django.db.models import F
from django.db.models.lookups import IsNull

from authoring.editor.math_trial import MathTrial
from authoring.editor.word_order import sample_by_language
from authoring.engine.stress.chance import ChanceRule, chance_rules
from authoring.engine.stress.report import Attempt, KindResult, missed_model_answers, stress_test
from scoring.display.responses import Shown, show_scored
from scoring.engine.evaluation.gaming import GamingTally, gaming_warnings
from scoring.engine.filling.columns import CellPicker
from scoring.engine.scorer import Scorer
from scoring.engine.word_order.judge import OBJECTIONS
from scoring.models import Item, RubricVersion
from scoring.scores.answers import development_of
from scoring.scores.human import with_development_scores

_EXAMPLES = 3


class StressReport(NamedTuple):
    kinds: list[KindResult]
    chance: list[ChanceRule] | None
    """None if too few responses have a human score to tell."""
    withheld: int
    """How many of the real responses the test of word order withholds."""
    missed_model_answers: list[str]

    @property
    def made(self) -> int:
        return sum(len(kind.attempts) for kind in self.kinds)

    @property
    def undeserved(self) -> int:
        return sum(len(kind.successes) for kind in self.kinds)

    @property
    def is_bare(self) -> bool:
        """Whether a word or a number alone gets full marks on the item."""
        return any(kind.is_bare for kind in self.kinds)

    @property
    def warnings(self) -> list[str]:
        return gaming_warnings([kind.tally for kind in self.kinds])

    @property
    def examples(self) -> list[tuple[KindResult, list[tuple[Attempt, Shown]]]]:
        """For each kind that gets through, a few that do, as far as can be each through other evidence."""
        return [(kind, list(map(_shown, _varied(kind.successes)))) for kind in self.kinds if kind.successes]


def stress_report(item: Item, trial: MathTrial) -> StressReport:
    """Tests the rubric of a trial, as it would score."""
    with_cells = zip(trial.development.responses, trial.development.corpus.cells(trial.scorer.rubric), strict=True)
    sources = [(response.text, response.human, response.language, cells) for response, cells in with_cells]
    kinds = stress_test(trial.scorer, sources, item.model_answers)
    withheld = sum(int(mask.sum()) for flag, mask in trial.flags.items() if flag in OBJECTIONS)
    missed = missed_model_answers(trial.scorer, item.model_answers)
    return StressReport(kinds, chance_rules(trial.outcome), withheld, missed)


def stress_test_version(item: Item, version: RubricVersion) -> list[GamingTally]:
    """For the verdict, which must not wait for every response of a large item to be read."""
    responses = sample_by_language(with_development_scores(development_of(item)), IsNull(F("human"), True))
    fields: tuple[str, ...] = ("text", "human", "language", "attributes")
    picker = CellPicker(version.rubric)
    sources = [
        (text, human, language, picker.cells(attributes))
        for text, human, language, attributes in responses.values_list(*fields)
    ]
    return [kind.tally for kind in stress_test(Scorer(version.rubric), sources, item.model_answers)]


def _varied(successes: list[Attempt]) -> list[Attempt]:
    by_route: dict[tuple[str, ...], Attempt] = {}
    for attempt in successes:
        by_route.setdefault(tuple(attempt.through), attempt)
    firsts = list(by_route.values())
    return [*firsts, *(attempt for attempt in successes if attempt not in firsts)][:_EXAMPLES]


def _shown(attempt: Attempt) -> tuple[Attempt, Shown]:
    return attempt, show_scored(attempt.gamed.text, attempt.gamed.language, attempt.result)
