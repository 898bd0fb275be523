from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("scoring", "0010_items_in_order_of_creation"),
    ]

    operations = [
        migrations.AddField(
            model_name="itemtext",
            name="guide",
            field=models.TextField(blank=True, default=""),
        ),
        migrations.AddField(
            model_name="itemtext",
            name="model_answers",
            field=models.JSONField(blank=True, default=list, help_text="Each is one line of text."),
        ),
    ]
