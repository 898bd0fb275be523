from typing import Any

from allauth.mfa.utils import encrypt
from django.db import migrations, models


def encrypt_keys(apps: Any, schema_editor: Any) -> None:
    for authenticator in apps.get_model("mfa", "Authenticator").objects.all():
        for place in authenticator.data.keys() & {"secret", "seed"}:
            authenticator.data[place] = encrypt(authenticator.data[place])
        authenticator.save(update_fields=["data"])


class Migration(migrations.Migration):
    dependencies = [("mptsite", "0001_initial"), ("mfa", "0003_authenticator_type_uniq")]

    operations = [
        migrations.CreateModel(
            name="SignInCacheEntry",
            fields=[
                ("cache_key", models.CharField(max_length=255, primary_key=True, serialize=False)),
                ("value", models.TextField()),
                ("expires", models.DateTimeField(db_index=True)),
            ],
        ),
        migrations.RunPython(encrypt_keys),
    ]
