from django.urls import path

from gradebook.views import analysis, re_marks, releases, sending, students

_PROJECT = "projects/<int:project_id>/"
urlpatterns = [
    path(f"{_PROJECT}students/", students.grid, name="students"),
    path(f"{_PROJECT}weights/", students.weights_page, name="weights"),
    path("responses/<int:response_id>/student/", students.student_page, name="student"),
    path(f"{_PROJECT}send/", sending.sending_page, name="send-scores"),
    path(f"{_PROJECT}release/", releases.release_page, name="release"),
    path(f"{_PROJECT}re-marks/", re_marks.re_marking_page, name="re-marks"),
    path("responses/<int:response_id>/re-mark/", re_marks.ask, name="ask-re-mark"),
    path(f"{_PROJECT}analysis/", analysis.analysis_page, name="analysis"),
    path("items/<int:item_id>/proposed-tolerance/", analysis.draft_tolerance, name="propose-tolerance"),
]
