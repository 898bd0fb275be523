from typing import Any

from django.db import migrations, models
from django.utils import timezone


def note_original_ids(apps: Any, schema_editor: Any) -> None:
    apps.get_model("api", "Change").objects.update(original_id=models.F("response"))


def end_tokens_of_removed_members(apps: Any, schema_editor: Any) -> None:
    """The audit log is all that tells of an earlier removal. Someone who is a member again keeps what works now."""
    events = apps.get_model("scoring", "Event").objects.filter(kind="membership").exclude(project=None)
    for token in apps.get_model("api", "Token").objects.filter(revoked_at=None):
        projects = set(token.user.memberships.values_list("project", flat=True))
        if token.project_id is None:
            removals = events.filter(text=f"Removed {token.user.username}.", created_at__gte=token.created_at)
            token.lost_projects.set(set(removals.values_list("project", flat=True)) - projects)
        elif token.project_id not in projects:
            token.revoked_at = timezone.now()
            token.save(update_fields=["revoked_at"])


class Migration(migrations.Migration):
    dependencies = [("api", "0002_lost_projects_and_original_ids")]

    operations = [
        migrations.RunPython(note_original_ids, migrations.RunPython.noop),
        migrations.RunPython(end_tokens_of_removed_members, migrations.RunPython.noop),
    ]
