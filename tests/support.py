"""Helpers that many tests share."""

import csv
import io

from scoring.engine.rubric_files import parse_rubric
from scoring.engine.scorer import Scorer
from scoring.imports.options import ImportOptions
from scoring.imports.run import import_responses
from scoring.jobs.runner import run_job
from scoring.models import Job, Role
from scoring.scores.publish import publish_rubric


def trait(name, *groups, **more):
    return {"name": name, "positive_evidence": [{"name": name, "equations": list(groups)}], **more}


def rubric(*traits, **more):
    return parse_rubric({"traits": list(traits), **more})


PIZZA = rubric(trait("Method", ["2*16"]), trait("Answer", ["48"]))


def score(rule, response, language="en"):
    return Scorer(rubric(trait("T", [rule]))).score(response, language)


def holds(rule, response, language="en"):
    result = score(rule, response, language)
    assert result.explanation, result.failure
    return result.score == 1


def owner_of(project):
    return project.memberships.filter(role=Role.OWNER).first().user


def import_csv(project, text, **options):
    file = io.BytesIO(text.encode())
    return import_responses(
        project=project, user=owner_of(project), file=file, file_name="a.csv", options=ImportOptions(**options)
    )


def run_jobs():
    """Does here what a worker would."""
    while job := Job.objects.filter(state=Job.State.QUEUED).order_by("pk").first():
        run_job(job.pk)
        job.refresh_from_db()
        assert job.state == Job.State.DONE, job.error


def publish(item, content=PIZZA):
    version = publish_rubric(item=item, rubric=content, user=owner_of(item.project))
    run_jobs()
    item.refresh_from_db()
    return version


def final(item, key):
    score = item.current_responses().get(key=key).final
    return score.score, score.source, score.is_provisional


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"), newline="")))
