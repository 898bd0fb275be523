"""The raters' queue. The page loads once, and each key posts an action and gets the next task in reply."""

from contextlib import nullcontext
from datetime import datetime
from typing import Any

from django.db import connection, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.defaultfilters import pluralize
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from clustering.clusters import display
from clustering.clusters.display import contents_of
from clustering.forms import TaskForm
from clustering.models import Cluster, Task
from clustering.review import actions
from clustering.review.queue import RaterQueue, next_task, renew_leases, responses_with_id
from clustering.review.rounds import RatingRound
from clustering.review.seeds import shown_cluster, shown_contents
from clustering.review.sending_back import note_for_raters, noted_referral
from clustering.review.undo import undo_task
from clustering.views.rounds import (
    CODE_KEYS,
    about_the_end,
    in_line,
    is_paused_by_checks,
    item_parts,
    round_access,
    with_parts,
)
from scoring.db.prepared import prepared
from scoring.db.prepared_values import IdSet, id_set
from scoring.display.responses import show_prompts, show_responses
from scoring.engine.errors import InputError
from scoring.feedback.given import GivenFeedback, read_feedback
from scoring.models import Code, ErrorKind, Item
from scoring.projects.access import Access
from scoring.scores.ratings import parse_human_score

_KIND_KEYS = {ErrorKind.SLIP: "p", ErrorKind.LEGITIMATE: "l", ErrorKind.WRONG: "w"}


def queue_page(request: HttpRequest, item_id: int = 0, project_id: int = 0) -> HttpResponse:
    _, _, context = round_access(request, item_id, project_id)
    context |= {"adjudicating": "adjudicate" in request.GET, "codes": CODE_KEYS.items()}
    return render(request, "clustering/queue.html", with_parts("queue", context) | {"error_kinds": _KIND_KEYS.items()})


@require_POST
def act_on_task(request: HttpRequest, item_id: int = 0, project_id: int = 0) -> HttpResponse:
    """A refusal that the rater can mend comes back as `problem`, and the page stays as it is."""
    with in_line():
        return _act_and_go_on(request, item_id, project_id)


def _act_and_go_on(request: HttpRequest, item_id: int, project_id: int) -> HttpResponse:
    rating_round, access, context = round_access(request, item_id, project_id)
    form = TaskForm(request.POST)
    if not form.is_valid():
        return JsonResponse(form.errors, status=400)
    posted, warning = form.cleaned_data, ""
    adjudicating = posted["adjudicating"]
    # One transaction waits for SQLite's lock and for the disk just once. PostgreSQL would hold several items' locks.
    with transaction.atomic() if connection.vendor == "sqlite" else nullcontext():
        try:
            said = _act(rating_round, posted, access)
        except actions.StaleError as error:
            said, warning = "", str(error)
        except InputError as error:
            return JsonResponse({"problem": str(error)})
        if posted["action"] in ("renew", "release"):
            return JsonResponse({})
        undoable = rating_round.last_undoable_id()
        # The latest step is spared, so that a slip can be undone, and a pause does not point at the check.
        if is_paused_by_checks(access, spared=undoable):
            rating_round, access, context = round_access(request, item_id, project_id)
            undoable = None
        start = None if posted["action"] == "undo" else posted["item"]
        found = rating_round.first_work(
            start, lambda item: next_task(item=item, user=access.user, adjudicating=adjudicating)
        )
    context["adjudicating"] = adjudicating
    reply: dict[str, Any] = {"said": said, "warning": warning, "undoable": undoable}
    if not found:
        if is_paused_by_checks(access):
            rating_round, access, _ = round_access(request, item_id, project_id)
        html = render_to_string("clustering/_queue_end.html", context | about_the_end(rating_round, access))
        reply |= {"html": html, "task": None, "item": None, "left": None, "singles": 0}
        if not access.limits.seeded:
            reply["left"] = sum(_left(RaterQueue(item, access.user), adjudicating) for item in rating_round.items)
        return JsonResponse(reply)
    item, task = found
    if posted["action"] == "undo" and not warning:
        undone = rating_round.tasks.filter(
            pk=posted["task"], response=task.response_id, outcome=Task.Outcome.UNDONE
        ).first()
        reply["feedback"] = GivenFeedback.of(undone.last_score() if undone else None).model_dump()
    rater_queue = RaterQueue(item, access.user)
    is_seeded = context["is_seeded"] = item.pk in access.limits.seeded
    # A seeded check would leave the count as it was.
    left = None if is_seeded and not adjudicating else _left(rater_queue, adjudicating)
    if project_id and (item.pk != posted["item"] or not posted["task"]):
        reply["parts"] = item_parts(item, "queue", context)
    reply |= {
        "html": render_to_string("clustering/_task.html", context | {"item": item} | _about_task(item, task, access)),
        "task": task.pk,
        "choices": reverse("feedback-choices", args=[item.pk]),
        "item": item.pk,
        "left": left,
        # Beside yellow clusters, this count would tell which tasks are blind checks.
        "singles": 0 if left or is_seeded else rater_queue.single_responses_left(),
    }
    return JsonResponse(reply)


def _left(rater_queue: RaterQueue, adjudicating: bool) -> int:
    return len(list(rater_queue.questions())) if adjudicating else rater_queue.count_clusters()


def _act(rating_round: RatingRound, posted: dict[str, Any], access: Access) -> str:
    """Gives what to tell the rater."""
    action = posted["action"]
    if action not in TaskForm.ON_A_TASK:
        if action != "next":
            rating_round.release(skipped_too=action == "unskip")
        return ""
    task = rating_round.task_with_id(posted["task"] or 0)
    if not task:
        raise actions.StaleError("That task is not yours, so nothing was done.")
    changes = {"unticked": posted["unticked"], "merged": posted["merged"]}
    if action in ("score", "alone"):
        human_score = parse_human_score(posted["human_score"], task.item, read_feedback(posted["feedback"]))
        given = Code(human_score.code).label if human_score.code else human_score.score
        if action == "alone":
            actions.score_alone(
                task=task, variant=posted["variant"], human_score=human_score, error_kind=posted["error_kind"]
            )
            return f"Scored that member alone: {given}."
        actions.score_task(task=task, human_score=human_score, error_kind=posted["error_kind"], **changes)
        if task.kind == Task.Kind.ADJUDICATION:
            return f"Adjudicated: {given}."
        if task.item_id in access.limits.seeded:
            return f"Scored: {given}."
        count = task.cluster.unrated if task.cluster else 1
        return f"Scored {count:,} response{pluralize(count)}: {given}."
    if action == "rearrange":
        actions.rearrange_task(task=task, **changes)
        return "Split off." if not posted["merged"] else "Split and merged." if posted["unticked"] else "Merged."
    if action == "flag":
        actions.flag_task(task=task, note=posted["note"])
        return "Flagged for an owner."
    if action == "skip":
        actions.skip_task(task=task)
        return "Skipped."
    if action == "undo":
        undo_task(task=task)
        return "Undone."
    renew_leases(task)
    return ""


def _about_task(item: Item, task: Task, access: Access) -> dict[str, Any]:
    """A blind check gets just what a cluster of one response gets, so that nothing gives it away."""
    [response] = responses_with_id(task.response_id)
    task.response = response
    context: dict[str, Any] = {
        "prompts": show_prompts(item, first=response.language)[:1],
        "shown": display.drawn(item, response),
        "response": response,
        "flags": response.flag,
    }
    if cluster := shown_cluster(task):
        context["cluster"] = cluster
        context["note"] = note_for_raters(cluster.request)
        context["contents"] = shown_contents(task, cluster)
        if item.pk not in access.limits.seeded:  # Only a live cluster has yellow ones to merge.
            context["similar"] = [
                (other, display.compared(item, other.representative, response)) for other in _mergeable(cluster)
            ]
    elif task.kind == Task.Kind.REFERRAL:
        context["referral"] = noted_referral(response)
    elif task.kind == Task.Kind.ADJUDICATION and (check := task.subject):
        context["check"] = check
        context["explained"] = None if access.is_shielded else show_responses(item, [response])[0]
        context["contents"] = contents_of(check.cluster) if check.cluster else None
    return context


def _mergeable(cluster: Cluster) -> list[Cluster]:
    """The similar yellow clusters that nobody has open, the most similar first."""
    if not cluster.similar:
        return []
    offered = _not_leased(cluster.item_id, id_set(cluster.similar), timezone.now())
    return sorted(
        (other for other in offered if other.is_waiting), key=lambda other: cluster.similar.index(other.number)
    )


@prepared
def _not_leased(item_id: int, numbers: IdSet, now: datetime) -> QuerySet[Cluster]:
    leased = Task.objects.filter(cluster=OuterRef("pk"), outcome=Task.Outcome.OPEN, expires_at__gt=now)
    return Cluster.objects.filter(~Exists(leased), item=item_id, number__any_of=numbers).select_related(
        "representative"
    )
