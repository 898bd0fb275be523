"""Upgrades a release's database that has names which are now one, a given password and a removed member's tokens."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from mptsite.datadir import DATABASE
from mptsite.server.backups import restore_backup
from tests.mptsite.test_migrate import manage

FILL_AND_UPGRADE = """
import json
from django.contrib.auth.hashers import make_password
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.test import Client

loader = MigrationLoader(connection)
old = loader.project_state(list(loader.applied_migrations)).apps
project, password = old.get_model("scoring", "Project").objects.first(), make_password("plums in the icebox")
users = {
    name: old.get_model("scoring", "User").objects.create(username=name, password=password)
    for name in ("Rob", "rob", "ROB-2", "gone", "given")
}
old.get_model("scoring", "User").objects.filter(username="given").update(has_given_password=True)
project.memberships.create(user=users["rob"], role="rater")
users["gone"].tokens.create(digest="tied", project=project)
users["gone"].tokens.create(digest="general")
project.events.create(kind="membership", text="Removed gone.")
call_command("migrate", verbosity=0, skip_checks=True)

def sign_in(name):
    data = {"username": name, "password": "plums in the icebox"}
    return Client(SERVER_NAME="localhost").post("/sign-in/", data).url[:10]

print(json.dumps([sign_in(name) for name in ("ROB", "rob-3", "given")]))
"""


@pytest.mark.slow
def test_every_account_survives_the_upgrade(tmp_path):
    restore_backup(source=Path(__file__).with_name("releases") / "scoring-0006.zip", folder=tmp_path)
    upgraded = manage(tmp_path, "manage.py", "shell", "--no-imports", "-c", FILL_AND_UPGRADE)
    assert "The account rob is now called rob-3" in upgraded.stderr
    assert json.loads(upgraded.stdout) == ["/", "/", "/password/"]
    with closing(sqlite3.connect(tmp_path / DATABASE)) as database:

        def column(query):
            return [value for (value,) in database.execute(query)]

        assert column("SELECT username FROM scoring_user WHERE username LIKE 'rob%' ORDER BY id") == [
            "Rob",
            "rob-3",
            "ROB-2",
        ]
        assert column("SELECT count(*) FROM scoring_event WHERE text LIKE 'The account rob is now%'") == [1]
        assert column("SELECT username FROM scoring_user WHERE given_password_expires_at IS NOT NULL")[-1] == "given"
        assert column("SELECT digest FROM api_token WHERE revoked_at IS NOT NULL") == ["tied"]
        assert column("SELECT digest FROM api_token t JOIN api_token_lost_projects ON token_id = t.id") == ["general"]
        assert column("SELECT count(*) FROM api_change WHERE original_id IS NOT response_id") == [0]
