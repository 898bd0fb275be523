from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("api", "0001_initial"),
        ("scoring", "0008_one_account_per_name"),
    ]

    operations = [
        migrations.AddField(
            model_name="change",
            name="original_id",
            field=models.BigIntegerField(help_text="The id of `response`, which outlasts its deletion.", null=True),
        ),
        migrations.AddField(
            model_name="token",
            name="lost_projects",
            field=models.ManyToManyField(
                help_text="Those that its maker has been removed from since it was made.",
                related_name="+",
                to="scoring.project",
            ),
        ),
    ]
