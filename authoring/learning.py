"""Learning jobs: starting one, running it, and opening its result."""

from django.db import transaction

from authoring.drafts import create_draft
from authoring.engine.examples import Example, check_scores
from authoring.engine.settings import PRESETS, Settings
from authoring.models import Draft
from scoring.engine.errors import InputError
from scoring.engine.metrics import agreement
from scoring.engine.rubric_files import parse_rubric
from scoring.engine.scorer import Scorer
from scoring.jobs.queue import start_job
from scoring.jobs.running import Run, StoppedError
from scoring.labels import development_responses
from scoring.models import Item, Job, User


def training_examples(item: Item) -> list[Example]:
    labelled = development_responses(item)
    return [Example(each.text, each.human, each.language) for each in labelled if each.human is not None]


def start_learning(*, item: Item, user: User, preset: str, seed: int) -> Job:
    check_scores([example.score for example in training_examples(item)])
    settings = {"preset": preset, "learner": PRESETS[preset].model_dump()}
    return start_job(item=item, kind=Job.Kind.LEARN, user=user, settings=settings, seed=seed)


def learn_rubric(run: Run) -> None:
    """A run that is cancelled keeps the best rubric found so far."""
    from authoring.engine import annealing, learner  # Loads numba, which the web server never needs.

    job = run.job
    settings = Settings.model_validate(job.settings["learner"])
    examples = training_examples(job.item)
    steps: list[dict[str, float]] = []
    run.result = {"examples": len(examples), "steps": steps}

    def keep_going(step: annealing.Step) -> bool:
        steps.append(step._asdict())
        return run.report(len(steps) / settings.steps)

    learned = learner.learn(examples, settings, seed=job.seed, min_score=job.item.min_score, keep_going=keep_going)
    scorer = Scorer(learned.rubric)
    fit = agreement(
        [each.score for each in examples], [scorer.score(each.response, each.language).score for each in examples]
    )
    run.result |= {
        "rubric": learned.rubric.to_data(),
        "rules": sum(1 for _ in learned.rubric.rules()),
        "warnings": learned.warnings,
        "objective": learned.objective,
        "accuracy": fit.accuracy,
        "uar": fit.uar,
        "qwk": fit.qwk,
    }
    if len(steps) < settings.steps:
        raise StoppedError


@transaction.atomic
def open_as_draft(*, job: Job, user: User) -> Draft:
    """A run has one draft, however often it is opened."""
    job.item.lock()
    if "rubric" not in job.result:
        raise InputError("This run has no rubric to open.")
    rubric = parse_rubric(job.result["rubric"])
    name = f"Learned in run {job.pk} ({job.settings['preset']})"
    existing = Draft.objects.filter(learned_by=job).first()
    return existing or create_draft(item=job.item, user=user, name=name, rubric=rubric, learned_by=job)
