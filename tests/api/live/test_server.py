"""A real server and worker: the examples of docs/api.md, and then generated requests against what those made."""

import os
import re
import subprocess
import sys

import pytest
import requests

from api.errors import KINDS
from tests import servers

PAGE = (servers.ROOT / "docs" / "api.md").read_text(encoding="utf-8")
UNLIMITED = {"MPT_API_REQUESTS_PER_MINUTE": "0", "MPT_API_HEAVY_REQUESTS_PER_MINUTE": "0"}


def token_from_the_page(site):
    with requests.Session() as browser:
        browser.get(f"{site.url}/sign-in/")
        for path, form in (
            ("sign-in/?next=/tokens/", {"username": "admin", "password": site.password}),
            ("tokens/", {"name": "Tests", "scope": "full"}),
        ):
            page = browser.post(f"{site.url}/{path}", form | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]})
    return re.search(r"mpt_[\w-]{43}", page.text)[0]


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """What the examples leave behind, once they have run."""
    with (
        servers.studio(tmp_path_factory.mktemp("api"), MPT_API_CLUSTER_DELAY_SECONDS="1", **UNLIMITED) as site,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setenv("MPT_URL", site.url)
        patch.setenv("MPT_TOKEN", token_from_the_page(site))
        names = {}
        exec("\n".join(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)), names)
        yield names


def test_the_examples_and_that_a_worker_clusters_what_they_posted(made):
    shell = subprocess.run(re.search(r"```sh\n(.*?)```", PAGE, re.DOTALL)[1], shell=True, capture_output=True)
    assert b'"username":"admin"' in shell.stdout
    call, item = made["call"], made["item"]
    late = call("POST", f"items/{item}/responses/", {"response_id": "late", "text": "I counted"})
    assert servers.wait_until(lambda: call("GET", f"responses/{late['id']}/")["review"]["needed"], 30)


def test_the_page_has_every_error_and_setting(settings):
    names = [kind.code for kind in KINDS.values()] + [name for name in dir(settings) if name.startswith("MPT_API")]
    assert [name for name in names if f"`{name}`" not in PAGE] == []


def test_a_body_past_the_web_servers_own_limit_gets_the_one_shape(made):
    request = requests.Request("POST", f"{os.environ['MPT_URL']}/api/v1/projects/").prepare()
    request.headers["Content-Length"] = str(10**12)
    reply = made["session"].send(request)
    assert reply.status_code == 413
    assert reply.json()["code"] == "too_large"


def test_schemathesis_finds_no_error_and_no_mismatch(made, tmp_path):
    ids = {"project_id": made["project"], "item_id": made["item"], "draft_id": made["draft"]["id"], "number": 1}
    ids |= {"response_id": made["revised"]["id"], "job_id": 1, "rating_id": 1}
    known = "".join(f'"path.{name}" = {value}\n' for name, value in ids.items())
    config = (servers.ROOT / "schemathesis.toml").read_text()
    (tmp_path / "schemathesis.toml").write_text(f"{config}\n[parameters]\n{known}")
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{os.environ['MPT_URL']}/api/v1/schema/?format=json"]
    command += ["-H", f"Authorization: Bearer {os.environ['MPT_TOKEN']}", "--exclude-method", "DELETE"]
    command += ["--phases", "examples,fuzzing", "--seed", "1", "--max-examples", "4", "--no-shrink"]
    done = subprocess.run([*command, "--suppress-health-check", "all"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    assert int(re.search(r"(\d+) generated", done.stdout)[1]) > 100
