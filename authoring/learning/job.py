"""The learning job: it prepares the search, distributes the restarts and the grid, and records what they found."""

import time
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from django.conf import settings as site_settings

from authoring.engine.learning import grid
from authoring.engine.learning.figures import figures
from authoring.engine.learning.prepare import PreparedSearch
from authoring.engine.learning.progress import Progress
from authoring.engine.learning.search_space import EncodedRubric, SearchSpace
from authoring.engine.learning.settings import Settings
from authoring.learning.request import LearningRequest, digest_of
from authoring.learning.workers import distribute
from authoring.models import Batch, Share
from scoring.engine.rubric import Rubric
from scoring.engine.sentence_model.model import sentence_model
from scoring.engine.word_order.fitting import with_word_order
from scoring.jobs.runner import JobAttempt, StoppedError
from scoring.scores.question_columns import columns_of_question
from scoring.scores.second_opinion import adopt_second_opinion

_SECONDS_BEFORE_A_FORECAST = 0.5


class LearningJob:
    """The given settings are annealed before any grid search, so that a run stopped during one has a rubric."""

    def __init__(self, run: JobAttempt) -> None:
        self.run, self.order = run, LearningRequest.of(run.job)
        self.training = self.order.training(run.job.item)
        self.is_stopped = False
        settings = self.order.learner
        self.cells = grid.cells(settings) if self.order.grid else []
        # Work is counted in iterations. The winning cell's restarts are taken to be of middling length.
        self.work = settings.restarts * settings.iterations * (3 if self.cells else 1)
        self.work += grid.SPLITS * sum(cell.iterations for cell in self.cells)
        self.work += settings.preparation * (1 + grid.SPLITS * bool(self.cells))
        self.work_done = 0.0

    def execute(self) -> None:
        run, settings = self.run, self.order.learner
        run.result = {"examples": len(self.training.examples), "steps": [], "stage": "Finding rules to try"}
        run.report(0)
        prepared = PreparedSearch(self.training, settings, seed=run.job.seed, progress=self._preparing())
        self._anneal(prepared, settings)
        if self.cells and not self.is_stopped and (winner := self._search_grid(prepared)) != settings:
            self._anneal(prepared, winner)
        if "rubric" in run.result and not columns_of_question(run.job.item):
            self._renew_second_opinion(prepared)
        if self.is_stopped:
            raise StoppedError

    def _renew_second_opinion(self, prepared: PreparedSearch) -> None:
        """It depends on the examples alone, so a run on the same examples leaves the item's as it is."""
        run = self.run
        run.result |= {"stage": "Updating the second opinion", "seconds_left": None}
        run.report(1)
        model = prepared.second_opinion(sentence_model(site_settings.MPT_EMBEDDING_MODEL).embed)
        with run.committing():
            adopt_second_opinion(item=run.job.item, model=model, user=run.job.created_by)
        run.result |= {
            "has_second_opinion": True,
            "readable": len(prepared.readings),
            "examples_digest": digest_of(self.training.examples),
        }

    def _timed_stage(self) -> Callable[[float], bool]:
        """Takes the work done in a stage that begins now, and says whether to go on.

        The time left is forecast from this stage's own pace, because helpers speed up only some stages.
        """
        started, earlier_work = time.monotonic(), self.work_done

        def report(work: float) -> bool:
            self.work_done, seconds = earlier_work + work, time.monotonic() - started
            if work and seconds > _SECONDS_BEFORE_A_FORECAST:
                self.run.result["seconds_left"] = round(max(self.work - self.work_done, 0) * seconds / work)
            return self.run.report(min(self.work_done / self.work, 1))

        return report

    def _preparing(self) -> Progress:
        report = self._timed_stage()

        def progress(done: float) -> None:
            if not report(done * self.order.learner.preparation):
                raise StoppedError

        return progress

    def _anneal(self, prepared: PreparedSearch, settings: Settings) -> None:
        result, earlier_steps = self.run.result, self.run.result["steps"]
        result["stage"] = "Annealing with the best settings" if "rubric" in result else "Annealing"
        shares = self._share_out(Batch.Kind.RESTARTS, [prepared.space], [settings] * settings.restarts)
        finished = [share.result for share in shares if "layout" in share.result]
        if not finished or (self.is_stopped and "rubric" in result):
            result["steps"] = earlier_steps
            return
        best = max(finished, key=lambda own: own["best"])
        learned = prepared.to_rubric(EncodedRubric(*(np.array(part, np.int64) for part in best["layout"])), settings)
        result |= _figures_of_rules(learned.rubric, prepared)
        # The editor and Publish add the item's own prompts and test of word order, as they are then.
        rules = with_word_order(learned.rubric.model_copy(update={"prompts": {}}), None)
        result |= {"rubric": rules.to_data(), "warnings": learned.warnings, "objective": learned.objective}
        result["annealed_with"] = settings.model_dump()
        if origin := self.order.origin:
            result["before"] = _figures_of_rules(origin.rubric, prepared)

    def _search_grid(self, prepared: PreparedSearch) -> Settings:
        """The best cell, or the given settings if the search was stopped."""
        terrains: list[SearchSpace] = []
        for number in range(grid.SPLITS):
            self.run.result["stage"] = f"Preparing split {number + 1} of {grid.SPLITS} for the grid"
            try:
                terrains += grid.make_split(
                    prepared.training, self.order.learner, self.run.job.seed, number, progress=self._preparing()
                )
            except StoppedError:
                self.is_stopped = True
                return self.order.learner
        self.run.result["stage"] = "Trying several settings"
        shares = self._share_out(Batch.Kind.GRID, terrains, self.cells)
        if self.is_stopped:
            return self.order.learner
        return self.cells[max(shares, key=lambda share: share.result["fit"]).number]

    def _share_out(
        self, kind: Batch.Kind, terrains: Sequence[SearchSpace], settings: Sequence[Settings]
    ) -> list[Share]:
        report, repeats = self._timed_stage(), grid.SPLITS if kind == Batch.Kind.GRID else 1

        def keep_going(shares: list[Share]) -> bool:
            self.run.result |= _so_far(kind, shares)
            return report(repeats * sum(own.progress * own.settings["iterations"] for own in shares))

        shares = distribute(self.run, kind, terrains, settings, keep_going)
        # There are none if another worker has taken the job over.
        self.is_stopped = not shares or any(
            share.progress < 1 or share.result.get("fit", 0) is None for share in shares
        )
        return shares


def _figures_of_rules(rubric: Rubric, prepared: PreparedSearch) -> dict[str, Any]:
    """Without the test of word order, which the run does not keep. Its page says what the item's test withholds."""
    return figures(with_word_order(rubric, None), prepared.readings, prepared.training)


def _so_far(kind: Batch.Kind, shares: list[Share]) -> dict[str, Any]:
    if kind == Batch.Kind.RESTARTS:
        return {"steps": [step for share in shares for step in share.result.get("steps", [])]}
    return {
        "grid": [
            {name: share.settings[name] for name in grid.SEARCHED} | {"fit": share.result["fit"]}
            for share in shares
            if share.result.get("fit") is not None
        ]
    }
