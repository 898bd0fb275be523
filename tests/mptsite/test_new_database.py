"""A new database is made from the models, and must be the one that all the migrations would make."""

import json
import subprocess
import sys
from contextlib import nullcontext

import pytest

from tests import servers

FROM_THE_FIRST_RELEASE = """
import json
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from authoring.models import Draft
from authoring.editor.math_trial import try_math_rubric
from scoring.models import MachineScore
from tests.mptsite.schemas import described, drop_every_table
from tests.support import PIZZA

call_command("migrate", verbosity=0)
new = described()
drop_every_table()

first = [(app, "0001_initial") for app in ("scoring", "authoring", "clustering")]
old = MigrationExecutor(connection).migrate(first).apps
project = old.get_model("scoring", "Project").objects.create(name="Old")
item = old.get_model("scoring", "Item").objects.create(project=project, key="q", max_score=2)
user = old.get_model("scoring", "User").objects.create(username="author")
old.get_model("authoring", "Draft").objects.create(item=item, name="D", content=PIZZA.to_data(), updated_by=user)
version = old.get_model("scoring", "RubricVersion").objects.create(item=item, number=1, content={}, created_by=user)
response = old.get_model("scoring", "Response").objects.create(item=item, key="r")
explained = "• matched “\\\\frac{1}{2} \\\\101”"
machine = old.get_model("scoring", "MachineScore").objects.create(
    response=response, version=version, engine_version=1, explanation=explained
)
call_command("migrate", verbosity=0)

assert MachineScore.objects.get().explanation == explained
for model in (machine, response, version):
    connection.cursor().execute(f"DELETE FROM {model._meta.db_table}")
draft = Draft.objects.get()
assert draft.rubric == PIZZA
assert draft.pins == []
assert try_math_rubric(draft.item, draft.rubric).total == 0
draft.delete()
for model in (item, project, user):
    connection.cursor().execute(f"DELETE FROM {model._meta.db_table}")
print(json.dumps([new, described()]))
"""


@pytest.mark.parametrize("database", [lambda: nullcontext(""), servers.postgresql], ids=["sqlite", "postgresql"])
@pytest.mark.slow
def test_the_first_release_s_database_keeps_its_work_and_becomes_like_a_new_one(database, tmp_path):
    with database() as url:
        environment = servers.clean_environment(MPT_DATA_DIR=str(tmp_path), DATABASE_URL=url)
        command = [sys.executable, "manage.py", "shell", "--no-imports", "-c", FROM_THE_FIRST_RELEASE]
        printed = subprocess.run(command, cwd=servers.ROOT, env=environment, stdout=subprocess.PIPE, check=True).stdout
    new, upgraded = json.loads(printed)
    assert new["scoring_response"]["columns"]
    assert new == upgraded
