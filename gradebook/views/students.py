"""The grid of students, one student's page, and the weights."""

from typing import Any

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from gradebook.engine.totals import Repeats
from gradebook.models import MAX_WEIGHT, NOTE_LENGTH, Amendment, ReMark
from gradebook.roster import matching_students, named_responses, next_students
from gradebook.sheet import Sheet, SheetRow
from gradebook.weights import set_weights
from scoring.display.responses import show_prompts, show_responses
from scoring.engine.errors import InputError
from scoring.models import Response
from scoring.projects.access import Ability, Access, project_access

STUDENTS_ON_A_PAGE = 50


class GridQuery(forms.Form):
    """`after` and `before` are responses, which stand for their students."""

    search = forms.CharField(label="Name or id", required=False, max_length=200, widget=forms.SearchInput)
    after = forms.IntegerField(required=False)
    before = forms.IntegerField(required=False)


def grid(request: HttpRequest, project_id: int) -> HttpResponse:
    """Shows one page of students. It counts nothing, so it costs the same in a project of any size."""
    access = project_access(request, project_id, Ability.EXPORT)
    sheet = Sheet(access.project, access)
    form = GridQuery(request.GET)
    form.full_clean()
    query = form.cleaned_data
    edge = Response.objects.filter(item__project=project_id, pk=query.get("before") or query.get("after") or 0)
    beyond = edge.values_list("student_id", flat=True).first() or ""
    is_backward = bool(beyond and query.get("before"))
    if search := query.get("search"):
        found = matching_students(access.project, sheet.items, search, STUDENTS_ON_A_PAGE + 1)
    else:
        found = next_students(sheet.items, STUDENTS_ON_A_PAGE + 1, beyond=beyond, is_backward=is_backward)
    has_more = len(found) > STUDENTS_ON_A_PAGE
    shown = found[:STUDENTS_ON_A_PAGE]
    context = access.context(
        sheet=sheet,
        form=form,
        search=search,
        rows=sheet.rows(shown[::-1] if is_backward else shown),
        is_first_page=not beyond,
        has_previous=has_more if is_backward else bool(beyond),
        has_next=is_backward or has_more,
    )
    return render(request, "gradebook/grid.html", context)


def student_page(request: HttpRequest, response_id: int) -> HttpResponse:
    """Shows all the work of the student who gave that response."""
    response, access = response_for_owner(request, response_id)
    sheet = Sheet(access.project, access)
    if not (rows := sheet.rows([response.student_id])):
        raise Http404
    neighbours = {}
    for name, is_backward in (("previous", True), ("next", False)):
        found = next_students(sheet.items, 1, beyond=response.student_id, is_backward=is_backward)
        theirs = named_responses(sheet.items).filter(student_id__in=found, is_current=True)
        neighbours[name] = min(theirs.values_list("pk", flat=True), default=None)
    context = access.context(sheet=sheet, row=rows[0], work=_work_of(rows[0]), neighbours=neighbours)
    return render(request, "gradebook/student.html", context)


def response_for_owner(request: HttpRequest, response_id: int) -> tuple[Response, Access]:
    """Gives the response, if the user may see every score of its project."""
    response = get_object_or_404(Response.objects.select_related("item"), pk=response_id)
    return response, project_access(request, response.item.project_id, Ability.EXPORT)


def _work_of(row: SheetRow) -> list[dict[str, Any]]:
    """For each item, its cell and prompt, and each response as it is drawn with what is on its record."""
    ids = [entry.response_id for cell in row.cells for entry in cell.entries]
    responses = Response.objects.select_related("item", "final__machine", "estimate").in_bulk(ids)
    theirs = {
        "response__in": named_responses([cell.column.item for cell in row.cells]).filter(student_id=row.student_id)
    }
    re_marks = list(
        ReMark.objects.filter(**theirs).select_related("response", "created_by", "closed_by").order_by("pk")
    )
    amendments = list(Amendment.objects.filter(**theirs).select_related("response", "created_by").order_by("pk"))
    work = []
    for cell in row.cells:
        item = cell.column.item
        answers = []
        for entry in cell.entries:
            response = responses[entry.response_id]
            its_re_marks = [re_mark for re_mark in re_marks if _is_revision(re_mark.response, response)]
            answers.append(
                {
                    "entry": entry,
                    "response": response,
                    "shown": show_responses(item, [response], scored=not cell.is_hidden)[0],
                    "re_marks": its_re_marks,
                    "is_waiting": any(re_mark.outcome == ReMark.Outcome.WAITING for re_mark in its_re_marks),
                    "amendments": [change for change in amendments if _is_revision(change.response, response)],
                }
            )
        language = responses[cell.entries[0].response_id].language if cell.entries else ""
        prompts = [text for text in show_prompts(item, first=language)[:1] if text.prompt != str(item)]
        work.append({"cell": cell, "prompts": prompts, "answers": answers})
    return work


def _is_revision(one: Response | None, other: Response) -> bool:
    return one is not None and (one.item_id, one.key) == (other.item_id, other.key)


class WeightsForm(forms.Form):
    repeats = forms.ChoiceField(
        label="If a student has several responses to one item, the score that counts is",
        choices=[(rule.value, rule.wording) for rule in Repeats],
    )
    reason = forms.CharField(label="Reason for changing released totals", required=False, max_length=NOTE_LENGTH)

    def __init__(self, data: Any, sheet: Sheet) -> None:
        super().__init__(data, initial={"repeats": sheet.repeats.value})
        self.columns = sheet.columns
        for column in sheet.columns:
            self.fields[f"weight_{column.item.pk}"] = forms.DecimalField(
                label=str(column.item), initial=column.weight, min_value=0, max_value=MAX_WEIGHT, decimal_places=3
            )

    def weight_fields(self) -> list[tuple[Any, forms.BoundField]]:
        return [(column, self[f"weight_{column.item.pk}"]) for column in self.columns]

    def weights(self) -> dict[int, float]:
        return {column.item.pk: float(self.cleaned_data[field.name]) for column, field in self.weight_fields()}


def weights_page(request: HttpRequest, project_id: int) -> HttpResponse:
    """Shows and stores each item's weight."""
    access = project_access(request, project_id, Ability.MANAGE)
    sheet = Sheet(access.project)
    form = WeightsForm(request.POST or None, sheet)
    if form.is_valid():
        try:
            set_weights(
                project=access.project,
                user=access.user,
                weights=form.weights(),
                repeats=Repeats(form.cleaned_data["repeats"]),
                reason=form.cleaned_data["reason"],
            )
        except InputError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, "The weights are saved.")
            return redirect("students", project_id)
    return render(request, "gradebook/weights.html", access.context(sheet=sheet, form=form))
