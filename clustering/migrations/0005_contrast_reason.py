from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("clustering", "0004_independent_checks"),
    ]

    operations = [
        migrations.AlterField(
            model_name="cluster",
            name="reason",
            field=models.CharField(
                choices=[
                    ("decided", "A rater decided"),
                    ("rated", "Its human scores agree"),
                    ("neighbours", "Similar rated responses agree"),
                    ("rubric_and_neighbours", "The rubric and similar rated responses agree"),
                    ("ratings_conflict", "Its human scores conflict"),
                    ("rubric_disagrees", "On some members the rubric disagrees with nearby ratings"),
                    ("second_opinion", "On some members the second opinion disagrees with the rubric"),
                    ("neighbours_split", "Similar rated responses differ in score"),
                    ("flagged", "It has a flagged or blank response"),
                    ("unknown", "Nothing like it has been rated"),
                    ("contrast", "It differs from the rated responses most like it in a word that may matter"),
                    ("unsure", "Its likely score is not sure enough for the chosen error level"),
                    ("set_apart", "A rater took it out of another cluster"),
                    ("questioned", "It waits for adjudication"),
                    ("requested", "It was sent to the raters"),
                    ("pending", "Its colour is being worked out"),
                ],
                default="pending",
                max_length=30,
            ),
        ),
    ]
