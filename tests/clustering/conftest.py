import pytest

from clustering.models import ReviewPlan
from tests.clustering.steps import rate
from tests.snapshots import built_once
from tests.support import import_csv, run_jobs

ANSWERS = {
    "rights": ("the bill of rights", 6, "en"),
    "typo": ("the bill of rigths", 2, "en"),
    "lights": ("the bill of rihts", 1, "en"),
    "longer": ("it is called the bill of rights", 2, "en"),
    "gold": ("gold", 4, "en"),
    "droits": ("les droits", 3, "fr-CA"),
}


@pytest.fixture
def unrated(project, request):
    """Four clusters on a scale of 0 to 2, and no blind checks."""
    rows = [f"{key}{n},{text},{tag}" for key, (text, count, tag) in ANSWERS.items() for n in range(count)]

    def build():
        import_csv(project, "response_id,response,language\n" + "\n".join(rows), item="civics", scale=(0, 2))
        run_jobs()

    built_once(request, build)
    ReviewPlan.objects.update(second_share=0, audit_share=0)
    return project.items.get(key="civics")


@pytest.fixture
def ann(member):
    return member("rater", "ann")


@pytest.fixture
def bob(member):
    return member("rater", "bob")


@pytest.fixture
def doubled(unrated, ann):
    """Ann has given the largest cluster 2, and it waits for a second rater."""
    ReviewPlan.objects.update(second_share=1)
    task = rate(unrated, ann, 2)
    ReviewPlan.objects.update(second_share=0)
    return task
