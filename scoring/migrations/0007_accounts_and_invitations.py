import sys
from datetime import timedelta
from itertools import count
from typing import Any

from django.db import migrations, models
from django.utils import timezone

from scoring.models.projects import AccountManager, fold_name

# Their holders were never told that they expire, so they get longer than a new temporary password does.
GIVEN_PASSWORDS_LAST = timedelta(days=30)


def fold_names(apps: Any, schema_editor: Any) -> None:
    """Of accounts whose names are now the same, the oldest keeps its name, and the others get a number."""
    users = list(apps.get_model("scoring", "User").objects.order_by("pk"))
    in_use = {fold_name(user.username) for user in users}
    given: set[str] = set()
    for user in users:
        if fold_name(user.username) in given:
            _rename(apps, user, in_use)
        user.folded_name = fold_name(user.username)
        given.add(user.folded_name)
        in_use.add(user.folded_name)
        user.save(update_fields=["username", "folded_name"])


def _rename(apps: Any, user: Any, in_use: set[str]) -> None:
    old = user.username
    name, space, ending = old.partition(" ")  # An archive's people are known by their ending.
    choices = (f"{name[: 140 - len(ending)]}-{number}{space}{ending}" for number in count(2))
    user.username = next(choice for choice in choices if fold_name(choice) not in in_use)
    text = f"The account {old} is now called {user.username}, because an older account has the same name."
    sys.stderr.write(f"{text}\n")
    for membership in user.memberships.all():
        project = membership.project
        project.events.create(project_name=project.name, kind="membership", text=text)


def limit_given_passwords(apps: Any, schema_editor: Any) -> None:
    users = apps.get_model("scoring", "User").objects.filter(has_given_password=True)
    users.update(given_password_expires_at=timezone.now() + GIVEN_PASSWORDS_LAST)


class Migration(migrations.Migration):
    dependencies = [("scoring", "0006_import_targets_and_response_order")]

    operations = [
        migrations.AlterModelManagers("user", [("objects", AccountManager())]),
        migrations.AddField("membership", "is_accepted", models.BooleanField(default=True)),
        migrations.AddField("user", "given_password_expires_at", models.DateTimeField(blank=True, null=True)),
        migrations.AddField("user", "folded_name", models.TextField(default="", editable=False), False),
        migrations.RunPython(fold_names, migrations.RunPython.noop),
        migrations.RunPython(limit_given_passwords, migrations.RunPython.noop),
    ]
