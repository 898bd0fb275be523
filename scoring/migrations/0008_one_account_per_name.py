from django.db import migrations, models


class Migration(migrations.Migration):
    """It stands alone because PostgreSQL cannot alter a table in the transaction that has changed its rows."""

    dependencies = [("scoring", "0007_accounts_and_invitations")]

    operations = [migrations.AlterField("user", "folded_name", models.TextField(editable=False, unique=True))]
