"""The raters' queue. The page loads once, and each key posts an action and gets the next task in reply."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.defaultfilters import pluralize
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from clustering.clusters import display
from clustering.clusters.display import contents_of
from clustering.forms import TaskForm
from clustering.models import Check, Cluster, Task
from clustering.review import actions
from clustering.review.queue import RaterQueue, next_task, release_tasks, renew_lease
from clustering.review.undo import undo_task, undoable_tasks
from scoring.display.responses import show_prompts, show_responses
from scoring.engine.errors import InputError
from scoring.models import Code, ErrorKind, Item, Job, Referral
from scoring.projects.access import Ability, Access, item_access
from scoring.scores.ratings import parse_human_score

CODE_KEYS = {Code.BLANK: "b", Code.OFF_TOPIC: "o", Code.UNREADABLE: "x"}
_KIND_KEYS = {ErrorKind.SLIP: "p", ErrorKind.LEGITIMATE: "l", ErrorKind.WRONG: "w"}


def queue_page(request: HttpRequest, item_id: int) -> HttpResponse:
    item, access = item_access(request, item_id, Ability.RATE)
    context = access.context(
        item=item,
        adjudicating="adjudicate" in request.GET,
        has_digit_keys=set(item.scale) <= set(range(10)),
        codes=CODE_KEYS.items(),
        error_kinds=_KIND_KEYS.items(),
    )
    return render(request, "clustering/queue.html", context)


@require_POST
def act_on_task(request: HttpRequest, item_id: int) -> HttpResponse:
    """A refusal that the rater can mend comes back as `problem`, and the page stays as it is."""
    item, access = item_access(request, item_id, Ability.RATE)
    form = TaskForm(request.POST)
    if not form.is_valid():
        return JsonResponse(form.errors, status=400)
    posted, warning = form.cleaned_data, ""
    try:
        said = _act(item, access, posted)
    except actions.StaleError as error:
        said, warning = "", str(error)
    except InputError as error:
        return JsonResponse({"problem": str(error)})
    if posted["action"] in ("renew", "release"):
        return JsonResponse({})
    task = next_task(item=item, user=access.user, adjudicating=posted["adjudicating"])
    rater_queue = RaterQueue(item, access.user)
    context = _about_task(item, task) if task else about_the_end(rater_queue)
    left = len(list(rater_queue.questions())) if posted["adjudicating"] else rater_queue.clusters().count()
    return JsonResponse(
        {
            "html": render_to_string(
                f"clustering/{'_task' if task else '_queue_end'}.html",
                access.context(item=item, adjudicating=posted["adjudicating"], **context),
            ),
            "task": task.pk if task else None,
            "undoable": undoable_tasks(item, access.user).values_list("pk", flat=True).first(),
            "left": left,
            # Beside yellow clusters, this count would tell which tasks are blind checks.
            "singles": rater_queue.single_responses_left() if task and not left else 0,
            "said": said,
            "warning": warning,
        }
    )


def _act(item: Item, access: Access, posted: dict[str, Any]) -> str:
    """Gives what to tell the rater."""
    action, user = posted["action"], access.user
    if action not in TaskForm.ON_A_TASK:
        if action != "next":
            release_tasks(item=item, user=user, skipped_too=action == "unskip")
        return ""
    task = item.tasks.filter(pk=posted["task"] or 0, rater=user).first()
    if not task:
        raise actions.StaleError("That task is not yours, so nothing was done.")
    changes = {"unticked": posted["unticked"], "merged": posted["merged"]}
    if action in ("score", "alone"):
        human_score = parse_human_score(posted["human_score"], item)
        given = Code(human_score.code).label if human_score.code else human_score.score
        if action == "alone":
            actions.score_alone(
                task=task, variant=posted["variant"], human_score=human_score, error_kind=posted["error_kind"]
            )
            return f"Scored that member alone: {given}."
        actions.score_task(task=task, human_score=human_score, error_kind=posted["error_kind"], **changes)
        if task.kind == Task.Kind.ADJUDICATION:
            return f"Adjudicated: {given}."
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
    renew_lease(task)
    return ""


def _about_task(item: Item, task: Task) -> dict[str, Any]:
    """A blind check gets just what a cluster of one response gets, so that nothing gives it away."""
    response = task.response
    context: dict[str, Any] = {
        "prompts": show_prompts(item, first=response.language)[:1],
        "shown": display.drawn(item, response),
        "response": response,
        "flags": response.flag,
    }
    if cluster := task.cluster:
        offered = Cluster.objects.filter(item=item, number__in=cluster.similar).select_related("representative")
        leased = Task.objects.leased().filter(item=item, cluster__isnull=False).values("cluster")
        free = [other for other in offered.exclude(pk__in=leased) if other.is_waiting]
        context["cluster"], context["contents"] = cluster, contents_of(cluster)
        context["similar"] = [
            (other, display.compared(item, other.representative, response))
            for other in sorted(free, key=lambda other: cluster.similar.index(other.number))
        ]
    elif task.kind == Task.Kind.REFERRAL:
        context["referral"] = Referral.objects.waiting().filter(response=response).first()
    elif task.kind == Task.Kind.ADJUDICATION and (check := task.subject):
        context["check"], context["explained"] = check, show_responses(item, [response])[0]
        context["contents"] = contents_of(check.cluster) if check.cluster else None
    return context


def about_the_end(rater_queue: RaterQueue) -> dict[str, Any]:
    """Gives what to tell a rater for whom nothing is waiting."""
    return {
        "is_working": rater_queue.item.jobs.filter(state__in=Job.ACTIVE).exclude(kind=Job.Kind.LEARN).exists(),
        "skipped": rater_queue.tasks.filter(outcome=Task.Outcome.SKIPPED).count(),
        "leased": Task.objects.leased().filter(item=rater_queue.item).count(),
        "questions": Check.objects.filter(item=rater_queue.item).open().count(),
        "languages": rater_queue.membership.languages,
    }
