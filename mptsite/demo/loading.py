"""Loads the demo through the same use cases as the pages."""

import io
import tomllib
from importlib.resources import files
from random import Random
from typing import Any

from django.db import transaction

from authoring.drafts.drafts import create_draft
from authoring.editor.word_order import word_order_of
from authoring.learning.runs import start_learning
from clustering.languages.job import start_survey
from mptsite.demo.highlighting import NamedStimulus
from mptsite.demo.writing import choose, write
from scoring.engine.any_rubric import parse_any_rubric
from scoring.engine.rubric import Rubric
from scoring.engine.spans import written_spans
from scoring.engine.tables.writing import Cell, csv_chunks
from scoring.engine.word_order.fitting import with_word_order
from scoring.imports.options import ImportOptions
from scoring.imports.run import import_responses
from scoring.jobs.runner import run_job
from scoring.models import Item, Job, Project, User
from scoring.projects.items import create_item, update_item
from scoring.projects.members import create_project
from scoring.scores.publish import publish_rubric

DESCRIPTION = (
    "Synthetic responses, generated from templates, with model-labelled scores. "
    "They are here to show the pages. No figure from them says anything about quality."
)
_RATER_ERROR_RATE = 0.02


def load_demo(*, owner: User) -> None:
    """Adds the items that the demo lacks, so that one from an earlier release gains the new ones."""
    project = Project.objects.filter(is_demo=True, pk__in=owner.memberships.values("project")).order_by("pk").first()
    with transaction.atomic():
        project = project or create_project(name="Demo (synthetic)", description=DESCRIPTION, owner=owner, is_demo=True)
        there = set(project.items.values_list("key", flat=True))
        for file in sorted((files(__package__) / "items").iterdir(), key=lambda file: file.name):
            if (key := file.name.removesuffix(".toml")) not in there:
                _load_item(project, owner, key, tomllib.loads(file.read_text(encoding="utf-8")))
    # Done here, so that the first page is not empty. Learning is left to the worker.
    for kind in (Job.Kind.SCORE, Job.Kind.CLUSTER):
        for job in Job.objects.filter(item__project=project, kind=kind).exclude(item__key__in=there):
            run_job(job.pk)
    for item in project.items.filter(kind=Item.Kind.HIGHLIGHT, survey=None):
        run_job(start_survey(item=item, user=owner).pk)


def _load_item(project: Project, owner: User, key: str, spec: dict[str, Any]) -> None:
    scale = {"min_score": 0, "max_score": spec["max_score"]}
    item = create_item(project=project, key=key, kind=spec.get("kind", Item.Kind.MATH), **scale)
    texts = {name: spec[name] for name in ("prompts", "model_answers", "guides")}
    update_item(item=item, user=owner, title=spec["title"], **texts, **scale)
    stimuli = {language: NamedStimulus(marked) for language, marked in spec.get("stimuli", {}).items()}
    table = "".join(csv_chunks(_rows(key, spec, stimuli))).encode()
    import_responses(
        project=project, user=owner, file=io.BytesIO(table), file_name=f"{key}.csv", options=ImportOptions(item=key)
    )
    if "rubric" in spec:
        languages = {
            language: {"stimulus": own.text, **{part: own.spans(spec[part]) for part in ("minimum", "maximum")}}
            for language, own in stimuli.items()
        }
        rubric = parse_any_rubric(spec["rubric"] | ({"languages": languages} if languages else {}))
        if isinstance(rubric, Rubric):
            rubric = with_word_order(rubric, word_order_of(item))
        publish_rubric(item=item, rubric=rubric, user=owner, note="First rubric")
        create_draft(item=item, user=owner, name="Working draft", rubric=rubric)
    if spec.get("learn"):
        start_learning(item=item, user=owner, preset="best", seed=0)


def _rows(key: str, spec: dict[str, Any], stimuli: dict[str, NamedStimulus]) -> list[list[Cell]]:
    random = Random(key)
    kinds = spec["responses"]
    drawn = random.choices(kinds, [kind["weight"] for kind in kinds], k=spec["count"])
    more = ["spans", "country"] if stimuli else ["school"]
    marks = ["score", "score2"] if spec.get("scored_twice") else ["score"]
    rows: list[list[Cell]] = [["response_id", "student_id", *marks, "language", "response", *more]]
    for number, kind in enumerate(drawn, 1):
        scores = [_as_rated(kind.get("score"), random) for _ in marks]
        is_scored = random.random() < spec["scored_share"]
        if stimuli:
            language = kind.get("language") or random.choice(list(stimuli))
            spans = stimuli[language].highlight(random.choice(kind["highlights"]), random)
            text = " ".join(stimuli[language].text[start:end] for start, end in spans)
            cells = [language, text, written_spans(spans), random.choice(spec["countries"][language])]
        else:
            language, template = kind.get("language", "en"), random.choice(kind["templates"])
            text = (
                choose(template, random) if spec.get("kind") == Item.Kind.ACTIONS else write(template, language, random)
            )
            cells = [language, text, random.choice("ABC")]
        rows.append([f"{number:04}", f"S{number:04}", *(score if is_scored else None for score in scores), *cells])
    return rows


def _as_rated(score: int | None, random: Random) -> int | None:
    if score is not None and random.random() < _RATER_ERROR_RATE:
        return score - 1 if score else 1
    return score
