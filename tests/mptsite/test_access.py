"""Walks every route as each kind of visitor."""

from itertools import product

import pytest
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse

from api.tokens import create_token
from authoring.comparisons.plans import start_comparison
from authoring.drafts.drafts import create_draft
from authoring.learning.runs import start_learning
from scoring.models import User
from scoring.projects.items import create_item
from scoring.scores.ratings import HumanScore, rate_response
from tests.support import PIZZA, import_csv, publish

ALL = {"owner", "author", "rater", "developer"}
AUTHORS, RATERS, REVIEWERS, OWNER = {"owner", "author"}, {"owner", "rater"}, ALL - {"author"}, {"owner"}
DEVELOPERS = {"owner", "developer"}
OPEN = {"health", "account_login", "schema"}
PERSONAL = {"open-archive", "restoring", "projects", "password", "logout", "deleted-projects"}
OPEN |= {"reference", "choose-password"}
PERSONAL |= {"tokens", "revoke-token", "api-caller", "api-projects", "invitation"}
OPEN |= {"mfa_authenticate", "provider", "openid_connect_callback"}
PERSONAL |= {"account_reauthenticate", "mfa_reauthenticate", "socialaccount_connections", "link-provider", "mfa_index"}
PERSONAL |= {f"mfa_{verb}_totp" for verb in ("activate", "deactivate")}
PERSONAL |= {f"mfa_{verb}_recovery_codes" for verb in ("view", "generate", "download")}
GET = {
    "invite-many": OWNER,
    **dict.fromkeys(["project", "item", "responses", "response", "item-jobs", "version-guide"], ALL),
    **dict.fromkeys(["members", "project-scores", "export", "item-scores"], OWNER),
    **dict.fromkeys(["import", "new-item", "item-settings", "rubrics", "version-file", "editor", "publish"], AUTHORS),
    **dict.fromkeys(["draft-file", "learning", "learning-run", "run-progress"], AUTHORS),
    **dict.fromkeys(["draft-guide", "compare", "copy-rubric", "study", "rescoring", "rescoring-count"], AUTHORS),
    **dict.fromkeys(["clusters", "cluster", "quality"], REVIEWERS),
    **dict.fromkeys(["languages", "findings-report", "link", "finding", "project-findings"], DEVELOPERS),
    "queue": RATERS,
    "board": RATERS,
    **dict.fromkeys(["feedback-choices", "comments"], RATERS),
    **dict.fromkeys(["student-reports", "student-report", "pass-comments", "correct-answers"], OWNER),
    **dict.fromkeys(["project-queue", "project-board"], RATERS),
    "review-settings": OWNER,
    **dict.fromkeys(["item-kind", "question-columns", "wordings"], AUTHORS),
    **dict.fromkeys(["audit-log", "deletion"], OWNER),
    **dict.fromkeys(["compare-runs", "all-items", "model-answers", "bulk-step"], AUTHORS),
    **dict.fromkeys(["evaluation", "report", "report-file", "report-responses", "drift"], ALL),
    **dict.fromkeys(["comparisons", "comparison"], AUTHORS),
    "report-rsmtool": OWNER,
    **dict.fromkeys(["project-export", "project-archive"], OWNER),
    **dict.fromkeys(["upload", "upload-problems", "undo-import"], AUTHORS),
    **dict.fromkeys(["project-scores-xlsx", "project-scores-jsonl", "item-scores-xlsx", "item-scores-jsonl"], OWNER),
    "report-sample": RATERS,
    **dict.fromkeys(["students", "student", "weights", "send-scores", "release"], OWNER),
    "re-marks": RATERS,
    "test-verdict": ALL,
    "test-sample": RATERS,
    "analysis": DEVELOPERS,
    **dict.fromkeys(["examples", "propose-examples"], AUTHORS),
    **dict.fromkeys(["item-standard", "project-standard", "raters", "rater", "send-back"], OWNER),
    **dict.fromkeys(["item-practice", "project-practice"], RATERS),
    "item-qualifying": {"rater"},
    "project-qualifying": {"rater"},
}
POST = {
    "change-member": OWNER,
    **dict.fromkeys(["ask-re-mark", "propose-tolerance"], OWNER),
    "survey": DEVELOPERS,
    "mark-example": AUTHORS,
    "unlist-comment": RATERS,
    **dict.fromkeys(["project-turn", "project-screen"], RATERS),
    "draft-from-answers": AUTHORS,
    "untick-column": AUTHORS,
    "report-defaults": OWNER,
    **dict.fromkeys(["cancel-job", "retry-job", "new-draft", "draft-from-version", "preview", "delete-draft"], AUTHORS),
    **dict.fromkeys(["open-run", "take-trait"], AUTHORS),
    **dict.fromkeys(["score-of-traits", "suggestions", "stress", "restore"], AUTHORS),
    **dict.fromkeys(["rate", "undo-rating", "decide", "rearrange", "turn", "screen"], RATERS),
}

API = {
    "api-project": {"GET": ALL},
    "api-members": {"GET": OWNER, "POST": OWNER},
    "api-member": {"PATCH": OWNER, "DELETE": OWNER},
    **{f"api-{name}": {"GET": ALL, "POST": AUTHORS} for name in ("items", "responses")},
    "api-item": {"GET": ALL, "PATCH": AUTHORS},
    "api-item-drafts": {"GET": AUTHORS, "POST": AUTHORS},
    "api-draft": {"GET": AUTHORS, "PUT": AUTHORS, "DELETE": AUTHORS},
    "api-version": {"GET": AUTHORS},
    "api-finding": {"GET": DEVELOPERS, "PATCH": DEVELOPERS},
    "api-findings": {"GET": DEVELOPERS},
    "api-survey": {"POST": DEVELOPERS},
    **{
        f"api-{name}": {"GET": ALL} for name in ("response", "progress", "versions", "jobs", "job", "ratings", "report")
    },
    **{f"api-{name}": {"GET": OWNER} for name in ("changes", "project-export", "item-export")},
    **{f"api-{name}": {"GET": REVIEWERS} for name in ("clusters", "cluster")},
    **{f"api-{name}": {"GET": OWNER} for name in ("totals", "totals-file")},
    "api-stress": {"GET": AUTHORS},
    "api-draft-from-answers": {"POST": AUTHORS},
    **{f"api-{name}": {"POST": AUTHORS} for name in ("batch", "publish", "preview", "learning", "learned-draft")},
    **{f"api-{name}": {"POST": AUTHORS} for name in ("cancel-job", "retry-job", "imports")},
    **{f"api-{name}": {"POST": RATERS} for name in ("decision", "undo-decision", "rate", "undo-rating")},
    **{f"api-{name}": {"POST": AUTHORS, "DELETE": AUTHORS} for name in ("correction", "referral")},
}


def routes(patterns=None):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        yield from routes(entry.url_patterns) if isinstance(entry, URLResolver) else [entry]


def test_every_route_is_listed_here():
    assert {route.name for route in routes()} == {*OPEN, *PERSONAL, *GET, *POST, *API}


@pytest.mark.parametrize("visitor", ["anonymous", "outsider", *sorted(ALL)])
@pytest.mark.slow
def test_who_may_use_each_route(client, item, owner, member, visitor):
    user = member(visitor, "visitor") if visitor in ALL else User.objects.create_user("visitor")
    response = item.responses.filter(partition="development").first()
    publish(item)
    trainee = member("rater", "trainee")
    ids = {
        "project_id": item.project_id,
        "item_id": item.pk,
        "number": 1,
        "step_name": "publish",
        "upload_id": item.project.uploads.create(created_by=user, size=1).pk,
        "import_id": item.project.imports.create(created_by=user).pk,
        "finding_id": item.findings.create(kind="scores", weight=1, sentence="They differ.").pk,
        "response_id": response.pk,
        "pause_id": item.project.pauses.create(rater=trainee).pk,
        "comment_id": item.project.comments.create(comment="Show your work.", created_by=user).pk,
        "membership_id": owner.memberships.get().pk,
        "rating_id": rate_response(response=response, user=user, human_score=HumanScore(1)).pk,
        "draft_id": create_draft(item=item, user=owner, rubric=PIZZA).pk,
        "job_id": start_learning(item=item, user=owner, preset="paper", seed=0).pk,
    }
    short = create_item(project=item.project, key="short", min_score=0, max_score=1, kind="short")
    special = {"study": {"draft_id": create_draft(item=short, user=owner).pk}}
    special["comparison"] = {
        "job_id": start_comparison(items=[item], contenders=["in-use", "word"], user=owner, splits=0).pk
    }
    import_csv(item.project, "item,student_id,response,score\nshort,ada,48,1\n")
    special["student"] = {"response_id": short.responses.get().pk}
    special["rater"] = {"membership_id": trainee.memberships.get().pk}
    special["student-report"] = special["student"]
    special["api-job"] = {"job_id": item.jobs.filter(kind="score").get().pk}
    bearer = {"Authorization": "Bearer unknown"}
    if visitor != "anonymous":
        client.force_login(user)
        bearer = {"Authorization": f"Bearer {create_token(user=user, name='Test')[1]}"}
    for route in routes():
        if route.name in OPEN | PERSONAL:
            continue
        url = reverse(
            route.name, kwargs={name: ids[name] for name in route.pattern.converters} | special.get(route.name, {})
        )
        if route.name in API:
            check_api_route(route, url, visitor, [client, Client(headers=bearer)])
            continue
        with transaction.atomic():
            page = client.get(url) if route.name in GET else client.post(url, content_type="application/json")
            transaction.set_rollback(True)
        if visitor == "anonymous":
            assert page.url.startswith("/sign-in/"), url
        elif visitor in (GET | POST)[route.name]:
            assert page.status_code in ((200,) if route.name in GET else (201, 302, 400)), url
        else:
            assert page.status_code == (404 if visitor == "outsider" else 403), url


def check_api_route(route, url, visitor, clients):
    """Each of its methods, with a session and with a token."""
    view = route.callback.view_class()
    assert set(view.allowed_methods) - {"OPTIONS"} == API[route.name].keys(), url
    for (method, roles), client in product(API[route.name].items(), clients):
        with transaction.atomic():
            status = client.generic(method, url).status_code
            transaction.set_rollback(True)
        if visitor == "anonymous":
            assert status == (403 if hasattr(view, "serves_editor") and client is clients[0] else 401), url
        elif visitor in roles:
            assert status in ((200,) if method == "GET" else (200, 201, 202, 204, 400, 422)), (method, url)
        else:
            assert status == (404 if visitor == "outsider" else 403), (method, url)


def test_an_author_never_sees_a_held_out_response(client, item, member):
    held_out = item.responses.filter(partition="held_out").first()
    client.force_login(member("author"))
    assert client.get(held_out.get_absolute_url()).status_code == 404
    assert client.get(f"/items/{item.pk}/responses/?partition=held_out").context["rows"] == []


@pytest.mark.django_db
@pytest.mark.parametrize("url", ["/healthz", "/api/v1/schema/", "/sign-in/", "/static/plotly/plotly.min.js"])
def test_open_routes_need_no_sign_in(client, url):
    assert client.get(url).status_code == 200
