from django.urls import path

from clustering import quality_views, queue_views, views
from clustering.languages import finding_views
from clustering.languages import views as language_views

urlpatterns = [
    path("items/<int:item_id>/clusters/", views.overview, name="clusters"),
    path("items/<int:item_id>/clusters/<int:number>/", views.cluster_page, name="cluster"),
    path("items/<int:item_id>/clusters/<int:number>/decision/", views.decide, name="decide"),
    path("items/<int:item_id>/clusters/<int:number>/members/", views.rearrange, name="rearrange"),
    path("items/<int:item_id>/queue/", queue_views.queue_page, name="queue"),
    path("items/<int:item_id>/queue/turn/", queue_views.take_turn, name="turn"),
    path("items/<int:item_id>/quality/", quality_views.quality_page, name="quality"),
    path("items/<int:item_id>/review-settings/", quality_views.plan_page, name="review-settings"),
    path("items/<int:item_id>/languages/", language_views.languages_page, name="languages"),
    path("items/<int:item_id>/languages/survey/", language_views.update_survey, name="survey"),
    path("items/<int:item_id>/languages/report.html", finding_views.findings_report, name="findings-report"),
    path("items/<int:item_id>/links/<int:number>/", language_views.link_page, name="link"),
    path("findings/<int:finding_id>/", finding_views.finding_page, name="finding"),
    path("projects/<int:project_id>/findings/", language_views.project_findings, name="project-findings"),
]
