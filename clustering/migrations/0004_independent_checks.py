from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def link_decisions_to_rulings(apps: Any, schema_editor: Any) -> None:
    """Until now only the adjudicator's task tied the two together."""
    checks = apps.get_model("clustering", "Check").objects
    tasks = apps.get_model("clustering", "Task").objects.filter(kind="adjudication", outcome="scored")
    for check, decision in list(tasks.filter(ratings__source="cluster").values_list("subject", "ratings")):
        checks.filter(pk=check).update(decision=decision)


class Migration(migrations.Migration):
    dependencies = [
        ("clustering", "0003_queue_and_links"),
        ("scoring", "0006_import_targets_and_response_order"),
    ]

    operations = [
        migrations.AddField(
            model_name="check",
            name="decision",
            field=models.ForeignKey(
                help_text="What took the ruling to the cluster.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="scoring.rating",
            ),
        ),
        migrations.AddField(
            model_name="check",
            name="ground",
            field=models.CharField(
                blank=True,
                choices=[
                    ("copy", "exact copies of a response that a rater scored"),
                    ("member", "responses that took the score of a similar one in their cluster"),
                    ("computed", "responses that were settled without a rater"),
                ],
                default="",
                max_length=10,
            ),
        ),
        migrations.AddField(
            model_name="check",
            name="is_independent",
            field=models.BooleanField(
                default=False,
                help_text="Its rater had no part in the score and was not shown it, and no party ruled on it.",
            ),
        ),
        migrations.AddField(
            model_name="check",
            name="is_sent_back",
            field=models.BooleanField(default=False, help_text="Scores with its ground have gone back to the raters."),
        ),
        migrations.AddField(
            model_name="cluster",
            name="answered_request",
            field=models.CharField(
                blank=True,
                default="",
                help_text="The last request. It comes back if its answer is undone.",
                max_length=500,
            ),
        ),
        migrations.AddField(
            model_name="cluster",
            name="request_answer",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="scoring.rating"
            ),
        ),
        migrations.AddField(
            model_name="task",
            name="is_kept",
            field=models.BooleanField(
                default=False, help_text="An undo of it was refused, so later ones pass it over."
            ),
        ),
        migrations.RunPython(link_decisions_to_rulings, migrations.RunPython.noop),
    ]
