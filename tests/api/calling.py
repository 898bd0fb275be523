"""Calls the API with a token, as another system would."""

import json

from django.test import Client

from api.tokens import create_token


class Caller:
    def __init__(self, user, **options):
        self.token, self.secret = create_token(user=user, name="Test", **options)
        self.client = Client(headers={"Authorization": f"Bearer {self.secret}"}, enforce_csrf_checks=True)

    def send(self, method, path, body=None):
        content = body if isinstance(body, bytes) else b"" if body is None else json.dumps(body).encode()
        return self.client.generic(method, f"/api/v1/{path}", content, "application/json")

    def get(self, path, **query):
        reply = self.client.get(f"/api/v1/{path}", query)
        assert reply.status_code == 200, reply.content
        return reply.json()

    def listed(self, path, **query):
        return self.get(path, limit=1000, **query)["results"]

    def post(self, path, body=None):
        reply = self.send("POST", path, body)
        assert reply.status_code in (200, 201, 202), reply.content
        return reply.json()

    def deliver(self, item, key, text="", **more):
        return self.post(f"items/{item.pk}/responses/", {"response_id": key, "text": text, **more})


class Follower:
    """Keeps a copy of a project's scores by the feed alone."""

    def __init__(self, caller, project, limit=1000):
        self.caller, self.path, self.query = caller, f"projects/{project.pk}/score-changes/", {"limit": limit}
        self.project, self.scores = project, {}
        self.names = {}

    def catch_up(self):
        news = []
        while True:
            page = self.caller.get(self.path, **self.query)
            self.query["cursor"] = page["cursor"]
            news += page["results"]
            if not page["has_more"]:
                break
        for change in news:
            name = self.names.setdefault(change["original_id"], (change["item"], change["response_id"]))
            if change["status"] in ("deleted", "superseded"):
                self.scores.pop(name, None)
            else:
                self.scores[name] = tuple(change[field] for field in ("revision", "score", "source", "provisional"))
        return news

    def stored_scores(self):
        fields = ("key", "revision", "final__score", "final__source", "final__is_provisional")
        return {
            (item.key, key): tuple(rest)
            for item in self.project.items.all()
            for key, *rest in item.current_responses().values_list(*fields)
        }


def error_of(reply):
    """Checks the one shape, and gives the status, the code and the first field."""
    body = reply.json()
    assert body.keys() == {"code", "detail", "problems"}
    assert body["problems"][0]["message"] in body["detail"]
    assert all(problem.keys() == {"field", "message"} for problem in body["problems"])
    return reply.status_code, body["code"], body["problems"][0]["field"]
