from random import Random

import pytest

from clustering.models import ReviewPlan
from scoring.projects.members import create_project
from tests.support import import_csv, run_jobs


@pytest.fixture
def project(owner):
    """With the default, in which raters are shielded."""
    return create_project(name="Centre", owner=owner)


@pytest.fixture
def quiz(project):
    """On a scale of 0 to 2: thirty scored clusters and twelve unscored, each of two copies and a near copy."""
    random = Random(1)
    rows = []
    for number in range(42):
        text = " ".join("".join(random.choices("bcdfghklmnprstaeiou", k=7)) for _ in range(3))
        score = number % 3 if number < 30 else ""
        language = "fr" if number >= 40 else "en"
        rows += [f"{written},{score},{language}" for written in (text, text, f"{text}s")]
    import_csv(project, "response,score,language\n" + "\n".join(rows), item="quiz", scale=(0, 2))
    run_jobs()
    ReviewPlan.objects.update(second_share=0, audit_share=0)
    return project.items.get()


@pytest.fixture
def ann(member):
    return member("rater", "ann")


@pytest.fixture
def bob(member):
    return member("rater", "bob")
