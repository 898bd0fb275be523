import json
import subprocess
import sys
from itertools import count, cycle
from pathlib import Path
from typing import NamedTuple

import pytest

from tests import servers
from tests.integration.steps import Person

_ANSWERS = ["2 x 16 = 32 so 48", "it is 48", "I do not know", "déjà vu: =48", "seven pies", "twelve and a half"]
_item_numbers = count()


class Install(NamedTuple):
    urls: list[str]
    project: int
    owner: Person
    raters: list[Person]
    authors: list[Person]


def _with_people(folder, sites, environment):
    """Its raters, and its authors, are divided among the web processes."""
    environment = servers.clean_environment(
        **environment,
        DJANGO_SETTINGS_MODULE="mptsite.settings",
        MPT_DATA_DIR=str(folder / "data"),
        PYTHONPATH=str(servers.ROOT),
    )
    script = [sys.executable, "-P", Path(__file__).with_name("accounts.py")]
    made = json.loads(subprocess.run(script, env=environment, stdout=subprocess.PIPE, check=True).stdout)
    urls = [site.url for site in sites]
    people = {
        role: [Person(url=url, **account) for account, url in zip(accounts, cycle(urls))]
        for role, accounts in made["people"].items()
    }
    return Install(urls, made["project"], people["owner"][0], people["rater"], people["author"])


@pytest.fixture(scope="package")
def shared(tmp_path_factory):
    first, second = tmp_path_factory.mktemp("first"), tmp_path_factory.mktemp("second")
    with servers.postgresql() as database, servers.redis() as broker:
        environment = {"DATABASE_URL": database, "CELERY_BROKER_URL": broker, "MPT_SECRET_KEY": "k" * 50}
        with (
            servers.studio(first, **environment) as one,
            servers.studio(second, "--no-worker", **environment) as two,
        ):
            yield _with_people(first, [one, two], environment)


@pytest.fixture
def embedded(tmp_path):
    with servers.studio(tmp_path) as site:
        yield _with_people(tmp_path, [site], {})


@pytest.fixture
def item_id(shared):
    """A new item on a scale of 0 to 2, with six kinds of response, and attributes that are in no sorted order."""
    owner, key = shared.owner, f"q{next(_item_numbers)}"
    rows = (f"r{number},{_ANSWERS[number % 6]},Lee,{number % 3 + 9},FR\n" for number in range(36))
    table = "response_id,response,teacher,age,country\n" + "".join(rows)
    path = f"/projects/{shared.project}/import/"
    form = owner.hidden_fields(path) | {"item": key, "min_score": 0, "max_score": 2}
    assert owner.post(path, form, {"file": ("a.csv", table.encode())}).is_redirect
    (item,) = (item for item in owner.api(f"projects/{shared.project}/items/")["results"] if item["key"] == key)
    owner.wait_for_jobs(item["id"])
    return item["id"]
