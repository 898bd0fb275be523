from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("scoring", "0008_one_account_per_name"),
    ]

    operations = [
        migrations.AddField(
            model_name="import",
            name="attribute_names",
            field=models.JSONField(
                default=list,
                help_text="In the file's order, which PostgreSQL does not keep in a response's attributes.",
            ),
        ),
    ]
