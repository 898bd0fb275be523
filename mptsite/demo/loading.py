"""Loads the demo through the same use cases as the pages."""

import io
import tomllib
from importlib.resources import files
from random import Random
from typing import Any

from django.db import transaction

from authoring.drafts import create_draft
from authoring.learning import start_learning
from mptsite.demo.writing import write
from scoring.engine.rubric_files import parse_rubric
from scoring.engine.tables.writing import Cell, csv_chunks
from scoring.importing import ImportOptions, import_responses
from scoring.items import create_item, update_item
from scoring.jobs.running import run_job
from scoring.models import Job, Project, User
from scoring.projects import create_project
from scoring.publishing import publish_rubric

DESCRIPTION = (
    "Synthetic responses, generated from templates, with model-labelled scores. "
    "They are here to show the pages. No figure from them says anything about quality."
)
_RATER_ERROR_RATE = 0.02


def load_demo(*, owner: User) -> None:
    if Project.objects.filter(is_demo=True).exists():
        return
    with transaction.atomic():
        project = create_project(name="Demo (synthetic)", description=DESCRIPTION, owner=owner, is_demo=True)
        for file in sorted((files(__package__) / "items").iterdir(), key=lambda file: file.name):
            _load_item(project, owner, file.name.removesuffix(".toml"), tomllib.loads(file.read_text(encoding="utf-8")))
    # Done here, so that the first page is not empty. Learning is left to the worker.
    for kind in (Job.Kind.SCORE, Job.Kind.CLUSTER):
        for job in Job.objects.filter(item__project=project, kind=kind):
            run_job(job.pk)


def _load_item(project: Project, owner: User, key: str, spec: dict[str, Any]) -> None:
    scale = {"min_score": 0, "max_score": spec["max_score"]}
    item = create_item(project=project, key=key, **scale)
    update_item(item=item, user=owner, title=spec["title"], prompts=spec["prompts"], **scale)
    table = "".join(csv_chunks(_rows(key, spec))).encode()
    import_responses(
        project=project, user=owner, file=io.BytesIO(table), file_name=f"{key}.csv", options=ImportOptions(item=key)
    )
    if "rubric" in spec:
        rubric = parse_rubric(spec["rubric"])
        publish_rubric(item=item, rubric=rubric, user=owner, note="First rubric")
        create_draft(item=item, user=owner, name="Working draft", rubric=rubric)
    if spec.get("learn"):
        start_learning(item=item, user=owner, preset="best", seed=0)


def _rows(key: str, spec: dict[str, Any]) -> list[list[Cell]]:
    random = Random(key)
    kinds = spec["responses"]
    drawn = random.choices(kinds, [kind["weight"] for kind in kinds], k=spec["count"])
    rows: list[list[Cell]] = [["response_id", "student_id", "language", "response", "score", "school"]]
    for number, kind in enumerate(drawn, 1):
        language, score = kind.get("language", "en"), kind.get("score")
        if score is not None and random.random() < _RATER_ERROR_RATE:
            score = score - 1 if score else 1
        is_scored = random.random() < spec["scored_share"]
        text = write(random.choice(kind["templates"]), language, random)
        rows.append(
            [f"{number:04}", f"S{number:04}", language, text, score if is_scored else None, random.choice("ABC")]
        )
    return rows
