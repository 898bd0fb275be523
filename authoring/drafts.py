"""Creating and saving drafts."""

from django.utils import timezone

from authoring.models import Draft
from scoring.engine.rubric import Evidence, MathRule, Rubric, Trait
from scoring.models import Item, Job, User


class StaleDraftError(Exception):
    """Someone else saved the draft first."""

    def __init__(self, draft: Draft) -> None:
        super().__init__(f"{draft.updated_by} has saved this draft since you opened it.")


def create_draft(
    *, item: Item, user: User, name: str = "", rubric: Rubric | None = None, learned_by: Job | None = None
) -> Draft:
    if rubric is None:
        first = Trait(name="Trait 1", positive_evidence=(Evidence(equations=((MathRule(math=""),),)),))
        rubric = Rubric(min_score=item.min_score, traits=(first,))
    content = rubric.model_copy(update={"prompts": {}}).to_data()  # The item's own are added on publishing.
    name = name[:200] or f"Draft {item.drafts.count() + 1}"
    return Draft.objects.create(item=item, name=name, content=content, learned_by=learned_by, updated_by=user)


def save_draft(*, draft: Draft, user: User, revision: int, name: str, rubric: Rubric) -> Draft:
    """`revision` is the one that the changes were made to."""
    changes = {"name": name, "content": rubric.to_data(), "revision": revision + 1, "updated_at": timezone.now()}
    if not Draft.objects.filter(pk=draft.pk, revision=revision).update(updated_by=user, **changes):
        raise StaleDraftError(Draft.objects.filter(pk=draft.pk).first() or draft)
    return Draft(pk=draft.pk, item=draft.item, updated_by=user, **changes)
