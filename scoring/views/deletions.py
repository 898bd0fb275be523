from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.defaultfilters import pluralize

from scoring.forms import errors_on
from scoring.models.items import KEY_LENGTH
from scoring.projects.access import Ability, project_access
from scoring.projects.deletion import delete_project, delete_student, responses_of_student


class StudentForm(forms.Form):
    student_id = forms.CharField(
        label="Student id", max_length=KEY_LENGTH, help_text="Or the id of a response that names no student."
    )


class ProjectNameForm(forms.Form):
    name = forms.CharField(label="Type the project's name", widget=forms.TextInput({"autocomplete": "off"}))


def deletion_page(request: HttpRequest, project_id: int) -> HttpResponse:
    """The id travels in the body, so that no log of addresses keeps it."""
    access = project_access(request, project_id, Ability.MANAGE)
    project, act, found = access.project, request.POST.get("act"), None
    student = StudentForm(request.POST if act in ("find", "student") else None)
    named = ProjectNameForm(request.POST if act == "project" else None)
    if student.is_valid():
        with errors_on(student, "student_id"):
            if act == "student":
                count = delete_student(project=project, user=access.user, **student.cleaned_data)
                messages.success(request, f"{count} response{pluralize(count, ' is,s are')} deleted.")
                return redirect("deletion", project_id)
            responses = responses_of_student(project, **student.cleaned_data)
            found = list(project.items.filter(responses__in=responses).annotate(found=Count("responses")))
    if named.is_valid():
        if named.cleaned_data["name"].split() == project.name.split():
            delete_project(project=project, user=access.user)
            messages.success(request, f"{project} is deleted.")
            return redirect("projects")
        named.add_error("name", "That is not its name, so nothing was deleted.")
    return render(request, "scoring/deletion.html", access.context(student=student, named=named, found=found))
