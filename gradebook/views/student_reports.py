"""The printable reports: one student's, and a whole class's."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render

from gradebook.roster import next_students
from gradebook.sheet import Sheet
from gradebook.student_reports.contents import student_reports
from gradebook.views.students import GridQuery, response_for_owner
from scoring.models import Response
from scoring.projects.access import Ability, project_access

REPORTS_AT_ONCE = 100


def class_reports(request: HttpRequest, project_id: int) -> HttpResponse:
    """Shows every student's report. A very large class comes in batches."""
    access = project_access(request, project_id, Ability.EXPORT)
    sheet = Sheet(access.project, access)
    query = GridQuery(request.GET)
    query.full_clean()
    last = Response.objects.filter(item__project=project_id, pk=query.cleaned_data.get("after") or 0).first()
    found = next_students(sheet.items, REPORTS_AT_ONCE + 1, beyond=last.student_id if last else "")
    reports = student_reports(sheet, found[:REPORTS_AT_ONCE])
    following = reports[-1].row.response_id if len(found) > REPORTS_AT_ONCE else None
    context = access.context(sheet=sheet, reports=reports, following=following)
    return render(request, "gradebook/student_reports.html", context)


def one_report(request: HttpRequest, response_id: int) -> HttpResponse:
    """Shows the report of the student who gave that response."""
    response, access = response_for_owner(request, response_id)
    sheet = Sheet(access.project, access)
    if not (reports := student_reports(sheet, [response.student_id])):
        raise Http404
    return render(request, "gradebook/student_reports.html", access.context(sheet=sheet, reports=reports))
