from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("scoring", "0013_half_and_quarter_scores"),
    ]

    operations = [
        migrations.AddIndex(
            model_name="response",
            index=models.Index(
                condition=models.Q(("student_id", ""), _negated=True), fields=["item", "student_id"], name="by_student"
            ),
        ),
    ]
