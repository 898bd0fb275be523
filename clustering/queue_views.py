"""The raters' queue. The page loads once, and each key posts a turn and gets the next task in reply."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.defaultfilters import pluralize
from django.template.loader import render_to_string
from django.views.decorators.http import require_POST

from clustering import display, turns
from clustering.forms import TurnForm
from clustering.models import Check, Cluster, ReviewPlan, Task
from clustering.serving import Desk, next_task, release_tasks, renew_lease
from clustering.variants import contents_of
from scoring.access import Ability, Access, item_access
from scoring.engine.errors import InputError
from scoring.models import Code, ErrorKind, Item, Job, Referral
from scoring.ratings import parse_judgement

_CODE_KEYS = {Code.BLANK: "b", Code.OFF_TOPIC: "o", Code.UNREADABLE: "x"}
_KIND_KEYS = {ErrorKind.SLIP: "p", ErrorKind.LEGITIMATE: "l", ErrorKind.WRONG: "w"}


def queue_page(request: HttpRequest, item_id: int) -> HttpResponse:
    item, access = item_access(request, item_id, Ability.RATE)
    context = access.context(
        item=item,
        adjudicating="adjudicate" in request.GET,
        has_digit_keys=item.min_score >= 0 and item.max_score <= 9,
        codes=_CODE_KEYS.items(),
        error_kinds=_KIND_KEYS.items(),
        guidance=ReviewPlan.of(item).guidance,
        guide=display.guide(item),
    )
    return render(request, "clustering/queue.html", context)


@require_POST
def take_turn(request: HttpRequest, item_id: int) -> HttpResponse:
    """A refusal that the rater can mend comes back as `problem`, and the page stays as it is."""
    item, access = item_access(request, item_id, Ability.RATE)
    form = TurnForm(request.POST)
    if not form.is_valid():
        return JsonResponse(form.errors, status=400)
    turn, warning = form.cleaned_data, ""
    try:
        said = _act(item, access, turn)
    except turns.StaleError as error:
        said, warning = "", str(error)
    except InputError as error:
        return JsonResponse({"problem": str(error)})
    if turn["action"] in ("renew", "release"):
        return JsonResponse({})
    task = next_task(item=item, user=access.user, adjudicating=turn["adjudicating"])
    desk = Desk(item, access.user)
    context = _about_task(item, task) if task else _about_the_end(desk)
    return JsonResponse(
        {
            "html": render_to_string(
                f"clustering/{'_task' if task else '_queue_end'}.html",
                access.context(item=item, adjudicating=turn["adjudicating"], **context),
            ),
            "task": task.pk if task else None,
            "undoable": turns.undoable_tasks(item, access.user).values_list("pk", flat=True).first(),
            "left": (desk.questions(own_too=True) if turn["adjudicating"] else desk.clusters()).count(),
            "said": said,
            "warning": warning,
        }
    )


def _act(item: Item, access: Access, turn: dict[str, Any]) -> str:
    """Gives what to tell the rater."""
    action, user = turn["action"], access.user
    if action not in TurnForm.ON_A_TASK:
        if action != "next":
            release_tasks(item=item, user=user, skipped_too=action == "unskip")
        return ""
    task = item.tasks.filter(pk=turn["task"] or 0, rater=user).first()
    if not task:
        raise turns.StaleError("That task is not yours, so nothing was done.")
    changes = {"unticked": turn["unticked"], "merged": turn["merged"]}
    if action in ("score", "alone"):
        judgement = parse_judgement(turn["judgement"], item)
        given = Code(judgement.code).label if judgement.code else judgement.score
        if action == "alone":
            turns.score_alone(task=task, variant=turn["variant"], judgement=judgement, error_kind=turn["error_kind"])
            return f"Scored that member alone: {given}."
        turns.score_task(task=task, judgement=judgement, error_kind=turn["error_kind"], **changes)
        if task.kind == Task.Kind.ADJUDICATION:
            return f"Adjudicated: {given}."
        count = task.cluster.unrated if task.cluster else 1
        return f"Scored {count:,} response{pluralize(count)}: {given}."
    if action == "rearrange":
        turns.rearrange_task(task=task, **changes)
        return "Split off." if not turn["merged"] else "Split and merged." if turn["unticked"] else "Merged."
    if action == "flag":
        turns.flag_task(task=task, note=turn["note"])
        return "Flagged for an owner."
    if action == "skip":
        turns.skip_task(task=task)
        return "Skipped."
    if action == "undo":
        turns.undo_task(task=task)
        return "Undone."
    renew_lease(task)
    return ""


def _about_task(item: Item, task: Task) -> dict[str, Any]:
    """A blind check gets just what a cluster of one response gets, so that nothing gives it away."""
    response = task.response
    context: dict[str, Any] = {
        "prompts": display.prompts(item, response.language),
        "shown": display.drawn(item, response),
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
        context["check"], context["explained"] = check, display.explained(item, response)
        context["contents"] = contents_of(check.cluster) if check.cluster else None
    return context


def _about_the_end(desk: Desk) -> dict[str, Any]:
    return {
        "is_working": desk.item.jobs.filter(state__in=Job.ACTIVE).exclude(kind=Job.Kind.LEARN).exists(),
        "skipped": desk.tasks.filter(outcome=Task.Outcome.SKIPPED).count(),
        "leased": Task.objects.leased().filter(item=desk.item).count(),
        "questions": Check.objects.filter(item=desk.item).open().count(),
        "languages": desk.membership.languages,
    }
