from django.urls import include, path

from api import pages
from api.views import (
    clusters,
    corrections,
    delivery,
    drafts,
    exports,
    findings,
    items,
    jobs,
    projects,
    ratings,
    reports,
    responses,
    rubrics,
    stress,
)

_PROJECT, _ITEM = "projects/<int:project_id>/", "items/<int:item_id>/"
_RESPONSE, _JOB = "responses/<int:response_id>/", "jobs/<int:job_id>/"
# The schema's page lists them in this order.
_ROUTES = [
    (f"{_ITEM}responses/", responses.ResponsesView, "responses"),
    (f"{_PROJECT}responses/", delivery.BatchView, "batch"),
    (f"{_PROJECT}score-changes/", delivery.ChangesView, "changes"),
    (_RESPONSE, responses.ResponseView, "response"),
    ("me/", projects.CallerView, "caller"),
    ("projects/", projects.ProjectsView, "projects"),
    (_PROJECT, projects.ProjectView, "project"),
    (f"{_PROJECT}members/", projects.MembersView, "members"),
    (f"{_PROJECT}members/<int:membership_id>/", projects.MemberView, "member"),
    (f"{_PROJECT}items/", items.ItemsView, "items"),
    (_ITEM, items.ItemView, "item"),
    (f"{_ITEM}progress/", items.ProgressView, "progress"),
    (f"{_ITEM}drafts/", drafts.ItemDraftsView, "item-drafts"),
    ("drafts/<int:draft_id>/", drafts.DraftView, "draft"),
    ("drafts/<int:draft_id>/stress/", stress.StressView, "stress"),
    ("drafts/<int:draft_id>/publish/", rubrics.PublishView, "publish"),
    (f"{_ITEM}versions/", rubrics.VersionsView, "versions"),
    (f"{_ITEM}versions/<int:number>/", rubrics.VersionView, "version"),
    (f"{_ITEM}preview/", rubrics.PreviewView, "preview"),
    (f"{_ITEM}jobs/", jobs.JobsView, "jobs"),
    (f"{_ITEM}learning/", jobs.LearningView, "learning"),
    (_JOB, jobs.JobView, "job"),
    (f"{_JOB}cancel/", jobs.CancelView, "cancel-job"),
    (f"{_JOB}retry/", jobs.RetryView, "retry-job"),
    (f"{_JOB}draft/", jobs.LearnedDraftView, "learned-draft"),
    (f"{_ITEM}clusters/", clusters.ClustersView, "clusters"),
    (f"{_ITEM}clusters/<int:number>/", clusters.ClusterView, "cluster"),
    (f"{_ITEM}clusters/<int:number>/decision/", clusters.DecisionView, "decision"),
    (f"{_ITEM}clusters/<int:number>/undo/", clusters.UndoDecisionView, "undo-decision"),
    (f"{_ITEM}ratings/", ratings.RatingsView, "ratings"),
    (f"{_RESPONSE}ratings/", ratings.RateView, "rate"),
    ("ratings/<int:rating_id>/undo/", ratings.UndoRatingView, "undo-rating"),
    (f"{_RESPONSE}correction/", corrections.CorrectionView, "correction"),
    (f"{_RESPONSE}referral/", corrections.ReferralView, "referral"),
    (f"{_ITEM}survey/", findings.SurveyView, "survey"),
    (f"{_PROJECT}findings/", findings.FindingsView, "findings"),
    ("findings/<int:finding_id>/", findings.FindingView, "finding"),
    (f"{_ITEM}versions/<int:number>/report/", reports.ReportView, "report"),
    (f"{_PROJECT}export/", exports.ProjectExportView, "project-export"),
    (f"{_ITEM}export/", exports.ItemExportView, "item-export"),
]

urlpatterns = [
    path("tokens/", pages.tokens, name="tokens"),
    path("tokens/<int:token_id>/revoke/", pages.revoke, name="revoke-token"),
    path("api/v1/schema/", pages.SchemaView.as_view(), name="schema"),
    path("api/v1/docs/", pages.reference, name="reference"),
    path("api/v1/", include([path(route, view.as_view(), name=f"api-{name}") for route, view, name in _ROUTES])),
]
