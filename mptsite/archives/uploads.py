"""Opens an uploaded archive, in a job."""

from mptsite.archives.restoring import restore_project
from scoring.imports.upload_storage import drop_content, open_upload
from scoring.imports.uploads import upload_of
from scoring.jobs.runner import JobAttempt
from scoring.models import Project


def restore_upload(run: JobAttempt) -> None:
    upload = upload_of(run)

    def finish(project: Project) -> None:
        message = (
            f"Opened {upload}. You are the project's only member: its log lists the earlier ones, "
            "whose work is kept under names that end in “(archive …)”."
        )
        with run.committing():
            upload.outcome = {"message": message, "url": project.get_absolute_url()}
            upload.save(update_fields=["outcome"])

    if not upload.outcome:  # Or an earlier attempt was stopped after it had finished.
        with open_upload(upload) as file:
            restore_project(file=file, user=upload.created_by, progress=run.checkpoint, finish=finish)
    drop_content(upload)
