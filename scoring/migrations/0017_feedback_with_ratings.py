import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("scoring", "0016_drafting_and_publishing_jobs"),
    ]

    operations = [
        migrations.AddField(
            model_name="rating",
            name="comment",
            field=models.TextField(blank=True, default="", help_text="For the student, one comment on each line."),
        ),
        migrations.AddField(
            model_name="rating",
            name="traits",
            field=models.JSONField(default=None, help_text="The names that the rater ticked. Null if none.", null=True),
        ),
        migrations.CreateModel(
            name="ListedComment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("comment", models.CharField(max_length=500)),
                (
                    "created_by",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "item",
                    models.ForeignKey(
                        help_text="Null: for every item.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="scoring.item",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="comments", to="scoring.project"
                    ),
                ),
            ],
        ),
    ]
