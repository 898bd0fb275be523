import re
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from typing import NamedTuple

import requests

from tests.servers import wait_until


class Person(NamedTuple):
    """An account at one web process, with its API token and its browser's cookies."""

    name: str
    url: str
    token: str
    cookies: dict

    def call(self, method, path, body=None):
        headers = {"Authorization": f"Bearer {self.token}"}
        return requests.request(method, f"{self.url}/api/v1/{path}", json=body, headers=headers, timeout=60)

    def api(self, path, body=None):
        """Gets, or posts the body, and expects that to succeed."""
        reply = self.call("GET" if body is None else "POST", path, body)
        assert reply.ok, reply.text
        return reply.json()

    def get(self, path):
        reply = requests.get(self.url + path, cookies=self.cookies, timeout=60)
        assert reply.ok, reply.text
        return reply

    def hidden_fields(self, path):
        return dict(re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', self.get(path).text))

    def post(self, path, form, files=None):
        return requests.post(
            self.url + path, form, files=files, cookies=self.cookies, allow_redirects=False, timeout=60
        )

    def wait_for_jobs(self, item_id):
        def states():
            return {job["state"] for job in self.api(f"items/{item_id}/jobs/")["results"]}

        wait_until(lambda: not states() & {"queued", "running"})
        assert "failed" not in states()


def at_once(people, action):
    """What `action` gives for each person, when all of them start it at the same moment."""
    start = Barrier(len(people))

    def act(person):
        start.wait()
        return action(person)

    with ThreadPoolExecutor(len(people)) as pool:
        return list(pool.map(act, people))
