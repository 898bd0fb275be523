from django import forms
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from mptsite.archives.reading import Archive
from mptsite.archives.writing import archive_chunks
from scoring.forms import UploadField, errors_on
from scoring.imports.upload_storage import discard_upload, keep_upload, start_once
from scoring.models import Event, Job, Upload
from scoring.projects.access import Ability, project_access, signed_in
from scoring.projects.audit_log import record
from scoring.views.exports import attachment
from scoring.views.uploads import page_in_progress


class ArchiveForm(forms.Form):
    file = UploadField(label="Archive", widget=forms.FileInput({"accept": ".zip"}))


def project_archive(request: HttpRequest, project_id: int) -> StreamingHttpResponse:
    access = project_access(request, project_id, Ability.EXPORT)
    record(access.project, access.user, Event.Kind.EXPORT, "Exported the whole project, as an archive.")
    headers = attachment(access.project.name, "archive.zip")
    return StreamingHttpResponse(archive_chunks(access.project), "application/zip", headers=headers)


def open_archive(request: HttpRequest) -> HttpResponse:
    """Anyone who may create a project may open one."""
    user, form = signed_in(request), ArchiveForm(request.POST or None, request.FILES or None)
    if form.is_valid():
        sent = form.cleaned_data["file"]
        with errors_on(form, "file"), sent.open() as file:
            Archive(file)
            upload = keep_upload(project=None, user=user, file=file, file_name=sent.name)
            start_once(upload, Job.Kind.RESTORE)
            return redirect(upload)
    return render(request, "scoring/open_archive.html", {"form": form})


def restoring(request: HttpRequest, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(Upload, pk=upload_id, project=None, created_by=signed_in(request), size__gt=0)
    if page := page_in_progress(request, upload, {}):
        return page
    if "discard" in request.POST:
        discard_upload(upload)
        return redirect("projects")
    if request.method == "POST":
        start_once(upload, Job.Kind.RESTORE)
        return redirect(upload)
    return render(request, "scoring/upload_progress.html", {"upload": upload, "job": upload.jobs.first()})
