"""The page that sends the scores back, and its downloads."""

from tempfile import TemporaryFile

from django import forms
from django.http import FileResponse, HttpRequest, HttpResponseBase
from django.shortcuts import render

from gradebook.engine.platform_files import CanvasId, likely_canvas_id
from gradebook.exports import GradebookFile, SendingOptions, write_gradebook
from gradebook.releases import pending_changes, readiness_of
from gradebook.roster import next_students
from gradebook.sheet import Sheet
from scoring.engine.errors import InputError
from scoring.projects.access import Ability, Access, project_access
from scoring.views.exports import attachment

_CANVAS_IDS = {
    CanvasId.CANVAS.value: "Canvas’s own numbers (ID)",
    CanvasId.SIS.value: "your school’s student numbers (SIS User ID)",
    CanvasId.LOGIN.value: "what they sign in with (SIS Login ID)",
}


class SendingForm(forms.Form):
    file = forms.TypedChoiceField(choices=[(kind.value, kind.value) for kind in GradebookFile], coerce=GradebookFile)
    title = forms.CharField(label="Name of the column of grades", required=False, max_length=200)
    with_incomplete = forms.BooleanField(
        label="Also send a total for students who lack a score, as the sum of the scores that they have",
        required=False,
    )
    canvas_id = forms.TypedChoiceField(
        label="To Canvas, the students’ ids are", choices=_CANVAS_IDS, required=False, coerce=CanvasId, empty_value=None
    )


def sending_page(request: HttpRequest, project_id: int) -> HttpResponseBase:
    """Says what is unfinished and offers the files. With `file` in its address, it is that download."""
    access = project_access(request, project_id, Ability.EXPORT)
    sheet = Sheet(access.project)
    first = next(iter(sheet.rows(next_students(sheet.items, 1))), None)
    guess = likely_canvas_id(first.student_id, first.attributes).value if first else ""
    initial = {"title": access.project.name, "canvas_id": guess}
    form = SendingForm(request.GET if "file" in request.GET else None, initial=initial)
    if form.is_valid():
        options = SendingOptions(**{name: form.cleaned_data[name] for name in SendingOptions._fields})
        try:
            return download(access, form.cleaned_data["file"], options)
        except InputError as error:
            form.add_error(None, str(error))
    context = access.context(
        sheet=sheet,
        form=form,
        first=first,
        readiness=readiness_of(sheet),
        pending=sum(1 for _ in pending_changes(Sheet(access.project, access))),
    )
    return render(request, "gradebook/sending.html", context)


def download(access: Access, kind: GradebookFile, options: SendingOptions) -> FileResponse:
    """Writes the whole file first, so that a refusal can still be shown."""
    file = TemporaryFile()  # noqa: SIM115 - The response closes it.
    try:
        write_gradebook(file, project=access.project, user=access.user, kind=kind, options=options)
    except BaseException:
        file.close()
        raise
    file.seek(0)
    response = FileResponse(file, content_type=kind.media_type)
    response["Content-Disposition"] = attachment(access.project.name, kind.ending)["Content-Disposition"]
    return response
