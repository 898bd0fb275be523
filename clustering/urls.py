from django.urls import path

from clustering import quality_views, queue_views, views

urlpatterns = [
    path("items/<int:item_id>/clusters/", views.overview, name="clusters"),
    path("items/<int:item_id>/clusters/<int:number>/", views.cluster_page, name="cluster"),
    path("items/<int:item_id>/clusters/<int:number>/decision/", views.decide, name="decide"),
    path("items/<int:item_id>/clusters/<int:number>/members/", views.rearrange, name="rearrange"),
    path("items/<int:item_id>/queue/", queue_views.queue_page, name="queue"),
    path("items/<int:item_id>/queue/turn/", queue_views.take_turn, name="turn"),
    path("items/<int:item_id>/quality/", quality_views.quality_page, name="quality"),
    path("items/<int:item_id>/review-settings/", quality_views.plan_page, name="review-settings"),
]
