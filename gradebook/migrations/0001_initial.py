import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import scoring.models.fields


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("scoring", "0014_responses_by_student"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="ReleasedItem",
            fields=[
                (
                    "item",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="released",
                        serialize=False,
                        to="scoring.item",
                    ),
                ),
                ("max_score", scoring.models.fields.ScoreField()),
            ],
        ),
        migrations.CreateModel(
            name="ReleasedScore",
            fields=[
                (
                    "response",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="released",
                        serialize=False,
                        to="scoring.response",
                    ),
                ),
                ("score", scoring.models.fields.ScoreField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="RepeatRule",
            fields=[
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="repeat_rule",
                        serialize=False,
                        to="scoring.project",
                    ),
                ),
                (
                    "counted",
                    models.CharField(
                        choices=[("agreed", "Agreed"), ("first", "First"), ("last", "Last"), ("highest", "Highest")],
                        max_length=10,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Release",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("provisional", models.PositiveIntegerField(help_text="How many scores were still provisional.")),
                ("unscored", models.PositiveIntegerField(help_text="How many responses had no score.")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "created_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "project",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="release", to="scoring.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Amendment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("old_score", scoring.models.fields.ScoreField(null=True)),
                ("new_score", scoring.models.fields.ScoreField(null=True)),
                (
                    "change",
                    models.TextField(
                        blank=True, help_text="A sentence on a change that is not of one response's score."
                    ),
                ),
                ("note", models.CharField(max_length=500, verbose_name="reason")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "created_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "response",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="amendments",
                        to="scoring.response",
                    ),
                ),
                (
                    "release",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="amendments", to="gradebook.release"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Weight",
            fields=[
                (
                    "item",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="weight",
                        serialize=False,
                        to="scoring.item",
                    ),
                ),
                (
                    "factor",
                    models.FloatField(
                        validators=[
                            django.core.validators.MinValueValidator(0),
                            django.core.validators.MaxValueValidator(1000),
                        ]
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(condition=models.Q(("factor__range", (0, 1000))), name="weight_in_range")
                ],
            },
        ),
        migrations.CreateModel(
            name="ReMark",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "note",
                    models.CharField(help_text="The rater is not shown it.", max_length=500, verbose_name="reason"),
                ),
                (
                    "first_score",
                    scoring.models.fields.ScoreField(
                        help_text="The points that the response had when the request was made."
                    ),
                ),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("waiting", "Waits for a rater"),
                            ("confirmed", "The score was confirmed"),
                            ("changed", "The score was changed"),
                            ("overruled", "The score stayed, because it has a ruling or waits for a check"),
                            ("withdrawn", "The request was withdrawn"),
                        ],
                        default="waiting",
                        max_length=10,
                    ),
                ),
                ("score", scoring.models.fields.ScoreField(help_text="The rater's points.", null=True)),
                (
                    "code",
                    models.CharField(
                        blank=True,
                        choices=[("blank", "Blank"), ("off_topic", "Off topic"), ("unreadable", "Unreadable")],
                        max_length=20,
                    ),
                ),
                (
                    "could_see_first",
                    models.BooleanField(default=False, help_text="The rater had the first score on view before."),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("closed_at", models.DateTimeField(null=True)),
                (
                    "closed_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "created_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="re_marks", to="scoring.item"
                    ),
                ),
                (
                    "response",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="re_marks", to="scoring.response"
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("outcome", "waiting")), fields=("response",), name="one_re_mark_at_a_time"
                    )
                ],
            },
        ),
    ]
