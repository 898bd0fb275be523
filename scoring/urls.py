from django.urls import path

from scoring.engine.tables.writing import Format
from scoring.views import (
    blind,
    deletions,
    drift,
    exports,
    imports,
    invitations,
    items,
    jobs,
    members,
    projects,
    reports,
    responses,
    uploads,
)

urlpatterns = [
    path("", projects.project_list, name="projects"),
    path("projects/<int:project_id>/", projects.project_page, name="project"),
    path("projects/<int:project_id>/members/", members.members, name="members"),
    path("projects/<int:project_id>/members/<int:membership_id>/", members.change_member, name="change-member"),
    path("projects/<int:project_id>/members/invite/", invitations.invite_many, name="invite-many"),
    path("invitations/<int:membership_id>/", members.invitation, name="invitation"),
    path("projects/<int:project_id>/log/", projects.audit_log, name="audit-log"),
    path("projects/<int:project_id>/delete/", deletions.deletion_page, name="deletion"),
    path("projects/deleted/", projects.deleted_projects_log, name="deleted-projects"),
    path("projects/<int:project_id>/import/", imports.import_page, name="import"),
    path("uploads/<int:upload_id>/", uploads.upload_page, name="upload"),
    path("uploads/<int:upload_id>/problems.csv", uploads.upload_problems, name="upload-problems"),
    path("imports/<int:import_id>/undo/", imports.undo_page, name="undo-import"),
    path("projects/<int:project_id>/items/new/", items.new_item, name="new-item"),
    path("projects/<int:project_id>/export/", exports.project_export_page, name="project-export"),
    path("projects/<int:project_id>/scores.csv", exports.project_scores, name="project-scores"),
    path("items/<int:item_id>/", items.item_page, name="item"),
    path("items/<int:item_id>/settings/", items.item_settings, name="item-settings"),
    path("items/<int:item_id>/kind/", items.item_kind, name="item-kind"),
    path("items/<int:item_id>/responses/", responses.response_list, name="responses"),
    path("items/<int:item_id>/export/", exports.export_page, name="export"),
    path("items/<int:item_id>/scores.csv", exports.item_scores, name="item-scores"),
    path("items/<int:item_id>/evaluation/", reports.evaluation, name="evaluation"),
    path("items/<int:item_id>/evaluation/sample/", blind.sample_page, name="report-sample"),
    path("items/<int:item_id>/evaluation/defaults/", reports.save_defaults, name="report-defaults"),
    path("items/<int:item_id>/evaluation/<int:number>/", reports.report_page, name="report"),
    path("items/<int:item_id>/evaluation/<int:number>/responses/", reports.report_responses, name="report-responses"),
    path("items/<int:item_id>/evaluation/<int:number>/report.html", reports.report_file, name="report-file"),
    path("items/<int:item_id>/evaluation/<int:number>/rsmtool.zip", reports.rsmtool_file, name="report-rsmtool"),
    path("items/<int:item_id>/drift/", drift.drift_page, name="drift"),
    path("items/<int:item_id>/jobs/", jobs.item_jobs, name="item-jobs"),
    path("responses/<int:response_id>/", responses.response_page, name="response"),
    path("responses/<int:response_id>/ratings/", responses.rate, name="rate"),
    path("responses/<int:response_id>/ratings/<int:rating_id>/undo/", responses.undo, name="undo-rating"),
    path("jobs/<int:job_id>/cancel/", jobs.cancel, name="cancel-job"),
    path("jobs/<int:job_id>/retry/", jobs.retry, name="retry-job"),
]
for ending in (Format.XLSX, Format.JSONL):
    chosen = {"file_format": ending}
    urlpatterns += [
        path(f"projects/<int:project_id>/scores.{ending}", exports.project_scores, chosen, f"project-scores-{ending}"),
        path(f"items/<int:item_id>/scores.{ending}", exports.item_scores, chosen, f"item-scores-{ending}"),
    ]
