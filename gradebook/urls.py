from django.urls import path

from gradebook.views import (
    all_items,
    analysis,
    corrections,
    re_marks,
    releases,
    sending,
    student_reports,
    students,
    verdict,
)

_PROJECT = "projects/<int:project_id>/"
urlpatterns = [
    path(f"{_PROJECT}test/", all_items.all_items_page, name="all-items"),
    path(f"{_PROJECT}test/model-answers/", all_items.model_answers_page, name="model-answers"),
    path(f"{_PROJECT}test/<slug:step_name>/", all_items.step_page, name="bulk-step"),
    path(f"{_PROJECT}verdict/", verdict.verdict_page, name="test-verdict"),
    path(f"{_PROJECT}verdict/sample/", verdict.sample_page, name="test-sample"),
    path(f"{_PROJECT}students/", students.grid, name="students"),
    path(f"{_PROJECT}weights/", students.weights_page, name="weights"),
    path("responses/<int:response_id>/student/", students.student_page, name="student"),
    path(f"{_PROJECT}student-reports/", student_reports.class_reports, name="student-reports"),
    path("responses/<int:response_id>/student/report/", student_reports.one_report, name="student-report"),
    path(f"{_PROJECT}student-reports/comments/", student_reports.comments_page, name="pass-comments"),
    path(f"{_PROJECT}send/", sending.sending_page, name="send-scores"),
    path(f"{_PROJECT}release/", releases.release_page, name="release"),
    path(f"{_PROJECT}re-marks/", re_marks.re_marking_page, name="re-marks"),
    path("responses/<int:response_id>/re-mark/", re_marks.ask, name="ask-re-mark"),
    path(f"{_PROJECT}analysis/", analysis.analysis_page, name="analysis"),
    path("items/<int:item_id>/clusters/<int:number>/correction/", corrections.correction_page, name="correct-answers"),
    path("items/<int:item_id>/proposed-tolerance/", analysis.draft_tolerance, name="propose-tolerance"),
]
