from allauth.mfa.utils import encrypt
from django.core.management import call_command
from django.db import migrations


def encrypt_keys(apps, schema_editor):
    for authenticator in apps.get_model("mfa", "Authenticator").objects.all():
        for place in authenticator.data.keys() & {"secret", "seed"}:
            authenticator.data[place] = encrypt(authenticator.data[place])
        authenticator.save(update_fields=["data"])


def create_cache_table(apps, schema_editor):
    call_command("createcachetable", database=schema_editor.connection.alias, verbosity=0)


class Migration(migrations.Migration):
    dependencies = [("mptsite", "0001_initial"), ("mfa", "0003_authenticator_type_uniq")]

    operations = [migrations.RunPython(create_cache_table), migrations.RunPython(encrypt_keys)]
