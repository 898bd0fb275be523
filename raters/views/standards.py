"""The owner's page for what is asked of raters, in a project or in one item."""

from django.contrib import messages
from django.db import transaction
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from raters.forms import StandardForm
from raters.models import Example
from raters.standards import Standards, choose_what_raters_see, follow_project, set_standard
from scoring.accounts.notices import has_mail_server
from scoring.models import Item
from scoring.projects.access import Ability, Access, item_access, project_access


def scope_access(request: HttpRequest, item_id: int, project_id: int, ability: Ability) -> tuple[Item | None, Access]:
    """For a page that serves one item or a whole project, as its address says. One of the ids is 0."""
    return item_access(request, item_id, ability) if item_id else (None, project_access(request, project_id, ability))


def standard_page(request: HttpRequest, item_id: int = 0, project_id: int = 0) -> HttpResponse:
    """An item's page starts from the project's standard, and saving it gives the item its own."""
    item, access = scope_access(request, item_id, project_id, Ability.MANAGE)
    project, user = access.project, access.user
    if item and "follow" in request.POST:
        follow_project(item=item, user=user)
        messages.success(request, "The item is under the project's standard again.")
        return redirect(request.path)
    standards = Standards(project.pk)
    standard = standards.of(item_id or None)
    form = StandardForm(request.POST or None, standard)
    if form.is_valid():
        with transaction.atomic():
            set_standard(project=project, item=item, user=user, **form.cleaned_data)
            if not item:
                choose_what_raters_see(project=project, user=user, sees_all="sees_all" in request.POST)
        messages.success(request, "The standard is saved.")
        return redirect(request.path)
    items = [item] if item else standards.items_under(standard)
    examples = Example.objects.filter(item__in=items).in_use()
    context = access.context(item=item, form=form, standard=standard, has_mail_server=has_mail_server())
    context["counts"] = dict(examples.values_list("purpose").annotate(Count("pk")))
    context["wanted"] = standard.set_size * standard.most_attempts
    context["with_their_own"] = [] if item else project.items.filter(pk__in=standards.with_their_own)
    return render(request, "raters/standard.html", context)
