from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("scoring", "0005_blind_turns"),
    ]

    operations = [
        migrations.AddField(
            model_name="staging",
            name="serves",
            field=models.BigIntegerField(help_text="The id of the project that it imports into.", null=True),
        ),
        migrations.AddIndex(
            model_name="response",
            index=models.Index(
                condition=models.Q(("is_current", True)), fields=["item", "id"], name="current_in_order"
            ),
        ),
    ]
