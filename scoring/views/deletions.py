from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize

from scoring.engine.errors import InputError
from scoring.forms import errors_on
from scoring.models import Project
from scoring.models.items import KEY_LENGTH
from scoring.projects.access import Ability, project_access
from scoring.projects.deletion import Deletion, delete_project, delete_student
from scoring.projects.quotations import find_quotations
from scoring.projects.students import Match, find_students, responses_of, traces_of


class StudentForm(forms.Form):
    student_id = forms.CharField(
        label="Student id, name or email address",
        max_length=KEY_LENGTH,
        help_text="Or the id of one of their responses.",
        widget=forms.TextInput({"autocomplete": "off"}),
    )


class ProjectNameForm(forms.Form):
    name = forms.CharField(label="Type the project's name", widget=forms.TextInput({"autocomplete": "off"}))


def deletion_page(request: HttpRequest, project_id: int) -> HttpResponse:
    """The id travels in the body, so that no log of addresses keeps it."""
    access = project_access(request, project_id, Ability.MANAGE)
    project = access.project
    act = request.POST.get("act")
    student = StudentForm(request.POST if act in ("find", "student", "chosen") else None)
    named = ProjectNameForm(request.POST if act == "project" else None)
    found = {}
    if student.is_valid():
        written = student.cleaned_data["student_id"]
        if act != "find":
            chosen = request.POST.getlist("chosen") if act == "chosen" else None
            try:
                _tell(request, delete_student(project=project, user=access.user, student_id=written, chosen=chosen))
                return redirect("deletion", project_id)
            except InputError as error:
                messages.error(request, str(error))
        with errors_on(student, "student_id"):
            found = _found(project, written)
    if named.is_valid():
        if named.cleaned_data["name"].split() == project.name.split():
            delete_project(project=project, user=access.user)
            messages.success(request, f"{project} is deleted.")
            return redirect("projects")
        named.add_error("name", "That is not its name, so nothing was deleted.")
    return render(request, "scoring/deletion.html", access.context(student=student, named=named, **found))


def _found(project: Project, written: str) -> dict[str, Any]:
    search = find_students(project, written)
    ticked = [match for match in search.matches if match.is_exact or len(search.matches) == 1]
    responses = list(responses_of(project, ticked))
    return {
        "written": written,
        "search": search,
        "rows": [
            {"match": match, "is_ticked": match in ticked, "items": _counted(project, match)}
            for match in search.matches
        ],
        "quotations": find_quotations(project, responses, traces_of(project, written, ticked)) if ticked else [],
        "waiting_files": project.uploads.filter(outcome={}).count(),
    }


def _counted(project: Project, match: Match) -> list[Any]:
    """The items, each with the number of the match's responses as `found`. Empty if that is too many for a student."""
    try:
        responses = responses_of(project, [match])
    except InputError:
        return []
    return list(project.items.filter(responses__in=responses).annotate(found=Count("responses")))


def _tell(request: HttpRequest, deletion: Deletion) -> None:
    messages.success(request, deletion.summary)
    if deletion.quotations:
        messages.warning(request, f"{deletion.remainder} Change the drafts, and publish a version without them.")
    if count := deletion.others_alike:
        messages.warning(request, f"{count} more with a similar id or name {pluralize(count, 'was,were')} not deleted.")
