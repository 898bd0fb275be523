"""The audit log. A change is recorded in its own transaction, and an export before its first byte is sent."""

from django.db.models import QuerySet

from scoring.models import Event, Project, User


def record(project: Project, user: User | None, kind: Event.Kind, text: str) -> None:
    Event.objects.create(project=project, project_name=project.name, kind=kind, text=text, created_by=user)


def events_of_deleted_projects(user: User) -> QuerySet[Event]:
    """The first account reads all of them, and anyone else their own deletions."""
    events = Event.objects.filter(project=None)
    return events if user.is_superuser else events.filter(created_by=user, kind=Event.Kind.DELETION)
