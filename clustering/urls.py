from django.urls import path

from clustering.views import board, clusters, columns, findings, languages, quality, queue

urlpatterns = [
    path("items/<int:item_id>/clusters/", clusters.overview, name="clusters"),
    path("items/<int:item_id>/clusters/<int:number>/", clusters.cluster_page, name="cluster"),
    path("items/<int:item_id>/clusters/<int:number>/decision/", clusters.decide, name="decide"),
    path("items/<int:item_id>/clusters/<int:number>/members/", clusters.rearrange, name="rearrange"),
    path("items/<int:item_id>/columns/", columns.columns_page, name="question-columns"),
    path("projects/<int:project_id>/columns/untick/", columns.untick_everywhere, name="untick-column"),
    path("items/<int:item_id>/queue/", queue.queue_page, name="queue"),
    path("items/<int:item_id>/queue/turn/", queue.act_on_task, name="turn"),
    path("items/<int:item_id>/board/", board.board_page, name="board"),
    path("items/<int:item_id>/board/screen/", board.act_on_screen, name="screen"),
    path("projects/<int:project_id>/queue/", queue.queue_page, name="project-queue"),
    path("projects/<int:project_id>/queue/turn/", queue.act_on_task, name="project-turn"),
    path("projects/<int:project_id>/board/", board.board_page, name="project-board"),
    path("projects/<int:project_id>/board/screen/", board.act_on_screen, name="project-screen"),
    path("items/<int:item_id>/quality/", quality.quality_page, name="quality"),
    path("items/<int:item_id>/review-settings/", quality.plan_page, name="review-settings"),
    path("items/<int:item_id>/languages/", languages.languages_page, name="languages"),
    path("items/<int:item_id>/languages/survey/", languages.update_survey, name="survey"),
    path("items/<int:item_id>/languages/report.html", findings.findings_report, name="findings-report"),
    path("items/<int:item_id>/links/<int:number>/", languages.link_page, name="link"),
    path("findings/<int:finding_id>/", findings.finding_page, name="finding"),
    path("projects/<int:project_id>/findings/", languages.project_findings, name="project-findings"),
]
