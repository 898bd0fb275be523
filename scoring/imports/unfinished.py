"""Imports that have not taken their last step.

Such an import has `undone_by` and no counts, so it is undone unless it gets to its end. While it is at work, it keeps
touching an empty hidden project. Abandoning that project stops it before its next step.
"""

from django.db.models import QuerySet

from scoring.models import Import, Project, Staging, User
from scoring.projects.hidden import open_staging

_NAME = "(import {})"


def begin_import(project: Project, user: User, file_name: str, digest: str) -> tuple[Import, Staging]:
    """Stores an unfinished import, with the hidden project that shows it to be at work."""
    batch = project.imports.create(file_name=file_name[:255], digest=digest, created_by=user, undone_by=user)
    return batch, open_staging(serves=project.pk, name=_NAME.format(batch.pk))


def never_finished(project: Project) -> QuerySet[Import]:
    """Those that are under way, and those that were stopped."""
    return project.imports.filter(is_of_items=False, added=0, revised=0, unchanged=0).exclude(undone_by=None)


def is_under_way(batch: Import) -> bool:
    """Whether it may yet get to its end."""
    return _staging_of(batch).exists()


def stop_import(batch: Import) -> bool:
    """Keeps it from taking another step. Returns False if it has finished."""
    _staging_of(batch).update(is_abandoned=True)
    return Import.objects.filter(pk=batch.pk).exclude(undone_by=None).exists()


def _staging_of(batch: Import) -> QuerySet[Staging]:
    hidden = Project.objects.filter(name=_NAME.format(batch.pk))
    return Staging.objects.filter(serves=batch.project_id, project__in=hidden, is_abandoned=False)
