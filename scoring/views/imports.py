"""Choosing a file, the list of imports, and undoing one."""

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from scoring.engine.errors import InputError
from scoring.forms import ImportForm, errors_on
from scoring.imports.options import Choices
from scoring.imports.run import import_responses
from scoring.imports.undo import undo_import
from scoring.imports.upload_storage import keep_upload
from scoring.imports.uploads import choose, page_after, summary_of
from scoring.models import Import
from scoring.projects.access import Ability, project_access

_IMPORTS_PER_PAGE = 20


def import_page(request: HttpRequest, project_id: int) -> HttpResponse:
    """The page's button asks for a preview. A script that posts without `preview` has its file imported at once."""
    access = project_access(request, project_id, Ability.IMPORT)
    project, user = access.project, access.user
    form = ImportForm(request.POST or None, request.FILES or None, initial={"item": request.GET.get("item", "")})
    if form.is_valid():
        sent = form.cleaned_data["file"]
        with errors_on(form), sent.open() as file:
            if "preview" in request.POST:
                upload = keep_upload(project=project, user=user, file=file, file_name=sent.name)
                choose(upload, Choices(item=form.cleaned_data["item"]))
                return redirect(upload)
            imported = import_responses(
                project=project, user=user, file=file, file_name=sent.name, options=form.options()
            )
            messages.success(request, summary_of(imported))
            for warning in imported.warnings:
                messages.warning(request, warning)
            return redirect(page_after(imported))
    imports = project.imports.select_related("created_by", "undone_by").defer("item_changes").order_by("-pk")
    context = access.context(
        form=form,
        page=Paginator(imports, _IMPORTS_PER_PAGE).get_page(request.GET.get("page")),
        waiting=project.uploads.filter(created_by=user, size__gt=0, outcome={}).defer("preview").order_by("-pk"),
        limit=settings.MPT_MAX_UPLOAD_BYTES,
    )
    return render(request, "scoring/import.html", context)


def undo_page(request: HttpRequest, import_id: int) -> HttpResponse:
    batch = get_object_or_404(Import, pk=import_id)
    access = project_access(request, batch.project_id, Ability.IMPORT)
    if batch.created_by != access.user and not access.can(Ability.MANAGE):
        raise PermissionDenied(f"Only {batch.created_by}, or an owner, can undo this import.")
    refusal = ""
    if request.method == "POST":
        try:
            kept = undo_import(batch=batch, user=access.user)
        except InputError as error:
            refusal = str(error)
        else:
            staying = f" These items stay, since they are in use: {', '.join(map(str, kept))}." if kept else ""
            messages.success(request, f"The import of {batch} is undone.{staying}")
            return redirect(access.project)
    new_items = [key for key, change in batch.item_changes.items() if not change["before"]]
    own = batch.responses.aggregate(
        added=Count("pk", filter=Q(revision=1)), revised=Count("pk", filter=Q(revision__gt=1))
    )
    context = access.context(batch=batch, refusal=refusal, new_items=new_items, **own)
    return render(request, "scoring/undo_import.html", context)
