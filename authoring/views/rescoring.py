"""The page that shows who would change if an item were scored again by the present engine."""

from collections import Counter

from django.contrib import messages
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from authoring.drafts.diff import rubric_diff, side_of
from authoring.drafts.rescoring import ChangeCount, count_more_changes, outdated_version, score_again
from scoring.display.responses import show_scored
from scoring.engine.errors import InputError
from scoring.engine.scorer import ENGINE_VERSION
from scoring.models import RubricVersion
from scoring.projects.access import Ability, item_access


@never_cache
def rescoring(request: HttpRequest, item_id: int) -> HttpResponse:
    item, access = item_access(request, item_id, Ability.AUTHOR)
    if request.method == "POST":
        try:
            added = score_again(item=item, user=access.user)
        except InputError as error:
            messages.error(request, str(error))
        else:
            messages.success(request, f"The item is being scored again, as {added}.")
        return redirect(item)
    context = access.context(item=item, version=outdated_version(item), latest=item.versions.first())
    if version := context["version"]:
        old = side_of(version)
        context |= {"old_engine": old.engine, "new_engine": ENGINE_VERSION, "problems": old.trial.errors}
        context |= {"old_name": "the scores in use", "new_name": f"engine {ENGINE_VERSION}"}
        context |= rubric_diff(old, old._replace(version=None), request.GET.dict())
        failing = [check for check in old.trial.check_pins(old.pins) if check.failures]
        context["failing"] = [
            (check, show_scored(check.pin.text, check.pin.language, check.result)) for check in failing
        ]
    return render(request, "authoring/rescoring.html", context)


@never_cache
def rescoring_count(request: HttpRequest, item_id: int) -> HttpResponse:
    """Each answer asks for the next, so that no request is long however many responses there are."""
    item, _ = item_access(request, item_id, Ability.AUTHOR)
    if not (version := outdated_version(item)):
        return HttpResponse()
    count = _count_from(request.GET.get("so_far", ""), version)
    try:
        count_more_changes(version, count)
    except InputError:
        return HttpResponse()  # The page says why the rubric cannot be used.
    context = {"item": item, "count": count, "changed": count.moves.total(), "moves": count.moves.most_common()}
    return render(request, "authoring/_rescoring_count.html", context | {"so_far": _signed(count, version)})


def _signed(count: ChangeCount, version: RubricVersion) -> str:
    """Signed, so that nobody can have the count begin at a held-out response of their choice."""
    return signing.dumps([count.last_response, count.compared, list(count.moves.items())], salt=_salt(version))


def _count_from(signed: str, version: RubricVersion) -> ChangeCount:
    try:
        last_response, compared, moves = signing.loads(signed, salt=_salt(version))
    except signing.BadSignature:
        return ChangeCount()
    return ChangeCount(last_response, compared, Counter({(old, new): size for (old, new), size in moves}))


def _salt(version: RubricVersion) -> str:
    return f"rescoring {version.pk}"
