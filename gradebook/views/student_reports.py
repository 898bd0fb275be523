"""The printable reports: one student's and a whole class's, and the page on which their comments are passed."""

from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme

from gradebook.roster import next_students
from gradebook.sheet import Sheet
from gradebook.student_reports.contents import student_reports
from gradebook.student_reports.given_comments import given_comments
from gradebook.student_reports.vetting import CommentChoice, comments_to_read, vet_comments
from gradebook.views.students import GridQuery, response_for_owner
from scoring.models import Response
from scoring.models.ratings import COMMENT_LENGTH
from scoring.projects.access import Ability, Access, project_access

REPORTS_AT_ONCE = 100
_COMMENTS_AT_ONCE = 2000
"""The server refuses a form with many more."""


def class_reports(request: HttpRequest, project_id: int) -> HttpResponse:
    """Shows every student's report. A very large class comes in batches."""
    access = project_access(request, project_id, Ability.EXPORT)
    sheet = Sheet(access.project, access)
    query = GridQuery(request.GET)
    query.full_clean()
    last = Response.objects.filter(item__project=project_id, pk=query.cleaned_data.get("after") or 0).first()
    found = next_students(sheet.items, REPORTS_AT_ONCE + 1, beyond=last.student_id if last else "")
    return _reports_page(request, access, sheet, found)


def one_report(request: HttpRequest, response_id: int) -> HttpResponse:
    """Shows the report of the student who gave that response."""
    response, access = response_for_owner(request, response_id)
    sheet = Sheet(access.project, access)
    if not sheet.rows([response.student_id]):
        raise Http404
    return _reports_page(request, access, sheet, [response.student_id])


def _reports_page(request: HttpRequest, access: Access, sheet: Sheet, student_ids: list[str]) -> HttpResponse:
    """Comments that nobody has read come first, unless the owner chose to print without them."""
    comments = given_comments(sheet, student_ids[:REPORTS_AT_ONCE])
    waiting = sum(bool(comment.waiting) for comment in comments)
    comments_url = reverse("pass-comments", args=[access.project.pk], query={"next": request.get_full_path()})
    if waiting and "without" not in request.GET:
        return redirect(comments_url)
    reports = student_reports(sheet, student_ids[:REPORTS_AT_ONCE])
    following = reports[-1].row.response_id if len(student_ids) > REPORTS_AT_ONCE else None
    context = access.context(sheet=sheet, reports=reports, following=following)
    context |= {"waiting": waiting, "has_comments": bool(comments), "comments_url": comments_url}
    return render(request, "gradebook/student_reports.html", context)


def comments_page(request: HttpRequest, project_id: int) -> HttpResponse:
    """Shows each of the test's comments once, for an owner to pass, reword or keep back."""
    access = project_access(request, project_id, Ability.EXPORT)
    onward = request.GET.get("next", "")
    if not (onward.startswith("/") and url_has_allowed_host_and_scheme(onward, allowed_hosts=None)):
        onward = reverse("student-reports", args=[project_id])
    choices = _posted_choices(request.POST)
    problems = vet_comments(access=access, choices=choices) if request.method == "POST" else {}
    sheet = Sheet(access.project, access)
    comments = given_comments(sheet)
    if request.method == "POST" and not problems and not any(comment.waiting for comment in comments):
        return redirect(onward)
    comments.sort(key=lambda comment: not (comment.waiting or comment.handle in problems))
    page = Paginator(comments, _COMMENTS_AT_ONCE).get_page(request.GET.get("page"))
    rows = comments_to_read(access.project, list(page), {handle: choices[handle].wording for handle in problems})
    rows = [row._replace(problem=problems.get(row.handle, "")) for row in rows]
    context = access.context(
        sheet=sheet,
        page=page,
        pointed_out=[row for row in rows if row.is_open and row.needs_its_own_choice],
        others=[row for row in rows if row.is_open and not row.needs_its_own_choice],
        settled=[row for row in rows if not row.is_open],
        has_changed=not problems.keys() <= {row.handle for row in rows},
        without_url=f"{onward}{'&' if '?' in onward else '?'}without",
        longest=COMMENT_LENGTH,
    )
    return render(request, "gradebook/pass_comments.html", context)


def _posted_choices(posted: QueryDict) -> dict[str, CommentChoice]:
    handles = [name.removeprefix("wording-") for name in posted if name.startswith("wording-")]
    return {
        handle: CommentChoice(posted.get(f"choice-{handle}", ""), posted.get(f"wording-{handle}", ""))
        for handle in handles
    }
