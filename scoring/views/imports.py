from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string

from scoring.access import Ability, project_access
from scoring.forms import ImportForm, errors_on
from scoring.importing import import_responses


def import_page(request: HttpRequest, project_id: int) -> HttpResponse:
    access = project_access(request, project_id, Ability.IMPORT)
    form = ImportForm(request.POST or None, request.FILES or None, initial={"item": request.GET.get("item", "")})
    if form.is_valid():
        upload = form.cleaned_data["file"]
        with errors_on(form), upload.open() as file:
            imported = import_responses(
                project=access.project, user=access.user, file=file, file_name=upload.name, options=form.options()
            )
            summary = render_to_string("scoring/import_summary.txt", imported._asdict())
            messages.success(request, " ".join(summary.split()))
            return redirect(imported.items[0] if len(imported.items) == 1 else access.project)
    return render(request, "scoring/import.html", access.context(form=form))
